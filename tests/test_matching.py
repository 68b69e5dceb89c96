import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import wellknit as wk
from wellknit.cli.main import main

PREVIOUS = {10: range(5), 11: range(10, 20), 12: range(20, 26), 13: range(26, 30), 14: [40, 41]}
CURRENT = {"a": range(6), "b": range(10, 16), "c": range(16, 20), "d": range(20, 30), "e": [50, 51]}
assignments = st.dictionaries(st.integers(0, 30), st.integers(0, 8), min_size=16)


def test_each_kind_of_change_is_tabulated():
    assert wk.match_clusters(PREVIOUS, CURRENT).changes.values.tolist() == [
        ["kept", 10, 10, 5, 6, 5],
        ["split", 11, 11, 10, 6, 6],
        ["split", 11, 15, 10, 4, 4],
        ["merged", 12, 12, 6, 10, 6],
        ["merged", 13, 12, 4, 10, 4],
        ["born", None, 16, 0, 2, 0],
        ["lost", 14, None, 2, 0, 0],
    ]


@given(assignments)
def test_relabelled_clustering_recovers_every_id(previous):
    matching = wk.match_clusters(previous, {node: f"x{id_}" for node, id_ in previous.items()})
    assert matching.clustering.to_dict() == previous
    assert set(matching.changes["change"]) == {"kept"}


@given(assignments, assignments)
def test_partition_is_unchanged_and_ids_are_inherited_or_new(previous, current):
    matched = wk.match_clusters(previous, current).clustering.to_dict()
    pairs = {(current[node], matched[node]) for node in current}
    assert len(pairs) == len(set(current.values())) == len(set(matched.values()))
    inherited = {id_ for node, id_ in matched.items() if previous.get(node) == id_}
    assert all(id_ in inherited or id_ > max(previous.values()) for id_ in matched.values())


def test_results_on_a_grown_network_keep_their_ids():
    before = nx.relabel_nodes(nx.ring_of_cliques(8, 6), lambda node: node + 100)
    after = nx.compose(before, nx.complete_graph(6))
    previous, current = (wk.cluster(graph, "leiden-mod") for graph in (before, after))
    matched = wk.match_clusters(previous, current).clustering
    assert all(matched[node] == previous.clustering[node] for node in before)
    assert all(current.clustering[node] != previous.clustering[node] for node in before)


@pytest.mark.parametrize(
    ("current", "message"),
    [({"x": 1}, "no node in common"), (np.zeros(3), "name its nodes"), ({}, "no nodes")],
)
def test_unmatchable_clusterings_raise(current, message):
    with pytest.raises(wk.InputError, match=message):
        wk.match_clusters(PREVIOUS, current)


@pytest.mark.parametrize("header", ["node_id;cluster_id\r\n", "\ufeffperson;team\r\n", ""])
def test_command_keeps_text_ids(tmp_path, monkeypatch, header):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text(f"{header}007;red\r\nbo;red\r\ncy;blue\r\ndi;blue\r\n")
    (tmp_path / "b.csv").write_text(
        "node_id,cluster_id,confidence\n007,1,1\nbo,1,1\ncy,0,1\ndi,0,1\ned,2,1\n"
    )
    result = CliRunner().invoke(main, "match a.csv b.csv -o c.csv --changes d.csv --json")
    assert json.loads(result.stdout) == {"kept": 2, "split": 0, "merged": 0, "born": 0, "lost": 0}
    assert (tmp_path / "c.csv").read_text().split()[1:] == [
        "007,red",
        "bo,red",
        "cy,blue",
        "di,blue",
        "ed,0",
    ]
    assert pd.read_csv("d.csv")["previous_id"].tolist() == ["red", "blue"]


def test_command_matches_another_column_across_two_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.csv").write_text("node_id,cluster_id,community_id\nx,0,7\ny,1,7\n")
    (tmp_path / "b.csv").write_text("node_id,cluster_id,community_id\nx,0,3\ny,1,3\n")
    columns = "--clustering-columns node_id,community_id"
    CliRunner().invoke(main, f"match a.csv b.csv -o c.csv {columns}")
    CliRunner().invoke(main, f"match c.csv b.csv -o d.csv {columns} --previous-columns 1,2")
    assert (tmp_path / "d.csv").read_text().split()[1:] == ["x,7", "y,7"]
