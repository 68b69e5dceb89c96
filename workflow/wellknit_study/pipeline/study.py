"""A study as its configuration describes it: each experiment's networks, runs and seeds."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from wellknit import InputError
from wellknit.connectivity.threshold import Threshold

from . import external_methods
from .catalogue import REAL, NetworkEntry, find_source_file, read_catalogue
from .job_keys import JobKey
from .records import RESOURCES, Limits
from .runs import Run, Variant
from .validation import validate_schema

BIPARTITE_EXPERIMENT = "exp1"  # the only one of the paper that keeps real bipartite networks
COMPONENTS_EXPERIMENT = "description_length"
EDGE_DATA_EXPERIMENT = "exp6"
MAX_SUBSET_NAME_LENGTH = 60


@dataclass(frozen=True)
class Experiment:
    name: str
    engine: str
    networks: list[NetworkEntry]
    runs: list[Run]
    seeds: range


class Study:
    def __init__(self, config: Mapping[str, Any]) -> None:
        validate_schema(config, "config", "configuration")
        Threshold.parse(config["threshold"])  # fail now, and not after days of fitting
        self.config = config
        self.root: str = config["results"].rstrip("/")
        self.limits: Limits = {name: config[f"limit_{name}"] for name in RESOURCES.values()}
        self.networks = read_catalogue(config)
        self._runs = {
            name: list(dict.fromkeys(Run.parse(run, self._get_engine(name)) for run in runs))
            for name, runs in external_methods.resolve_runs(config).items()
        }
        methods = {run.variant.method for runs in self._runs.values() for run in runs}
        names = {entry.name for entry in self.networks.values()}
        self._only_networks = self._parse_subset("only_networks", names)
        self._only_methods = self._parse_subset("only_methods", methods)
        self.experiments = {name: self._create_experiment(name) for name in self._runs}
        self.selected = [self.experiments[name] for name in config["targets"] if name in self._runs]

    @property
    def summary_directory(self) -> str:
        """Holds the tables and figures. A subset has its own, to keep the full study's intact."""
        subset = "-".join(self._only_networks + self._only_methods)
        if len(subset) > MAX_SUBSET_NAME_LENGTH:
            subset = hashlib.sha256(subset.encode()).hexdigest()[:12]
        return f"{self.root}/summaries/{self.config['engine']}{'-only-' if subset else ''}{subset}"

    @property
    def targets(self) -> list[str]:
        """The configuration's `targets`, without the experiments that have no jobs."""
        empty = {
            name for name, each in self.experiments.items() if not (each.networks and each.runs)
        }
        return [name for name in self.config["targets"] if name not in empty]

    @cached_property
    def jobs_by_network(self) -> dict[str, dict[JobKey, None]]:
        """The jobs that the configuration's targets need, as an ordered set for each network."""
        jobs: dict[str, dict[JobKey, None]] = {}
        for experiment in self.selected:
            for key in self.get_jobs(experiment):
                keys = [*self.get_downloads(key.network), key]
                jobs.setdefault(self.networks[key.network].name, {}).update(dict.fromkeys(keys))
        return jobs

    def get_key(self, kind: str, *wildcards: object) -> JobKey:
        """`wildcards` are the network's directory name, the seed, the variant and the treatment."""
        return JobKey(self.root, kind, *map(str, wildcards))

    def get_fits(self, network: str, seed: object, variant: Variant) -> list[JobKey]:
        variants = variant.get_fit_variants(self.networks[network].has_edge_data)
        return [self.get_key("fit", network, seed, fit) for fit in variants]

    def get_jobs(self, experiment: Experiment) -> list[JobKey]:
        keys = []
        for network in (entry.directory_name for entry in experiment.networks):
            keys.append(self.get_key("network", network))
            for seed in experiment.seeds:
                for run in experiment.runs:
                    keys += self.get_fits(network, seed, run.variant)
                    keys.append(self.get_key("treat", network, seed, run.variant, run.treatment))
                if experiment.name == COMPONENTS_EXPERIMENT and experiment.runs:
                    keys.append(
                        self.get_key("decompose", network, seed, f"sbm-dc@{experiment.engine}")
                    )
        return list(dict.fromkeys(keys))

    def get_downloads(self, network: str) -> list[JobKey]:
        is_needed = self.networks[network].is_remote and not self.config["mirror"]
        return [self.get_key("download", network)] if is_needed else []

    def get_data_paths(self, key: JobKey) -> list[str]:
        has_truth = key.kind == "network" and self.networks[key.network].has_truth
        return key.data_paths + [f"{self.root}/networks/{key.network}/truth.csv.gz"] * has_truth

    def find_source_files(self, key: JobKey) -> list[str]:
        """The files outside the results directory that the job reads. Some may not exist."""
        entry, method = self.networks[key.network], Variant.parse(key.variant).method
        if key.kind == "network":
            return [find_source_file(source, self.config["mirror"]) for source in entry.sources]
        if method in self.config["methods"] and (key.kind == "fit" or key.treatment == "cm"):
            return external_methods.find_files(self.config["methods"][method], key)
        return []

    def skips_bipartite(self, entry: NetworkEntry, run: Run) -> bool:
        is_paper_run = entry.kind == REAL and not entry.has_edge_data
        return is_paper_run and run not in self._runs[BIPARTITE_EXPERIMENT]

    def _get_engine(self, experiment: str) -> str:
        return str(self.config["experiments"][experiment].get("engine", self.config["engine"]))

    def _create_experiment(self, name: str) -> Experiment:
        settings, only_methods = self.config["experiments"][name], self._only_methods
        networks = [
            entry
            for entry in self.networks.values()
            if entry.kinds.intersection(settings["networks"])
            and entry.has_edge_data == (name == EDGE_DATA_EXPERIMENT and entry.kind == REAL)
            and (entry.name in self._only_networks if self._only_networks else entry.is_studied)
        ]
        runs = [r for r in self._runs[name] if not only_methods or r.variant.method in only_methods]
        replicate_count = max(self.config["replicates"], settings.get("replicates", 1))
        seeds = range(self.config["seed"], self.config["seed"] + replicate_count)
        return Experiment(name, self._get_engine(name), networks, runs, seeds)

    def _parse_subset(self, key: str, valid_names: Collection[str]) -> list[str]:
        value = self.config[key]
        names = sorted(set(value.split(",") if isinstance(value, str) else value))
        if unknown := [name for name in names if name not in valid_names]:
            raise InputError(f"configuration: {key}: the study has no {', '.join(unknown)}")
        return names
