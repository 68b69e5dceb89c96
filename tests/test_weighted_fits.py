"""Fits with weights, direction and types, where the answer is known."""

import json
import logging
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

import wellknit as wk
from wellknit.cli.main import main
from wellknit.sbm.weights import WEIGHT_MODELS


def sample_pairs(node_count, edge_count, rng):
    """Distinct pairs at random, so that the unweighted graph has no structure."""
    endpoints = np.unique(np.sort(rng.integers(node_count, size=(edge_count, 2))), axis=0)
    return endpoints[:, 0], endpoints[:, 1]


def compute_ari(truth, fit):
    return adjusted_rand_score(truth, fit.clustering.membership)


WEIGHT_SAMPLERS = {
    "counts": lambda rng, is_internal: 1 + rng.poisson(1 + 6 * is_internal),
    "geometric": lambda rng, is_internal: rng.geometric(np.where(is_internal, 0.04, 0.5)),
    "poisson": lambda rng, is_internal: 1 + rng.poisson(20 + 15 * is_internal),
    "exponential": lambda rng, is_internal: 1e-40 * rng.exponential(1 + 14 * is_internal),
    "normal": lambda rng, is_internal: 1e30 * rng.normal(np.where(is_internal, -1, 1), 0.8),
    "log-normal": lambda rng, is_internal: rng.lognormal(np.where(is_internal, 0, 3), 1),
}


@pytest.mark.parametrize("model", [None, "nested"])
@pytest.mark.parametrize(
    ("node_count", "edge_count", "block_count"), [(120, 20_000, 4), (4000, 50_000, 3)]
)
@pytest.mark.parametrize("weight_model", [name for name in WEIGHT_SAMPLERS if name != "counts"])
def test_blocks_are_recovered_from_weights_alone(
    weight_model, node_count, edge_count, block_count, model
):
    rng = np.random.default_rng(0)
    truth = rng.integers(block_count, size=node_count)
    u, v = sample_pairs(node_count, edge_count, rng)
    weights = WEIGHT_SAMPLERS[weight_model](rng, truth[u] == truth[v])
    network = wk.Network.from_indices(u, v, np.arange(node_count), weights=weights, signed=True)
    assert len(wk.fit_sbm(network.plain()).clustering.sizes) == 1
    assert compute_ari(truth, wk.fit_sbm(network, model, weight_model=weight_model)) > 0.95


def test_counts_recover_blocks_in_a_complete_graph():
    rng = np.random.default_rng(0)
    truth = np.arange(150) % 5
    u, v = np.triu_indices(150, 1)
    weights = WEIGHT_SAMPLERS["counts"](rng, truth[u] == truth[v])
    network = wk.Network.from_indices(u, v, np.arange(150), weights=weights)
    for model in ("dc", "ndc", "pp", "nested"):
        assert compute_ari(truth, wk.fit_sbm(network, model, weight_model="counts")) == 1


@given(
    st.sampled_from(list(WEIGHT_SAMPLERS)),
    st.sampled_from([None, "pp", "nested"]),
    st.floats(-150, 150),
    st.booleans(),
    st.integers(0, 999),
)
def test_rescaling_the_weights_changes_no_default_result(
    distribution, model, exponent, directed, seed
):
    rng = np.random.default_rng(seed)
    u, v = sample_pairs(50, 300, rng)
    weights = WEIGHT_SAMPLERS[distribution](rng, u % 2 == v % 2)
    original, rescaled = (
        wk.Network.from_indices(
            u, v, np.arange(50), weights=weights * factor, directed=directed, signed=True
        )
        for factor in (1, 10**exponent)
    )
    expected, actual = (wk.fit_sbm(network, model, effort=0.1) for network in (original, rescaled))
    assert np.array_equal(actual.clustering.membership, expected.clustering.membership)
    assert actual.description_length == expected.description_length
    if model != "pp":
        terms = wk.description_length(rescaled, actual.levels, actual.model)
        assert terms.total == pytest.approx(expected.description_length)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("model", [None, "pp", "nested"])
@pytest.mark.parametrize("weight", [0.01, 100])
def test_equal_weights_give_the_unweighted_fit(weight, model, directed):
    u, v = wk.as_network(nx.ring_of_cliques(5, 8)).edges()
    expected, actual = (
        wk.fit_sbm(
            wk.Network.from_indices(u, v, np.arange(40), weights=weights, directed=directed), model
        )
        for weights in (None, np.full(len(u), weight))
    )
    assert np.array_equal(actual.clustering.membership, expected.clustering.membership)
    assert (actual.description_length, actual.weight_model) == (expected.description_length, None)


