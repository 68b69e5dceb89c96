"""A copy of the workflow in a temporary directory, with a study small enough to run many times."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from dataclasses import dataclass, field
from pathlib import Path

import networkx as nx
import pytest
import yaml

pytest.importorskip("snakemake")

collect_ignore = ["fake_slurm.py"]  # a program, which --doctest-modules would import

ROOT = Path(__file__).parents[2]
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # as if activated
TINY_STUDY = {
    "results": "results/tiny",
    "engine": "native",
    "targets": ["exp1", "exp2", "description_length"],
    "network_sheet": None,
    "synthetic_sheet": None,
    "networks": {"ring": "ring.csv"},
    "experiments": {
        "exp1": {"runs": ["sbm"]},
        "exp2": {"runs": ["sbm+wcc", "leiden-mod"]},
        "exp4": {"networks": []},
    },
}


@dataclass
class Project:
    directory: Path
    config: dict
    environment: dict = field(default_factory=dict)
    plan: str = ""  # the output of the last dry run

    @classmethod
    def create(cls, directory):
        for part in ("workflow", "config", "profiles", "envs"):
            installed = shutil.ignore_patterns("wellknit_study", "schemas")
            shutil.copytree(ROOT / part, directory / part, ignore=installed)
        for part in ("Snakefile", "slurm"):
            shutil.copy2(ROOT / part, directory, follow_symlinks=False)
        shutil.copy(Path(__file__).with_name("faults.py"), directory)
        rules = directory / "workflow/rules/jobs.smk"
        runner = '"-Pm", "wellknit_study.pipeline.runner"'
        rules.write_text(rules.read_text().replace(runner, '"faults.py"'))
        project = cls(directory, TINY_STUDY)
        project.write_network("ring.csv", nx.ring_of_cliques(6, 6))
        return project

    def copy(self, directory):
        shutil.copytree(self.directory, directory, symlinks=True, dirs_exist_ok=True)
        return Project(directory, self.config)

    def write_network(self, name, graph):
        nx.write_edgelist(graph, self.directory / name, delimiter=",", data=False)

    def configure(self, **changes):
        self.config = self.config | changes

    def inject_faults(self, faults):
        """Make the fits of some methods fail; see faults.py."""
        (self.directory / "faults.json").write_text(json.dumps(faults))

    def start(self, *arguments, profile="profiles/local"):
        (self.directory / "study.yaml").write_text(yaml.safe_dump(self.config))
        command = [*arguments, "--profile", profile, "--configfile", "study.yaml"]
        return subprocess.Popen(
            [sys.executable, "-m", "snakemake", *command],
            cwd=self.directory,
            env=os.environ | {"PATH": PATH} | self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def run(self, *arguments, fails=False, **options):
        process = self.start(*arguments, **options)
        output, _ = process.communicate()
        assert bool(process.returncode) == fails, output
        return output

    def get_planned_jobs(self, *arguments):
        """The per-network jobs that a run would start, by the names of their records."""
        self.plan = self.run(*(arguments or ["tables"]), "--dry-run")
        return set(re.findall(rf"output: {self.config['results']}/(\S+)\.json\b", self.plan))

    def find_stale_jobs(self):
        """The reasons by job name, without the cost of starting Snakemake."""
        from snakemake.utils import update_config

        from wellknit_study.pipeline.staleness import find_stale_jobs
        from wellknit_study.pipeline.study import Study

        config = yaml.safe_load((ROOT / "config/config.yaml").read_text())
        update_config(config, self.config)
        with chdir(self.directory):
            return {key.name: reason for key, reason in find_stale_jobs(Study(config)).items()}

    @property
    def results(self):
        return self.directory / self.config["results"]

    def read_record(self, name):
        return json.loads((self.results / f"{name}.json").read_text())

    def read_table(self, experiment, name, summary="native"):
        path = self.results / "summaries" / summary / "gathered" / experiment / f"{name}.csv"
        return list(csv.DictReader(path.read_text().splitlines()))

    def read_clusterings(self):
        files = [
            file
            for kind in ("fits", "clusterings")
            for file in self.results.glob(f"{kind}/*/*/*.gz")
            if file.stat().st_size
        ]
        assert files
        return {str(file.relative_to(self.results)): file.read_bytes() for file in files}


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path)


@pytest.fixture(scope="session")
def reference(tmp_path_factory):
    """The tiny study, run to its gathered tables. Tests only read it."""
    project = Project.create(tmp_path_factory.mktemp("reference"))
    project.run("tables")
    return project


@pytest.fixture
def finished(reference, tmp_path):
    return reference.copy(tmp_path)


@pytest.fixture
def study(monkeypatch):
    """Builds the paper's study, with changes to its configuration."""
    from wellknit_study.pipeline.study import Study

    monkeypatch.chdir(ROOT)
    paper = yaml.safe_load(Path("config/config.yaml").read_text())
    return lambda **changes: Study(paper | changes)
