"""The workload of sanitize.sh: calls every function of the given extension, on four threads."""

import importlib.util
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import Mock

import networkx as nx
import numpy as np

import wellknit as wk

THREAD_COUNT = 4


def load_extension(path):
    """Replace the installed extension by the one at `path`, and return spies on its functions."""
    spec = importlib.util.spec_from_file_location("wellknit._native", path)
    native = sys.modules[spec.name] = wk._native = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(native)
    spies = {name: Mock(wraps=item) for name, item in vars(native).items() if name[0] != "_"}
    vars(native).update(spies)
    return spies


def run_cuts():
    # Imported late, since these would load the installed extension.
    from graphs import to_network
    from shapes import SHAPES, make_shape
    from test_wcc_large import make_coauthor_edges, make_single_cluster, make_street_edges

    graphs = [make_shape(name, size, size) for name in SHAPES for size in (6, 15, 40, 200, 1200)]
    for graph in graphs:
        wk.minimum_cut(to_network(graph))
    network = to_network(nx.disjoint_union_all(graphs))
    clusters = np.repeat(np.arange(len(graphs)), [len(graph) for graph in graphs])
    wk.cluster_cuts(network, clusters, threads=THREAD_COUNT)
    for threshold in ("0", "1log10", "1log2", "0.5n^0.5"):
        wk.profile(network, clusters, threshold=threshold, threads=THREAD_COUNT)
        wk.wcc(network, clusters, threshold=threshold, threads=THREAD_COUNT)
    for make_edges in (make_coauthor_edges, make_street_edges):
        wk.wcc(*make_single_cluster(make_edges), threads=THREAD_COUNT)


def run_models():
    from wellknit.connectivity.treatments import Treatment

    generated = wk.lfr(wk.LfrParameters(nodes=600, mean_degree=8))
    network, truth = generated.network, generated.truth
    wk.fit_sbm(network, threads=THREAD_COUNT)
    wk.fit_sbm(network, connected=True, threads=THREAD_COUNT)
    wk.fit_sbm(network, "nested", threads=THREAD_COUNT)
    wk.fit_sbm(nx.ring_of_cliques(800, 5), "nested", threads=THREAD_COUNT)  # sparse rows
    for prune in (True, False):
        wk.cm(network, truth, threshold=2, prune=prune, threads=THREAD_COUNT)
    for model in ("dc", "ndc", "pp"):
        wk.description_length(network, truth, model)
    result = wk.cluster(network, threads=THREAD_COUNT)
    _ = result.levels, result.confidence, result.cluster_stability
    graph = nx.disjoint_union_all([nx.les_miserables_graph(), nx.empty_graph(2), nx.path_graph(3)])
    wk.cluster(graph, communities=33, threads=THREAD_COUNT)  # needs a maximum matching
    steps = (wk._native.split_components, wk._native.prune_by_cuts)  # as `wellknit CM --prune`
    pruning = replace(Treatment.parse("cm", "1log2", 1), before_cut=steps)
    pruning.apply(truth, THREAD_COUNT, False, recluster=lambda side: wk.fit_sbm(side).clustering)
    wk.is_bipartite(network)
    wk.link_communities(network, threads=THREAD_COUNT)
    wk.sample_sbm([100, 50], [[0.2, 0.01], [0.01, 1]])
    connected = wk.wcc(network, truth)
    for version in (1, 2):
        wk.reccs(network, connected, version=version, threads=THREAD_COUNT)
    wk.ec_sbm(network, connected, threads=THREAD_COUNT)


def run_searches():
    from planted import Case

    # Sweeps run in parallel only from 195,000 edges.
    large = wk.lfr(wk.LfrParameters(nodes=40_000, mean_degree=10, min_size=500, max_size=3000))
    wk.fit_sbm(large.network, effort=0.1, threads=THREAD_COUNT)
    weak_signal = Case("disassortative", 600, 10, 10, 2).generate(0)  # triggers annealing
    wk.fit_sbm(weak_signal.network, "dc", threads=THREAD_COUNT)

    u, v = wk.lfr(wk.LfrParameters(nodes=300, mean_degree=8)).network.edges()
    for directed in (False, True):
        network = wk.Network.from_indices(
            u, v, np.arange(300), weights=1 + u % 3 * v % 5, directed=directed
        )
        typed = replace(network, types=np.arange(300, dtype=np.int32) % 2)
        for weight_model in ("counts", "poisson", "normal"):
            options = {"weight_model": weight_model, "effort": 0.2, "threads": THREAD_COUNT}
            wk.fit_sbm(network, connected=directed, **options)
            fit = wk.fit_sbm(typed, "nested", **options)
            wk.description_length(typed, fit.levels, "nested", weight_model=weight_model)
            wk.fit_sbm(typed, "nested", initial=fit, **options)
            wk.fit_sbm(typed, block_count=7, **options)
        wk.predict_edges(typed, [(0, 1)], effort=0.3, threads=THREAD_COUNT)
        wk.sample_posterior(
            network.plain(),
            "ndc" if directed else "pp",
            sample_count=4,
            effort=0.1,
            threads=THREAD_COUNT,
        )


def run_file_io():
    with TemporaryDirectory() as directory:
        wk.write_network([(0, 2**63 - 1), (7, 10**17)], f"{directory}/edges.csv")
        rows = Path(directory, "edges.csv").read_text().partition("\n")[2]
        wk.write_network(np.arange(300_000).reshape(-1, 2) ** 2 % 50_021, f"{directory}/large.csv")
        wk.read_network(f"{directory}/large.csv", threads=THREAD_COUNT)
    # Not through read_network: such labels load Arrow, whose threads the sanitizer cannot follow.
    for text in (rows, "1,2\n30,4\n", "1,2\n3\n", "1,2"):
        wk._native.parse_integer_rows(text, ",", 2, (0, 1), -1, THREAD_COUNT)
    wk._native.parse_integer_rows("1,2,0.5\n3,4,1e3", ",", 3, (0, 1), 2, THREAD_COUNT)


if __name__ == "__main__":
    spies = load_extension(sys.argv[1])
    run_cuts()
    run_models()
    run_searches()
    run_file_io()
    if uncalled := [name for name, spy in spies.items() if not spy.called]:
        sys.exit(f"the workload never calls {', '.join(uncalled)}")
