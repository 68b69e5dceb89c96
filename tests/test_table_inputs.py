"""Column choice, Arrow streams, graph-file dialects, multigraphs, messages and input limits."""

import gzip
import json
import logging
import re
import zipfile
from itertools import combinations

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from click.testing import CliRunner

import wellknit as wk
from wellknit.cli.main import main

EDGES = [*combinations(range(4), 2), *combinations(range(4, 8), 2), (3, 4)]
NAMES = ["ash", "elm", "fir", "oak", "bay", "box", "fig", "yew"]
NAMED_EDGES = [(NAMES[u], NAMES[v]) for u, v in EDGES]


@pytest.fixture(autouse=True)
def change_directory(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    caplog.set_level(logging.INFO)


def write_file(name, content):
    with open(name, "wb") as file:  # noqa: PTH123
        file.write(content.encode() if isinstance(content, str) else content)
    return name


def format_rows(template, rows):
    return "".join(template.format(*row) + "\n" for row in rows)


def to_edge_set(pairs):
    return {frozenset(map(str, pair)) for pair in pairs}


def get_weights(network):
    frame = network.to_frame()
    weights = frame.get("weight", [1] * len(frame))
    pairs = zip(frame.source.map(str), frame.target.map(str), strict=True)
    return dict(zip(map(frozenset, pairs), weights, strict=True))


def run_command(arguments):
    return CliRunner().invoke(main, arguments)


@pytest.mark.parametrize(
    "header", [":START_ID,weight:int,:END_ID", ":START_ID(Tree),weight:float,:END_ID(Tree)"]
)
def test_neo4j_header_names_the_endpoints_and_the_weight(header):
    rows = [(u, i % 5 + 1, v) for i, (u, v) in enumerate(EDGES)]
    network = wk.read_network(write_file("e.csv", f"{header}\n{format_rows('{},{},{}', rows)}"))
    assert get_weights(network) == {frozenset((str(u), str(v))): w for u, w, v in rows}


def test_advice_on_node_rows_leads_to_the_network():
    header, edges = "_id,name,_start,_end,_type\n", format_rows(",,{},{},NEAR", EDGES)
    nodes = format_rows("{},{},,,", enumerate(NAMES))
    with pytest.raises(wk.InputError, match='Remove the rows in which "_start" is empty'):
        wk.read_network(write_file("e.csv", header + nodes + edges))
    assert set(get_weights(wk.read_network(write_file("e.csv", header + edges)))) == to_edge_set(
        EDGES
    )


@pytest.mark.parametrize("header", [False, ["bird", "calls", "friend"]])
@pytest.mark.parametrize(
    "weights", [(1, 2, 3), range(1, 30), range(1, 500), (0.5, 1, 2, 3)], ids=str
)
@pytest.mark.parametrize("size", [(20, 40), (300, 900)])
def test_weight_between_endpoints_is_rejected_and_after_them_is_read(header, weights, size):
    edges = list(nx.gnm_random_graph(*size, seed=1).edges)
    table = pd.DataFrame(edges).assign(w=np.random.default_rng(1).choice(weights, len(edges)))
    table[[0, "w", 1]].to_csv("between.csv", header=header, index=False, float_format="%g")
    with pytest.raises(wk.InputError, match=r"columns=\(1, 3\)"):
        wk.read_network("between.csv")
    table.to_csv("after.csv", header=header and ["bird", "friend", "calls"], index=False)
    for network in wk.read_network("between.csv", columns=(1, 3)), wk.read_network("after.csv"):
        assert set(get_weights(network)) == to_edge_set(edges)


@pytest.mark.parametrize(
    "columns",
    [
        "sepal petal stem",
        "sepal petal",
        "years income children",
        "maths art music",
        "town years stem",
    ],
)
def test_measurements_are_rejected(columns):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(5, 1, (150, 3)).round(1), columns=["sepal", "petal", "stem"])
    table[["maths", "art", "music"]] = random.integers(40, 100, (150, 3))
    table[["years", "income", "children"]] = random.integers([18, 900, 0], [80, 999, 4], (150, 3))
    table["town"] = random.choice(NAMES, 150)
    table[columns.split()].to_csv("table.csv", index=False)
    for source in table[columns.split()], "table.csv":
        with pytest.raises(wk.InputError, match="may not hold nodes"):
            wk.as_network(source)


