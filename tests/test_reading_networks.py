import csv
import gzip
import io
import struct
import sys
from functools import partial

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.io
from hypothesis import assume, example, given, settings
from hypothesis import strategies as st
from xopen import xopen

import wellknit as wk
from wellknit.core.labels import to_text_labels
from wellknit.io import text
from wellknit.io.names import EDGES
from wellknit.io.tables.records import parse_records
from wellknit.io.tables.rows import parse_block, parse_rows
from wellknit.io.tables.table import RowFormat

PAIRS = [(1, 2), (2, 3), (1, 3), (3, 10)]
NAMES = {1: "Ann", 2: "Bo", 3: "Cy", 10: "Di"}


def to_edge_set(pairs):
    return {frozenset(map(str, pair)) for pair in pairs}


def get_edge_set(network):
    return to_edge_set(network.plain().to_frame().to_numpy())


@pytest.fixture
def read_content(tmp_path):
    def read_content(content, name="edges.txt", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return wk.read_network(path, **options)

    return read_content


# name: (preamble, one row, options)
LAYOUTS = {
    "comma": ("", "{},{}\n", {}),
    "semicolon": ("", "{};{}\n", {}),
    "tab": ("", "{}\t{}\n", {}),
    "pipe": ("", "{}|{}\n", {}),
    "space": ("", "{} {}\n", {}),
    "runs of blanks": ("", "  {}   \t {} \n", {}),
    "padded": ("", "{} , {}\n", {}),
    "quoted": ('"Node1","Node2"\n', '"{}","{}"\n', {}),
    "crlf": ("source,target\r\n", "{},{}\r\n", {}),
    "cr": ("source,target\r", "{},{}\r", {}),
    "byte-order mark": ("\ufeff", "{},{}\n", {}),
    "blank rows": ("\n,\n", "{},{}\n\n,,\n", {}),
    "trailing separator": ("source,target,\n", "{},{},\n", {}),
    "snap": ("# Nodes: 4, Edges: 4\n# FromNodeId\tToNodeId\n", "{}\t{}\n", {}),
    "konect": ("% sym unweighted\n% 4 4 4\n", "{} {} 1 1199145600\n", {}),
    "comments throughout": ("", "{},{}\n# it's \"half\n", {}),
    "commented header": ("#source,target\n", "{},{}\n", {}),
    "netzschleuder": ("# source, target, weight\n", "{},{},2\n", {"header": True}),
    "title": ("Who knows whom, in 2020, by survey\n\nSOURCE;Target\n", "{};{}\n", {}),
    "padded title": ("Who knows whom,\nsource,target\n", "{},{}\n", {}),
    "excel's sep line": ("sep=;\nfrom;to\n", "{};{}\n", {}),
    "weights": ("", "{},{},0.5\n", {}),
    "decimal commas": ("", "{};{};0,5\n", {}),
    "networkx attributes": ("", "{} {} {{'weight': 1, 'kind': 'a b'}}\n", {}),
    "unrecognised header, weights": ("who,whom,strength\n", "{},{},3\n", {}),
    "named columns come later": ("date,Target,Source\n", "2020-01-02,{},{}\n", {}),
    "columns by name": ("date,who,whom\n", "2020-01-02,{},{}\n", {"columns": ["WHO", "whom"]}),
    "columns by number": ("", "2020-01-02,{},{}\n", {"columns": [2, 3]}),
    "index column": (",who,whom\n", "0,{},{}\n", {}),
    "notes on two lines": ("source,target,note\n", '{},{},"one\n# two"\n', {}),
    "both directions": ("", "{0},{1}\n{1},{0}\n", {}),
    "explicit delimiter": ("", "{}:{}\n", {"delimiter": ":"}),
    "explicit header": ("who,whom\n", "{},{}\n", {"header": True}),
}


@pytest.mark.parametrize("copies", [1, 40])
@pytest.mark.parametrize("label", [str, NAMES.get], ids=["numbers", "names"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_layout_gives_the_clean_network(read_content, monkeypatch, layout, label, copies):
    preamble, row, options = LAYOUTS[layout]
    pairs = [(label(u), label(v)) for u, v in PAIRS]
    monkeypatch.setattr(text, "BLOCK_BYTES", 401)  # many copies then span several blocks
    network = read_content(
        preamble + "".join(row.format(*pair) for pair in pairs) * copies, **options
    )
    assert get_edge_set(network) == to_edge_set(pairs)
    assert network.labels.tolist() == [label(node) for node in NAMES]
    assert network.dropped_repeats == len(pairs) * (copies - 1) * (1 + ("both" in layout))


@pytest.mark.parametrize(
    "labels",
    [
        ["007", "7", "70"],
        ["0x1F", "31", "0xFFFFFFFFFF"],
        ["-1", "-0", "0"],
        ["1", "+1", "1.0"],
        ["NA", "null", "nan"],
        ["東京", "Zoë", "القاهرة"],
        ["1", "5000000000", "70"],
        [str(2**53), str(2**53 + 1), str(2**63 - 1)],
        ["1", str(2**64), str(2**64 + 1)],
        ["New York", "San Jose", "Los Angeles"],
        ["Doe, J.", 'the "boss"', "a;b\tc"],
        ["#one", "#two", "#three"],
        ["node1", "node2", "node3"],
        ["u", "v", "w"],
    ],
    ids=str,
)
@pytest.mark.parametrize("header", [[], [("source", "target")]], ids=["bare", "header"])
def test_labels_round_trip(read_content, labels, header):
    a, b, c = labels
    file = io.StringIO()
    csv.writer(file).writerows([*header, (a, b), (b, c), (c, a)])
    network = read_content(file.getvalue())
    assert sorted(network.labels) == sorted(labels)
    assert network.edge_count == 3


@pytest.mark.parametrize(
    ("content", "edges"),
    [
        ("who,whom\n1,2\n", [(1, 2)]),
        ("My little network\nwho whom\n1 2\n2 3\n", [(1, 2), (2, 3)]),
        ("Karate club\nsource target\n1 2\n", [(1, 2)]),
        ("My report\t\n\n1\t2\n2\t3\n", [(1, 2), (2, 3)]),
        ("n1,n2\nn3,n4\n", [("n1", "n2"), ("n3", "n4")]),
        ("a,b,1\nc,d,2\n", ["ab", "cd"]),
        ("hub,1\n1,2\n", [("hub", 1), (1, 2)]),
        ("a,b\nb,a\nc,d\n", ["ab", "cd"]),
        ("a,b\nb,c\nfrom,to\n", ["ab", "bc", ("from", "to")]),
        ("source,target\nsource,sink\n", [("source", "sink")]),
        ("1,2\n#2,3\n3,4", [(1, 2), (3, 4)]),
        ("1 2\n2 3 0.5\n3 4 # why\n", [(1, 2), (2, 3), (3, 4)]),
        ("1 2\t0.5\n2 3\t0.5\n", [(1, 2), (2, 3)]),
        ("% bip unweighted\n1 1\n1 2\n", [("left:1", "right:1"), ("left:1", "right:2")]),
    ],
)
def test_first_rows_and_irregular_rows(read_content, content, edges):
    assert get_edge_set(read_content(content)) == to_edge_set(edges)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("# only a comment\n\n", "is empty"),
        ("source,target\n", "has no edges"),
        ("who,whom\nAnn,Bo\n", "line 1: .* header=True or header=False"),
        ("from,to\nto,be\n", "line 1: .* header=True or header=False"),
        ("0,1\nAnn,Bo\n", "line 1: .* header=True or header=False"),
        ("1,2\n2,3\n\n3\n", "line 4: '3' does not hold the two endpoints"),
        ("1,2\n2,\n", "line 2: '2,' does not hold"),
        ("a\nb\n", "line 1: 'a' does not hold"),
        ("source,target\na,b\nb,c\nDoe, J.,a\n", "line 4: .* has 3 fields .* columns="),
        ("4 4 3\n1 2\n2 3\n3 4\n", "line 1: .* has 3 fields"),
        ('a,b\nb,"c\nc,d\n', "line 2: a quotation mark is never closed"),
        ("source,target\n1,2\nsource,target\n2,3\n", "line 3: the header again"),
        ("source,target\na,b\n#b,c\n", "line 3: .* hashtags=True"),
        ("date,who,whom\n2020,1,2\n", "line 1: which of the columns .* columns="),
        ("from to\n1 5 6\n2 6 7\n", r"columns=\(2, 3\)"),
        (b"a,b\nb,Zo\xeb\nb,c\n", "line 2: not utf-8 text.* encoding="),
        ("1,2\n".encode("utf-16-le"), "encoding='utf-16le'"),
        (gzip.compress(b"1,2\n" * 99, mtime=0)[:-9], "damaged or cut short"),
        ("1," + "2" * 3_000_000, "line 1: the line exceeds the limit of 1,048,576 characters"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_error_names_the_cause(read_content, content, message):
    with pytest.raises(wk.InputError, match=f"edges.txt.*{message}"):
        read_content(content)


@pytest.mark.parametrize(
    ("content", "options", "edges"),
    [
        ("who,whom\na,b\n", {"header": False}, [("who", "whom"), "ab"]),
        ("5,6\n1,2\n", {"header": True}, [(1, 2)]),
        ("a,b\nb,c\n#b,c\n", {"hashtags": True}, ["ab", "bc", ("#b", "c")]),
        ("a,b\nb,c\n#b,c\n", {"hashtags": False}, ["ab", "bc"]),
        ("1,1\n", {"bipartite": True}, [("left:1", "right:1")]),
        (b"a,b\nb,Zo\xeb\n", {"encoding": "windows-1252"}, ["ab", ("b", "Zoë")]),
        ("from\tto\r\nb\tZoë\r\n".encode("utf-16"), {}, [("b", "Zoë")]),
    ],
)
def test_options_resolve_ambiguity(read_content, content, options, edges):
    assert get_edge_set(read_content(content, **options)) == to_edge_set(edges)


@pytest.mark.parametrize("options", [{"encoding": "x"}, {"delimiter": ",,"}, {"columns": [1, 5]}])
def test_bad_option_is_named(read_content, options):
    with pytest.raises(wk.InputError, match=f"{next(iter(options))}="):
        read_content("1,2\n", **options)


FIELDS = ["0", "7", "12", "007", "9" * 18, "9" * 19, "-1", "a", "", " 3", '"4"', '"5', "#6", "%"]
COMMENTS = ["", " ", ",", "\t", "# it's \"half", "%", " # 1,2", "#1,2", "#N/A,2", '"# note",']
ROWS = st.lists(st.sampled_from(FIELDS[:3]), min_size=2, max_size=3)
IRREGULAR_ROWS = st.lists(st.sampled_from(FIELDS), min_size=1, max_size=3)


@settings(max_examples=400)
@given(
    st.lists(
        ROWS | IRREGULAR_ROWS | st.sampled_from(COMMENTS).map(lambda line: [line]), max_size=4
    ),
    st.sampled_from([",", "\t", " ", " \t"]),
    st.sampled_from([(2, (0, 1), -1), (3, (0, 1), -1), (3, (0, 1), 2), (3, (2, 1), 0)]),
    st.sampled_from([None, True, False]),
)
def test_block_parser_equals_line_parser(lines, separator, shape, hashtags):
    block = text.Block("file", 5, "".join(separator.join(line) + "\n" for line in lines))
    width, columns, weight = shape
    layout = RowFormat(EDGES, separator[0], width, columns, weight, False, hashtags)

    def get_outcome(read_content):
        try:
            rows = read_content()
        except wk.InputError as error:
            return str(error)
        labels = [list(to_text_labels(side)) for side in (rows.first, rows.second)]
        return labels, [*rows.lines], str(rows.weights)

    expected = get_outcome(
        lambda: parse_rows(parse_records(block, layout.delimiter), layout, "file")
    )
    assert get_outcome(lambda: parse_block(block, layout)) == expected


@pytest.mark.parametrize("label", [str, NAMES.get], ids=["numbers", "names"])
def test_comments_and_blank_rows_use_the_block_parser(read_content, monkeypatch, label):
    monkeypatch.setattr("wellknit.io.tables.rows.parse_records", None)
    rows = "".join(f"{label(u)},{label(v)}\n\n# note\n,\n" for u, v in PAIRS)
    assert read_content(f"source,target\n{rows}").edge_count == len(PAIRS)


def test_error_has_its_line_in_a_later_block(read_content):
    rows = [f"{number},{number + 1}\n" for number in range(200_000)]
    rows[180_000] = "oops\n"
    with pytest.raises(wk.InputError, match="line 180001: 'oops'"):
        read_content("".join(rows))


@pytest.mark.parametrize("size", [3, 12, 30])
@pytest.mark.parametrize("header", [False, True])
@pytest.mark.parametrize("index", [False, True])
def test_adjacency_matrix_is_not_read_as_edges(read_content, size, header, index):
    matrix = nx.to_pandas_adjacency(nx.path_graph(size))
    with pytest.raises(wk.InputError, match="adjacency matrix"):
        read_content(matrix.to_csv(header=header, index=index))


@pytest.mark.parametrize("connective", ["->", "--", "pp"])
def test_relation_column_is_not_read_as_a_node(read_content, connective):
    content = f"1 {connective} 2\n2 {connective} 3\n"
    with pytest.raises(wk.InputError, match=r"columns=\(1, 3\)"):
        read_content(content)
    assert read_content(content, columns=[1, 3]).to_frame().to_numpy().tolist() == [
        ["1", "2"],
        ["2", "3"],
    ]


def test_missing_file_is_reported(tmp_path):
    with pytest.raises(wk.InputError, match=r"cannot read .*absent\.csv: No such file"):
        wk.read_network(tmp_path / "absent.csv")


def test_loops_and_repeats_are_counted(read_content):
    network = read_content("1,2\n2,1\n1,2\n3,3\n")
    assert (network.dropped_loops, network.dropped_repeats) == (1, 1)
    assert network.degrees.tolist() == [1, 1, 0]


@pytest.mark.parametrize(
    ("row", "warning"),
    [
        ("Total,50", "such as 'Total'"),
        ("#REF!,50", "such as '#REF!'"),
        ("3.0,50", "'3' and '3.0' are read as different nodes"),
        ("Zo\u00eb,Zoe\u0308", "are read as different nodes"),
    ],
)
def test_corrupted_label_logs_a_warning(read_content, caplog, row, warning):
    read_content("".join(f"{number},{number + 1}\n" for number in range(50)) + row)
    assert warning in caplog.text


@pytest.mark.parametrize("suffix", ["gz", "zst", "bz2", "xz"])
def test_compressed_file_and_standard_input(tmp_path, monkeypatch, suffix):
    path = tmp_path / f"edges.csv.{suffix}"
    with xopen(path, "wt", threads=0) as file:
        csv.writer(file).writerows(PAIRS)
    assert get_edge_set(wk.read_network(path)) == to_edge_set(PAIRS)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert get_edge_set(wk.read_network("-")) == to_edge_set(PAIRS)


WRITERS = {
    "graphml": nx.write_graphml,
    "graphml.gz": nx.write_graphml,
    "gml": nx.write_gml,
    "net": nx.write_pajek,
    "igraph.graphml": lambda graph, path: to_named_igraph(graph).write_graphml(path),
    "igraph.gml": lambda graph, path: to_named_igraph(graph).write_gml(path),
}


def to_named_igraph(graph):
    return igraph.Graph.from_networkx(graph, vertex_attr_hashable="name")


@pytest.mark.parametrize("suffix", WRITERS)
def test_graph_format_keeps_labels_and_isolated_nodes(tmp_path, suffix):
    graph = nx.Graph([("Ann", "R&D"), ("R&D", "San José")])
    graph.add_node("alone")
    WRITERS[suffix](graph, str(tmp_path / f"a.{suffix}"))
    network = wk.read_network(tmp_path / f"a.{suffix}")
    assert nx.utils.graphs_equal(network.to_networkx(), graph)


def test_parquet(tmp_path):
    frame = pd.DataFrame(PAIRS, columns=["from", "to"]).assign(weight=0.5)
    frame[["weight", "from", "to"]].to_parquet(tmp_path / "a.parquet")
    assert get_edge_set(wk.read_network(tmp_path / "a.parquet")) == to_edge_set(PAIRS)
    frame.mask(frame == 10).to_parquet(tmp_path / "a.parquet")
    with pytest.raises(wk.InputError, match="row 4: no value in the column to"):
        wk.read_network(tmp_path / "a.parquet")


def test_matrix_market_counts_from_one(tmp_path):
    scipy.io.mmwrite(tmp_path / "a.mtx", nx.to_scipy_sparse_array(nx.path_graph(3)))
    assert get_edge_set(wk.read_network(tmp_path / "a.mtx")) == to_edge_set([(1, 2), (2, 3)])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.mtx", "%%MatrixMarket matrix coordinate pattern general\n2000000000000 9 1\n1 2\n"),
        ("a.net", "*Vertices 2000000000000\n"),
    ],
)
def test_huge_declared_size_is_rejected(read_content, name, content):
    with pytest.raises(wk.InputError, match="nodes are declared, which would need"):
        read_content(content, name)


@pytest.mark.parametrize("suffix", ["graphml", "gml", "net", "mtx", "gt", "parquet", "xlsx"])
def test_file_of_another_format_is_rejected(read_content, suffix):
    with pytest.raises(wk.InputError, match=f"a.{suffix}"):
        read_content("1,2\n", f"a.{suffix}")


LABELS = st.one_of(
    st.integers(0, 12).map(str),
    st.text('ab01 ,;\t|"#%\né', min_size=1, max_size=4),
    st.sampled_from(["source", "target", "NA", "007", "\u2028", "\x1f", "\x85"]),
)


@settings(max_examples=300)
@given(st.lists(st.tuples(LABELS, LABELS), min_size=1, max_size=6))
@example([("0", ";"), ("0", "\n"), ("0", "\n%")])
def test_written_network_round_trips_or_is_rejected(tmp_path_factory, pairs):
    path = tmp_path_factory.getbasetemp() / "round_trip.csv"
    network = wk.as_network(pairs)
    wk.write_network(network, path)
    try:
        reread = wk.read_network(path)
    except wk.InputError as error:
        assert "the header again" in str(error) and {"source", "target"} in to_edge_set(pairs)
        return
    assert reread.labels.tolist() == network.labels.tolist()
    assert get_edge_set(reread) == get_edge_set(network)


WORDS = st.one_of(st.integers(0, 9).map(str), st.text("abc1", min_size=1, max_size=2))


@settings(max_examples=300)
@given(
    st.lists(st.tuples(WORDS, WORDS), min_size=1, max_size=6),
    st.sampled_from(",;\t "),
    st.sampled_from([[], [("Source", "Target")]]),
)
def test_plain_table_is_read_or_needs_the_header_option(tmp_path_factory, pairs, delimiter, header):
    # Two words that do not recur, above a column of numbers, are a header.
    assume(header or not any(all(row[i].isdecimal() for row in pairs[1:]) for i in (0, 1)))
    path = tmp_path_factory.getbasetemp() / "plain.txt"
    path.write_text("".join(delimiter.join(row) + "\n" for row in header + pairs))
    try:
        network = wk.read_network(path)
    except wk.InputError as error:
        assert not header and "header=False" in str(error)
        network = wk.read_network(path, header=False)
    assert get_edge_set(network) == to_edge_set(pair for pair in pairs if pair[0] != pair[1])


PIECES = [*',;\t |"#%\n\n\n\r{012a', "source", "target", "node", "cluster", "% bip", "\ufeff"]


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from(PIECES), max_size=25).map(lambda pieces: "".join(pieces).encode())
    | st.binary(max_size=20),
    st.sampled_from([None, True, False]),
    st.sampled_from([None, [2, 3], ["source", "a"]]),
)
def test_fuzzed_text_is_read_or_rejected(tmp_path_factory, data, header, columns):
    path = tmp_path_factory.getbasetemp() / "fuzz.txt"
    path.write_bytes(data)
    network = wk.as_network([("0", "1"), ("1", "2"), ("2", "a")])
    for read_content in (wk.read_network, partial(wk.read_clustering, network=network)):
        try:
            read_content(path, header=header, columns=columns)
        except wk.InputError as error:
            assert "fuzz.txt" in str(error)


