"""Weights, direction and types, read from and written to every format and graph object."""

import logging
from functools import partial

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
import scipy.sparse
from click.testing import CliRunner

import wellknit as wk
from wellknit.cli.main import main

ARCS = [(0, 1, 2.5), (1, 0, 4.0), (1, 2, 1.0), (3, 2, 7.0), (2, 0, 3.0), (0, 3, 0.0)]


def make_graph(directed):
    graph = nx.DiGraph() if directed else nx.Graph()
    graph.add_weighted_edges_from(ARCS)
    return graph


def list_edges(network):
    edges = network.ties()
    weights = np.ones(len(edges.sources)) if edges.weights is None else edges.weights
    return list(zip(edges.sources.tolist(), edges.targets.tolist(), weights.tolist(), strict=True))


def list_expected_edges(directed):
    edges = make_graph(directed).edges(data="weight")
    return sorted((u, v, w) if directed else (min(u, v), max(u, v), w) for u, v, w in edges if w)


@pytest.fixture
def read_content(tmp_path):
    def read_content(text, name="edges.csv", **options):
        (tmp_path / name).write_text(text)
        return wk.read_network(tmp_path / name, **options)

    return read_content


def to_graph_tool(graph_tool, graph):
    converted = graph_tool.Graph(directed=graph.is_directed())
    converted.add_edge_list(graph.edges(data="weight"), eprops=[("weight", "double")])
    converted.gp.note = converted.new_gp("object", {"skipped": True})
    converted.vp.tags = converted.new_vp("vector<string>", val=["a", "bc"])
    converted.vp.pos = converted.new_vp("vector<double>", val=[1, 2])
    return converted


OBJECTS = {
    "networkx": lambda graph: graph,
    "igraph": igraph.Graph.from_networkx,
    "scipy": nx.to_scipy_sparse_array,
    "to_networkx": lambda graph: wk.as_network(graph).to_networkx(),
    "to_igraph": lambda graph: wk.as_network(graph).to_igraph(),
}
FILES = {
    "graphml": nx.write_graphml,
    "gexf": nx.write_gexf,
    "gml": nx.write_gml,
    "net": nx.write_pajek,
    "mtx": lambda graph, path: scipy.io.mmwrite(path, nx.to_scipy_sparse_array(graph)),
    "ours.graphml": wk.write_network,
}
LISTS = {
    "edgelist": nx.write_edgelist,
    **dict.fromkeys(["csv", "tsv.gz", "xlsx", "parquet"], wk.write_network),
}
each_direction = pytest.mark.parametrize("directed", [False, True])


@each_direction
@pytest.mark.parametrize("kind", OBJECTS)
def test_object_declares_weights_and_direction(kind, directed):
    network = wk.as_network(OBJECTS[kind](make_graph(directed)))
    assert (network.directed, list_edges(network)) == (directed, list_expected_edges(directed))


@each_direction
@pytest.mark.parametrize("suffix", FILES | LISTS)
def test_file_preserves_weights_and_direction(tmp_path, suffix, directed):
    (FILES | LISTS)[suffix](make_graph(directed), path := tmp_path / f"a.{suffix}")
    network = wk.read_network(path, directed=directed if suffix in LISTS else None)
    assert (network.directed, list_edges(network)) == (directed, list_expected_edges(directed))
    assert list_edges(wk.read_network(path, plain=True)) == list_edges(network.plain())
    if (FILES | LISTS)[suffix] is not wk.write_network:
        assert wk.read_network(path, weights=False, directed=False).edge_count == 5


@each_direction
def test_graph_tool_objects_and_files(graph_tool, tmp_path, directed):
    graph = to_graph_tool(graph_tool, make_graph(directed))
    for name in ("a.gt.gz", "a.xml"):
        graph.save(str(tmp_path / name))
    for source in (graph, tmp_path / "a.gt.gz", tmp_path / "a.xml"):
        network = wk.as_network(source)
        assert (network.directed, list_edges(network)) == (directed, list_expected_edges(directed))


@each_direction
def test_frames_and_lists(directed):
    graph = make_graph(directed)
    rows = list(graph.edges(data="weight"))
    convert = partial(wk.as_network, directed=directed)
    for network in (
        convert(nx.to_pandas_edgelist(graph)),
        convert(wk.as_network(graph).to_frame()),
        convert(graph.edges(data=True)),
        convert(rows, weights=3),
        convert(np.array(rows), weights=3),
    ):
        assert list_edges(network) == list_expected_edges(directed)


def test_network_can_drop_weights_and_direction():
    network = wk.as_network(make_graph(True))
    assert list_edges(wk.as_network(network, directed=False))[0] == (0, 1, 6.5)
    unweighted = wk.as_network(network, weights=False)
    assert (unweighted.weighted, len(list_edges(unweighted))) == (False, 5)


def test_metis_weights_of_nodes_and_edges(read_content):
    network = read_content("3 2 011 2\n9 9 2 5\n9 9 1 5 3 7\n9 9 2 7\n", "a.graph")
    assert (list_edges(network), network.dropped_repeats) == ([(0, 1, 5), (1, 2, 7)], 0)


def test_edge_among_arcs_becomes_two_arcs(read_content):
    network = read_content("*Vertices 3\n*Arcs\n1 2 3\n*Edges\n2 3\n", "a.net")
    assert list_edges(network) == [(0, 1, 3), (1, 2, 1), (2, 1, 1)]