def test_default_is_an_exponential_covariate_on_log_relative_weights():
    network = wk.as_network(nx.les_miserables_graph())
    weights = network.to_frame().weight.to_numpy()
    values = np.log1p(weights / np.median(weights))
    transformed = wk.Network.from_indices(*network.edges(), network.keys, weights=values)
    fit = wk.fit_sbm(network, "dc")
    terms = wk.description_length(
        transformed, fit.clustering.membership, weight_model="exponential"
    )
    assert (fit.weight_model, fit.description_length) == ("relative", pytest.approx(terms.total))


def test_nested_default_does_not_fragment_a_contact_network(shared_data):
    network = wk.read_network(shared_data / "labelled" / "sp_school_day1.edges.csv.gz")
    assert 8 <= len(wk.fit_sbm(network, "nested").clustering.sizes) <= 25


@pytest.mark.parametrize("model", [None, "nested"])
@pytest.mark.parametrize(("node_count", "block_count"), [(600, 3), (10_000, 3), (3000, 7)])
def test_blocks_are_recovered_from_direction_alone(node_count, block_count, model):
    """The blocks form a directed cycle, so in-degrees and out-degrees carry no information."""
    rng = np.random.default_rng(0)
    truth = rng.integers(block_count, size=node_count)
    u, v = sample_pairs(node_count, 20 * node_count, rng)
    block_offset = (truth[v] - truth[u]) % block_count
    forward = np.where(
        block_offset == 0, rng.random(len(u)) < 0.5, block_offset <= block_count // 2
    )
    endpoints = np.where(forward, [u, v], [v, u])
    network = wk.Network.from_indices(*endpoints, np.arange(node_count), directed=True)
    assert compute_ari(truth, wk.fit_sbm(network, model)) > 0.95


@st.composite
def generate_model_input(draw):
    rng = np.random.default_rng(draw(st.integers(0, 999)))
    nodes = draw(st.integers(2, 80))
    weight_model = draw(st.sampled_from(WEIGHT_MODELS))
    u, v = rng.integers(nodes, size=(2, draw(st.integers(1, 400))))
    u[0], v[0] = 0, 1
    weights = (
        None if weight_model == "auto" else 1 + WEIGHT_SAMPLERS["geometric"](rng, u % 2 == v % 2)
    )
    network = wk.Network.from_indices(
        u, v, np.arange(nodes), weights=weights, directed=draw(st.booleans())
    )
    types = np.unique(rng.integers(draw(st.integers(1, 6)), size=nodes), return_inverse=True)[1]
    return replace(network, types=types.astype(np.int32)), weight_model


@given(generate_model_input(), st.sampled_from([None, "nested", "connected"]))
def test_no_block_mixes_types_and_description_length_is_exact(model_input, model):
    network, weight_model = model_input
    options = {"connected": True} if model == "connected" else {"model": model}
    fit = wk.fit_sbm(network, weight_model=weight_model, **options)
    for level in fit.levels[: -1 if model == "nested" else None]:
        assert len(set(zip(level.membership, network.types, strict=True))) == len(level.sizes)
    terms = wk.description_length(network, fit.levels, fit.model, weight_model=weight_model)
    assert fit.description_length == pytest.approx(terms.total)


@pytest.mark.parametrize("model", ["dc", "ndc", "pp", "nested"])
def test_two_types_split_each_community_into_two_blocks(model):
    network = wk.as_network(nx.ring_of_cliques(6, 30))
    typed = replace(network, types=np.arange(180, dtype=np.int32) % 2)
    truth = np.arange(180) // 30 * 2 + typed.types
    assert compute_ari(truth, wk.fit_sbm(typed, model)) == 1


def test_threads_do_not_change_a_weighted_directed_fit():
    generated = wk.lfr(wk.LfrParameters(nodes=66_000, mean_degree=4, min_size=500, max_size=3000))
    u, v = generated.network.edges()
    weights = np.random.default_rng(0).exponential(size=len(u))
    network = wk.Network.from_indices(u, v, generated.network.keys, weights=weights, directed=True)
    options = {"weight_model": "normal", "effort": 0.2}
    one, three = (wk.fit_sbm(network, "dc", threads=n, **options) for n in (1, 3))
    assert one.description_length == three.description_length
    assert np.array_equal(one.clustering.membership, three.clustering.membership)