@given(st.lists(st.integers(0, 3) | st.integers(0, 2**64 - 1), max_size=8), st.binary(max_size=9))
def test_fuzzed_gt_file_is_read_or_rejected(tmp_path_factory, numbers, tail):
    path = tmp_path_factory.getbasetemp() / "fuzz.gt"
    counts = struct.pack(f"<{len(numbers)}Q", *numbers)
    path.write_bytes("⛾ gt\x01".encode() + bytes(10) + counts + tail)
    try:
        assert wk.read_network(path).node_count == numbers[0]
    except wk.InputError as error:
        assert "fuzz.gt" in str(error)


def test_every_real_network_has_its_published_size(shared_data):
    sources = pd.read_csv(shared_data / "SOURCES.tsv", sep="\t").dropna(subset="nodes")
    for source in sources.itertuples():
        network = wk.read_network(shared_data / source.file)
        # The published counts leave out nodes that appear only in loops.
        size = np.count_nonzero(network.degrees), network.edge_count
        assert size == (source.nodes, source.edges), source.file
        assert wk.is_bipartite(network) == (source.bipartite == "yes"), source.file


@pytest.mark.parametrize("weighted", [False, True])
def test_a_large_file_reads_the_same_on_any_threads(tmp_path, weighted):
    """With gaps in the numbering, hubs, loops and repeats."""
    rows = 3 * (40_000 * np.random.default_rng(0).random((300_000, 2)) ** 4).astype(int)
    path = tmp_path / "edges.csv"
    table = np.c_[rows, rows.sum(axis=1) + 2] if weighted else rows
    np.savetxt(path, table, "%d", ",", header="source,target" + ",weight" * weighted, comments="")
    non_loops = rows[rows[:, 0] != rows[:, 1]]
    expected = np.unique(np.r_[non_loops, non_loops[:, ::-1]], axis=0)
    for threads in (1, 4):
        network = wk.read_network(path, threads=threads)
        assert np.array_equal(network.keys, np.unique(rows))
        endpoints = np.repeat(network.keys, network.degrees), network.keys[network.indices]
        assert np.array_equal(np.column_stack(endpoints), expected)
        assert network.dropped_repeats == len(non_loops) - len(np.unique(non_loops, axis=0))
        assert network.weighted == weighted


