"""Gathers an experiment's records into the tidy tables that results/README.md describes."""

import csv
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

from wellknit.io.atomic import atomic_path

from ..columns import COLUMNS
from .catalogue import REAL, NetworkEntry
from .checksums import hash_value
from .job_keys import JobKey
from .parameters import ALGORITHM_VERSIONS, get_parameters
from .records import FORMAT, Record
from .runs import Variant
from .study import BIPARTITE_EXPERIMENT, COMPONENTS_EXPERIMENT, Experiment, Study

type Row = dict[str, Any]

SETTINGS = ("threshold", "effort", "generator_seed", "limit_minutes", "limit_memory_mb")


def hash_table_inputs(study: Study, experiment: Experiment) -> str:
    """Hash the settings and records that the tables depend on, and which data files exist."""
    jobs = [
        (key.name, path.exists() and path.read_text(), list(map(os.path.exists, key.data_paths)))
        for key in study.get_jobs(experiment)
        for path in [Path(key.record_path)]
    ]
    return hash_value([jobs, [study.config[key] for key in SETTINGS]])


def write_table(name: str, rows: Iterable[Row], path: str) -> None:
    with atomic_path(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, COLUMNS[name], extrasaction="ignore", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


class Tables:
    """Has a method `gather_<table>` that yields the rows of each table."""

    def __init__(self, study: Study, experiment: Experiment) -> None:
        self._study, self._experiment = study, experiment
        self._entries = [entry for entry in experiment.networks if self._is_included(entry)]
        self._keys = study.get_jobs(replace(experiment, networks=self._entries))

    def gather_networks(self) -> Iterator[Row]:
        for entry in self._entries:
            record = _read_record(self._study.get_key("network", entry.directory_name))
            # Format 1 stores neither flag. A mismatched network's counts are in its record only.
            row = {"directed": False, "weighted": False} | record.values if record.is_ok else {}
            row |= {name: getattr(entry, name) for name in ("kind", "base", "base_clustering")}
            source = entry.source or "regenerated"
            yield row | {"network": entry.name, "status": record.status, "source": source}

    def gather_runs(self) -> Iterator[Row]:
        for key in (key for key in self._keys if key.kind == "treat"):
            fits = self._study.get_fits(key.network, key.seed, Variant.parse(key.variant))
            seconds = [fit.seconds for fit in map(_read_record, fits) if fit.seconds is not None]
            fit_seconds = sum(seconds) if len(seconds) == len(fits) else None
            yield self._create_row(key) | {"treatment": key.treatment, "fit_seconds": fit_seconds}

    def gather_fits(self) -> Iterator[Row]:
        return (self._create_row(key) for key in self._keys if key.kind == "fit")

    def gather_cluster_sizes(self) -> Iterator[Row]:
        for run in self.gather_runs():
            yield from (
                run | {"size": size, "count": count} for size, count in run.get("sizes", [])
            )

    def gather_description_lengths(self) -> Iterator[Row]:
        runs = self.gather_runs() if self._experiment.name == COMPONENTS_EXPERIMENT else ()
        for run, treatment in product(runs, ("none", "cc")):
            key = self._study.get_key(
                "decompose", run["network"], run["seed"], f"sbm-dc@{run['engine']}"
            )
            record = _read_record(key)
            row = run | record.values.get(treatment, {}) | {"selected_model": run.get("model")}
            yield row | {"treatment": treatment, "status": record.status}

    def gather_provenance(self) -> Iterator[Row]:
        items = [("format", FORMAT), ("engine", self._experiment.engine)]
        items += [(key, self._study.config[key]) for key in SETTINGS]
        items.append(("seeds", " ".join(map(str, self._experiment.seeds))))
        versions: set[tuple[str, object]] = set()
        for key, record in zip(self._keys, map(_read_record, self._keys), strict=True):
            versions |= {(f"version:{name}", value) for name, value in record.versions.items()}
            parameters = get_parameters(
                self._study, key
            )  # equal to the record's, as it is not stale
            versions |= {
                (f"algorithm:{name}", parameters[name])
                for name in parameters.keys() & ALGORITHM_VERSIONS
            }
        return ({"item": item, "value": value} for item, value in items + sorted(versions))

    def _is_included(self, entry: NetworkEntry) -> bool:
        if (
            entry.kind != REAL
            or entry.has_edge_data
            or self._experiment.name == BIPARTITE_EXPERIMENT
        ):
            return True
        record = _read_record(self._study.get_key("network", entry.directory_name))
        return not (record.is_ok and record.values["bipartite"])

    def _create_row(self, key: JobKey) -> Row:
        record, variant = _read_record(key), Variant.parse(key.variant)
        row = record.values | (_read_benchmark(key) if record.is_ok else {})
        row |= {name: getattr(variant, name) for name in ("method", "engine", "resolution")}
        row |= {name: getattr(record, name) for name in ("status", "seconds", "peak_memory_mb")}
        row["replicate"] = self._experiment.seeds.index(int(key.seed)) + 1
        return row | {"network": self._study.networks[key.network].name, "seed": key.seed}


@cache
def _read_record(key: JobKey) -> Record:
    return Record.read(key.record_path)


def _read_benchmark(key: JobKey) -> Row:
    """Snakemake writes this file after the record, so a killed workflow may have left none."""
    path = Path(key.root, "benchmarks", f"{key.name}.tsv")
    lines = path.read_text().splitlines() if path.exists() else []
    row = next(csv.DictReader(lines, delimiter="\t"), {})
    values = {"benchmark_seconds": row.get("s"), "benchmark_memory_mb": row.get("max_rss")}
    return {column: value for column, value in values.items() if value not in ("NA", "-")}