@pytest.mark.parametrize(
    ("model", "weight_model"),
    [(None, "counts"), (None, "poisson"), (None, "log-normal"), ("nested", "auto")],
)
def test_the_graph_tool_engine_describes_the_same_data(graph_tool, model, weight_model):
    network = wk.as_network(nx.les_miserables_graph())
    typed = replace(network, types=np.arange(77, dtype=np.int32) % 2)
    fit = wk.fit_sbm(typed, model, weight_model=weight_model, engine="graph-tool")
    terms = wk.description_length(typed, fit.levels, fit.model, weight_model=weight_model)
    assert fit.description_length == pytest.approx(terms.total)
    blocks = fit.clustering
    assert len(set(zip(blocks.membership, typed.types, strict=True))) == len(blocks.sizes)


def test_the_planted_partition_alone_ignores_what_it_cannot_describe(caplog):
    u, v = wk.as_network(nx.ring_of_cliques(5, 6)).edges()
    network = wk.Network.from_indices(u, v, np.arange(30), weights=u + 0.5, directed=True)
    with caplog.at_level(logging.INFO):
        fit = wk.fit_sbm(network, "pp")
    assert "ignores the weights" in caplog.text
    assert fit.description_length == wk.fit_sbm(network.plain(), "pp").description_length
    assert wk.fit_sbm(network).model != "pp"
    with pytest.raises(wk.InputError, match="takes no direction"):
        wk.description_length(network, fit.clustering, "pp")


@pytest.mark.parametrize(
    ("weights", "weight_model", "message"),
    [
        ([1.5, 2], "poisson", "integers, and a weight is 1.5"),
        ([2**30, 2], "counts", "sum of the weights exceeds"),
        ([1e200, 2.5], "normal", "the largest weight"),
        ([-1, 2], "log-normal", "no negative weights"),
        (None, "geometric", "needs weights"),
        ([1, 2], "gamma", "unknown weight model"),
    ],
)
def test_weights_that_a_model_cannot_describe_are_rejected(weights, weight_model, message):
    network = wk.Network.from_indices([0, 1], [1, 2], np.arange(3), weights=weights, signed=True)
    with pytest.raises(wk.InputError, match=message):
        wk.fit_sbm(network, weight_model=weight_model)


def test_levels_that_do_not_nest_are_rejected():
    network = wk.as_network(nx.path_graph(4))
    levels = [wk.as_clustering(ids, network) for ids in ([0, 0, 1, 1], [0, 1, 1, 1])]
    with pytest.raises(wk.InputError, match="do not nest"):
        wk.description_length(network, levels, "nested")


@pytest.mark.parametrize("model", [None, "pp", "nested"])
def test_a_directed_network_may_have_no_edge(model):
    network = wk.Network.from_indices([0], [0], np.arange(3), weights=[2.5], directed=True)
    assert wk.fit_sbm(network, model).clustering.sizes.tolist() == [3]


@pytest.mark.parametrize("model", ["dc", "nested"])
def test_synapse_counts_recover_the_cell_types_of_a_fly(shared_data, model):
    directory = shared_data / "labelled"
    network = wk.read_network(directory / "fly_mushroom_body.edges.csv.gz", directed=True)
    truth = wk.read_clustering(directory / "fly_mushroom_body.truth.csv.gz", network)
    assert compute_ari(truth.membership, wk.fit_sbm(network, model, weight_model="geometric")) > 0.5


def test_dl_command_reproduces_a_nested_weighted_description_length(tmp_path):
    edges, levels = tmp_path / "edges.csv", tmp_path / "levels.csv"
    wk.write_network(wk.as_network(nx.les_miserables_graph()), edges)

    def run_command(*arguments):
        result = CliRunner().invoke(main, [*map(str, arguments), "--directed", "--json"])
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    output_options = ("-o", tmp_path / "output_options.csv", "--levels", levels)
    fit = run_command("cluster", edges, *output_options, "--method", "sbm-nested")
    terms = run_command("dl", edges, levels, "--model", "nested")
    assert terms["total"] == pytest.approx(fit["description_length"])
    assert terms["weight_model"] == fit["weight_model"]


def test_the_command_rejects_blocks_that_mix_the_given_types(tmp_path):
    files = {"edges": "a,b\nb,c\nc,d\n", "blocks": "a,0\nb,0\nc,1\nd,1\n"}
    for name, text in (files | {"types": "a,x\nb,y\nc,x\nd,y\n"}).items():
        (tmp_path / name).write_text(text)
    command = ["dl", *(str(tmp_path / name) for name in files), "--types"]
    assert CliRunner().invoke(main, [*command, str(tmp_path / "blocks")]).exit_code == 0
    assert "mixes the types" in CliRunner().invoke(main, [*command, str(tmp_path / "types")]).output
