"""Made-up gathered tables, in the format of results/README.md."""

import csv
import random
from dataclasses import dataclass, field

from wellknit_study.columns import COLUMNS, COMPONENTS, SCORES
from wellknit_study.figures.results import Results

TREATMENTS = ("none", "cc", "wcc", "cm")
METHODS = ("sbm", "sbm-connected", "sbm-nested", "leiden-cpm", "leiden-mod", "infomap")


@dataclass
class Gathered:
    rows: dict = field(default_factory=lambda: {table: [] for table in COLUMNS})

    def add(self, table, network, **values):
        defaults = {"status": "ok", "method": "sbm", "treatment": "none", "replicate": 1}
        self.rows[table].append({"network": network, **defaults, **values})

    def add_real(self, network, nodes, bipartite=False):
        self.add("networks", network, kind="real", nodes=nodes, bipartite=bipartite)

    def add_synthetic(self, network, kind="lfr", base="web", clustering="0.01", **values):
        condition = {"kind": kind, "base": base, "base_clustering": clustering}
        self.add("networks", network, **condition, nodes=500, bipartite=False, **values)

    def add_lengths(self, network, untreated, cc, selected_model="dc", **values):
        for treatment, terms in (("none", untreated), ("cc", cc)):
            values |= dict(
                zip(COMPONENTS, terms, strict=True), total=sum(terms), treatment=treatment
            )
            self.add("description_lengths", network, selected_model=selected_model, **values)

    def write(self, directory):
        directory.mkdir(parents=True, exist_ok=True)
        for table, columns in COLUMNS.items():
            with (directory / f"{table}.csv").open("w", newline="") as file:
                writer = csv.DictWriter(file, columns, extrasaction="ignore")
                writer.writeheader()
                writer.writerows(self.rows[table])
        return directory

    def read(self, directory):
        return Results.read(self.write(directory))


def create_real_study(count, replicates=1, seed=0):
    """Networks of 11 to 14 million nodes, a third bipartite. WCC times out on the largest."""
    study, generator = Gathered(), random.Random(seed)
    for index in range(count):
        name, nodes = f"network_{index}", round(14e6 * (11 / 14e6) ** (index / (count - 1)))
        study.add_real(name, nodes, bipartite=index % 3 == 2)
        for replicate in range(1, replicates + 1):
            _add_fits(study, generator, name, nodes, replicate)
            for treatment in TREATMENTS:
                key = {"treatment": treatment, "replicate": replicate}
                if (index, treatment) == (0, "wcc"):
                    study.add("runs", name, **key, status="time-out", benchmark_seconds=259200)
                    continue
                study.add(
                    "runs",
                    name,
                    **key,
                    **_sample_measures(generator),
                    **_sample_costs(generator, nodes / 5000),
                )
                for size in {1, *(round(nodes ** generator.random() ** 2) for _ in range(8))}:
                    study.add(
                        "cluster_sizes", name, **key, size=size, count=generator.randint(1, 9)
                    )
    return study


def create_synthetic_study(bases, clusterings, replicates=1, seed=0):
    """LFR for each base and clustering, RECCS for each base, and one failure of each kind."""
    study, generator = Gathered(), random.Random(seed)
    conditions = [("reccs", base, "0.01") for base in bases]
    conditions += [("lfr", base, clustering) for base in bases for clustering in clusterings]
    for index, condition in enumerate(conditions):
        name = "_".join(condition)
        study.add_synthetic(name, *condition, status="unavailable" if index == 2 else "ok")
        for method in METHODS:
            for treatment in TREATMENTS:
                failure = {0: "out-of-memory", 3: "time-out"}.get(
                    index if treatment == "wcc" else 1
                )
                status = "unavailable" if index == 2 else failure or "ok"
                level = generator.uniform(0.4, 0.9)
                for replicate in range(1, replicates + 1):
                    values = {score: level + generator.uniform(-0.05, 0.05) for score in SCORES}
                    values |= _sample_measures(generator) | _sample_costs(generator, 1)
                    key = {"method": method, "treatment": treatment, "replicate": replicate}
                    key["resolution"] = 0.001 if method == "leiden-cpm" else None
                    study.add(
                        "runs", name, **key, status=status, **values if status == "ok" else {}
                    )
    return study


def _add_fits(study, generator, name, node_count, replicate):
    for model in ("dc", "ndc", "pp"):
        costs = _sample_costs(generator, node_count / 100)
        study.add("fits", name, method=f"sbm-{model}", replicate=replicate, **costs)
    before = [node_count * generator.uniform(1, 9) for _ in COMPONENTS]
    after = [term * scale for term, scale in zip(before, (0.5, 0.6, 1.7, 30), strict=True)]
    study.add_lengths(name, before, after, replicate=replicate)


def _sample_measures(generator):
    counts = {name: generator.randint(1, 9) for name in ("well_connected", "poorly_connected")}
    counts["disconnected"] = generator.randint(10, 40)
    coverage = generator.uniform(40, 80)
    return {**counts, "clusters": sum(counts.values()), "coverage": coverage, "model": "dc"}


def _sample_costs(generator, seconds):
    seconds *= generator.uniform(0.8, 1.6)
    costs = {"seconds": seconds, "fit_seconds": 9 * seconds, "benchmark_seconds": 1.1 * seconds + 1}
    return costs | {"peak_memory_mb": generator.uniform(100, 9000)}
