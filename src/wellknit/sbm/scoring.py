"""The description length of a clustering."""

from ..io.inputs import NetworkLike, as_network
from ..runtime.errors import InputError
from .levels import LevelsLike, as_levels, number_levels
from .models import MODELS, DescriptionLength, check_model
from .native_engine import compute_description_length
from .weights import create_model_input


def description_length(
    network: NetworkLike,
    clustering: LevelsLike,
    model: str = "dc",
    *,
    weight_model: str = "auto",
) -> DescriptionLength:
    """The description length of a network under a clustering, in nats, as graph-tool defines it.

    An unclustered node is a block of its own. See Peixoto (2017), Phys. Rev. E 95, 012317.

    Args:
        network: the network, with its weights and direction if it has any.
        clustering: the blocks. The nested model takes a hierarchy in any form that `as_levels`
            does, such as `Fit.levels` or graph-tool's `bs`. A missing root is added.
        model: "dc" (degree-corrected), "ndc" (not degree-corrected), "pp" (planted partition) or
            "nested".
        weight_model: as for `fit_sbm`. The planted partition ignores weights unless it is "counts".

    >>> import networkx as nx
    >>> cliques = nx.barbell_graph(10, 0)
    >>> round(description_length(cliques, [0] * 10 + [1] * 10).total, 1)
    125.1
    """
    check_model(model, MODELS)
    network = as_network(network, signed=weight_model == "normal")
    clusterings = as_levels(clustering, network)
    if len(clusterings) > 1 and model != "nested":
        raise InputError(f"the model {model} takes one clustering, not {len(clusterings)} levels")
    if model == "pp" and network.directed:
        raise InputError(
            "the planted partition takes no direction. Read the network as undirected "
            "(--undirected, or directed=False in Python), or choose another model."
        )
    levels = number_levels([level.membership for level in clusterings])
    model_input = create_model_input(network, weight_model, model)
    return compute_description_length(model_input, levels, model)