def test_one_triangle_of_a_matrix_has_no_direction():
    upper = scipy.sparse.csr_array([[0, 2, 3], [0, 0, 4], [0, 0, 0]])
    assert not wk.as_network(upper).directed
    assert list_edges(wk.as_network(upper)) == list_edges(wk.as_network(upper + upper.T))


@pytest.mark.parametrize("labels", ["123", "abc"])
@pytest.mark.parametrize(
    ("delimiter", "text", "value"),
    [(",", "1e-3", 0.001), (";", "1,250", 1.25), ("\t", "0,5", 0.5), (",", '"1,234.5"', 1234.5)],
)
def test_notations_of_a_weight(read_content, labels, delimiter, text, value):
    a, b, c = labels
    rows = [("Source", "Target", "Weight"), (a, b, text), (b, c, "2")]
    network = read_content("".join(delimiter.join(row) + "\n" for row in rows))
    assert list_edges(network) == [(0, 1, value), (1, 2, 2)]


@pytest.mark.parametrize("text", ["", "NA", "inf", "nan", "heavy", "-1", '"1,234"'])
def test_invalid_weight_reports_its_line(read_content, text):
    content = f"source,target,weight\n1,2,3\n\n2,3,{text}\n"
    with pytest.raises(wk.InputError, match=r"line 4: .*weight"):
        read_content(content)
    assert read_content(content, weights=False).edge_count == 2


@pytest.mark.parametrize("labels", ["123", "abc"])
def test_other_weights_determine_the_decimal_separator(read_content, labels):
    text = "source;target;weight\n{0};{1};1.250\n{1};{2};{3}\n".format
    assert list_edges(read_content(text(*labels, "0.5")))[0][2] == 1.25
    assert list_edges(read_content(text(*labels, "0,5")))[0][2] == 1250
    with pytest.raises(wk.InputError, match=r"line 2: .*thousands or decimals"):
        read_content(text(*labels, "7"))


def test_other_column_is_used_only_when_named(read_content, caplog):
    content = "source,target,calls\na,b,3\nb,c,0\n"
    assert (read_content(content).weighted, read_content(content).edge_count) == (False, 2)
    assert "column calls is unused; weights=" in caplog.text
    assert (
        list_edges(read_content(content, weights="calls"))
        == list_edges(read_content(content, weights=3))
        == [(0, 1, 3)]
    )
    with pytest.raises(wk.InputError, match=r'no column "cals".* calls'):
        read_content(content, weights="cals")


@pytest.mark.parametrize(("default", "weights"), [("", [2, 1]), ("<default>4</default>", [2, 4])])
def test_missing_weight_is_the_default_or_one(read_content, caplog, default, weights):
    text = f"""<graphml><key id="w" for="edge" attr.name="weight">{default}</key><graph>
        <edge source="a" target="b"><data key="w">2</data></edge><edge source="b" target="c"/>
        </graph></graphml>"""
    assert [weight for *_, weight in list_edges(read_content(text, "a.graphml"))] == weights
    assert ("without a weight (1) get the weight 1" in caplog.text) == (not default)


def test_declared_two_modes_are_types_and_separate_columns_are_not(read_content, tmp_path):
    women = wk.as_network(nx.davis_southern_women_graph())
    wk.write_network(women, tmp_path / "w.graphml")
    for source in (women.to_networkx(), women.to_igraph(), tmp_path / "w.graphml"):
        assert np.bincount(wk.as_network(source).types).tolist() == [18, 14]
    assert read_content("*Vertices 3 1\n*Edges\n1 2\n1 3\n", "a.net").types.tolist() == [0, 1, 1]
    assert read_content("% bip\n1 1\n1 2\n").types.tolist() == [0, 1, 1]
    assert wk.as_network(scipy.sparse.csr_array([[1, 2]])).types.tolist() == [0, 1, 1]
    assert read_content("1,2\n1,3\n").types is None
    assert women.plain().types is None


def test_types_are_given_for_every_node(read_content, tmp_path):
    (tmp_path / "types.csv").write_text("node,name,type\n3,x,word\n1,y,text\n2,z,word\n")
    for types in (tmp_path / "types.csv", {1: "text", 2: "word", 3: "word"}):
        assert read_content("1,2\n1,3\n", types=types).types.tolist() == [0, 1, 1]
        with pytest.raises(wk.InputError, match='node "4" has no type'):
            read_content("1,2\n3,4\n", types=types)


def test_command_that_counts_cuts_rejects_negative_weights(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO)
    pd.DataFrame({"node": [0, 1, 2], "cluster": 0}).to_csv("c.csv", index=False)
    (tmp_path / "e.csv").write_text("source,target,weight\n0,1,2\n1,2,-1\n")
    rejected = CliRunner().invoke(main, "profile e.csv c.csv")
    assert (rejected.exit_code, "--no-weights" in rejected.stderr) == (2, True)
    assert CliRunner().invoke(main, "profile e.csv c.csv --no-weights").exit_code == 0
    (tmp_path / "e.csv").write_text("source,target,weight\n0,1,2\n1,2,0\n")
    counted = CliRunner().invoke(main, "profile e.csv c.csv --json")
    assert '"edges": 1,' in counted.stdout and "not weights" in counted.stderr
