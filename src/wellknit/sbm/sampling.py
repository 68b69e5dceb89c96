"""Markov chain Monte Carlo over the partitions of a block model."""

import logging
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral

import numpy as np

from .. import _native
from ..core.arrays import Floats, Indices
from ..core.network import Network
from ..io.inputs import NetworkLike, as_network
from ..runtime.errors import InputError
from ..runtime.progress import ProgressCallback, show_progress
from ..runtime.seeds import validate_seed
from ..runtime.threads import resolve_thread_count
from . import native_engine
from .diagnostics import MAX_R_HAT, Diagnostics, compute_effective_sample_size, compute_r_hat
from .models import MODELS, Fit, FitRequest, check_model, check_search
from .posterior import Posterior
from .sample_store import SampleStore
from .weights import ModelInput, create_model_input

logger = logging.getLogger(__name__)

MAX_SAMPLE_COUNT = 10**8
MAX_CHAIN_COUNT = 1024
BATCH_LABEL_COUNT = 1 << 20  # of each chain
# A hierarchy may grow to this many levels of blocks, or to two more than its deepest initial fit.
MIN_LEVEL_CAPACITY = 6
# At effort 1, burn-in takes at most SWEEP_BUDGET / (10 * nodes + edges) sweeps, within this range.
SWEEP_BUDGET = 10**8
BURN_IN_RANGE = (64, 1 << 14)
FIRST_ROUND_SWEEPS = 32
MIN_BURN_IN_EFFECTIVE_SAMPLES = 50  # of each chain
# As fractions of the burn-in limit. The minima guard against rare moves that a short run misses.
MIN_BURN_IN_FRACTION = 1 / 16
THINNING_FRACTION_RANGE = np.array([1 / 2048, 1 / 128])


def sample_posterior(
    network: NetworkLike,
    model: str = "dc",
    *,
    sample_count: int = 1000,
    chain_count: int = 4,
    weight_model: str = "auto",
    seed: int = 0,
    effort: float = 1.0,
    threads: int | None = None,
    progress: bool = False,
) -> Posterior:
    """Sample unlabelled partitions with probability proportional to exp(-description length).

    Each chain starts from a fit of its own, and makes single-node and merge-split moves (Peixoto
    2020, Phys. Rev. E 102, 012305). Burn-in and thinning follow from the autocorrelation of the
    description length. A warning is logged if the chains disagree.

    Args:
        network: the network, with its weights, direction and types as for `fit_sbm`.
        model: "dc", "ndc", "pp" or "nested".
        sample_count: the number of samples, over all chains.
        chain_count: the number of chains. They run in parallel.
        weight_model: as for `fit_sbm`.
        seed: one seed gives one result, on any number of threads.
        effort: from 0.1 to 1000. It multiplies the upper limits of burn-in and thinning.
        threads: the maximum number of threads; by default, all that are available.
        progress: show a progress bar.

    >>> import networkx as nx
    >>> posterior = sample_posterior(nx.ring_of_cliques(4, 8), "pp", sample_count=100)
    >>> posterior.consensus, posterior.marginals.argmax(axis=1)[::8].tolist()
    (Clustering(4 clusters, 100.0% coverage), [0, 1, 2, 3])
    """
    check_model(model, MODELS)
    check_search("native", effort)
    check_count("sample_count", sample_count, MAX_SAMPLE_COUNT)
    check_count("chain_count", chain_count, MAX_CHAIN_COUNT)
    network = as_network(network, signed=weight_model == "normal")
    model_input = create_model_input(network, weight_model, model)
    with show_progress("fitting", progress) as report:
        sampler = Sampler.create(
            model_input, model, min(chain_count, sample_count), seed, threads, report
        )
    with show_progress("burn-in", progress) as report:
        burn_in, thinning = sampler.run_burn_in(effort, report)
    with show_progress("sampling", progress) as report:
        posterior = sampler.draw_samples(sample_count, burn_in, thinning, report)
    if warning := describe_disagreement(posterior.diagnostics):
        logger.warning("%s", warning)
    return replace(posterior, network=network)


def check_count(name: str, count: int, max_count: int) -> None:
    if not (isinstance(count, Integral) and 1 <= count <= max_count):
        raise InputError(f"{name} must be an integer from 1 to {max_count:,}, not {count!r}")


def describe_disagreement(diagnostics: Diagnostics) -> str | None:
    if diagnostics.converged:
        return None
    if math.isnan(diagnostics.r_hat):
        return "the chains have too few samples to assess convergence"
    return (
        f"the chains disagree (R-hat {max(diagnostics.r_hat, diagnostics.block_count_r_hat):.2f}, "
        f"above {MAX_R_HAT}), so the samples may miss or misweight modes of the posterior. Raise "
        "the effort or the number of chains."
    )


