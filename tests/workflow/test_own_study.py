"""A lab's study of its own networks, outside a clone of the workflow."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pandas as pd
import psutil
import pytest
import yaml
from sklearn.metrics import adjusted_rand_score

ROOT = Path(__file__).parents[2]
# A method that finds the connected components of the heaviest edges, and logs its arguments.
METHOD = """
import csv, json, sys
edges, output, *arguments = sys.argv[1:]
print(json.dumps(arguments))
rows = list(csv.DictReader(open(edges)))
cluster_ids = {row[end]: row[end] for row in rows for end in ("source", "target")}
for row in rows:
    if float(row.get("weight", 1)) >= float(arguments[0]):
        old, new = cluster_ids[row["source"]], cluster_ids[row["target"]]
        cluster_ids = {node: new if id == old else id for node, id in cluster_ids.items()}
csv.writer(open(output, "w")).writerows([("node_id", "cluster_id"), *cluster_ids.items()])
"""
SCRIPT = "it's $(my) {method}; ü.py"
GIT = ["git", "-c", "user.name=test", "-c", "user.email=test@example.org"]


@pytest.fixture
def deployed(project, tmp_path_factory):
    """An empty directory. The workflow is in another, its `clone`."""
    deployed = type(project)(tmp_path_factory.mktemp("lab"), {})
    deployed.clone = project.directory
    return deployed


def write_school(directory):
    """Every pair has arcs, so only the weights show the three classes. Six pupils have no label."""
    arcs = nx.complete_graph(24, nx.DiGraph).edges
    rows = [(a, b, 30 + a % 2 if a // 8 == b // 8 else 1) for a, b in arcs]
    pd.DataFrame(rows, columns=["source", "target", "met"]).to_csv(
        directory / "met.csv", index=False
    )
    classes = {pupil: f"class {pupil // 8}" for pupil in range(24) if pupil % 4}
    truth = pd.Series(classes, name="cluster_id").rename_axis("node_id")
    truth.to_csv(directory / "classes.csv")
    return truth


def test_a_study_with_external_methods_runs_after_snakedeploy(deployed):
    shutil.copy(
        ROOT / "workflow/rules/jobs.smk", deployed.clone / "workflow/rules"
    )  # without faults
    commit = ["commit", "--no-gpg-sign", "--message=workflow"]
    for command in (["init"], ["add", "."], commit, ["tag", "--no-sign", "v1"]):
        subprocess.run([*GIT, *command], cwd=deployed.clone, check=True, capture_output=True)
    deployed.environment = {  # git maps that URL to the local repository, so it opens no connection
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": f"url.{deployed.clone}.insteadOf",
        "GIT_CONFIG_VALUE_0": "https://github.com/lab/wellknit",
        "GIT_ALLOW_PROTOCOL": "file",
        "GITHUB_TOKEN": "",
        "XDG_CACHE_HOME": str(deployed.clone / "cache"),
    }
    deploy = ["snakedeploy", "deploy-workflow", "https://github.com/lab/wellknit", ".", "--tag=v1"]
    deploy[0] = Path(sys.executable).with_name(deploy[0])
    subprocess.run(
        deploy, cwd=deployed.directory, env=os.environ | deployed.environment, check=True
    )
    truth = write_school(deployed.directory)
    (deployed.directory / SCRIPT).write_text(METHOD)
    deployed.config = yaml.safe_load((deployed.directory / "config/lab.yaml").read_text())
    school = {"source": "met.csv", "truth": "classes.csv", "missing": "unlabelled"}
    deployed.config["networks"]["women"] = school | {"weights": "met", "directed": True}
    command = ["python", SCRIPT, "{edges}", "{output}", "{resolution}", "{network} `{seed}` {x}"]
    shutil.copy(deployed.directory / "classes.csv", deployed.directory / "women's `groups`.csv")
    deployed.config["methods"] = {
        "mine": {"command": shlex.join(command)},
        "published": {"clustering": "{network}'s `groups`.csv"},
    }
    deployed.config["experiments"]["exp1"] = {"runs": ["infomap"]}
    runs = ["infomap", "mine@2", "mine@1+cm", "published+wcc"]
    deployed.config["experiments"]["exp6"] |= {"runs": runs, "replicates": 1}
    output = deployed.run("--report=report.html", "--report-after-run")
    assert "unavailable: fits/club@whole/seed-1/published: club's `groups`.csv: no such" in output
    log = deployed.results / "logs/fits/women@whole/seed-1/mine@2.log"
    assert json.loads(log.read_text()) == ["2", "women `1` {x}"]

    summary = deployed.results / "summaries/native"
    expected_names = {"exp1", "exp6", "gathered", "logs", "provenance.html"}
    assert {path.name for path in summary.iterdir()} == expected_names
    table = pd.read_csv(summary / "exp6/figure_real.csv").query("network == 'women'")
    expected = {"Infomap": 1, "mine(2)": 1, "mine(1)+CM": 0, "published+WCC": 1}
    assert table.set_index("pipeline")["ari"].to_dict() == expected
    assert "The paper&#39;s claims" not in (
        report := (deployed.directory / "report.html").read_text()
    )
    assert "The paper's claims" not in report and "Seeds and versions" in report
    for experiment, directory, ari in (("exp1", "women", 0), ("exp6", "women@whole", 1)):
        network, run = (
            next(row for row in deployed.read_table(experiment, name) if row["network"] == "women")
            for name in ("networks", "runs")
        )
        assert network["directed"] == network["weighted"] == str(experiment == "exp6")
        result = deployed.results / f"clusterings/{directory}/seed-1/infomap+none.csv.gz"
        clusters = pd.read_csv(result, index_col="node_id")["cluster_id"]
        assert float(run["ari"]) == adjusted_rand_score(truth, clusters[truth.index]) == ari
        assert run["nodes_scored"] == "18"
    arcs = pd.read_csv(deployed.results / "networks/women@whole/edges.csv.gz")
    assert (
        arcs.to_numpy().tolist() == pd.read_csv(deployed.directory / "met.csv").to_numpy().tolist()
    )

    assert "fits/club/seed-1/infomap" not in deployed.run("--dry-run", profile="profiles/slurm")
    assert deployed.find_stale_jobs() == {}
    (deployed.directory / SCRIPT).write_text(METHOD + "# edited")
    shutil.copy(
        deployed.directory / "config/karate_clubs.csv", deployed.directory / "club's `groups`.csv"
    )
    stale = {name.replace("@whole/seed-1", "") for name in deployed.find_stale_jobs()}
    jobs = ("fits/{}/mine@2", "fits/{}/mine@1", "clusterings/{}/mine@1+cm")
    assert stale == {job.format(name) for job in jobs for name in ("women", "club")} | {
        "fits/club/published"
    }


def test_an_unlisted_external_method_joins_the_comparisons(study):
    experiments = study(methods={"mine": {"command": "mine {output}"}}).experiments
    names = [
        name
        for name, each in experiments.items()
        for run in each.runs
        if run.variant.method == "mine"
    ]
    assert names == ["exp5", "exp5", "exp6", "exp6"]


def test_a_command_is_killed_at_the_limit(project):
    command = "python -c 'import time; time.sleep(600)' {output}"
    project.configure(methods={"slow": {"command": command}}, limit_minutes=0.04)
    project.run("results/tiny/fits/ring/seed-1/slow.json")
    assert project.read_record("networks/ring/network")["status"] == "ok"
    assert project.read_record("fits/ring/seed-1/slow")["status"] == "time-out"
    assert not list(project.results.rglob("*.tmp"))
    directories = (process.info["cwd"] for process in psutil.process_iter(["cwd"]))
    assert str(project.directory) not in directories


def test_the_papers_sheets_are_found_from_another_directory(deployed):
    deployed.config = {"results": "out", "only_networks": "dnc"}
    arguments = ["--dry-run", "--snakefile", str(deployed.clone / "Snakefile")]
    plan = deployed.run(*arguments, profile=str(deployed.clone / "profiles/local"))
    assert "out/fits/dnc/seed-1/sbm-dc@graph-tool.csv.gz" in plan
    assert "figure_1" in plan and "figure_3" not in plan  # which has no network to show
