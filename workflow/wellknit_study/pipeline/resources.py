"""Each job's resource request, estimated from the edge count of its network."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .attempts import AttemptState
from .job_keys import JobKey
from .records import RESOURCES, Limits, Record, Status
from .runs import Variant
from .study import Study

# Per million edges on one thread. All but graph-tool's were measured on SNAP's com-DBLP, with times
# rounded up because larger networks miss the cache more. graph-tool's follow from the paper:
# 66.5 hours for 92 million edges, and 117 million within 256 GB.
COSTS: dict[str, Limits] = {
    "network": {"minutes": 0.5, "memory_mb": 300},
    "native": {"minutes": 1, "memory_mb": 250},
    "auto": {"minutes": 10, "memory_mb": 1000},  # an upper estimate; not measured
    "graph-tool": {"minutes": 45, "memory_mb": 2000},
    "other method": {"minutes": 1, "memory_mb": 600},
    "treatment": {"minutes": 0.5, "memory_mb": 200},
}
STARTUP_COST = {"minutes": 10, "memory_mb": 2000}  # Snakemake on the node, and imports
MARGINS = (2, 8, math.inf)  # factors on the estimate, by how often the job has exceeded its request
EDGES_PER_THREAD = 500_000
# The size assumed for a network that has not been read yet. Retries correct it.
DEFAULT_NODE_COUNT, DEFAULT_EDGES_PER_NODE = 100_000, 15


@dataclass(frozen=True)
class ResourceRequests:
    """Functions for the `threads` and `resources` of the rules for one `kind` of job."""

    study: Study
    kind: str

    def get_threads(self, wildcards: Any) -> int:
        key = JobKey(self.study.root, self.kind, **wildcards)
        method = self.study.config["methods"].get(Variant.parse(key.variant).method, {})
        is_serial = _get_cost_class(key) in ("graph-tool", "other method")
        if is_serial and "{threads}" not in method.get("command", ""):
            return 1
        max_threads: int = self.study.config["limit_cores"]
        return min(max_threads, 1 + self._get_edge_count(key.network) // EDGES_PER_THREAD)

    def get_runtime(self, wildcards: Any) -> int:
        return self._get_request(wildcards, Status.TIME_OUT)

    def get_memory_mb(self, wildcards: Any) -> int:
        return self._get_request(wildcards, Status.OUT_OF_MEMORY)

    def _get_request(self, wildcards: Any, status: Status) -> int:
        key, resource = JobKey(self.study.root, self.kind, **wildcards), RESOURCES[status]
        exceeded_count = AttemptState.read(key.record_path).shortages.count(status)
        cost = COSTS[_get_cost_class(key)][resource] * self._get_edge_count(key.network) / 1e6
        request = MARGINS[min(exceeded_count, len(MARGINS) - 1)] * (STARTUP_COST[resource] + cost)
        return math.ceil(min(self.study.limits[resource], request))

    def _get_edge_count(self, network: str) -> int:
        if Path(path := self.study.get_key("network", network).record_path).exists():
            return int(Record.read(path).values.get("edges", 0))
        return DEFAULT_EDGES_PER_NODE * (
            self.study.networks[network].node_count or DEFAULT_NODE_COUNT
        )


def _get_cost_class(key: JobKey) -> str:
    variant = Variant.parse(key.variant)
    if key.kind == "fit" or key.treatment == "cm":  # CM runs the method again on every piece
        return variant.engine or ("auto" if variant.is_auto else "other method")
    return "treatment" if key.kind == "treat" else "network"
