"""The settings and algorithm versions that determine each result. Its record stores them."""

from typing import TYPE_CHECKING, Any

from .job_keys import JobKey
from .runs import Run, Variant

if TYPE_CHECKING:  # every job imports this module, and the schemas are slow to import
    from .study import Study

# Raise a version when a release changes that algorithm's results, so that they are recomputed.
# Another choice among equally right answers, such as tied cuts or random samples, needs none.
ALGORITHM_VERSIONS = {
    "reader": 1,
    "edge-data-reader": 2,  # weights and direction; leaves the results on simple graphs valid
    "generators": 1,
    "native": 6,
    "graph-tool": 1,
    "weight-model": 2,  # of both engines; applies only to networks with their weights
    "leiden-cpm": 1,
    "leiden-mod": 1,
    "infomap": 1,
    "auto": 6,
    "cc": 1,
    "wcc": 1,
    "cm": 2,
    "scores": 2,
}


def get_parameters(study: Study, key: JobKey) -> dict[str, Any]:
    entry, config, variant = study.networks[key.network], study.config, Variant.parse(key.variant)
    settings: dict[str, Any] = {}
    algorithms = []
    if key.kind in ("download", "network") and entry.source:
        settings = {"source": entry.source, "sha256": entry.sha256, "truth": entry.truth}
        settings["mirror"] = config["mirror"] if entry.is_remote else None
        if key.kind == "network":
            settings["reading"], algorithms = entry.read_options, ["reader"]
            algorithms += ["edge-data-reader"] * entry.has_edge_data
            settings["expected_counts"] = entry.expected_counts
    elif key.kind == "network":
        version = config["reccs_version"] if entry.kind == "reccs" else None
        settings = {"kind": entry.kind, "lfr": entry.lfr, "reccs_version": version}
        settings["seed"], algorithms = config["generator_seed"], ["generators"]
    elif key.kind in ("fit", "treat"):
        settings["effort"] = float(config["effort"]) if variant.is_sbm or variant.is_auto else None
        settings["external_method"] = config["methods"].get(variant.method)
        algorithms = [variant.engine or variant.method] if key.kind == "fit" else [key.treatment]
        algorithms += ["native"] * variant.is_auto
        algorithms += ["weight-model"] * (variant.is_sbm and entry.has_edge_data)
    if key.kind == "treat":
        settings["threshold"] = str(config["threshold"])
        settings["skip_bipartite"] = study.skips_bipartite(entry, Run(variant, key.treatment))
        if entry.has_truth:
            settings["missing"] = entry.missing if entry.kind == "real" else "outliers"
            algorithms.append("scores")
    return settings | {
        name: ALGORITHM_VERSIONS[name] for name in algorithms if name in ALGORITHM_VERSIONS
    }
