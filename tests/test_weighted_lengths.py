"""Description lengths with weights and direction, against graph-tool's."""

import numpy as np
import pytest

import wellknit as wk
from wellknit.sbm.graph_tool_engine import create_state
from wellknit.sbm.weights import DISCRETE_MODELS, WEIGHT_MODELS, create_model_input

for_each_model_input = pytest.mark.parametrize(
    ("weight_model", "directed"),
    [(None, True), *((name, d) for name in WEIGHT_MODELS[1:] for d in (False, True))],
)


def generate_network(weight_model, directed, seed=0, nodes=90):
    rng = np.random.default_rng(seed)
    sources, targets = rng.integers(nodes - 1, size=(2, 8 * nodes))
    weights = rng.exponential(1 + 5 * (sources % 3 == targets % 3))
    if weight_model in DISCRETE_MODELS:
        weights = np.ceil(weights)
    signed = weight_model == "normal"
    return wk.Network.from_indices(
        sources,
        targets,
        np.arange(nodes),
        weights=weights - 2 * signed if weight_model else None,
        directed=directed,
        signed=signed,
    )


def score_with_graph_tool(network, levels, model, weight_model):
    state = create_state(create_model_input(network, weight_model or "auto"), model, levels)
    jacobian = np.log(network.ties().weights).sum() if weight_model == "log-normal" else 0
    return state.entropy() + jacobian


def get_supported_models(weight_model, directed):
    return ["dc", "ndc", "nested"] + ["pp"] * (weight_model == "counts" and not directed)


@for_each_model_input
@pytest.mark.parametrize("counts", [(1,), (4, 1), (30, 7, 2, 1), (90, 30, 1)])
def test_any_partition_matches_graph_tool(graph_tool, weight_model, directed, counts):
    network = generate_network(weight_model, directed)
    rng = np.random.default_rng(1)
    sizes = zip((network.node_count, *counts), counts, strict=False)
    groups = [rng.permutation(items) % blocks for items, blocks in sizes]
    levels = wk.Fit(
        wk.Clustering(network, groups[0].astype(np.int32)),
        "nested",
        0,
        tuple(level.astype(np.int32) for level in groups[1:]),
    ).levels
    for model in get_supported_models(weight_model, directed):
        clustering = levels if model == "nested" else levels[0]
        actual = wk.description_length(
            network, clustering, model, weight_model=weight_model or "auto"
        )
        bs = groups + [np.zeros(1, int)] * (len(groups) == 1)
        expected = score_with_graph_tool(network, bs, model, weight_model)
        assert actual.total == pytest.approx(expected, rel=1e-9), model


@for_each_model_input
def test_a_fit_matches_graph_tool(graph_tool, weight_model, directed):
    network = generate_network(weight_model, directed, seed=2, nodes=300)
    for model in get_supported_models(weight_model, directed):
        fit = wk.fit_sbm(network, model, weight_model=weight_model or "auto")
        assert fit.weight_model == weight_model
        levels = [fit.clustering.membership, *fit.hierarchy]
        expected = score_with_graph_tool(network, levels, model, weight_model)
        assert fit.description_length == pytest.approx(expected, rel=1e-9), model
