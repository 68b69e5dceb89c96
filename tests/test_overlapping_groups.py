"""Scores, tables and GraphML of overlapping groups, against NetworKit, networkx and brute force."""

import json
from collections import Counter
from itertools import combinations

import networkit
import networkx as nx
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact
from sklearn.metrics import cohen_kappa_score

import wellknit as wk
from wellknit.cli.main import main
from wellknit.scores import overlapping

NODE_COUNT = 20
PATH = wk.as_network(nx.path_graph(NODE_COUNT))
NOVEL = nx.les_miserables_graph()
LINKS = wk.link_communities(NOVEL)
groups = st.sets(st.integers(0, NODE_COUNT - 1), min_size=1, max_size=NODE_COUNT - 1)
covers = st.lists(groups, min_size=1, max_size=6).map(lambda sets: [*sets, {0, 1}, {1, 2}])


def to_networkit(sets):
    cover = networkit.Cover(NODE_COUNT)
    cover.setUpperBound(len(sets))
    for index, nodes in enumerate(sets):
        for node in nodes:
            cover.addToSubset(index, node)
    return cover


@given(covers, covers)
def test_onmi_equals_networkit(predicted, truth):
    measure = networkit.community.OverlappingNMIDistance(networkit.community.Normalization.MAX)
    distance = measure.getDissimilarity(
        networkit.Graph(NODE_COUNT), to_networkit(predicted), to_networkit(truth)
    )
    onmi = wk.score(PATH, predicted, truth, missing="outliers").onmi
    assert onmi == pytest.approx(1 - distance, abs=1e-9)


@given(covers, covers, st.sampled_from([1, 50, 10**6]))
def test_omega_is_cohens_kappa_of_the_shared_group_counts(predicted, truth, batch_size):
    pairs = list(map(set, combinations(range(NODE_COUNT), 2)))
    counts = (
        [sum(pair <= nodes for nodes in sets) for pair in pairs] for sets in (predicted, truth)
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(overlapping, "PAIRS_PER_BATCH", batch_size)
        omega = wk.score(PATH, predicted, truth, missing="outliers").omega
    assert omega == pytest.approx(cohen_kappa_score(*counts), abs=1e-12)


def test_unlabelled_nodes_are_scored_as_if_absent():
    predicted, truth = [set(range(8)), set(range(5, 20))], [set(range(6)), set(range(4, 10))]
    expected = wk.score(nx.path_graph(10), [set(range(8)), set(range(5, 10))], truth)
    assert wk.score(PATH, predicted, truth, missing="unlabelled") == expected
    with pytest.raises(wk.InputError, match="labels 10 of 20"):
        wk.score(PATH, predicted, truth)


def test_group_table_measures_each_link_community_on_its_own_edges():
    table, edges, sets = wk.group_table(NOVEL, LINKS), LINKS.to_frame(), LINKS.to_sets()
    assert len(table) == LINKS.community_count
    for row in table.itertuples():
        graph = nx.from_pandas_edgelist(edges[edges["community"] == row.cluster_id])
        assert (row.size, row.edges) == (len(graph), graph.number_of_edges())
        assert row.minimum_cut == nx.edge_connectivity(graph)
        assert row.central_members.split(", ")[0] == min(
            graph, key=lambda node: (-graph.degree[node], node)
        )
        volume = nx.volume(NOVEL, graph)
        assert row.conductance == pytest.approx(
            (volume - 2 * row.edges) / min(volume, 508 - volume)
        )
        overlaps = Counter(
            {index: len(nodes & set(graph)) for index, nodes in enumerate(sets) if len(nodes) > 2}
        )
        del overlaps[row.cluster_id]
        expected = [index for index, count in overlaps.most_common(3) if count]
        assert row.neighbours == ", ".join(map(str, expected))


def test_enrichment_of_link_communities_equals_fishers_test():
    sets = LINKS.to_sets()
    marked = max(sets, key=len) | {"Napoleon"}
    metadata = pd.Series({node: "yes" if node in marked else "no" for node in NOVEL}, name="marked")
    table = wk.enrichment(NOVEL, LINKS, metadata).query("value == 'yes'")
    assert len(table)
    for row in table.itertuples():
        sides = sets[row.cluster_id], set(NOVEL) - sets[row.cluster_id]
        counts = [[len(nodes & marked), len(nodes - marked)] for nodes in sides]
        assert row.p_value == pytest.approx(fisher_exact(counts, "greater").pvalue)


@pytest.mark.parametrize(
    "function", [wk.group_table, lambda *arguments: wk.score(*arguments, [0] * NODE_COUNT)]
)
def test_link_communities_of_another_network_raise(function):
    with pytest.raises(wk.InputError, match="another network"):
        function(PATH, LINKS)


def test_commands_write_graphml_and_score_memberships(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wk.write_network([*combinations("ABCD", 2), *combinations("DEFGH", 2)], "edges.csv")
    (tmp_path / "truth.txt").write_text("A 1\nB 1\nC 1\nD 1\nD 2\nE 2\nF 2\nG 2\nH 2\n")
    CliRunner().invoke(main, "links edges.csv -o links.graphml --memberships nodes.csv")
    graph = nx.read_graphml("links.graphml")
    assert graph.nodes["D"]["communities"] == "0 1" and graph.edges["D", "E"]["community"] == 1
    result = CliRunner().invoke(main, "score edges.csv nodes.csv --truth truth.txt --json")
    assert json.loads(result.stdout) == pytest.approx({"onmi": 1, "omega": 1, "nodes_scored": 8})
    CliRunner().invoke(main, "links edges.csv -o links.csv")
    assert CliRunner().invoke(main, "score edges.csv links.csv --truth truth.txt").exit_code == 2
