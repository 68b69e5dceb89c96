"""Files as the field's tools write them: each is read, or rejected with valid advice."""

import gzip
import io
import re
import zipfile
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
from hypothesis import given, settings
from hypothesis import strategies as st

import wellknit as wk

# A clique of five and one of four, joined by two edges.
EDGES = [*combinations(range(1, 6), 2), *combinations(range(6, 10), 2), (5, 6), (4, 7)]
GROUPS = [[1, 2, 3, 4, 5], [6, 7, 8, 9]]
BIRDS = dict(
    enumerate(["auk", "crow", "dove", "emu", "gull", "hawk", "ibis", "jay", "kite"], start=1)
)
NAMED = [(BIRDS[u], BIRDS[v]) for u, v in EDGES]
GRAPH = nx.Graph(EDGES)
MATRIX = nx.to_pandas_adjacency(GRAPH, dtype=int)
CLUSTER = {node: number for number, group in enumerate(GROUPS) for node in group}


def format_rows(row, pairs=EDGES, preamble=""):
    """`row` may use u and v, their names U and V, the row's number i, and a small weight w."""
    values = (
        {"u": u, "v": v, "U": BIRDS.get(u), "V": BIRDS.get(v), "i": i, "w": i * 7 % 4 + 1}
        for i, (u, v) in enumerate(pairs)
    )
    return preamble + "".join(row.format(**each) + "\n" for each in values)


def capture_bytes(write_stream):
    stream = io.BytesIO()
    write_stream(stream)
    return stream.getvalue()


