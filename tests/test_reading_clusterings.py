import json
import re
import zipfile

import networkx as nx
import pandas as pd
import pytest

import wellknit as wk
from wellknit.io.atomic import atomic_path

PATH = wk.as_network(nx.path_graph(["1", "2", "3", "a", "b"]))
CLEAN = [{"1", "2"}, {"3"}, {"a", "b"}]


@pytest.fixture
def read_content(tmp_path):
    def read_content(content, name="groups.csv", network=PATH, **options):
        (tmp_path / name).write_text(content)
        return wk.read_clustering(tmp_path / name, network, **options)

    return read_content


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("node_id,cluster_id\n1,0\n2,0\n3,1\na,2\nb,2\n", {}),
        ("node_id,cluster_id\n1,0\n2,0\na,2\nb,2\n", {"header": False}),
        ("b\t5aδ\n1\t7\n2\t7\na\t5aδ\n", {}),
        ("a red\nb red\n1 blue\n2 blue\n", {"header": True}),
        ("who,team\na,red\nb,red\n1,blue\n2,blue\n", {}),
        (",0\n1,0\n2,0\na,1\nb,1\n", {}),
        ("1,007\n2,007\na,7\nb,7\n", {}),
        ("1,0\n2,0\n3,\na,2\nb,2\n1,0\n", {}),
        ("Community;Node\nx;1\nx;2\ny;a\ny;b\n", {}),
        ("Id,Label,modularity_class\n1,p,0\n2,q,0\na,r,1\nb,s,1\n", {}),
        ("who,old,new\n1,0,0\n2,1,0\na,2,1\nb,3,1\n", {"columns": ["who", "new"]}),
        ("Groups, as of May,\n\nnode,group\n1,0\n2,0\na,1\nb,1\n", {}),
        ("1,0\n2,0\nzed,0\na,2\nb,2\n", {"skip_unknown": True}),
    ],
)
def test_layout_gives_the_clean_clustering(read_content, content, options):
    assert read_content(content, **options).to_sets() == CLEAN


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", " is empty"),
        ("node_id,cluster_id\n", " lists no nodes"),
        ("1,0\n\nA17,0\n01,0\n", r', line 3: node "A17" is not in the network \(2 such nodes\)'),
        ("zed,0\n1,0\n", ', line 1: node "zed" is not in'),
        ("zed,red\n1,red\n", ', line 1: node "zed" is not in'),
        ("1,x\n2,x\n1,y\n", ', line 3: node "1" is in two clusters, "x" and "y"'),
        ("0\n0\n1\n", ", line 1: '0' does not hold a node and its cluster"),
        ("node,leiden,sbm\n1,0,0\n", ", line 1: which of the columns .* columns="),
    ],
)
def test_error_names_the_cause(read_content, content, message):
    with pytest.raises(wk.InputError, match=f"groups.csv{message}"):
        read_content(content)


def test_hashtag_nodes_are_not_comments(read_content):
    network = wk.as_network([("#a", "#b"), ("#b", "c")])
    assert read_content("# note\n#a,1\n#b,1\nc,2\n", network=network).to_sets() == [
        {"#a", "#b"},
        {"c"},
    ]


def test_noise_label_logs_a_warning(read_content, caplog):
    assert read_content("1,-1\n2,-1\n").cluster_count == 1
    assert '"-1" is read as a cluster' in caplog.text


def test_json_of_cm_pipeline(read_content):
    clusters = [
        {"label": "0a", "nodes": [1, 2], "connectivity": 1},
        {"label": 1, "nodes": ["a", "b"]},
    ]
    assert read_content(json.dumps(clusters), "out.tsv.after.json").to_sets() == CLEAN
    with pytest.raises(wk.InputError, match="not a JSON list of clusters"):
        read_content('{"1": 0}', "a.json")


def test_written_file_lists_every_node_and_keeps_names(read_content, tmp_path):
    wk.write_clustering(read_content("b,0\n2,x\na,0\n1,x\n"), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "node_id,cluster_id\n1,x\n2,x\n3,1\na,0\nb,0\n"


@pytest.mark.parametrize("suffix", ["csv.gz", "csv.zst", "parquet"])
def test_written_file_round_trips_and_is_deterministic(tmp_path, suffix):
    paths = [tmp_path / f"{name}.{suffix}" for name in "ab"]
    for path in paths:
        wk.write_clustering(wk.as_clustering(CLEAN, PATH), path)
    assert paths[0].read_bytes() == paths[1].read_bytes()
    assert wk.read_clustering(paths[0], PATH).to_sets() == CLEAN


def test_formula_stays_exact_in_csv_and_is_text_in_a_sheet(tmp_path, caplog):
    clustering = wk.as_clustering([0, 0, 0], [("=1+1", "007"), ("007", "{=1}")])
    wk.write_clustering(clustering, tmp_path / "a.csv")
    assert pd.read_csv(tmp_path / "a.csv", dtype=str).node_id.tolist() == ["007", "=1+1", "{=1}"]
    assert "formula" in caplog.text
    wk.write_clustering(clustering, tmp_path / "a.xlsx")
    with zipfile.ZipFile(tmp_path / "a.xlsx") as book:
        assert b"</f>" not in book.read("xl/worksheets/sheet1.xml")
        texts = re.findall("<t>(.*?)</t>", book.read("xl/sharedStrings.xml").decode())
    assert {"007", "=1+1", "{=1}"} <= set(texts)


def test_graphml_preserves_clusters_and_marks_edges(tmp_path):
    network = wk.as_network([("<a>", "b&c"), ("b&c", "d")])
    clustering = wk.as_clustering({"<a>": "x", "b&c": "x", "d": "y"}, network)
    wk.write_clustering(clustering, tmp_path / "a.graphml")
    graph = nx.read_graphml(tmp_path / "a.graphml")
    assert dict(graph.nodes(data="cluster")) == {"<a>": "x", "b&c": "x", "d": "y"}
    assert list(graph.edges(data="internal")) == [("<a>", "b&c", True), ("b&c", "d", False)]


def test_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), atomic_path(path) as temporary:
        temporary.write_text("half")
        raise KeyboardInterrupt
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.parametrize(
    ("edges", "pattern"),
    [
        *[
            (f"authors/{name}/edge.csv.gz", f"authors/{name}/sbm*.csv.gz")
            for name in ("dnc", "internet_as", "topology")
        ],
        *[
            (f"authors/{name}/edge.csv.gz", f"authors/{name}/ground*")
            for name in ("ecsbm_dnc", "ecsbm_topology")
        ],
        *[
            (f"lfr/n10000_mu{mu}/network.dat.gz", f"lfr/n10000_mu{mu}/com*")
            for mu in (0.1, 0.3, 0.5)
        ],
        ("snap/cit-HepPh.txt.gz", "authors/cit_hepph/*.tsv.gz"),
    ],
)
def test_real_clustering_has_the_sizes_that_pandas_finds(shared_data, edges, pattern):
    network = wk.read_network(shared_data / edges)
    paths = list(shared_data.glob(pattern))
    assert paths
    for path in paths:
        rows = pd.read_csv(path, sep=r"[,\s]", engine="python", header=None, dtype=str)
        expected = rows[1].value_counts().loc[lambda sizes: sizes > 1]
        sizes = wk.read_clustering(path, network).sizes
        assert sorted(sizes[sizes > 1]) == sorted(expected)
