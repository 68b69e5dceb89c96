"""wellknit cluster"""

from dataclasses import replace
from pathlib import Path
from time import perf_counter
from typing import Any

import click

from ..api.cluster import cluster
from ..api.result import Clustered
from ..connectivity.treatments import TREATMENTS
from ..io.writing.clusterings import write_levels
from ..io.writing.tables import check_sheet_size
from ..runtime.errors import InputError
from . import files, options, reading, treating
from .report import PAGE, metadata_option
from .summary import print_summary

HIERARCHICAL_METHODS = ("auto", "sbm-nested")


@click.command()
@reading.add_network_options
@reading.add_model_options
@treating.add_method_option("auto")
@click.option(
    "--communities", type=int, metavar="K", help="For auto: how many.  [default: the data decide]"
)
@click.option("--initial", type=files.INPUT, help="For an SBM: start from this clustering.")
@click.option("--block-count", type=int, metavar="K", help="For a flat SBM: how many blocks.")
@click.option("--levels", type=files.TABLE, help="For auto or sbm-nested: write the hierarchy.")
@click.option("--report", type=PAGE, help="Write an .html page about the result.")
@metadata_option
@click.option(
    "--treat", "treatment", type=click.Choice(TREATMENTS), default="wcc", help="The treatment."
)
@treating.add_job_options
@options.as_json
def command(
    inputs: reading.Inputs,
    job: treating.Job,
    communities: int | None,
    initial: str | None,
    block_count: int | None,
    levels: Path | None,
    report: Path | None,
    metadata: str | None,
    as_json: bool,
) -> None:
    """Find well-connected clusters in EDGES and, by default, the communities that hold them."""
    start = perf_counter()
    method = replace(job.method, communities=communities, initial=initial, block_count=block_count)
    job = replace(job, method=method)
    if levels and job.method.name not in HIERARCHICAL_METHODS:
        raise InputError(
            f"{job.method.name} has no levels; only {' and '.join(HIERARCHICAL_METHODS)} do"
        )
    if metadata and not report:
        raise InputError("--metadata is shown in the report, so it needs --report")
    network = inputs.read_network()
    if initial:
        start_levels = replace(inputs, skip_unknown=True).read_levels(initial, network)
        job = replace(job, method=replace(method, initial=start_levels))
    job.validate_output(network)
    if levels:
        check_sheet_size(network.node_count, levels)
    table = None
    if metadata:
        from ..scores.metadata import read_metadata

        table = read_metadata(metadata, network, encoding=inputs.encoding)

    result = cluster(network, **job.get_keywords())
    summary = job.save(
        result.untreated, result.clustering, result.history, result.get_extra_columns()
    )
    summary |= {"method": job.method.name, **_summarize_result(result)}
    if levels:
        write_levels(result.levels, levels)
    if report:
        from ..report.page import write_report

        run = {**summary, "seed": job.method.seed}
        settings: dict[str, Any] = {"threshold": job.threshold, "threads": job.threads}
        write_report(network, result, report, metadata=table, facts=run, **settings)
    print_summary({**summary, "seconds": perf_counter() - start}, as_json)


def _summarize_result(result: Clustered) -> dict[str, Any]:
    """Return the summary fields that only some methods have."""
    summary = {
        "model": result.model,
        "weight_model": result.weight_model,
        "description_length": result.description_length,
        "communities": result.communities and result.communities.cluster_count,
        "mean_confidence": None if result.confidence is None else float(result.confidence.mean()),
    }
    return {name: value for name, value in summary.items() if value is not None}
