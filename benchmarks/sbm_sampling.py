"""Compare the sampler with graph-tool's multiflip_mcmc_sweep, on one thread.

Both run one chain from the same fit, for the same CPU time after a burn-in of a quarter of it.
Prints the effective samples of the description length per CPU second, by one estimator, and the
mean total variation distance between the two sets of aligned node marginals.
"""

import argparse
import time
from pathlib import Path
from statistics import geometric_mean

import networkx as nx
import numpy as np
from sbm import find_network, print_row

import wellknit as wk
from wellknit.core.numbering import number_by_first
from wellknit.sbm.consensus import count_labels
from wellknit.sbm.diagnostics import compute_effective_sample_size, compute_r_hat
from wellknit.sbm.graph_tool_engine import create_state, import_graph_tool
from wellknit.sbm.sampling import Sampler
from wellknit.sbm.weights import ModelInput

NETWORKS = (
    "karate dolphins lesmis polbooks adjnoun football celegansneural plant_pol_kato unicodelang "
    "collins_yeast polblogs"
)
MARGINAL_SAMPLE_COUNT = 1000


def load_network(name: str, data: Path) -> wk.Network:
    if name == "karate":
        return wk.as_network(nx.karate_club_graph()).plain()
    if any(data.glob(f"netzschleuder/{name}.*")):
        return find_network(name, data)
    return wk.as_network(import_graph_tool().collection.data[name], plain=True)


def run_native(sampler: Sampler, seconds: float) -> tuple[np.ndarray, np.ndarray, float]:
    """The description length and partition after each sweep, and the CPU seconds."""
    batches, start = [], time.process_time()
    while time.process_time() - start < seconds:
        batches.append(sampler.chains.run_sweeps(200, 1, True, 1, None))
    elapsed = time.process_time() - start
    trace = np.concatenate([batch[0] for batch in batches])
    return trace, np.concatenate([batch[2] for batch in batches]).reshape(len(trace), -1), elapsed


def run_graph_tool(state, model: str, seconds: float) -> tuple[np.ndarray, np.ndarray, float]:
    """Return the same values as `run_native`. Only the sweeps are timed."""
    deltas, partitions, elapsed = [], [], 0.0
    while elapsed < seconds:
        start = time.process_time()
        deltas.append(state.multiflip_mcmc_sweep(niter=1)[0])
        elapsed += time.process_time() - start
        lowest = state.levels[0] if model == "nested" else state
        partitions.append(number_by_first(lowest.get_blocks().a))
    return np.cumsum(deltas), np.array(partitions), elapsed


def compare_marginals(native: np.ndarray, reference: np.ndarray, network: wk.Network) -> float:
    subsets = [each[:: len(each) // MARGINAL_SAMPLE_COUNT + 1] for each in (native, reference)]
    consensus = wk.compute_consensus(network, [wk.Clustering(network, b) for b in subsets[0][::10]])
    marginals = np.zeros((2, network.node_count, 2 * network.node_count))
    for table, subset in zip(marginals, subsets, strict=True):
        counts = count_labels([subset], consensus.membership).toarray()
        table[:, : counts.shape[1]] = counts / len(subset)
    return np.abs(marginals[0] - marginals[1]).sum(axis=1).mean() / 2


def compare_samplers(name: str, network: wk.Network, model: str, seconds: float) -> float:
    model_input = ModelInput(network, None)
    sampler = Sampler.create(model_input, model, 1, 0, 1)
    start = next(iter(sampler.draw_samples(1, 0, 0).iterate_fits()))
    levels = [start.clustering.membership, *start.hierarchy, *[np.zeros(1, int)] * 3]
    state = create_state(model_input, model, levels)
    run_native(sampler, seconds / 4)
    sampler.chains.adapt_visit_probabilities()
    run_graph_tool(state, model, seconds / 4)
    runs = run_native(sampler, seconds), run_graph_tool(state, model, seconds)
    sizes = [compute_effective_sample_size([trace]) for trace, _, _ in runs]
    rates = [size / run[2] for size, run in zip(sizes, runs, strict=True)]
    has_converged = min(sizes) >= 100 and all(compute_r_hat([run[0]]) < 1.05 for run in runs)
    distance = f"{compare_marginals(runs[0][1], runs[1][1], network):.3f}" if has_converged else ""
    columns = (f"{value:,.1f}" for value in (*rates, rates[0] / rates[1]))
    print_row(name, f"{network.edge_count:,}", model, *columns, distance)
    return rates[0] / rates[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="as for sbm.py")
    parser.add_argument("--networks", nargs="+", default=NETWORKS.split())
    parser.add_argument("--models", nargs="+", default=["dc", "nested"])
    parser.add_argument("--seconds", type=float, default=5, help="of each sampler in each row")
    options = parser.parse_args()
    gt = import_graph_tool()
    gt.openmp_set_num_threads(1)
    gt.seed_rng(1)
    print_row("Network", "Edges", "Model", "wellknit", "graph-tool", "Ratio", "Marginal distance")
    print("|---|--:|---|--:|--:|--:|--:|")
    for model in options.models:
        ratios = [
            compare_samplers(name, load_network(name, options.data), model, options.seconds)
            for name in options.networks
        ]
        print_row("**geometric mean**", "", model, "", "", f"**{geometric_mean(ratios):.1f}**", "")


if __name__ == "__main__":
    main()
