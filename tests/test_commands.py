import json
import math
import os
import random
import shutil
import subprocess
import sys
import types
from pathlib import Path

import networkx as nx
import pandas as pd
import pytest
from click.testing import CliRunner

import wellknit as wk
from wellknit.cli.main import COMMANDS, main
from wellknit.cli.reading import Inputs
from wellknit.cli.treating import Job

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.fixture(autouse=True)
def create_input_files(tmp_path, monkeypatch):
    """Two 6-cliques and a bridge, a triangle beside an edge, and a path; each is one cluster."""
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    graph = nx.barbell_graph(6, 0)
    graph.add_edges_from([(12, 13), (13, 14), (14, 12), (15, 16), (17, 18), (18, 19)])
    nx.write_edgelist(graph, "edges.tsv", delimiter="\t", data=False)
    clusters = [10] * 12 + [20] * 5 + [30] * 3
    Path("groups.tsv").write_text("".join(f"{v}\t{c}\n" for v, c in enumerate(clusters)))


CLIQUES = [set(range(6)), set(range(6, 12))]
SMALL = [{12, 13, 14}, {15, 16}, {17, 18, 19}]


def run_command(command_line, **options):
    return CliRunner().invoke(main, command_line.split(), catch_exceptions=False, **options)


def run_for_summary(command_line, **options):
    result = run_command(f"{command_line} --json", **options)
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def read_clusters(path):
    groups = pd.read_csv(path).groupby("cluster_id").node_id
    return sorted((set(nodes) for _, nodes in groups if len(nodes) > 1), key=min)


@pytest.mark.parametrize("method", ["sbm", "leiden-cpm --resolution 0.05", "infomap"])
def test_cluster_writes_well_connected_clusters(method):
    summary = run_for_summary(f"cluster les_miserables.csv -o out.csv --method {method}")
    graph, clusters = nx.les_miserables_graph(), read_clusters("out.csv")
    assert sorted(pd.read_csv("out.csv").node_id) == sorted(graph)
    assert all(nx.edge_connectivity(graph.subgraph(c)) > math.log10(len(c)) for c in clusters)
    assert (summary["nodes"], summary["edges"], summary["clusters"]) == (77, 254, len(clusters))
    assert summary["coverage"] == pytest.approx(100 * sum(map(len, clusters)) / 77)
    assert ("model" in summary) == (method == "sbm")


def test_description_length_is_that_of_the_untreated_fit():
    treated = run_for_summary("cluster les_miserables.csv -o out.csv --seed 3 --method sbm")
    run_for_summary("cluster les_miserables.csv -o fit.csv --seed 3 --treat none --method sbm")
    terms = run_for_summary(f"dl les_miserables.csv fit.csv --model {treated['model']}")
    assert terms["total"] == pytest.approx(treated["description_length"])
    parts = (terms[key] for key in ("adjacency", "degrees", "partition", "edge_counts"))
    assert sum(parts) == pytest.approx(terms["total"])


def test_same_bytes_whatever_the_row_order_threads_or_source():
    header, *rows = Path("les_miserables.csv").read_text().splitlines()
    random.Random(0).shuffle(rows)
    shuffled = "\n".join([header, *(",".join(row.split(",")[::-1]) for row in rows)])
    run_for_summary("cluster les_miserables.csv -o a.csv --threads 1")
    run_for_summary("cluster - -o b.csv --threads 3", input=shuffled)
    result = wk.cluster(wk.as_network(nx.les_miserables_graph(), weights=False))
    wk.write_clustering(result.clustering, "c.csv", result.get_extra_columns())
    assert len({Path(f"{name}.csv").read_bytes() for name in "abc"}) == 1


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", CLIQUES + SMALL),
        ("--treat cc", [set(range(12)), *SMALL]),
        ("--threshold 1", [*CLIQUES, SMALL[0]]),
        ("--min-size 4", CLIQUES),
        ("--drop-trees", CLIQUES + SMALL[:2]),  # the second has a tree's edge count, and a cycle
        ("--treat cm --method leiden-cpm", CLIQUES + SMALL),
    ],
)
def test_treat_writes_the_expected_clusters(options, expected):
    summary = run_for_summary(f"treat edges.tsv groups.tsv -o out.csv {options}")
    assert read_clusters("out.csv") == expected
    assert summary["clusters"] == len(expected)


