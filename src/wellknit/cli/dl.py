"""wellknit dl"""

from dataclasses import asdict

import click
import numpy as np

from ..runtime.errors import InputError
from ..sbm.models import MODELS
from ..sbm.scoring import description_length
from . import options, reading
from .summary import print_summary


@click.command()
@reading.add_network_options
@reading.add_model_options
@reading.add_clustering_options
@click.option("--model", type=click.Choice(MODELS), default="dc", help="The block model.")
@options.as_json
def command(inputs: reading.Inputs, clustering_file: str, model: str, as_json: bool) -> None:
    """Give the description length of CLUSTERING, and its components, in nats.

    The models are degree-corrected (dc), not degree-corrected (ndc), planted partition (pp) and
    nested, which reads a file of --levels.
    """
    network = inputs.read_network()
    if model == "nested":
        levels = inputs.read_levels(clustering_file, network)
    else:
        levels = (inputs.read_clustering(clustering_file, network),)
    if inputs.types and network.types is not None:
        block_type_pairs = np.unique([levels[0].membership, network.types], axis=1)
        if block_type_pairs.shape[1] > len(levels[0].sizes):
            raise InputError(
                f"a block of {clustering_file} mixes the types of {inputs.types}. Types change no "
                "description length, so leave out --types to score it."
            )
    terms = description_length(network, levels, model, weight_model=inputs.weight_model)
    summary = asdict(terms)
    if terms.weight_model is None:
        del summary["weights"], summary["weight_model"]
    print_summary({"model": model, **summary, "total": terms.total}, as_json)
