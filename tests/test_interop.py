import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from graphs import to_network
from hypothesis import given
from hypothesis import strategies as st

import wellknit as wk

KARATE = nx.Graph(nx.karate_club_graph().edges)  # its nodes are not listed in order
BACKWARDS = [(v, u) for u, v in KARATE.edges][::-1]

GRAPHS = {
    "networkx": lambda: KARATE,
    "networkx, text labels": lambda: nx.relabel_nodes(KARATE, str),
    "networkx, directed with repeats": lambda: nx.MultiDiGraph(BACKWARDS * 2),
    "igraph": lambda: igraph.Graph(BACKWARDS),
    "igraph, named": lambda: igraph.Graph.TupleList(BACKWARDS),
    "igraph, from networkx": lambda: igraph.Graph.from_networkx(KARATE),
    "scipy": lambda: nx.to_scipy_sparse_array(KARATE, nodelist=range(34)),
    "scipy matrix": lambda: scipy.sparse.coo_matrix(nx.to_numpy_array(KARATE, range(34))),
    "pandas": lambda: nx.to_pandas_edgelist(KARATE).assign(weight=1).iloc[:, ::-1],
    "pandas, text": lambda: pd.DataFrame(BACKWARDS).astype(str),
    "numpy": lambda: np.array(BACKWARDS, np.uint8),
    "numpy, floats": lambda: np.array(BACKWARDS, float),
    "pairs": lambda: iter(BACKWARDS),
}


def assert_is_karate(network):
    from_file = wk.read_network("examples/karate.csv")
    assert list(map(str, network.labels)) == from_file.labels.tolist()
    assert np.array_equal(network.edges(), from_file.edges())


@pytest.fixture(autouse=True)
def change_to_project_directory(monkeypatch, request):
    monkeypatch.chdir(request.config.rootpath)


@pytest.mark.parametrize("kind", GRAPHS)
def test_graph_object_is_numbered_like_its_file(kind):
    assert_is_karate(wk.as_network(GRAPHS[kind]()))


def test_graph_tool_graph_view_and_property_map(graph_tool):
    assert_is_karate(wk.as_network(graph_tool.Graph(BACKWARDS)))
    assert_is_karate(wk.as_network(graph_tool.Graph(BACKWARDS, hashed=True, hash_type="int")))
    view = graph_tool.GraphView(graph_tool.Graph([(0, 1), (1, 2), (2, 3)]), lambda v: int(v) > 0)
    blocks = view.new_vp("int", vals=[7, 7, 8])
    assert wk.as_network(view).to_frame().to_numpy().tolist() == [[1, 2], [2, 3]]
    assert wk.as_clustering(blocks, view).to_dict() == {1: 7, 2: 7, 3: 8}


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (nx.Graph(), "no nodes"),
        ([], "no edges"),
        (nx.Graph([(1, "1")]), 'both written "1"'),
        (np.eye(4), "shape"),
        (pd.DataFrame(np.eye(3)), "adjacency matrix"),
        (pd.DataFrame({"a": ["x", None], "b": ["y", "x"]}), "position 1 lacks an endpoint"),
        (["ab", "bc"], "pair of labels"),
        (3, "cannot take"),
    ],
)
def test_invalid_graph_is_rejected(graph, message):
    with pytest.raises(wk.InputError, match=message):
        wk.as_network(graph)


def test_two_sides_are_kept():
    matrix = scipy.sparse.csr_array([[1, 0, 1], [0, 1, 0]])
    pairs = [(0, 0), (0, 2), (1, 1)]
    for network in (wk.as_network(matrix), wk.as_network(pairs, bipartite=True)):
        assert network.labels.tolist() == ["left:0", "left:1", "right:0", "right:1", "right:2"]
        assert network.sides.tolist() == [0, 0, 1, 1, 1]
    women = nx.davis_southern_women_graph()
    network = wk.as_network(women)
    assert dict(zip(network.labels, network.sides, strict=True)) == dict(women.nodes("bipartite"))
    assert wk.as_network(BACKWARDS).sides is None


MIXED = nx.Graph([("z", (0, 1)), ((0, 1), 5), (5, "a")])
MIXED.add_node("alone")
GROUPS = [{"z", (0, 1)}, {5, "a"}, {"alone"}]
BY_NODE = {"a": "q", 5: "q", (0, 1): "p", "z": "p"}