def test_treat_writes_its_history_and_figures():
    run_for_summary("treat edges.tsv groups.tsv -o o.csv --history h.csv --plot p.svg --draw d.png")
    cuts = pd.read_csv("h.csv").query("outcome == 'cut'")
    assert cuts[["input_cluster", "size", "cut"]].to_numpy().tolist() == [[10, 12, 1]]
    assert "<svg" in Path("p.svg").read_text()
    assert Path("d.png").read_bytes().startswith(b"\x89PNG")


def test_profile_writes_counts_table_and_plot():
    summary = run_for_summary("profile edges.tsv groups.tsv -o table.csv --plot p.pdf")
    assert [summary[key] for key in ("well_connected", "poorly_connected", "disconnected")] == [
        1
    ] * 3
    table = pd.read_csv("table.csv")
    assert dict(zip(table.cluster_id, table.minimum_cut, strict=True)) == {10: 1, 20: 0, 30: 1}
    assert Path("p.pdf").read_bytes().startswith(b"%PDF")
    assert "poorly connected  1\n" in run_command("profile edges.tsv groups.tsv").stdout


@pytest.mark.parametrize(
    ("command_line", "message"),
    [
        ("cluster absent.csv -o out.csv", "cannot read absent.csv"),
        ("cluster out.csv -o new.csv", "out.csv, line 1: 'old' does not hold"),
        ("cluster . -o out.csv", "not a complete Parquet table"),
        ("cluster edges.tsv -o out.csv --threshold log", "threshold"),
        ("cluster edges.tsv -o out.csv --method sbm --resolution 1", "takes no resolution"),
        ("cluster absent.csv -o out.csv --effort nan", "effort"),
        ("cluster edges.tsv -o out.csv --plot p.txt", "p.txt"),
        ("cluster edges.tsv -o edges.tsv/out.csv", "cannot write in"),
        ("cluster edges.tsv -o ./edges.tsv", "would replace an input"),
        ("profile edges.tsv groups.tsv -o groups.tsv", "would replace an input"),
        ("treat edges.tsv groups.tsv -o out.csv --history groups.tsv", "would replace an input"),
        ("likelihood edges.tsv groups.tsv --resample groups.tsv", "would replace an input"),
        ("compare edges.tsv --truth groups.tsv -o groups.tsv", "would replace an input"),
        ("generate sbm --sizes 2 --matrix out.csv -o out.csv", "would replace an input"),
        ("generate sbm --sizes 2 --matrix absent.csv -o out.csv", "cannot read absent.csv"),
        ("generate lfr edges.tsv groups.tsv -o groups.tsv", "would replace an input"),
        ("cluster absent.csv -o out.json", "as a .json file"),
        ("links absent.csv -o out.gml", "as a .gml file"),
        ("links absent.csv -o out.csv --memberships m.graphml", "as a .graphml file"),
        ("cluster edges.tsv -o new/", "not a directory"),
        pytest.param(f"cluster edges.tsv -o {'x' * 300}", "cannot write", id="long name"),
        ("treat edges.tsv groups.tsv -o out.csv --history out.csv", "another output"),
        ("treat les_miserables.csv groups.tsv -o out.csv", 'line 1: node "0" is not in'),
        ("treat - - -o out.csv", "not both"),
    ],
)
def test_invalid_input_gives_one_error_and_changes_no_file(command_line, message):
    Path("out.csv").write_text("old")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run_command(f"{command_line} --json", input="1,2\n")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert result.stderr.lower().count("error:") == 1
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("rows", ["1,1\n", "1,2\n", "1,1\n2,2\n"])
def test_networks_of_one_or_two_nodes_are_clustered(rows):
    summary = run_for_summary("cluster - -o out.csv", input=rows)
    assert summary["coverage"] == 100 * summary["edges"]
    assert (
        run_for_summary("profile - out.csv -o table.csv", input=rows)["clusters"]
        == summary["edges"]
    )


