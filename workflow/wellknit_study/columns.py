"""The columns of the gathered tables, which results/README.md explains."""

SCORES = ("nmi", "ari", "agri", "rmi")
CONNECTIVITY = ("well_connected", "poorly_connected", "disconnected")
COMPONENTS = ("adjacency", "degrees", "partition", "edge_counts")
COSTS = ("seconds", "peak_memory_mb", "benchmark_seconds", "benchmark_memory_mb")
NETWORK_FLAGS = ("bipartite", "directed", "weighted")

_RUN = ("network", "method", "treatment", "replicate")
_FIT = ("seed", "engine", "resolution", "status", "model", "description_length")
_MEASURES = ("clusters", "coverage", *CONNECTIVITY, *SCORES, "nodes_scored")
_ORIGIN = ("network", "kind", "status", "source", "base", "base_clustering")
_DECOMPOSITION = ("network", "replicate", "treatment", "status", "selected_model")
COLUMNS = {
    "networks": (*_ORIGIN, "nodes", "edges", *NETWORK_FLAGS),
    "runs": (*_RUN, *_FIT, *_MEASURES, "fit_seconds", *COSTS),
    "fits": ("network", "method", "replicate", *_FIT, *COSTS),
    "cluster_sizes": (*_RUN, "resolution", "size", "count"),
    "description_lengths": (*_DECOMPOSITION, *COMPONENTS, "total"),
    "provenance": ("item", "value"),
}
# Every other column holds numbers.
TEXT_COLUMNS = {
    *_ORIGIN,
    *NETWORK_FLAGS,
    "method",
    "treatment",
    "engine",
    "model",
    "selected_model",
}
TEXT_COLUMNS |= set(COLUMNS["provenance"])