def make_zip(files):
    def write_stream(stream):
        with zipfile.ZipFile(stream, "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)

    return capture_bytes(write_stream)


def make_workbook(**sheets):
    def write_stream(stream):
        with pd.ExcelWriter(stream, engine="xlsxwriter") as book:
            for name, frame in sheets.items():
                frame.to_excel(book, sheet_name=name, index=False)

    return capture_bytes(write_stream)


def make_graphml(edges, keys="", nodes=None):
    nodes = nodes or "".join(f'<node id="{node}"/>' for node in GRAPH)
    return f'<graphml>{keys}<graph edgedefault="undirected">{nodes}{edges}</graph></graphml>'


def to_edge_set(pairs):
    return {frozenset(map(str, pair)) for pair in pairs}


def get_edge_set(network):
    return to_edge_set(network.plain().to_frame().to_numpy())


@pytest.fixture
def write_file(tmp_path):
    def write_file(name, content):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write_file


XML_EDGES = format_rows('<edge source="{u}" target="{v}"/>')
ALL_PAIRS = list(combinations(range(1, 10), 2))
METIS = "9 18\n" + "".join(" ".join(map(str, GRAPH[node])) + "\n" for node in range(1, 10))
BIOGRID = format_rows(
    "77{i:02}\t{u}\t{v}\t10{u}\t10{v}\t{U}\t{V}\tTwo-hybrid\tA|B\t-",
    preamble="#BioGRID Interaction ID\tEntrez Gene Interactor A\tEntrez Gene Interactor B\t"
    "BioGRID ID Interactor A\tBioGRID ID Interactor B\tOfficial Symbol Interactor A\t"
    "Official Symbol Interactor B\tExperimental System\tSynonyms\tScore\n",
)

READ = {
    "u v weight time.txt": format_rows("{u} {v} {w} 12000000{i:02}"),
    "u v weight small time.txt": format_rows("{u} {v} {w} {i}"),
    "named weight time.txt": format_rows("{U} {V} {w} 2020-01-{i:02}"),
    "string.txt": format_rows("{U} {V} {w}00", preamble="protein1 protein2 combined_score\n"),
    "string.tsv": format_rows("{U}\t{V}\t9606.{u}\t9606.{v}", preamble="#node1\tnode2\tid1\tid2\n"),
    "provenance.csv": format_rows("KEGG,{U},{V}", preamble="source,gene1,gene2\n"),
    "gephi.csv": format_rows(
        "{u},{v},Undirected,{i},,1", preamble="Source,Target,Type,Id,Label,Weight\n"
    ),
    "cytoscape.csv": format_rows("9{i},{U},pp,{V}", preamble="SUID,source,interaction,target\n"),
    "saved twice.csv": format_rows("{i},{i},{U},{V}", preamble=",Unnamed: 0,bird,friend\n"),
    "saved once more.csv": format_rows("{i},{U},{V}", preamble="Unnamed: 0,bird,friend\n"),
    "named rows.csv": format_rows("e{i},{u},{v},{w}", preamble=",bird,friend,calls\n"),
    "write.csv": format_rows('"{i}",{u},{v}', preamble='"","V1","V2"\n'),
    "write.table.txt": format_rows('"{i}" "{U}" "{V}" {w}', preamble='"from" "to" "weight"\n'),
    "relation last.csv": format_rows("{U},{V},knows"),
    "dictionaries.txt": format_rows("{U} {V} {{'weight': {w}, 'kind': 'a b'}}"),
    "no-break spaces.csv": format_rows('\xa0{U}\xa0,\xa0"{V}"'),
    "no-break blanks.txt": format_rows("{u}\xa0 \xa0{v}\xa0"),
    "only no-break blanks.txt": format_rows("{u}\xa0{v}"),
    "quoted dictionaries.csv": format_rows(
        "{u},{v},\"{{'weight': {w}, 'a': 1}}\"", preamble="from,to,data\n"
    ),
    "zeros.csv": "source,target,weight\n"
    + "".join(f"{u},{v},{int(GRAPH.has_edge(u, v))}\n" for u, v in ALL_PAIRS),
    "tabs.sif": format_rows("{U}\tflies with\t{V}"),
    "lists.sif": "".join(f"{u} pp {' '.join(map(str, GRAPH[u]))}\n" for u in GRAPH),
    "a.adjlist": capture_bytes(lambda stream: nx.write_adjlist(GRAPH, stream)),
    "metis.graph": "% a comment\n" + METIS,
    "edge list.graph": format_rows("{u} {v}"),
    "a.gexf": capture_bytes(lambda stream: nx.write_gexf(GRAPH, stream)),
    "gexf by its content.txt": capture_bytes(lambda stream: nx.write_gexf(GRAPH, stream)),
    "netzschleuder.csv.zip": make_zip(
        {
            "edges.csv": format_rows("{u},{v},{w}", preamble="# source, target, weight\n"),
            "nodes.csv": '# index, name\n1,"two\n77,lines"\n',
            "gprops.csv": "# prop_name, value\n",
        }
    ),
    "one file.zip": make_zip(
        {"in/e.tsv": format_rows("{u}\t{v}"), "README": "", "__MACOSX/._e.tsv": ""}
    ),
    "a.xlsx": make_workbook(any=pd.DataFrame(EDGES, columns=["from", "to"])),
    "two sheets.xlsx": make_workbook(
        nodes=MATRIX, edges=pd.DataFrame(NAMED, columns=["source", "target"])
    ),
    "positions.xml.gz": gzip.compress(
        make_graphml(
            XML_EDGES,
            '<key id="p" for="node" attr.name="pos" attr.type="vector_float"/>',
            '<node id="1"><data key="p">0.5, 2</data></node>',
        ).encode()
    ),
    "padded boolean.graphml": make_graphml(
        XML_EDGES,
        '<key id="b" for="node" attr.name="tame" attr.type="boolean"/>',
        '<node id="1"><data key="b"> true </data><data key="unknown">x</data></node>',
    ),
    "nested.graphml": make_graphml("", nodes=f'<node id="1"><graph>{XML_EDGES}</graph></node>'),
    "word ids.gml": "graph [\n"
    + "".join(f"node [ id {name} ]\n" for name in BIRDS.values())
    + format_rows('edge [ source {U} target "{V}" note "id 3" ]')
    + "]",
    "project.paj": format_rows(
        "{u} {v}", preamble="*Partition p\n*Vertices 1\n1\n*Network n\n*Vertices 9\n*Edges\n"
    ),
    "relations.net": format_rows("{u} {v}", EDGES[:5], '*vertices 9\n*edges :1 "old"\n')
    + format_rows("{u} {v} 1 c Blue", EDGES[5:], '*edges :2 "new"\n'),
    "symmetric.mtx": format_rows(
        "{v} {u}", preamble="%MatrixMarket matrix coordinate pattern symmetric\n9 9 18\n"
    ),
    "general.mtx": capture_bytes(
        lambda s: scipy.io.mmwrite(s, MATRIX.to_numpy(), symmetry="general")
    ),
}


@pytest.mark.parametrize("name", READ)
def test_file_is_read(write_file, name):
    network = wk.read_network(write_file(name, READ[name]))
    assert get_edge_set(network) in (to_edge_set(EDGES), to_edge_set(NAMED))
    assert (network.node_count, network.dropped_repeats, network.directed) == (9, 0, False)


ADVISED = {
    "biogrid.txt": BIOGRID,
    "index.txt": format_rows("{i} {u} {v}"),
    "index with a name.csv": format_rows("{i},{U},{V}", preamble="n,bird,friend\n"),
    "index by default names.csv": format_rows("{i},{u},{v}", preamble="V1,V2,V3\n"),
    "two ids.csv": format_rows("{i},e{i},{U},{V}"),
    "relation.tsv": format_rows("{U}\tflies with\t{V}"),
    "relations.csv": format_rows("{u},r{w},{v}"),
    "layer first.txt": format_rows("1 {u} {v} 0.5"),
    "time first.txt": format_rows("120{w}0 {u} {v}"),
    "date first.csv": format_rows("2020-01-0{w},{u},{v}"),
    "weight first.csv": format_rows("{w},{U},{V}"),
    "two words.edgelist": format_rows("{U} bird {V} bird"),
    "write.table weighted.txt": format_rows("{i} {u} {v} 0.{w}", preamble="from to weight\n"),
    "numbered relations.csv": format_rows("{u},1{w},{v}", preamble="head,kind,tail\n"),
    "provenance last.csv": format_rows("{U},{V},db{w}", preamble="regulator,target,source\n"),
    "write.table unquoted.txt": format_rows("{i} {u} {v}", preamble="from to\n"),
}


@pytest.mark.parametrize("name", ADVISED)
def test_advice_leads_to_the_network(write_file, name):
    path = write_file(name, ADVISED[name])
    with pytest.raises(wk.InputError, match="may not hold nodes") as error_info:
        wk.read_network(path)
    columns = re.search(r"columns=\((\d), (\d)\)", str(error_info.value)).groups()
    assert get_edge_set(wk.read_network(path, columns=columns)) in (
        to_edge_set(EDGES),
        to_edge_set(NAMED),
    )


def test_names_in_a_commented_header_can_be_chosen(write_file):
    columns = ["Official Symbol Interactor A", "official symbol interactor b"]
    assert get_edge_set(
        wk.read_network(write_file("b.txt", BIOGRID), columns=columns)
    ) == to_edge_set(NAMED)


WITH_LOOP = MATRIX.rename(index=BIRDS, columns=BIRDS) + np.diag([0, 0, 1, 0, 0, 0, 0, 0, 0])
REJECTED = {
    "one loop.csv": (WITH_LOOP.to_csv(sep=";"), "adjacency matrix"),
    "correlations.csv": (WITH_LOOP.corr().to_csv(), "adjacency matrix"),
    "bare matrix.txt": (WITH_LOOP.to_csv(sep=" ", header=False, index=False), "adjacency matrix"),
    "two-mode matrix.csv": (WITH_LOOP.iloc[:, :6].to_csv(), "adjacency matrix"),
    "signed.csv": (
        format_rows("{u},{v},-0.{w}", preamble="source,target,weight\n"),
        "line 2: .*negative",
    ),
    "metis.txt": (METIS, r"\.graph"),
    "regular metis.txt": ("6 9\n4 5 6\n4 5 6\n4 5 6\n1 2 3\n1 2 3\n1 2 3\n", "METIS"),
    "counts first.txt": (format_rows("{u} {v}", preamble="9 18\n"), "count the nodes and edges"),
    "cut short.graph": (METIS[:-8], "METIS"),
    "neighbours.txt": (READ["a.adjlist"], r"\.adjlist"),
    "two tables.zip": (make_zip({"a.csv": "1,2", "b.csv": "2,3"}), "holds a.csv, b.csv"),
    "dot.txt": ("graph G {\n 1 -- 2;\n}", ".dot files are not read"),
    "named rows.csv": ((WITH_LOOP.iloc[:, :6] + 2).to_csv(), "adjacency matrix"),
    "triples.csv": (
        format_rows("{u},{i},{v}", preamble="head,relation,tail\n"),
        "which of the columns",
    ),
    "tuples.txt": (format_rows("({u}, {v})"), "in brackets"),
    "objects.txt": (format_rows('{{"source": {u}, "target": {v}}}'), "in brackets"),
    "units.csv": (format_rows("{u},{v}", preamble="source,target\ncode,number\n"), "units"),
    "grid.txt": ("\n".join(nx.generate_edgelist(nx.grid_2d_graph(3, 3))), "in brackets"),
    "commas.csv": (
        format_rows("{u},{v},0,{w}", preamble="source,target,weight\n"),
        "decimal commas",
    ),
    "page.xml": ("<html/>", "neither GraphML nor GEXF"),
}


@pytest.mark.parametrize("name", REJECTED)
def test_error_names_the_layout(write_file, name):
    content, cause = REJECTED[name]
    with pytest.raises(wk.InputError, match=cause):
        wk.read_network(write_file(name, content))


def test_frames_are_validated_as_files_are():
    assert get_edge_set(
        wk.as_network(pd.read_csv(io.StringIO(READ["saved once more.csv"])))
    ) == to_edge_set(NAMED)
    for matrix in (MATRIX, pd.read_csv(io.StringIO(MATRIX.to_csv()), index_col=0)):
        with pytest.raises(wk.InputError, match="adjacency matrix"):
            wk.as_network(matrix)
        advised = matrix.stack().rename_axis(["source", "target"]).reset_index(name="weight")
        assert get_edge_set(wk.as_network(advised.astype({"target": int}))) == to_edge_set(EDGES)


@pytest.mark.parametrize("index", ["bird", ["bird", "friend"]])
def test_nodes_in_the_index_of_a_frame(index):
    frame = pd.DataFrame(EDGES, columns=["bird", "friend"]).assign(calls=3, visits=2)
    with pytest.raises(wk.InputError, match=r"reset_index\(\)"):
        wk.as_network(indexed := frame.set_index(index))
    assert get_edge_set(wk.as_network(indexed.reset_index())) == to_edge_set(EDGES)


TREE = [(child, (child * 5) // 13) for child in range(1, 40)]


@pytest.mark.parametrize("flip", [1, -1])
@pytest.mark.parametrize(
    "row",
    [
        "{u},{v}",
        "n{u},n{v}",
        "{u},{v},0.{w}",
        "{u},{v},{w}",
        "n{u},n{v},{i}",
        "{u},{v},is_a",
        "{u},{v},{w},15000000{i:02}",
    ],
)
def test_tree_is_read(write_file, row, flip):
    network = wk.read_network(
        write_file("tree.csv", format_rows(row, [pair[::flip] for pair in TREE]))
    )
    assert (network.node_count, network.edge_count) == (40, 39)


SPARSE = {
    "star": [(0, leaf) for leaf in range(1, 12)],
    "star of words": [("hub", bird) for bird in BIRDS.values()],
    "path of large ids": [(100 * node, 100 * node + 100) for node in range(1, 9)],
    "tree in no order": [(u * 17 % 41, v * 17 % 41) for u, v in TREE],
    "small tree of large ids": [(70, 310), (520, 310), (150, 70), (990, 70), (440, 520)],
}


@pytest.mark.parametrize("name", SPARSE)
@pytest.mark.parametrize("row", ["{u} {v} {w}", "{v} {u} {w} 15000000{i:02}", "{u} {v} 200{w}"])
def test_sparse_network_with_integer_weights_is_read(write_file, name, row):
    assert get_edge_set(
        wk.read_network(write_file("a.txt", format_rows(row, SPARSE[name])))
    ) == to_edge_set(SPARSE[name])


@pytest.mark.parametrize("name", [*SPARSE, "four rows"])
@pytest.mark.parametrize("row", ["{i} {u} {v}", "{u} {i} {v}", "0 {u} {v}"])
def test_index_or_layer_beside_a_sparse_network_is_rejected(write_file, name, row):
    pairs = SPARSE.get(name, [(0, 1), (1, 2), (0, 2), (2, 3)])
    with pytest.raises(wk.InputError, match="columns="):
        wk.read_network(write_file("a.txt", format_rows(row, pairs)), header=False)


def test_two_mode_edges_with_weight_and_time_are_read(write_file):
    pairs = [(user, item) for user in range(4) for item in range(10, 15)]
    path = write_file("a.txt", format_rows("{u} {v} {w} {i}2", pairs))
    assert get_edge_set(wk.read_network(path)) == to_edge_set(pairs)


def test_tree_with_more_rows_than_are_validated(write_file, monkeypatch):
    monkeypatch.setattr("wellknit.io.tables.endpoints.MAX_TESTED_ROWS", 10)
    assert get_edge_set(
        wk.read_network(write_file("a.txt", format_rows("{u} {v} {w}", TREE)))
    ) == to_edge_set(TREE)


EXTRAS = {
    "index": lambda row: row,
    "index from 1": lambda row: row + 1,
    "id": lambda row: 5000 + row * 37 % 101,
    "text id": lambda row: f"e{row}",
    "relation": lambda row: "binds",
    "relations": lambda row: ("binds", "blocks")[row % 2],
}


@settings(max_examples=400)
@given(
    st.builds(nx.gnm_random_graph, st.integers(6, 20), st.integers(8, 40), st.integers(0, 999)),
    st.sampled_from([str, lambda node: str(node + 1), "g{}".format, lambda node: chr(97 + node)]),
    st.sampled_from(list(EXTRAS)),
    st.integers(0, 2),
    st.sampled_from([None, ["one", "other"], ["source", "target"]]),
)
def test_extra_column_gives_the_same_network_or_an_error(
    tmp_path_factory, graph, label, extra, index, names
):
    pairs = [(label(u), label(v)) for u, v in graph.edges]
    frame = pd.DataFrame(pairs, columns=names)
    frame.insert(index, "more", [EXTRAS[extra](row) for row in range(len(pairs))])
    frame.columns = frame.columns if names else range(3)
    path = tmp_path_factory.getbasetemp() / "extra.csv"
    frame.to_csv(path, header=bool(names), index=False)
    for source in (path, frame):
        try:
            assert get_edge_set(wk.as_network(source)) == to_edge_set(pairs)
        except wk.InputError as error:
            assert names != ["source", "target"] and re.search("columns=|header=", str(error))


MEMBERS = list(CLUSTER.items())
CLUSTERINGS = {
    "unequal.cmty.txt": "1\t2\t3\t4\t5\n6\t7\t8\t9\n",
    "commented.txt": "# MCL\n9 8 7 6\n5 4 3 2 1\n",
    "gephi.csv": format_rows("{u},{U},,{v}", MEMBERS, "Id,Label,timeset,stat_inf_class\n"),
    "infomap.tree": format_rows('1{v}:1:{u} 0.1 "{u}" {i}', MEMBERS, "# path flow name node_id\n"),
    "by id.tree": format_rows('1{v}:{u} 0.1 "{U}" {u}', MEMBERS),
    "infomap.clu": format_rows("{u} {v} 0.1", MEMBERS, "# node_id module flow\n"),
    "auto.csv": format_rows(
        "{u},{v},0,0.5", MEMBERS, "node_id,cluster_id,community_id,confidence\n"
    ),
    "saved index.csv": format_rows("{i},{u},{v}", MEMBERS, "Unnamed: 0,bird,flock\n"),
    "a.xlsx": make_workbook(any=pd.DataFrame(MEMBERS, columns=["node", "cluster"])),
}


@pytest.mark.parametrize("name", CLUSTERINGS)
def test_clustering_is_read(write_file, name):
    clustering = wk.read_clustering(write_file(name, CLUSTERINGS[name]), GRAPH)
    assert clustering.to_sets() == list(map(set, GROUPS))


def test_largest_community_is_no_title_when_the_network_has_a_header(write_file):
    path = write_file("groups.txt", "auk crow dove emu gull\nhawk ibis\njay kite\n")
    assert wk.read_clustering(path, NAMED, header=True).sizes.tolist() == [5, 2, 2]


@pytest.mark.parametrize("size", [2, 3, 4])
def test_communities_of_one_size_are_not_a_table(write_file, size):
    groups = [set(range(start, start + size)) for start in (1, 1 + size)]
    text = "".join(" ".join(map(str, group)) + "\n" for group in groups)
    clustering = wk.read_clustering(write_file("groups.txt", text), GRAPH)
    assert clustering.to_sets()[:2] == groups
    assert clustering.cluster_labels[-1] is None


@pytest.mark.parametrize(
    "content",
    [
        format_rows("{i},{u},{v}", MEMBERS[1:]).replace("0,2,0", "1,2,0", 1),
        format_rows("{u},{U},{v}", MEMBERS),
        format_rows("{u},in,{v}", MEMBERS),
        format_rows("{u},{w},{v}", MEMBERS),
        "1,1,1,1,1,2,2,2,2\n",
        'cluster,members\n1,"1 2 3 4 5"\n2,"6 7 8 9"\n',
        format_rows("{u},{U},{v}", MEMBERS, "Id,Label,flock\n"),
        format_rows("{u},{v},0", MEMBERS, "node_id,level_0,level_1\n"),
    ],
)
def test_ambiguous_column_of_clusters_is_rejected(write_file, content):
    with pytest.raises(wk.InputError, match="columns="):
        wk.read_clustering(write_file("groups.csv", content), GRAPH)


def test_mapping_of_cdlib():
    lists = {node: [cluster] for node, cluster in CLUSTER.items()}
    assert wk.as_clustering(lists, GRAPH).to_sets() == list(map(set, GROUPS))


@pytest.mark.parametrize("suffix", ["csv", "parquet", "xlsx"])
def test_levels_round_trip(tmp_path, suffix):
    levels = [wk.as_clustering({n: n // size for n in GRAPH}, GRAPH) for size in range(1, 13)]
    wk.write_levels(levels, path := tmp_path / f"levels.{suffix}")
    assert [c.to_sets() for c in wk.read_levels(path, GRAPH)] == [c.to_sets() for c in levels]
    selected = wk.read_clustering(path, GRAPH, columns=["node_id", "level_3"])
    assert selected.to_sets() == levels[3].to_sets()


def test_line_endings_inside_quotes_belong_to_the_label(write_file):
    labels = ["a\nb", "a\r\nb", "a\rb"]
    text = "source,target\r\n" + "".join(f'hub,"{label}"\r\n' for label in labels)
    assert set(wk.read_network(write_file("a.csv", text)).labels) == {"hub", *labels}


@pytest.mark.parametrize(
    ("text", "warning"),
    [("1,100000\n1e+05,2\n", "'100000' and '1e+05' are"), ("1,2\n1e+05,2\n", "such as '1e+05'")],
)
def test_power_of_ten_logs_a_warning(write_file, caplog, text, warning):
    wk.read_network(write_file("a.csv", text))
    assert warning in caplog.text


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.net", '*Vertices 2\n1 "Zoë"\n2 "Bo"\n*Edges\n1 2\n'),
        ("a.gml", 'graph [ node [ id 1 label "Zoë" ] node [ id 2 label "Bo" ] ]'),
        ("a.graphml", make_graphml("", nodes='<node id="Zoë"/><node id="Bo"/>')),
        ("a.sif", "Zoë pp Bo\n"),
    ],
)
@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16le", "latin-1", "utf-8-sig"])
def test_encoding_applies_to_every_text_format(write_file, name, text, encoding):
    network = wk.read_network(write_file(name, text.encode(encoding)), encoding=encoding)
    assert network.labels.tolist() == ["Bo", "Zoë"]
