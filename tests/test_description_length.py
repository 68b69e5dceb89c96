import gzip

import networkx as nx
import numpy as np
import pytest
from graphs import to_network
from hypothesis import given
from hypothesis import strategies as st

import wellknit as wk
from wellknit.sbm.graph_tool_engine import create_state
from wellknit.sbm.weights import ModelInput

MODELS = ["dc", "ndc", "pp"]


def create_block_state(network, membership, model):
    return create_state(ModelInput(network, None), model, [membership])


@pytest.mark.parametrize("model", MODELS)
@given(st.integers(2, 60), st.floats(0.02, 1), st.integers(1, 60), st.integers(0, 999))
def test_any_partition_matches_graph_tool(
    graph_tool, model, node_count, density, block_count, seed
):
    network = to_network(nx.gnp_random_graph(node_count, density, seed))
    clustering = wk.Clustering.from_ids(
        network, np.random.default_rng(seed).integers(block_count, size=node_count)
    )
    expected = create_block_state(network, clustering.membership, model).entropy()
    assert wk.description_length(network, clustering, model).total == pytest.approx(expected, 1e-9)


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("hub_block", [1, 3, 11, 200, 6000])
def test_blocks_beyond_the_lookup_tables_match_graph_tool(graph_tool, model, hub_block):
    graph = nx.barabasi_albert_graph(12_000, 4, seed=1)
    graph.add_edges_from((0, node) for node in range(1, 12_000))
    network = to_network(graph)
    membership = (np.arange(12_000) >= hub_block).astype(int)
    expected = create_block_state(network, membership, model).entropy()
    assert wk.description_length(network, membership, model).total == pytest.approx(expected, 1e-9)


@pytest.mark.parametrize("model", ["dc", "ndc"])
def test_components_are_graph_tools_terms(graph_tool, model):
    network = to_network(nx.les_miserables_graph())
    membership = np.arange(network.node_count) // 9
    state = create_block_state(network, membership, model)
    terms = wk.description_length(network, membership, model)
    expected_terms = {
        "adjacency": terms.adjacency,
        "degree_dl": terms.degrees,
        "partition_dl": terms.partition,
        "edges_dl": terms.edge_counts,
    }
    for term, value in expected_terms.items():
        flags = {switch: switch == term for switch in expected_terms}
        assert value == pytest.approx(state.entropy(multigraph=False, **flags))


@pytest.mark.parametrize("model", MODELS)
def test_the_authors_fits_match_their_reported_values(shared_data, model):
    directory = shared_data / "authors" / "dnc"
    network = wk.read_network(directory / "edge.csv.gz")
    clustering = wk.read_clustering(directory / f"sbm_{model}.csv.gz", network)
    reported = float(gzip.decompress((directory / f"sbm_{model}_entropy.txt.gz").read_bytes()))
    assert wk.description_length(network, clustering, model).total == pytest.approx(reported, 1e-9)


def test_an_unknown_model_is_rejected():
    with pytest.raises(wk.InputError, match="dc, ndc, pp"):
        wk.description_length(nx.path_graph(3), [0, 0, 1], "flat")
