"""Fitting and selecting block models, on either engine."""

from dataclasses import replace

from ..io.inputs import NetworkLike, as_network
from ..runtime.errors import InputError
from ..runtime.progress import show_progress
from ..runtime.seeds import validate_seed
from ..runtime.threads import resolve_thread_count
from . import graph_tool_engine, native_engine
from .levels import LevelsLike
from .models import FLAT_MODELS, MODELS, Fit, FitRequest, check_model, check_search, select_best_fit
from .refitting import refit_models
from .weights import create_model_input


def fit_sbm(
    network: NetworkLike,
    model: str | None = None,
    *,
    initial: LevelsLike | None = None,
    block_count: int | None = None,
    weight_model: str = "auto",
    connected: bool = False,
    engine: str = "native",
    seed: int = 0,
    effort: float = 1.0,
    threads: int | None = None,
    progress: bool = False,
) -> Fit:
    """Find the partition that minimises the description length of a network.

    Args:
        network: the network. The model includes its weights and direction, and no block mixes its
            node types. `network.plain()` has none of them.
        model: "dc" (degree-corrected), "ndc" (not degree-corrected), "pp" (planted partition) or
            "nested". None fits the first three and selects the lowest description length. The
            planted partition takes no direction, and weights only as "counts": model selection
            skips it for other input, and "pp" ignores the direction and the weights.
        initial: a start for the search: a `Fit`, a clustering, or a hierarchy in any form that
            `as_levels` takes, also of an earlier version of the network. Nodes are matched by
            label, and new ones join a neighbour's block. Blocks that mix types, or with
            `connected` are disconnected, are split first. The result is never worse than that.
        block_count: the exact number of blocks, for a flat model.
        weight_model: "auto" is "relative", an exponential covariate on ln(1 + weight / median),
            which does not depend on the unit of the weights. "counts" reads integer weights as
            parallel edges. "geometric" and "poisson" (integers), "exponential", "log-normal" and
            "normal" (negative weights too) are graph-tool's covariates on the weights as given.
        connected: allow only connected blocks.
        engine: "native" or "graph-tool".
        seed: one seed gives one result, on any number of threads.
        effort: from 0.1 to 1000. A higher value takes longer and lowers the description length.
        threads: the maximum number of threads; by default, all that are available.
        progress: show a progress bar.

    >>> import networkx as nx
    >>> fit_sbm(nx.ring_of_cliques(6, 8)).clustering
    Clustering(6 clusters, 100.0% coverage)
    """
    if model is not None:
        check_model(model, MODELS)
    check_search(engine, effort)
    if connected and (model == "nested" or engine != "native"):
        raise InputError("connected blocks need the native engine and a model other than nested")
    is_refit = initial is not None or block_count is not None
    if is_refit and engine != "native":
        raise InputError("initial and block_count need the native engine")
    network = as_network(network, signed=weight_model == "normal")
    model_input = create_model_input(network, weight_model, model)
    models = tuple(
        name
        for name in (FLAT_MODELS if model is None else (model,))
        if name != "pp" or model_input.supports_planted_partition
    )
    request = FitRequest(
        model_input, models, connected, validate_seed(seed), effort, resolve_thread_count(threads)
    )
    engine_module = native_engine if engine == "native" else graph_tool_engine
    with show_progress("fitting", progress) as report:
        if is_refit:
            best_fit = select_best_fit(refit_models(request, initial, block_count, report))
        else:
            best_fit = select_best_fit(engine_module.fit_models(request, report))
    return replace(best_fit, clustering=replace(best_fit.clustering, network=network))