def test_long_task_shows_progress_on_standard_error(monkeypatch):
    monkeypatch.setattr("wellknit.runtime.progress.LOG_INTERVAL_SECONDS", 0)
    result = run_command("treat edges.tsv groups.tsv -o out.csv --json")
    assert result.stderr.startswith("reading: 100% after 0:00:00\n")
    assert b"\r" not in result.stderr_bytes
    assert json.loads(result.stdout)["nodes"] == 20


def test_a_terminal_gets_a_progress_bar_that_is_erased(monkeypatch, capsys):
    monkeypatch.setattr("wellknit.runtime.progress.BAR_DELAY_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    wk.read_network("edges.tsv", progress=True)
    stderr = capsys.readouterr().err
    assert stderr.startswith("\rreading: 100%") and stderr.endswith(" \r")


def test_leiden_can_be_drawn():
    command_line = "cluster karate.csv -o out.csv --method leiden-mod --draw out.png"
    script = "from wellknit.cli.main import main; main()"
    subprocess.run([sys.executable, "-c", script, *command_line.split()], check=True)
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    "command_line",
    [
        "treat edges.tsv groups.tsv -o",
        "treat edges.tsv groups.tsv -o other.csv --history",
        "profile karate.csv karate_clubs.csv -o",
        "links les_miserables.csv -o",
        "generate lfr -o",
    ],
)
def test_the_suffix_chooses_separator_and_compression_in_any_case(command_line):
    for name in ("out.csv", "out.TSV.GZ", "out.parquet"):
        run_for_summary(f"{command_line} {name}")
    table = pd.read_csv("out.csv")
    assert table.shape[1] > 1
    assert pd.read_csv("out.TSV.GZ", sep="\t", compression="gzip").equals(table)
    assert pd.read_parquet("out.parquet").to_csv(index=False) == Path("out.csv").read_text()


def test_netzschleuder_name_is_served_from_the_cache(monkeypatch, tmp_path):
    def fetch_network(source, *, cache, **reading):
        assert (source, cache) == ("netzschleuder:karate/78", tmp_path / "wellknit")
        return wk.read_network("karate.csv")

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr("wellknit.sources.fetch_network", fetch_network)
    assert run_for_summary("profile netzschleuder:karate/78 karate_clubs.csv")["edges"] == 78


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command):
    assert f"{command} [OPTIONS]" in run_command(f"{command} --help").stdout


@pytest.mark.parametrize(
    ("command_line", "forbidden"),
    [
        ("--help", {"numpy"}),
        ("cluster les_miserables.csv -o out.csv", {"pandas", "scipy", "matplotlib", "networkx"}),
        ("treat edges.tsv groups.tsv -o out.csv", {"pyarrow", "scipy", "matplotlib", "tqdm"}),
        ("cluster edges.tsv -o out.csv --method leiden-cpm", {"pyarrow"}),
        ("profile karate.csv karate_clubs.csv -o out.csv", {"pandas", "scipy"}),
        ("links karate.csv -o out.csv", {"pyarrow", "pandas", "scipy"}),
        ("project southern_women.csv -o out.csv", {"pandas"}),
        ("likelihood edges.tsv groups.tsv", {"pyarrow", "pandas"}),
    ],
)
def test_fast_commands_do_not_import_slow_libraries(command_line, forbidden):
    script = "from wellknit.cli.main import main; main()"
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    command = [sys.executable, "-c", script, *command_line.split()]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    imported = {row.rpartition("|")[2].strip() for row in result.stderr.splitlines()}
    assert "click" in imported
    assert not imported & forbidden


COMMON_OPTIONS = "--edgelist edges.tsv --output-file out.csv --log-file log --num-processors 2"


@pytest.mark.parametrize(
    ("criterion", "expected"),
    [
        ("1log_10(n)", CLIQUES + SMALL),
        ("1", CLIQUES + SMALL),
        ("0", [set(range(12)), *SMALL]),
        ("0.5n^1", [*CLIQUES, SMALL[0]]),
    ],
)
def test_mincut_only_writes_the_authors_format(criterion, expected):
    options = f"--existing-clustering groups.tsv --connectedness-criterion {criterion}"
    assert (
        run_command(
            f"MincutOnly {COMMON_OPTIONS} {options} --mincut-type cactus --log-level 1"
        ).exit_code
        == 0
    )
    rows = [f"{node},{number}" for number, nodes in enumerate(expected) for node in sorted(nodes)]
    assert Path("out.csv").read_text().splitlines() == ["node_id,cluster_id", *rows]
    assert f"clusters: {len(expected)}" in Path("log").read_text()


