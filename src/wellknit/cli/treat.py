"""wellknit treat"""

import logging
from time import perf_counter

import click
from click.core import ParameterSource

from ..api.treat import treat
from ..connectivity.filters import drop_trees
from ..connectivity.treatments import TREATMENTS
from . import options, reading, treating
from .summary import print_summary

logger = logging.getLogger(__name__)


@click.command()
@reading.add_network_options
@reading.add_model_options
@reading.add_clustering_options
@click.option(
    "--treat", "treatment", type=click.Choice(TREATMENTS), default="wcc", help="The treatment."
)
@click.option("--drop-trees", "no_trees", is_flag=True, help="First uncluster the tree clusters.")
@treating.add_method_option("sbm")
@treating.add_job_options
@options.as_json
def command(
    inputs: reading.Inputs, clustering_file: str, no_trees: bool, job: treating.Job, as_json: bool
) -> None:
    """Split the clusters in CLUSTERING until they are well connected.

    With --treat cm, --method should name the method that made CLUSTERING.
    """
    start = perf_counter()
    has_method = (
        click.get_current_context().get_parameter_source("method") != ParameterSource.DEFAULT
    )
    if job.treatment == "cm" and not has_method:
        logger.info("CM reclusters each piece with an SBM; --method selects another method")
    network = inputs.read_network(plain=job.treatment != "cm")
    job.validate_output(network)
    clustering = inputs.read_clustering(clustering_file, network)
    before = drop_trees(network, clustering) if no_trees else clustering
    treated = treat(network, before, **job.get_keywords())
    summary = job.save(before, treated.clustering, treated.history)
    print_summary({**summary, "seconds": perf_counter() - start}, as_json)
