"""wellknit sample"""

from dataclasses import asdict
from pathlib import Path
from time import perf_counter

import click
import numpy as np

from ..api.methods import Method
from ..api.treat import treat
from ..connectivity.treatments import TREATMENTS, Treatment
from ..core.arrays import Labels
from ..io.writing.clusterings import write_clustering
from ..io.writing.tables import check_sheet_size, write_table
from ..runtime.errors import InputError
from ..sbm.models import MODELS
from ..sbm.posterior import Posterior
from ..sbm.sampling import describe_disagreement, sample_posterior
from . import files, options, reading
from .summary import print_summary, summarize_clustering


@click.command()
@reading.add_network_options
@reading.add_model_options
@click.option("-o", "--output", type=files.CLUSTERING, required=True, help="The consensus.")
@click.option("--model", type=click.Choice(MODELS), default="dc", help="The block model.")
@click.option("--sample-count", default=1000, help="The samples of all chains together.")
@click.option("--chain-count", default=4, help="The chains, which run in parallel.")
@click.option("--effort", default=1.0, help="Multiplies the limits of burn-in and thinning.")
@click.option("--samples", type=files.TABLE, help="Write a column of blocks for each sample.")
@click.option("--marginals", type=files.TABLE, help="Write each node's block probabilities.")
@click.option("--trace", type=files.TABLE, help="Write each sample's description length.")
@click.option("--plot", type=files.FIGURE, help="Plot the traces and the block count.")
@click.option(
    "--treat",
    "treatment",
    type=click.Choice(TREATMENTS),
    default="none",
    help="The treatment of the consensus.",
)
@options.threshold
@options.seed
@options.threads
@options.as_json
def command(
    inputs: reading.Inputs,
    output: Path,
    model: str,
    sample_count: int,
    chain_count: int,
    effort: float,
    samples: Path | None,
    marginals: Path | None,
    trace: Path | None,
    plot: Path | None,
    treatment: str,
    threshold: str,
    seed: int,
    threads: int | None,
    as_json: bool,
) -> None:
    """Sample a block model's posterior, and write the consensus with each node's confidence."""
    start = perf_counter()
    Treatment.parse(treatment, threshold, 1)
    if samples and samples.suffix.lower() == ".xlsx":
        raise InputError(f"{samples}: write the samples as CSV, TSV or Parquet")
    network = inputs.read_network()
    check_sheet_size(network.node_count, output)
    posterior = sample_posterior(
        network,
        model,
        sample_count=sample_count,
        chain_count=chain_count,
        weight_model=inputs.weight_model,
        seed=seed,
        effort=effort,
        threads=threads,
        progress=True,
    )
    clustering = treat(
        network,
        posterior.consensus,
        treatment,
        threshold=threshold,
        method=Method(f"sbm-{model}", seed=seed, weight_model=inputs.weight_model),
        threads=threads,
        progress=True,
    ).clustering
    columns: dict[str, Labels] = {"confidence": posterior.confidence}
    if treatment != "none":
        columns = {"block_id": posterior.consensus.membership, **columns}
    write_clustering(clustering, output, columns)
    write_tables(posterior, samples, marginals, trace)
    if plot:
        from ..plots.posterior import plot_posterior
        from ..plots.style import save_figure

        save_figure(plot_posterior(posterior), plot)
    summary = {
        **summarize_clustering(clustering),
        "treatment": treatment,
        "model": model,
        "weight_model": posterior.weight_model,
        "sample_count": sample_count,
        "chain_count": int(posterior.chains.max()) + 1,
        "mean_description_length": float(posterior.description_lengths.mean()),
        "mean_block_count": float(posterior.block_counts.mean()),
        "mean_confidence": float(posterior.confidence.mean()),
        **asdict(posterior.diagnostics),
        "converged": posterior.diagnostics.converged,
        "advice": describe_disagreement(posterior.diagnostics),
        "seconds": perf_counter() - start,
    }
    print_summary({name: value for name, value in summary.items() if value is not None}, as_json)


def write_tables(
    posterior: Posterior, samples: Path | None, marginals: Path | None, trace: Path | None
) -> None:
    labels = posterior.network.labels
    if samples:
        columns = {f"sample_{index}": blocks for index, blocks in enumerate(posterior.samples)}
        write_table({"node_id": labels, **columns}, samples)
    if marginals:
        entries = posterior.sparse_marginals.sorted_indices().tocoo()
        write_table(
            {"node_id": labels[entries.row], "block_id": entries.col, "probability": entries.data},
            marginals,
        )
    if trace:
        table = {
            "sample": np.arange(len(posterior.chains)),
            "chain": posterior.chains,
            "description_length": posterior.description_lengths,
            "block_count": posterior.block_counts,
        }
        write_table(table, trace)