CLUSTERINGS = {
    "mapping": BY_NODE,
    "mapping of sets": {"p": GROUPS[0], "q": GROUPS[1]},
    "mapping of tuples": {5: ("z", (0, 1)), "a": (5, "a")},
    "series": pd.Series(BY_NODE | {"alone": None}),
    "frame": pd.DataFrame({"cluster": list(BY_NODE.values()), "node": list(BY_NODE)}),
    "sets": GROUPS[:2],
    "list in the graph's order": [3, 3, 1, 1, None],
    "array in the graph's order": np.array([3, 3, 1, 1, np.nan]),
    "igraph": igraph.VertexClustering(igraph.Graph.from_networkx(MIXED), [1, 1, 0, 0, 2]),
}


@pytest.mark.parametrize("kind", CLUSTERINGS)
def test_clustering_keeps_the_users_labels(kind):
    clustering = wk.as_clustering(CLUSTERINGS[kind], MIXED)
    assert set(map(frozenset, clustering.to_sets())) == set(map(frozenset, GROUPS))
    assert list(clustering.to_dict()) == list(MIXED)
    for convert in ("dict", "series", "frame", "sets", "array", "igraph"):
        converted = wk.as_clustering(getattr(clustering, f"to_{convert}")(), MIXED)
        assert np.array_equal(converted.membership, clustering.membership), convert


@pytest.mark.parametrize("names", [(0.0, 1.0), (False, True), ("0", "1")])
def test_unclustered_node_gets_a_name_that_equals_no_other(names):
    clustering = wk.as_clustering([*names, None, None], nx.path_graph(4))
    assert len(set(clustering.to_dict().values())) == 4


def test_noise_label_logs_a_warning(caplog):
    assert wk.as_clustering(np.array([-1, -1, 0]), nx.path_graph(3)).cluster_count == 1
    assert "-1 is read as a cluster" in caplog.text


def test_network_converts_back():
    network = wk.as_network(MIXED)
    assert nx.utils.graphs_equal(network.to_networkx(), MIXED)
    assert nx.utils.edges_equal(
        network.to_igraph().to_networkx(vertex_attr_hashable="name").edges, MIXED.edges
    )


@pytest.mark.parametrize(
    ("clustering", "message"),
    [
        ([0, 0, 1], "5 nodes"),
        ({"y": 0}, 'node "y" is not in the network'),
        ([{"z", 5}, {5}], 'node "5" is in two clusters'),
        (wk.as_clustering([0] * 5, nx.path_graph(5)), "another network"),
        (wk.as_clustering([0] * 5, nx.path_graph(list(MIXED))), "another network"),
        (wk.as_clustering([0] * 5, nx.relabel_nodes(MIXED, {"z": "zz"})), "another network"),
    ],
)
def test_invalid_clustering_is_rejected(clustering, message):
    with pytest.raises(wk.InputError, match=message):
        wk.as_clustering(clustering, MIXED)


def test_clustering_of_an_equal_network_is_accepted():
    clustering = wk.read_clustering("examples/karate_clubs.csv", "examples/karate.csv")
    assert wk.as_clustering(clustering, KARATE).to_dict()[33] == "Officer"


def test_notebook_display_escapes_labels():
    html = wk.as_clustering({"<b>": "<i>", "a": "<i>"}, [("<b>", "a")])._repr_html_()
    assert "&lt;b&gt;, a" in html
    assert "<b>" not in html and "<i>" not in html


@given(st.lists(st.integers(0, 5) | st.integers(-(2**40), 2**40), min_size=1, max_size=12))
def test_clusters_are_numbered_by_their_first_node(ids):
    clustering = wk.Clustering.from_ids(to_network(nx.empty_graph(len(ids))), ids)
    assert clustering.membership.tolist() == pd.factorize(np.array(ids))[0].tolist()


@given(st.integers(0, 999), st.sets(st.integers(0, 11), min_size=1))
def test_subgraph_and_bipartiteness_agree_with_networkx(seed, nodes):
    graph = nx.gnm_random_graph(12, 12, seed)
    induced = to_network(graph).subgraph(list(nodes))
    assert nx.utils.graphs_equal(induced.to_networkx(), nx.Graph(graph.subgraph(nodes)))
    assert wk.is_bipartite(graph) == nx.is_bipartite(graph)


@pytest.mark.parametrize("nodes", [["1", "2"], [1.5], [-1], [3], [True], [], [False] * 3])
def test_subgraph_rejects_what_is_not_an_index(nodes):
    with pytest.raises(wk.InputError, match=r"indices from 0 to 2|no nodes"):
        wk.as_network([("1", "2"), ("2", "3")]).subgraph(nodes)


@pytest.mark.parametrize("numbers", [[0, 0], [0, 0, -1], [0, 0, 3]])
def test_membership_that_the_core_cannot_index_is_rejected(numbers):
    with pytest.raises(wk.InputError, match="as_clustering"):
        wk.Clustering(wk.as_network(nx.path_graph(3)), np.array(numbers, np.int32))
