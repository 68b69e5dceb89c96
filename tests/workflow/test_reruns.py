"""Each change reruns exactly the jobs that it affects."""

import gzip
import os
import re
import shutil
from contextlib import chdir
from hashlib import sha256

import networkx as nx
import pytest

from wellknit_study.pipeline.checksums import CACHE_DIRECTORY, hash_file


def get_sbm_jobs(network="ring", seed=1, engine="native"):
    return {
        *(f"fits/{network}/seed-{seed}/sbm-{model}@{engine}" for model in ("dc", "ndc", "pp")),
        *(
            f"clusterings/{network}/seed-{seed}/sbm@{engine}+{treatment}"
            for treatment in ("none", "wcc")
        ),
        f"description_lengths/{network}/seed-{seed}/sbm-dc@{engine}",
    }


def get_leiden_jobs(network="ring", seed=1):
    return {
        f"fits/{network}/seed-{seed}/leiden-mod",
        f"clusterings/{network}/seed-{seed}/leiden-mod+none",
    }


@pytest.mark.parametrize(
    ("change", "jobs"),
    [
        ({"limit_minutes": 9, "limit_memory_mb": 900, "limit_cores": 1}, set()),
        ({"replicates": 2}, get_sbm_jobs(seed=2) | get_leiden_jobs(seed=2)),
        ({"engine": "graph-tool"}, get_sbm_jobs(engine="graph-tool")),
        ({"threshold": 2}, {job for job in get_sbm_jobs() | get_leiden_jobs() if "+" in job}),
    ],
    ids=lambda value: next(iter(value)) if isinstance(value, dict) else "",
)
def test_a_changed_setting_reruns_only_dependent_jobs(finished, change, jobs):
    finished.configure(**change)
    assert finished.get_planned_jobs() == jobs


def test_an_added_network_runs_only_its_own_jobs(finished):
    finished.write_network("my club.csv", nx.karate_club_graph())
    finished.configure(networks={"ring": "ring.csv", "club": "my club.csv"})
    assert finished.get_planned_jobs() == {"networks/club/network"} | get_sbm_jobs(
        "club"
    ) | get_leiden_jobs("club")


def test_a_network_replaced_by_an_older_file_runs_again(finished):
    finished.write_network("ring.csv", nx.ring_of_cliques(5, 5))
    os.utime(finished.directory / "ring.csv", (0, 0))
    assert (
        finished.get_planned_jobs()
        == {"networks/ring/network"} | get_sbm_jobs() | get_leiden_jobs()
    )


def test_a_touched_network_and_a_copy_without_metadata_rerun_nothing(finished):
    shutil.rmtree(finished.directory / ".snakemake")
    (finished.directory / "ring.csv").touch()
    assert "Nothing to be done" in finished.run("tables", "--dry-run")


def test_a_large_file_is_hashed_again_after_a_change_that_keeps_its_size_and_date(tmp_path):
    path = tmp_path / "edges.csv"
    with chdir(tmp_path):
        for content in (b"1,2\n" * 100_000, b"1,3\n" * 100_000):
            (tmp_path / "new.csv").write_bytes(content)
            os.utime((tmp_path / "new.csv").replace(path), (0, 0))
            assert [hash_file(path), hash_file(path)] == [sha256(content).hexdigest()] * 2
    assert len(list((tmp_path / CACHE_DIRECTORY).iterdir())) == 2


def test_results_of_a_replaced_stored_network_are_stale_whatever_the_dates(finished):
    edges = finished.results / "networks/ring/edges.csv.gz"
    edges.write_bytes(gzip.compress(b"source,target\n1,2\n"))
    os.utime(edges, (0, 0))
    assert set(finished.find_stale_jobs()) == get_sbm_jobs() | get_leiden_jobs()


def test_a_network_added_to_a_mirror_or_changed_there_runs_again(project):
    project.configure(networks={"ring": "netzschleuder:ring"}, mirror="mirror")
    target, stale = "results/tiny/networks/ring/network.json", {"networks/ring/network"}
    project.run(target)
    assert project.read_record("networks/ring/network")["status"] == "unavailable"
    (project.directory / "mirror/netzschleuder").mkdir(parents=True)
    (project.directory / "ring.csv").rename(project.directory / "mirror/netzschleuder/ring.csv")
    project.run(target)
    assert project.read_record("networks/ring/network")["values"]["nodes"] == 36
    assert project.find_stale_jobs() == {}
    project.write_network("mirror/netzschleuder/ring.csv", nx.ring_of_cliques(5, 5))
    assert set(project.find_stale_jobs()) == stale
    shutil.rmtree(project.directory / "mirror")  # as if unmounted, which must discard nothing
    assert project.find_stale_jobs() == {}


def test_a_network_removed_from_a_copied_study_leaves_the_tables(finished):
    shutil.rmtree(finished.directory / ".snakemake")
    finished.configure(networks={})
    finished.run("results/tiny/summaries/native/gathered/exp1/runs.csv")
    assert finished.read_table("exp1", "runs") == finished.read_table("exp1", "networks") == []


def test_deleted_files_are_rebuilt(finished, reference):
    treated = "clusterings/ring/seed-1/sbm@native+wcc"
    lengths = "description_lengths/ring/seed-1/sbm-dc@native"
    for file in ("fits/ring/seed-1/leiden-mod.csv.gz", f"{treated}.csv.gz", f"{lengths}.json"):
        (finished.results / file).unlink()
    assert finished.get_planned_jobs("exp2", "description_length") == get_leiden_jobs() | {
        treated,
        lengths,
    }
    finished.run("tables")
    assert finished.read_clusterings() == reference.read_clusterings()
    assert "Nothing to be done" in finished.run("tables", "--dry-run")


def test_a_changed_setting_is_detected_without_snakemakes_metadata(finished):
    shutil.rmtree(finished.directory / ".snakemake")
    finished.configure(effort=2)
    assert finished.get_planned_jobs() == get_sbm_jobs()
    assert "stale (effort changed): fits/ring/seed-1/sbm-dc@native, " in finished.plan


def test_one_method_can_be_forced(finished):
    finished.configure(only_methods="leiden-mod")
    assert finished.get_planned_jobs("tables", "--forcerun", "fit", "fit_tiny") == get_leiden_jobs()


def test_one_experiment_needs_only_its_own_jobs(project):
    unneeded = ("+wcc", "description_lengths")
    jobs = {job for job in get_sbm_jobs() if not any(part in job for part in unneeded)}
    assert project.get_planned_jobs("exp1") == {"networks/ring/network"} | jobs


def test_a_subset_leaves_the_full_tables_unchanged(finished, reference):
    finished.configure(only_methods="leiden-mod")
    assert "rule fit" not in finished.run("tables")
    assert len(finished.read_table("exp2", "runs", "native-only-leiden-mod")) == 1
    assert finished.read_table("exp2", "runs") == reference.read_table("exp2", "runs")


def test_restyling_a_figure_redraws_it_and_refits_nothing(finished):
    figure = "results/tiny/summaries/native/description_length/figure_8.pdf"
    finished.run(figure)
    with (finished.directory / "workflow/scripts/figures.py").open("a") as script:
        script.write("# restyled\n")
    plan = finished.run(figure, "--dry-run")
    assert re.findall(r"^(?:local)?rule (\w+):", plan, re.MULTILINE) == ["description_length"]
