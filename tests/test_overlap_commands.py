import json
import random
from itertools import combinations
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import wellknit as wk
from wellknit.cli.main import main


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write_edges(name, rows, header="source,target"):
    Path(name).write_text("\n".join([header, *(f"{a},{b}" for a, b in rows)]) + "\n")


def run_command(line):
    result = CliRunner().invoke(main, [*line.split(), "--json"], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def get_error_message(line):
    result = CliRunner().invoke(main, line.split(), catch_exceptions=False)
    assert result.exit_code == 2, result.output
    return result.stderr


def test_clubs_to_projection_to_link_communities():
    write_edges("clubs.csv", [*((p, "C1") for p in "ABCD"), *((p, "C2") for p in "DEFGH")])
    projected = run_command("project clubs.csv -o people.csv --plot people.svg")
    assert projected == {"nodes": 8, "edges": 16, "isolated_nodes": 0}
    summary = run_command("links people.csv -o links.csv --memberships nodes.csv --plot a.png")
    assert (summary["communities"], summary["partition_density"]) == (2, 1.0)
    assert (summary["threshold"], summary["next_merge"], summary["overlapping_nodes"]) == (
        0.5,
        0.125,
        1,
    )
    assert Path("links.csv").read_text().startswith("source,target,community\nA,B,0\n")
    assert pd.read_csv("nodes.csv").query("node_id == 'D'")["community"].tolist() == [0, 1]
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    assert "<svg" in Path("people.svg").read_text()


def test_links_ignore_row_order_and_keep_labels():
    rows = [*combinations(["007", "7", "NA", "x"], 2), *combinations(["x", "y", "z"], 2)]
    write_edges("a.csv", rows)
    write_edges("b.csv", random.Random(0).sample([row[::-1] for row in rows], len(rows)))
    run_command("links a.csv -o a.out --threads 1")
    run_command("links b.csv -o b.out --threads 3")
    assert Path("a.out").read_text() == Path("b.out").read_text()
    assert "007,7,0\n" in Path("a.out").read_text()


def test_projection_of_columns_that_reuse_ids():
    write_edges("ratings.csv", [(1, 1), (2, 1), (1, 2), (2, 2), (3, 2)])
    assert "--bipartite" in get_error_message("project ratings.csv -o films.csv")
    run_command("project ratings.csv -o films.csv --bipartite --onto second")
    assert pd.read_csv("films.csv").values.tolist() == [["right:1", "right:2", 2]]


@pytest.mark.parametrize(
    "line",
    [
        "links big.csv -o out.csv --plot out.png",
        "project big.csv -o out.csv --plot out.png",
        "likelihood big.csv unread.csv -o out.csv --draw out.png",
    ],
)
def test_a_network_too_large_to_draw_is_rejected_before_computing(line):
    write_edges("big.csv", [(f"a{i}", f"b{i}") for i in range(1001)])
    assert "too many to draw" in get_error_message(line)
    assert not list(Path().glob("out.*"))


def test_a_bad_figure_name_is_rejected_before_reading():
    assert ".png, .svg or .pdf" in get_error_message("links unread.csv -o out.csv --plot out.doc")


def test_generate_then_estimate():
    generated = run_command(
        "generate sbm --sizes 30,20,1 --p-in 0.5 --p-out 0.02 -o e.csv --truth b.csv"
    )
    summary = run_command(
        "likelihood e.csv b.csv --at 0.5 0.02 -o p.csv --surface s.csv --resample r.csv "
        "--bootstrap t.csv --replicates 20"
    )
    assert (summary["nodes"], summary["edges"], summary["blocks"]) == (51, generated["edges"], 3)
    assert summary["p_in_low"] < 0.5 < summary["p_in_high"]
    assert 625 * summary["p_in"] + 650 * summary["p_out"] == pytest.approx(generated["edges"])
    assert summary["log_likelihood_at"] < summary["log_likelihood"]
    assert pd.read_csv("s.csv")["log_likelihood"].max() == pytest.approx(summary["log_likelihood"])
    assert pd.read_csv("t.csv")["observed"][0] == generated["edges"]
    assert wk.read_network("r.csv").node_count == 51
    assert run_command("likelihood e.csv b.csv --at 1 0")["log_likelihood_at"] is None


def test_probability_matrix_round_trips():
    Path("m.csv").write_text("0,1\n1,1\n")
    assert (
        run_command("generate sbm --sizes 2,3 --matrix m.csv -o e.csv --truth b.csv")["edges"] == 9
    )
    assert run_command("likelihood e.csv b.csv --model matrix -o p.csv")["log_likelihood"] == 0
    table = pd.read_csv("p.csv")[["block", "other_block", "estimate"]]
    assert table.values.tolist() == [[0, 1, 1], [1, 1, 1]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--sizes 2,x --p-in 1 --p-out 0", "not a list of integers"),
        ("--sizes 2,99999999999999999999999 --p-in 1 --p-out 0", "block sizes"),
        ("--sizes 2,2 --p-in 1", "either"),
        ("--sizes 2,2 --p-in nan --p-out 0", "between 0 and 1"),
        ("--sizes 2,2 --matrix words.csv", "comma-separated numbers"),
        ("--sizes 2,2 --matrix empty.csv", "comma-separated numbers"),
    ],
)
def test_generate_rejects_invalid_parameters(options, message):
    Path("words.csv").write_text("a,b\n")
    Path("empty.csv").touch()
    assert message in get_error_message(f"generate sbm {options} -o e.csv")