def test_mincut_only_takes_every_row_as_an_edge_whatever_its_weight():
    Path("edges.tsv").write_text("source\ttarget\tweight\n12\t13\t0\n13\t14\t-1\n15\t16\t2\n")
    assert (
        run_command(f"MincutOnly {COMMON_OPTIONS} --existing-clustering groups.tsv").exit_code == 0
    )
    assert read_clusters("out.csv") == SMALL[:2]


def test_cm_history_has_the_authors_shape():
    """A cut cluster leads straight to the clusters found in its sides."""
    options = "--existing-clustering groups.tsv --algorithm leiden-cpm --clustering-parameter 0.1"
    assert run_command(f"CM {COMMON_OPTIONS} {options} --history-file tree").exit_code == 0
    assert Path("tree").read_text().split() == ["-1:10,20,30", "10:33,34", "20:31,32"]
    groups = pd.read_csv("out.csv").groupby("cluster_id").node_id
    assert [set(nodes) for _, nodes in groups] == [SMALL[2], *SMALL[:2], *CLIQUES[::-1]]


SINGLETON_OPTIONS = (
    "--existing-clustering groups.tsv --algorithm leiden-cpm --clustering-parameter 2"
)


def test_cm_splits_its_input_into_components_without_clustering_them_again():
    assert run_command(f"CM {COMMON_OPTIONS} {SINGLETON_OPTIONS}").exit_code == 0
    assert read_clusters("out.csv") == SMALL


def test_treat_prunes_by_degree_and_cm_by_cuts():
    """A tail of one node is a trivial cut. One of three is a cut of its own, or low degrees."""
    graph = nx.disjoint_union(nx.lollipop_graph(12, 1), nx.lollipop_graph(12, 3))
    nx.write_edgelist(graph, "edges.tsv", delimiter="\t", data=False)
    Path("groups.tsv").write_text("".join(f"{v}\t{7 if v < 13 else 8}\n" for v in graph))
    first, second = set(range(12)), set(range(13, 25))
    treat_line = (
        "treat edges.tsv groups.tsv -o out.csv --treat cm --method leiden-cpm --resolution 2"
    )
    for command_line, expected in [
        (treat_line, [first, second]),
        (f"{treat_line} --no-prune", []),
        (f"CM {COMMON_OPTIONS} {SINGLETON_OPTIONS}", []),
        (f"CM {COMMON_OPTIONS} {SINGLETON_OPTIONS} --prune --history-file tree", [first]),
    ]:
        assert run_command(command_line).exit_code == 0
        assert read_clusters("out.csv") == expected
    assert set(pd.read_csv("out.csv").cluster_id) == {7}
    assert Path("tree").read_text() == "-1:7,8\n"


def test_cm_clusters_first_when_given_no_clustering():
    assert run_command(f"CM {COMMON_OPTIONS} --algorithm leiden-mod").exit_code == 0
    assert read_clusters("out.csv") == CLIQUES + SMALL


def test_mincut_only_gives_the_authors_components(shared_data):
    dnc = shared_data / "authors" / "dnc"
    files = f"--edgelist {dnc}/edge.csv.gz --existing-clustering {dnc}/sbm_dc.csv.gz"
    run_command(
        f"MincutOnly {files} --output-file out.csv --log-file log --connectedness-criterion 0"
    )
    assert read_clusters("out.csv") == read_clusters(dnc / "sbm_dc_cc.csv.gz")


def test_seconds_run_from_reading_to_writing(monkeypatch):
    clock = types.SimpleNamespace(now=0)
    monkeypatch.setattr("wellknit.cli.treat.perf_counter", lambda: clock.now)

    def add_duration(step, seconds):
        def run_step(*arguments, **options):
            clock.now += seconds
            return step(*arguments, **options)

        return run_step

    monkeypatch.setattr(Inputs, "read_network", add_duration(Inputs.read_network, 1))
    monkeypatch.setattr(Job, "save", add_duration(Job.save, 10))
    assert run_for_summary("treat edges.tsv groups.tsv -o out.csv")["seconds"] == 11
