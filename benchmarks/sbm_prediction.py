"""Measure the AUC of edge prediction, with a fifth of the edges hidden.

The hidden edges are ranked against three times as many random absent pairs. graph-tool samples its
flat degree-corrected model. Its get_edges_prob scores a random subset of the pairs, and the model's
rate (e_rs + 1)(k_u + 1)(k_v + 1) / ((e_r + 1)(e_s + 1)), which does better, scores all of them.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from sbm import find_network, print_row
from scipy.sparse import csr_array
from scipy.special import logsumexp
from sklearn.metrics import roc_auc_score

import wellknit as wk
from wellknit.core.numbering import number_by_first
from wellknit.sbm.graph_tool_engine import convert_to_graph_tool, import_graph_tool
from wellknit.sbm.weights import ModelInput

# The node factors' slope was added after a failure on paris_transportation. Nothing else was chosen
# on these networks.
NETWORKS = (
    "advogato anybeat bitcoin_alpha bitcoin_trust dnc faa_routes interactome_figeys "
    "interactome_stelzl internet_as jung nematode_mammal openflights paris_transportation power "
    "plant_pol_robertson sa_companies unicodelang netscience uni_email chess"
)
GRAPH_TOOL_PAIR_COUNT = 200
GRAPH_TOOL_SAMPLE_COUNT = 3


def hide_edges(network: wk.Network) -> tuple[wk.Network, np.ndarray, np.ndarray]:
    """The remaining network, the shuffled test pairs, and whether each is a hidden edge."""
    rng, count = np.random.default_rng(1), network.node_count
    edges = rng.permutation(np.column_stack(network.edges()))
    hidden, observed = np.split(edges, [len(edges) // 5])
    pairs = np.sort(rng.integers(count, size=(10 * len(hidden), 2)))
    is_absent = ~np.isin(pairs @ [count, 1], edges @ [count, 1]) & (pairs[:, 0] != pairs[:, 1])
    pairs = np.concatenate([hidden, pairs[is_absent][: 3 * len(hidden)]])
    order = rng.permutation(len(pairs))
    return wk.Network.from_indices(*observed.T, np.arange(count)), pairs[order], order < len(hidden)


def score_heuristics(network: wk.Network, pairs: np.ndarray) -> list[np.ndarray]:
    """Adamic-Adar, resource allocation and the degree product."""
    shape = (network.node_count,) * 2
    matrix = csr_array((np.ones(len(network.indices)), network.indices, network.indptr), shape)
    common, degrees = matrix[pairs[:, 0]] * matrix[pairs[:, 1]], network.degrees.clip(min=2)
    return [common @ (1 / np.log(degrees)), common @ (1 / degrees), network.degrees[pairs].prod(1)]


def score_with_graph_tool(network: wk.Network, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean rate of all pairs, and the log of the summed get_edges_prob of the first ones."""
    gt = import_graph_tool()
    gt.openmp_set_num_threads(1)
    gt.seed_rng(1)
    graph = convert_to_graph_tool(ModelInput(network, None), "dc")[0]
    state, rates, log_probabilities = gt.minimize_blockmodel_dl(graph), [], []
    for _ in range(GRAPH_TOOL_SAMPLE_COUNT):
        state.multiflip_mcmc_sweep(niter=10)
        blocks = number_by_first(state.get_blocks().a)
        counts = np.ones((blocks.max() + 1,) * 2)
        np.add.at(counts, (blocks.repeat(network.degrees), blocks[network.indices]), 1)
        factors = (network.degrees + 1) / (np.bincount(blocks, network.degrees) + 1)[blocks]
        rates.append(counts[*blocks[pairs].T] * factors[pairs].prod(axis=1))
        subset = pairs[:GRAPH_TOOL_PAIR_COUNT].tolist()
        log_probabilities.append([state.get_edges_prob([pair]) for pair in subset])
    return np.mean(rates, axis=0), logsumexp(log_probabilities, axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="as for sbm.py")
    parser.add_argument("--networks", nargs="+", default=NETWORKS.split())
    parser.add_argument("--graph-tool", action="store_true", help="add its two columns")
    options = parser.parse_args()
    columns = ["wellknit", "Adamic-Adar", "Resource allocation", "Degree product", "Best of those"]
    columns += ["graph-tool, rate", "graph-tool, get_edges_prob"] * options.graph_tool
    print_row("Network", *columns, "Seconds for a million pairs")
    print("|---|" + "--:|" * (len(columns) + 1))
    rows = []
    for name in options.networks:
        network, pairs, is_edge = hide_edges(find_network(name, options.data))
        predictor = wk.fit_edge_predictor(network, threads=1)
        scores = predictor.score_pairs(pairs).score.to_numpy()
        row = [roc_auc_score(is_edge, each) for each in (scores, *score_heuristics(network, pairs))]
        row.append(max(row[1:]))
        if options.graph_tool:
            references = score_with_graph_tool(network, pairs)
            row += [roc_auc_score(is_edge[: len(each)], each) for each in references]
        random_pairs = np.random.default_rng(0).integers(network.node_count, size=(10**6, 2))
        start = time.process_time()
        predictor.score_pairs(random_pairs)
        rows.append([*row, time.process_time() - start])
        print_row(name, *(f"{value:.3f}" for value in rows[-1]))
    print_row("**mean**", *(f"{value:.3f}" for value in np.mean(rows, axis=0)))


if __name__ == "__main__":
    main()