@pytest.mark.parametrize(
    ("header_row", "row"),
    [
        ("0,1,2", "{},{},0.5"),
        ("0,1,2", "{},{},7"),
        ("0\t1\t2\t3", "{}\t{}\t1\t0.5"),
        ("0,1", "1{},1{}"),
    ],
)
def test_numbered_columns_are_not_read_as_an_edge(tmp_path, header_row, row):
    path, edges = tmp_path / "edges.csv", nx.karate_club_graph().edges
    path.write_text("\n".join([header_row, *(row.format(u, v) for u, v in edges)]))
    with pytest.raises(wk.InputError, match="may number the columns"):
        wk.read_network(path)
    assert wk.read_network(path, header=True, columns=(1, 2)).edge_count == len(edges)


@pytest.mark.parametrize("row", ["{},actor{},film{}", "{},{},{}"])
@pytest.mark.parametrize("header", ["", "when,who,what\n"])
def test_leading_years_are_not_read_as_nodes(tmp_path, row, header):
    random, path = np.random.default_rng(0), tmp_path / "casts.csv"
    table = random.integers([1950, 0, 5000], [2020, 3000, 5030], (400, 3))
    path.write_text(header + "\n".join(row.format(*cells) for cells in table))
    with pytest.raises(wk.InputError, match=r"holds years.*columns=\(2, 3\)"):
        wk.read_network(path)


@pytest.mark.parametrize("row", ["{}\tpp\t{}", "{} pp {}", "gene {}\tbinds to\tgene {}"])
def test_regular_sif_reads_as_it_does_with_one_longer_line(read_content, row):
    rows = [row.format(u, v) for u, v in nx.karate_club_graph().edges]
    last = rows[0].rsplit("\t" if "\t" in row else " ", 1)[1]
    longer = [rows[0] + ("\t" if "\t" in row else " ") + last, *rows[1:]]
    regular, listed = (read_content("\n".join(lines), "a.sif") for lines in (rows, longer))
    assert regular.edge_count == 78
    assert regular.to_frame().equals(listed.to_frame())
