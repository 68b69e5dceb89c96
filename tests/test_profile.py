import math

import networkx as nx
import numpy as np
import pytest
from graphs import to_network

import wellknit as wk


def test_the_table_agrees_with_networkx():
    sizes = [40, 30, 25, 12, 12, 3, 1]
    densities = np.diag([0.6, 0.15, 0.05, 0.3, 1, 1, 0]).clip(0.01)
    graph = nx.stochastic_block_model(sizes, densities.tolist(), seed=1)
    blocks = graph.graph["partition"]
    profile = wk.profile(to_network(graph), np.repeat(np.arange(len(sizes)), sizes))
    table = profile.to_frame()

    assert table["size"].tolist() == sizes[:-1]
    for row, block in zip(table.to_dict("records"), blocks[:-1], strict=True):
        cut = nx.edge_connectivity(graph.subgraph(block))
        expected_class = "well_connected" if cut > math.log10(len(block)) else "poorly_connected"
        assert (row["minimum_cut"], row["class"]) == (
            cut,
            expected_class if cut else "disconnected",
        )
        assert row["edges"] == graph.subgraph(block).number_of_edges()
        assert row["conductance"] == pytest.approx(nx.conductance(graph, block))
    singleton_term = -((graph.degree(sum(sizes) - 1) / (2 * len(graph.edges))) ** 2)
    modularity = nx.community.modularity(graph, blocks)
    assert table["modularity"].sum() + singleton_term == pytest.approx(modularity)
    counts = table["class"].value_counts().to_dict()
    assert len(counts) == 3
    assert counts == {name: getattr(profile, name) for name in counts}


@pytest.mark.parametrize(
    ("graph", "well_connected"),
    [
        (nx.path_graph(9), 1),
        (nx.path_graph(10), 0),
        (nx.cycle_graph(99), 1),
        (nx.cycle_graph(100), 0),
        (nx.circular_ladder_graph(499), 1),
        (nx.circular_ladder_graph(500), 0),
    ],
)
def test_a_cut_equal_to_the_threshold_is_too_small(graph, well_connected):
    profile = wk.profile(to_network(graph), [0] * len(graph))
    assert (profile.well_connected, profile.poorly_connected) == (
        well_connected,
        1 - well_connected,
    )


def test_singletons_are_not_counted():
    profile = wk.profile(to_network(nx.path_graph(3)), [0, 1, 2])
    assert repr(profile) == "Profile(0 well connected, 0 poorly connected, 0 disconnected)"
    assert profile.to_frame().empty
    assert "poorly connected" in profile._repr_html_()