@dataclass(frozen=True)
class Sampler:
    """Parallel chains on one network."""

    model_input: ModelInput
    model: str
    chains: _native.Chains
    chain_count: int
    thread_count: int

    @classmethod
    def create(
        cls,
        model_input: ModelInput,
        model: str,
        chain_count: int,
        seed: int,
        threads: int | None,
        report: ProgressCallback | None = None,
        move_kinds: tuple[bool, bool] = (True, True),
    ) -> Sampler:
        """Start each chain at a separate fit. `move_kinds` enables single-item and merge-split."""
        thread_count = resolve_thread_count(threads)
        seeds = np.random.SeedSequence(validate_seed(seed)).generate_state(
            2 * chain_count, np.uint64
        )
        fits: list[Fit] = []
        for index, fit_seed in enumerate(seeds[::2].tolist()):
            request = FitRequest(model_input, (model,), False, fit_seed, 1.0, thread_count)
            fits += native_engine.fit_models(
                request, _scale_progress(report, index, 1, chain_count)
            )
        return cls.from_fits(model_input, fits, seeds[1::2].tolist(), thread_count, move_kinds)

    @classmethod
    def from_fits(
        cls,
        model_input: ModelInput,
        fits: list[Fit],
        seeds: list[int],
        thread_count: int,
        move_kinds: tuple[bool, bool] = (True, True),
    ) -> Sampler:
        model = fits[0].model
        chains = _native.Chains(*native_engine.get_native_input(model_input), MODELS.index(model))
        level_capacity = max(MIN_LEVEL_CAPACITY, *(len(fit.hierarchy) + 2 for fit in fits))
        for fit, chain_seed in zip(fits, seeds, strict=True):
            levels = padded = [fit.clustering.membership]
            if model == "nested":
                levels, padded = _pad_hierarchy(fit, model_input.network, level_capacity)
            total = native_engine.compute_description_length(model_input, levels, model).total
            chains.add_chain(padded, total, chain_seed, *move_kinds)
        return cls(model_input, model, chains, len(fits), thread_count)

    def run_burn_in(self, effort: float, report: ProgressCallback | None = None) -> tuple[int, int]:
        """Double the run until the chains agree. Return its length and the thinning, in sweeps."""
        network = self.model_input.network
        limit = effort * np.clip(
            SWEEP_BUDGET / (10 * network.node_count + network.edge_count), *BURN_IN_RANGE
        )
        sweep_count = 0
        while True:
            round_size = max(min(sweep_count, int(limit) - sweep_count), FIRST_ROUND_SWEEPS)
            round_report = _scale_progress(report, sweep_count, round_size, limit)
            totals = self.chains.run_sweeps(round_size, 1, False, self.thread_count, round_report)[
                0
            ]
            traces = totals.reshape(round_size, self.chain_count).T
            sweep_count += round_size
            # Without the differences between chains, which no thinning would remove.
            effective_size = sum(compute_effective_sample_size([trace]) for trace in traces)
            has_converged = (
                sweep_count >= MIN_BURN_IN_FRACTION * limit
                and effective_size >= MIN_BURN_IN_EFFECTIVE_SAMPLES * self.chain_count
                and compute_r_hat(traces) <= MAX_R_HAT
            )
            self.chains.adapt_visit_probabilities()
            if has_converged or sweep_count + round_size / 2 > limit:
                thinning = np.clip(traces.size / effective_size, *limit * THINNING_FRACTION_RANGE)
                return sweep_count, math.ceil(thinning)

    def draw_samples(
        self, sample_count: int, burn_in: int, thinning: int, report: ProgressCallback | None = None
    ) -> Posterior:
        network = self.model_input.network
        indices = np.arange(sample_count)
        chain_of = (indices % self.chain_count).astype(np.int32)
        batch_size = max(BATCH_LABEL_COUNT // network.node_count, 1) * self.chain_count
        store, upper_levels = SampleStore(network.node_count), []
        totals, block_counts = np.empty(sample_count), np.empty(sample_count, np.int32)
        for start in range(0, sample_count, batch_size):
            size = min(batch_size, sample_count - start)
            batch_totals, batch_block_counts, labels, levels = self.chains.run_sweeps(
                math.ceil(size / self.chain_count),
                thinning,
                True,
                self.thread_count,
                _scale_progress(report, start, size, sample_count),
            )
            totals[start : start + size] = batch_totals[:size]
            block_counts[start : start + size] = batch_block_counts[:size]
            upper_levels += levels[:size]
            partitions = labels.reshape(-1, network.node_count)[:size]
            for chain in range(min(self.chain_count, size)):
                store.append(chain, partitions[chain :: self.chain_count])

        def get_traces(values: Floats | Indices) -> Floats | Indices:
            length = sample_count // self.chain_count
            return values[: length * self.chain_count].reshape(length, self.chain_count).T

        diagnostics = Diagnostics(
            compute_r_hat(get_traces(totals)),
            compute_effective_sample_size(get_traces(totals)),
            compute_r_hat(get_traces(block_counts)),
            burn_in,
            thinning,
        )
        order = np.argsort(chain_of, kind="stable")
        return Posterior(
            network,
            self.model,
            self.model_input.weight_model,
            totals[order],
            block_counts[order],
            chain_of[order],
            diagnostics,
            store,
            [upper_levels[index] for index in order] if upper_levels else [],
        )


def _pad_hierarchy(
    fit: Fit, network: Network, level_capacity: int
) -> tuple[list[Indices], list[Indices]]:
    """The fit's levels, ending in one block per type and a root, and those padded in depth."""
    types = np.zeros(network.node_count, np.int32)
    if network.types is not None:
        types = np.unique(network.types, return_inverse=True)[1].astype(np.int32)
    type_count = int(types.max()) + 1
    levels: list[Indices] = []
    for level in (fit.clustering.membership, *fit.hierarchy[:-1]):
        levels.append(level)
        item_types, types = types, np.empty(level.max() + 1, np.int32)
        types[level] = item_types
        if len(types) == type_count:
            break
    else:
        levels.append(types)
    identity, root = np.arange(type_count, dtype=np.int32), np.zeros(type_count, np.int32)
    return [*levels, root], [*levels, *[identity] * (level_capacity + 1 - len(levels)), root]


def _scale_progress(
    report: ProgressCallback | None, start: float, size: float, total: float
) -> ProgressCallback | None:
    """A callback that reports one part, from `start` to `start + size`, of `total`."""

    def report_part(callback: Callable[[int, int], None], done: int, part_total: int) -> None:
        callback(round(1000 * (start + size * done / max(part_total, 1)) / total), 1000)

    return partial(report_part, report) if report else None
