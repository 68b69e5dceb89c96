"""The inputs of features.py: files of one size, and the objects that each library makes of them."""

import importlib
import json
from functools import cached_property
from pathlib import Path

import numpy as np

import wellknit as wk

PROJECT = Path(__file__).resolve().parents[1]
MERGED_CLUSTER_COUNT = 3  # true clusters per cluster to treat, so that there are cuts
NODES_PER_WORKFLOW_NETWORK = 1000  # the workflow's overhead depends on the network count
SBM_BLOCKS = 10


def make_lfr_parameters(node_count: int) -> wk.LfrParameters:
    return wk.LfrParameters(node_count, mean_degree=10, mu=0.2, tau1=2.5, min_size=10, max_size=60)


def make_planted_parameters(node_count: int) -> tuple[list[int], float, float]:
    """Block sizes, p_in and p_out for a mean degree near 10."""
    return [node_count // SBM_BLOCKS] * SBM_BLOCKS, 8 * SBM_BLOCKS / node_count, 2 / node_count


def write_inputs(directory_name: str, node_count: str) -> None:
    directory, generated = Path(directory_name), wk.lfr(make_lfr_parameters(int(node_count)))
    network, (sources, targets) = generated.network, generated.network.edges()
    merged = wk.Clustering.from_ids(network, generated.truth.membership // MERGED_CLUSTER_COUNT)
    wk.write_network(network, directory / "edges.csv")
    wk.write_clustering(generated.truth, directory / "truth.csv")
    wk.write_clustering(merged, directory / "clusters.csv")
    np.save(directory / "edges.npy", np.column_stack([sources, targets]))
    np.savetxt(directory / "edges.txt", np.column_stack([sources, targets]), "%d")
    np.savetxt(
        directory / "two_mode.txt", np.column_stack([sources, targets + int(node_count)]), "%d"
    )

    network_count = max(int(node_count) // NODES_PER_WORKFLOW_NETWORK, 1)
    config = {
        "engine": "native",
        "network_sheet": None,
        "networks": {f"network_{index}": "edges.csv" for index in range(network_count)},
        "synthetic_sheet": "config/demo_synthetic.tsv",
    }
    config["networks"]["les_miserables"] = "networkx:les_miserables"  # which that sheet imitates
    (directory / "workflow.json").write_text(json.dumps(config))
    for name in ("Snakefile", "benchmarks", "config", "workflow"):
        (directory / name).symlink_to(PROJECT / name)


class Inputs:
    """Each attribute is loaded lazily, so that a measurement holds only what it needs."""

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        self.inputs = self  # for a call that chooses its inputs itself
        self.node_count = int(directory.name)

    @cached_property
    def network(self):
        return wk.read_network(self.directory / "edges.csv")

    @cached_property
    def two_mode(self):
        return wk.read_network(self.directory / "two_mode.txt")

    @cached_property
    def clusters(self):
        return wk.read_clustering(self.directory / "clusters.csv", self.network)

    @cached_property
    def truth(self):
        return wk.read_clustering(self.directory / "truth.csv", self.network)

    @cached_property
    def edges(self):
        return np.load(self.directory / "edges.npy")

    @cached_property
    def count_weighted(self):
        return wk.read_network(self.directory / "counts.csv")

    @cached_property
    def real_weighted(self):
        return wk.read_network(self.directory / "real_weights.csv")

    @cached_property
    def directed(self):
        return wk.read_network(self.directory / "edges.csv", directed=True)

    @cached_property
    def typed_network(self):
        return wk.read_network(self.directory / "edges.csv", types=self.directory / "types.csv")

    @cached_property
    def levels(self):
        return wk.read_levels(self.directory / "levels.csv", self.network)

    @cached_property
    def cells(self):
        from anndata import AnnData
        from scipy.sparse import csr_array

        rows = np.ones(len(self.network.indices)), self.network.indices, self.network.indptr
        return AnnData(shape=(self.node_count, 1), obsp={"connectivities": csr_array(rows)})

    @cached_property
    def nx(self):
        return importlib.import_module("networkx")

    @cached_property
    def pd(self):
        return importlib.import_module("pandas")

    @cached_property
    def profile(self):
        return wk.profile(self.network, self.clusters)

    @cached_property
    def links(self):
        return wk.link_communities(self.network)

    @cached_property
    def igraph(self):
        return importlib.import_module("igraph")

    @cached_property
    def nk(self):
        return importlib.import_module("networkit")

    @cached_property
    def gt(self):
        return importlib.import_module("graph_tool.all")

    @cached_property
    def warm_gt(self):
        """graph-tool, with the table of integer partitions that it builds once for each process."""
        self.gt.BlockState(self.gt_graph).entropy()
        return self.gt

    @cached_property
    def igraph_graph(self):
        return self.igraph.Graph(self.node_count, self.edges)

    @cached_property
    def igraph_two_mode(self):
        types = (self.two_mode.keys >= self.node_count).tolist()
        return self.igraph.Graph.Bipartite(types, np.column_stack(self.two_mode.edges()).tolist())

    @cached_property
    def gt_graph(self):
        return self.gt.Graph(self.edges, directed=False)
