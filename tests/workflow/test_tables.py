"""The gathered tables hold what the package finds, in the documented format."""

import re
from pathlib import Path

import networkx as nx
import pytest

import wellknit as wk
from wellknit_study.columns import COLUMNS
from wellknit_study.pipeline.parameters import ALGORITHM_VERSIONS

ROOT = Path(__file__).parents[2]


def test_every_column_is_documented():
    page = (ROOT / "results" / "README.md").read_text()
    for table, columns in COLUMNS.items():
        section = page.split(f"### {table}.csv")[1].split("\n#")[0]
        assert set(columns) <= set(re.findall(r"`(\w+)`", section))


def test_runs_agree_with_the_package(reference):
    result = wk.cluster(wk.read_network(reference.directory / "ring.csv"), wk.Method("sbm", seed=1))
    row, _ = reference.read_table("exp2", "runs")
    fits = [fit for fit in reference.read_table("exp2", "fits") if fit["engine"]]
    assert float(row["description_length"]) == min(float(fit["description_length"]) for fit in fits)
    assert float(row["description_length"]) == pytest.approx(result.description_length)
    assert float(row["fit_seconds"]) == pytest.approx(sum(float(fit["seconds"]) for fit in fits))
    assert (row["model"], row["clusters"], row["well_connected"]) == (result.model, "6", "6")
    assert 0 < float(row["seconds"]) < float(row["benchmark_seconds"])
    assert 10 < float(row["peak_memory_mb"]) < 1000
    sizes = reference.read_table("exp2", "cluster_sizes")
    assert [(size["size"], size["count"]) for size in sizes] == [("6", "6")] * 2


def test_provenance_has_the_commit_and_the_algorithm_versions(reference):
    items = {row["item"]: row["value"] for row in reference.read_table("exp2", "provenance")}
    assert re.fullmatch(
        r"[0-9a-f]{40}(-dirty)?" if (ROOT / ".git").exists() else ".+", items["version:commit"]
    )
    assert items["algorithm:native"] == str(ALGORITHM_VERSIONS["native"])
    assert "algorithm:graph-tool" not in items


def test_components_add_up_to_the_fits_description_length(reference):
    fit = reference.read_table("description_length", "fits")[0]
    untreated, _ = reference.read_table("description_length", "description_lengths")
    parts = [
        float(untreated[part]) for part in ("adjacency", "degrees", "partition", "edge_counts")
    ]
    assert sum(parts) == pytest.approx(float(untreated["total"]))
    assert sum(parts) == pytest.approx(float(fit["description_length"]))


def test_bipartite_networks_are_only_in_experiment_1(project):
    project.write_network("grid.csv", nx.convert_node_labels_to_integers(nx.grid_2d_graph(4, 4)))
    runs = {"exp1": {"runs": ["sbm-pp"]}, "exp2": {"runs": ["sbm-pp+wcc"]}}
    project.configure(networks={"grid": "grid.csv"}, experiments=runs, targets=list(runs))
    project.run("tables")
    assert [row["status"] for row in project.read_table("exp1", "runs")] == ["ok"]
    assert project.read_table("exp2", "runs") == project.read_table("exp2", "networks") == []
    assert project.read_record("clusterings/grid/seed-1/sbm-pp@native+wcc")["status"] == "skipped"


def test_published_networks_are_scored_against_their_truth_in_each_replicate(project):
    (project.directory / "sheet.tsv").write_text("kind\tbase\tbase_clustering\nlfr\tring\tmod\n")
    truth = "".join(f"{node}\t{node // 12}\n" for node in range(36))  # pairs of cliques
    (project.directory / "ring_modularity.dat").write_text(truth)
    project.configure(
        synthetic_sheet="sheet.tsv",
        published={"lfr": {"edges": "{base}.csv", "truth": "{base}_{clustering}.dat"}},
        targets=["exp5"],
        experiments={"exp5": {"runs": ["sbm-pp"], "replicates": 2}},
        seed=5,
    )
    project.run("tables")
    rows = project.read_table("exp5", "runs")
    assert [(row["replicate"], row["seed"]) for row in rows] == [("1", "5"), ("2", "6")]
    joined_pairs, true_pairs, pairs = 6 * 15, 3 * 66, 630
    expected_pairs = joined_pairs * true_pairs / pairs
    ari = (joined_pairs - expected_pairs) / ((joined_pairs + true_pairs) / 2 - expected_pairs)
    assert [float(row["ari"]) for row in rows] == pytest.approx([ari, ari])


def test_the_clusters_and_the_communities_of_auto_come_from_one_fit(project):
    project.write_network("club.csv", nx.karate_club_graph())
    (project.directory / "non_adjacent.csv").write_text("node_id,cluster_id\n14,a\n15,a\n16,b\n")
    club = {"source": "club.csv", "truth": "non_adjacent.csv", "missing": "unlabelled"}
    exp6 = {"runs": ["auto+wcc", "auto-communities"], "replicates": 1}
    project.configure(networks={"club": club}, targets=["exp6"], experiments={"exp6": exp6})
    project.run("tables")
    network = wk.read_network(project.directory / "club.csv")
    result = wk.cluster(network, seed=1)
    assert result.clustering.to_sets() != result.communities.to_sets()
    for run, expected in (
        ("auto+wcc", result.clustering),
        ("auto-communities+none", result.communities),
    ):
        path = project.results / f"clusterings/club@whole/seed-1/{run}.csv.gz"
        assert wk.read_clustering(path, network).to_sets() == expected.to_sets()
    assert [fit["method"] for fit in project.read_table("exp6", "fits")] == ["auto"]
    scored = [(run["nodes_scored"], run["agri"]) for run in project.read_table("exp6", "runs")]
    assert scored == [("3", "")] * 2  # no edge joins the three, so they have no AGRI
