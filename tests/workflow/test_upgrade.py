"""Studies that were run with earlier releases, with Snakemake's metadata.

format_1.tar.gz and format_2.tar.gz hold the inputs, the configuration and the results of commits
562b219 and 6a61268. In the first, the nested fit was made to time out. Logs are left out.
"""

import os
import shutil
import tarfile
from pathlib import Path

import networkx as nx
import pytest
import yaml

NATIVE_FIT = "fits/ring/seed-1/sbm-pp@native"
STALE = {
    NATIVE_FIT,
    "clusterings/ring/seed-1/sbm-pp@native+none",
    "clusterings/ring/seed-1/leiden-mod+cm",
    "clusterings/lfr-ring-mod/seed-1/leiden-mod+none",
}


def extract_study(project, results_format):
    with tarfile.open(Path(__file__).with_name(f"format_{results_format}.tar.gz")) as archive:
        archive.extractall(project.directory)
    project.config = yaml.safe_load((project.directory / "study.yaml").read_text())
    return project


def read_stored_files(project):
    kinds = ("networks", "fits", "clusterings", "description_lengths")
    files = (file for kind in kinds for file in (project.results / kind).rglob("*.*"))
    return {
        str(file.relative_to(project.results)): (file.read_bytes(), file.stat().st_mtime_ns)
        for file in files
        if file.is_file()
    }


def test_format_1_is_migrated_and_only_stale_jobs_are_listed_and_rerun(project):
    old = extract_study(project, 1)
    before = read_stored_files(old)
    runs = old.read_table("exp2", "runs", "graph-tool")
    (scored,) = old.read_table("exp3", "runs", "graph-tool")
    output = old.run("tables")
    assert "stale (new version of native): fits/ring/seed-1/sbm-pp@native\n" in output
    assert "stale (new version of cm): clusterings/ring/seed-1/leiden-mod+cm\n" in output
    assert "stale (new version of scores): clusterings/lfr-ring-mod/seed-1/leiden-mod+" in output

    after = read_stored_files(old)
    changed = {name for name in before if before[name] != after[name]}
    assert changed == {f"{name}.{suffix}" for name in STALE for suffix in ("json", "csv.gz")}
    regathered = old.read_table("exp2", "runs", "graph-tool")
    assert [row["status"] for row in regathered] == ["ok", "ok", "ok", "time-out"]
    for row, regathered_row in zip(runs, regathered, strict=True):
        assert row.items() <= regathered_row.items() or row["treatment"] == "cm"
    (rescored,) = old.read_table("exp3", "runs", "graph-tool")
    assert rescored["ari"] == scored["ari"] and rescored["rmi"] != scored["rmi"]
    assert old.get_planned_jobs() == set()

    old.configure(limit_minutes=1, threshold=2)
    fits = {name for name in old.get_planned_jobs() if not name.startswith("clusterings")}
    assert fits == {"fits/ring/seed-1/sbm-nested@graph-tool"}
    assert "clusterings/ring/seed-1/sbm@graph-tool+wcc" in old.plan


def test_a_setting_changed_with_the_upgrade_is_detected_in_a_moved_directory(project):
    old = extract_study(project, 1)
    shutil.rmtree(old.directory / ".snakemake")
    old.configure(effort=2)
    assert "fits/ring/seed-1/sbm-dc@graph-tool" in old.get_planned_jobs()
    assert "rule prepare" not in old.plan and "stale (effort changed)" in old.plan


def test_format_2_is_read_and_keeps_its_graph_tool_fits(project):
    old = extract_study(project, 2)
    before, runs = read_stored_files(old), old.read_table("exp2", "runs", "graph-tool")
    reasons = old.find_stale_jobs()
    assert all(reason.startswith("new version of") for reason in reasons.values())
    old.run("tables")
    after = read_stored_files(old)
    changed = {name for name in before if before[name] != after[name]}
    assert not [name for name in changed if name.startswith("networks") or "graph-tool" in name]
    assert bool(changed) == bool(reasons)
    for row, regathered in zip(runs, old.read_table("exp2", "runs", "graph-tool"), strict=True):
        assert row == regathered or row["engine"] != "graph-tool"


@pytest.mark.parametrize("results_format", [1, 2])
def test_a_network_replaced_before_the_upgrade_is_stale(project, results_format):
    old = extract_study(project, results_format)
    old.write_network("ring.csv", nx.ring_of_cliques(9, 4))
    os.utime(old.directory / "ring.csv", (0, 0))
    assert old.find_stale_jobs()["networks/ring/network"] == "source file changed"