def test_array_of_measurements_is_rejected():
    with pytest.raises(wk.InputError, match="measurements"):
        wk.as_network(np.random.default_rng(0).random((20, 2)))


def convert_table(library, table):
    if library == "pyarrow":
        return table
    if library == "reader":
        return table.to_reader()
    return pytest.importorskip(library).from_arrow(table)


@pytest.mark.parametrize("library", ["pyarrow", "reader", "polars", "duckdb"])
@pytest.mark.parametrize("labels", [NAMES, [*range(8)], [*"01234567"]], ids=repr)
def test_arrow_stream_equals_the_pandas_frame(library, labels):
    edges = pd.DataFrame([(labels[u], labels[v], u + v) for u, v in EDGES])
    edges.columns = ["source", "target", "weight"]
    network = wk.as_network(convert_table(library, pa.table(edges)))
    assert network.to_frame().equals(wk.as_network(edges).to_frame())
    assert network.labels.tolist() == sorted(labels)
    nodes = pa.table({"node": labels, "cluster": [0] * 4 + [1] * 4})
    clusters = wk.as_clustering(convert_table(library, nodes), network).to_dict()
    assert clusters == wk.read_metadata(convert_table(library, nodes), network).cluster.to_dict()
    assert clusters == {label: index // 4 for index, label in enumerate(labels)}


def test_directory_of_parquet_parts(tmp_path):
    (tmp_path / "parts").mkdir()
    with pytest.raises(wk.InputError, match=r"parts: .* directory"):
        wk.read_network("parts")
    frame = pd.DataFrame(NAMED_EDGES, columns=["src", "dst"])
    for index, part in enumerate((frame[:0], frame[:6], frame[6:])):
        part.to_parquet(f"parts/part-{index}.parquet", index=False)
    write_file("parts/_SUCCESS", "")
    assert set(get_weights(wk.read_network("parts"))) == to_edge_set(NAMED_EDGES)


def test_h5ad_graph_is_the_default_or_the_selected_one():
    anndata = pytest.importorskip("anndata")
    cliques, path = (nx.to_scipy_sparse_array(nx.Graph(e)) for e in (EDGES, nx.path_graph(8).edges))
    cells = anndata.AnnData(obs=pd.DataFrame(index=NAMES), obsp={"a_connectivities": cliques})
    cells.write_h5ad("one.h5ad")
    assert set(get_weights(wk.read_network("one.h5ad"))) == to_edge_set(NAMED_EDGES)
    cells.obsp["b_connectivities"] = path
    cells.write_h5ad("two.h5ad")
    with pytest.raises(wk.InputError, match=r"weights=.*a_connectivities, b_connectivities"):
        wk.read_network("two.h5ad")
    assert wk.read_network("two.h5ad", weights="b_connectivities").edge_count == 7


@pytest.mark.parametrize("first_id", [0, 1, 70])
@pytest.mark.parametrize("headings", [("*Vertices", "*Edges"), ("*Vertices 8", "*Links 13")])
def test_pajek_of_infomap(first_id, headings):
    vertices = format_rows('{} "{}" 0', enumerate(NAMES, first_id))
    edges = format_rows("{} {} 1", np.array(EDGES) + first_id)
    text = f"# v2\n{headings[0]}\n#id name\n{vertices}{headings[1]}\n#source target\n{edges}"
    network = wk.read_network(write_file("e.txt", text))
    assert (set(get_weights(network)), network.directed) == (to_edge_set(NAMED_EDGES), False)


def test_bipartite_pajek_of_infomap():
    network = wk.read_network(write_file("e.net", "*Vertices 4\n*Bipartite 3\n1 3\n1 4\n2 4\n"))
    assert (network.edge_count, network.types.tolist()) == (3, [0, 0, 1, 1])


XML_NODES = {
    "gexf": '<gexf><graph><nodes><node id="{0}" label="{1}"/></nodes>',
    "yed": '<graphml xmlns:y="y"><graph><node id="{0}"><data key="d"><y:ShapeNode><y:NodeLabel>{1}'
    "<y:LabelModel/>\n</y:NodeLabel></y:ShapeNode></data></node>",
    "cytoscape": '<graphml><key id="k" for="node" attr.name="name"/><graph><node id="{0}">'
    '<data key="k">{1}</data></node>',
}


@pytest.mark.parametrize("program", XML_NODES)
@pytest.mark.parametrize("names", [["ash", "elm"], ["ash", "ash"]])
def test_unique_node_names_replace_internal_ids(program, names):
    start, node, end = re.split("(<node .*</node>|<node [^>]*/>)", XML_NODES[program], flags=re.S)
    nodes = format_rows(node, zip(["71", "72"], names, strict=True))
    root = "gexf" if program == "gexf" else "graphml"
    write_file("e.xml", f'{start}{nodes}{end}<edge source="71" target="72"/></graph></{root}>')
    assert list(wk.read_network("e.xml").labels) == (names if "elm" in names else ["71", "72"])
    assert list(wk.read_network("e.xml", node_label="id").labels) == ["71", "72"]


PARALLEL = [(0, 1), (1, 0), (0, 1), (1, 2), (2, 3), (3, 2)]
MULTIPLICITIES = {frozenset("01"): 3, frozenset("12"): 1, frozenset("23"): 2}


def test_parallel_edges_are_weights(graph_tool):
    nx.write_graphml(graph := nx.MultiGraph(PARALLEL), "e.graphml")
    (in_graph_tool := graph_tool.Graph(PARALLEL, directed=False)).save("e.gt")
    for source in graph, igraph.Graph(PARALLEL), in_graph_tool, "e.graphml", "e.gt":
        assert get_weights(wk.as_network(source)) == MULTIPLICITIES
        assert not wk.as_network(source, weights=False).weighted
    assert not wk.as_network(nx.DiGraph(PARALLEL), directed=False).weighted


def test_repeats_are_weights_when_the_warning_is_followed():
    write_file("e.csv", format_rows("{},{}", PARALLEL))
    command = "cluster e.csv -o out.csv --method leiden-mod --json"
    first = run_command(command)
    second = run_command(f"{command} {re.search(r'--count\S+', first.stderr)[0]}")
    assert ["weighted" in json.loads(result.stdout) for result in (first, second)] == [False, True]
    for source in "e.csv", PARALLEL:
        assert get_weights(wk.as_network(source, count_repeats=True)) == MULTIPLICITIES


WRITERS = {
    "graphml": nx.write_graphml,
    "gexf": nx.write_gexf,
    "gml": nx.write_gml,
    "txt": nx.write_edgelist,
}


@pytest.mark.parametrize("missing", [0, 5, 12])
@pytest.mark.parametrize("kind", [*WRITERS, "networkx", "igraph", "pairs"])
def test_missing_weight_is_one_and_the_others_are_kept(kind, missing, caplog):
    graph = nx.Graph(EDGES)
    weights = {edge: index + 2 for index, edge in enumerate(EDGES) if index != missing}
    nx.set_edge_attributes(graph, weights, "weight")
    objects = {"networkx": graph, "igraph": igraph.Graph.from_networkx(graph)}
    objects["pairs"] = graph.edges(data=True)
    if kind in WRITERS:
        WRITERS[kind](graph, f"e.{kind}")
    expected = {frozenset(map(str, edge)): weights.get(edge, 1) for edge in EDGES}
    assert get_weights(wk.as_network(objects.get(kind, f"e.{kind}"))) == expected
    assert "without a weight (1)" in caplog.text


def test_summary_counts_directed_edges_and_zero_weights():
    write_file("e.csv", "source,target,weight\na,b,2\nb,a,1\nb,c,1\nc,d,0\n")
    summary = json.loads(
        run_command("cluster e.csv -o o.csv --method sbm --directed --json").stdout
    )
    assert [summary[key] for key in ("edges", "connected_pairs", "dropped_zero_weights")] == [
        3,
        2,
        1,
    ]


@pytest.mark.parametrize("name", ["distance", "travel_cost", "pvalue"])
def test_distance_is_not_recommended_as_a_weight(name, caplog):
    wk.read_network(write_file("e.csv", f"source,target,{name}\na,b,0.5\n"))
    assert name in caplog.text and "weights=" not in caplog.text
    wk.read_network("e.csv", weights=name)
    assert "seems to be a distance" in caplog.text


def test_message_names_the_option_or_the_parameter():
    write_file("e.csv", "who,whom\nAnn,Bo\n")
    assert "--header or --no-header" in run_command("cluster e.csv -o o.csv").stderr
    with pytest.raises(wk.InputError, match="header=True or header=False"):
        wk.read_network("e.csv")


BANNER = "%%MatrixMarket matrix coordinate pattern general\n"
MALFORMED = {
    "e.graphml": ("<graphml>\n<graph>\n<node id='a&b'/>", ", line 3: invalid XML"),
    "e.gml": ("graph [\nnode [ id 1 ]\n] ]\n", ", line 3: invalid GML"),
    "e.mtx": (f"{BANNER}2 2 2\n1 2\nx 1\n", ", line 4: invalid Matrix Market"),
    "e.net": ("*Vertices 2\n1 a\n*Edges\n1 2\n1 x\n", ", line 5: '1 x' is not a Pajek edge"),
    "e.graph": ("3 2\n2\n1 x\n2\n", ", line 3: not a METIS file"),
    "e.h5ad": ("text", ": not a complete AnnData file"),
    "e.bin": (b"\x93NUMPY\x01\x00", ": .npy files are not read"),
}


@pytest.mark.parametrize("name", MALFORMED)
def test_malformed_file_is_reported_with_its_line_and_cause(name):
    content, message = MALFORMED[name]
    with pytest.raises(wk.InputError, match=f"^{name}{message}"):
        wk.read_network(write_file(name, content))


# The start of each format, up to a place where a label or padding may follow, and its end.
TEMPLATES = {
    "e.csv": ("source,target\na,", "\n"),
    "e.sif": ("a pp ", "\n"),
    "e.net": ('*Vertices 1\n1 "', '"\n'),
    "e.gml": ('graph [ node [ id 1 label "', '" ] ]'),
    "e.graphml": ('<graphml><graph><node id="', '"/></graph></graphml>'),
    "e.graph": ("2 1\n2\n", "\n"),
    "e.mtx": (f"{BANNER}2 2 1\n", "\n"),
}


@pytest.mark.parametrize("name", list(TEMPLATES)[:5])
def test_label_length_limit(name):
    assert (
        "x" * 2**17 in wk.read_network(write_file(name, ("x" * 2**17).join(TEMPLATES[name]))).labels
    )
    with pytest.raises(wk.InputError, match="exceeds the limit of 131,072 characters"):
        wk.read_network(write_file(name, ("x" * (2**17 + 1)).join(TEMPLATES[name])))


@pytest.mark.parametrize("name", TEMPLATES)
def test_expansion_limit(name):
    content = gzip.compress(TEMPLATES[name][0].encode()) + gzip.compress(b" " * 2**20) * 3000
    with pytest.raises(wk.InputError, match="exceeds the limit"):
        wk.read_network(write_file(f"{name}.gz", content))


@pytest.mark.parametrize("name", ["e.zip", "e.xlsx"])
def test_expansion_limit_of_an_archive(name):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("edges.csv", b"\n" * (2**24 + 1))
    with pytest.raises(wk.InputError, match="exceeds the limit on expansion"):
        wk.read_network(name)


@pytest.mark.parametrize(
    ("name", "content"),
    [("e.gml", "graph [ " + "a [ " * 100), ("e.xml", "<graphml>" + "<a>" * 100)],
    ids=["gml", "xml"],
)
def test_nesting_limit(name, content):
    with pytest.raises(wk.InputError, match="nesting exceeds the limit of 100"):
        wk.read_network(write_file(name, content))
