"""Fits by graph-tool, as in the paper. The native scorer verifies each one."""

import logging
import math
import warnings
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..runtime.errors import InputError
from ..runtime.isolation import run_isolated
from ..runtime.progress import ProgressCallback
from .models import Fit, FitRequest
from .native_engine import compute_description_length
from .weights import ModelInput

logger = logging.getLogger(__name__)

# graph-tool ignores SIGINT, so a fit of this size or more runs in a child process.
MIN_CHILD_PROCESS_EDGES = 500
MAX_PARALLEL_EDGES = 10**7
RELATIVE_TOLERANCE = 1e-6
COVARIATE_TYPES = {
    "geometric": "discrete-geometric",
    "poisson": "discrete-poisson",
    "exponential": "real-exponential",
    "normal": "real-normal",
}


def import_graph_tool() -> Any:
    try:
        with warnings.catch_warnings(action="ignore"):  # it warns of missing drawing libraries
            import graph_tool.all
    except ImportError as error:
        raise InputError(
            "graph-tool is not installed, and pip cannot install it: "
            "run `conda install -c conda-forge graph-tool-base`"
        ) from error
    return graph_tool.all


def get_version() -> str:
    import_graph_tool()
    import graph_tool

    return str(graph_tool.__version__).split()[0]


@cache
def _log_version_once() -> None:
    logger.info("fitting with graph-tool %s", get_version())


def convert_to_graph_tool(model_input: ModelInput, model: str) -> tuple[Any, Any, dict[str, Any]]:
    """The graph, the class of the (lowest) block state, and that class's keyword arguments."""
    gt = import_graph_tool()
    network, edges = model_input.network, model_input.network.ties()
    endpoints = np.column_stack([edges.sources, edges.targets])
    graph = gt.Graph(network.node_count, directed=network.directed)
    if model == "pp":  # PPBlockState takes parallel edges, but no weights
        multiplicities = model_input.values.astype(int) if model_input.weight_model else 1
        graph.add_edge_list(endpoints.repeat(multiplicities, 0))
        return graph, gt.PPBlockState, {}
    graph.add_edge_list(endpoints)
    state_class = gt.BlockState
    arguments: dict[str, Any] = {"deg_corr": model != "ndc"}
    if model_input.distribution == "counts":
        arguments["eweight"] = graph.new_ep("int64_t", vals=model_input.values)
    elif model_input.distribution:
        state_class = gt.WeightedBlockState if _has_version_3_api(gt) else gt.BlockState
        key = "rec" if _has_version_3_api(gt) else "recs"
        arguments[key] = [graph.new_ep("double", vals=model_input.values)]
        arguments["rec_types"] = [COVARIATE_TYPES[model_input.distribution]]
    if network.types is not None:
        arguments["clabel"] = graph.new_vp("int64_t", vals=network.types)
    return graph, state_class, arguments


def _has_version_3_api(gt: Any) -> bool:
    """Later releases ignore the keywords `recs` and `state_args` of 2.x, with only a warning."""
    return hasattr(gt, "WeightedBlockState")


def _get_nested_arguments(gt: Any, state_class: Any, arguments: dict[str, Any]) -> dict[str, Any]:
    if _has_version_3_api(gt):
        return {"base_state": state_class, "base_state_args": arguments}
    return {"state_args": arguments}


def create_state(model_input: ModelInput, model: str, levels: Sequence[ArrayLike]) -> Any:
    """graph-tool's state for the block of each node, the group of each block, and so on."""
    gt = import_graph_tool()
    graph, state_class, arguments = convert_to_graph_tool(model_input, model)
    arguments.pop("clabel", None)  # the root of a hierarchy holds all node types
    if model == "nested":
        return gt.NestedBlockState(
            graph, bs=list(levels), **_get_nested_arguments(gt, state_class, arguments)
        )
    return state_class(graph, b=graph.new_vp("int64_t", vals=levels[0]), **arguments)


def fit_models(request: FitRequest, report: ProgressCallback | None) -> list[Fit]:
    """Run each model that graph-tool supports for this input `effort` times."""
    model_input, models = request.model_input, request.models
    if model_input.network.types is not None or model_input.values.sum() > MAX_PARALLEL_EDGES:
        if models == ("pp",):
            raise InputError(
                "graph-tool's planted partition takes no node types, nor weights whose sum exceeds "
                f"{MAX_PARALLEL_EDGES:,}. The native engine does."
            )
        models = tuple(model for model in models if model != "pp")
    _log_version_once()
    seeds = np.random.SeedSequence(request.seed).generate_state(math.ceil(request.effort))
    runs = [(model, int(seed)) for model in models for seed in seeds]
    fits: list[Fit] = []
    for model, seed in runs:
        if report:
            report(len(fits), len(runs))
        fits.append(_fit_model(model_input, model, seed))
    return fits


def _fit_model(model_input: ModelInput, model: str, seed: int) -> Fit:
    levels, entropy, messages = run_isolated(
        lambda: _minimize_description_length(model_input, model, seed),
        in_child=model_input.network.edge_count >= MIN_CHILD_PROCESS_EDGES,
    )
    fit = Fit.from_levels(model_input, levels, model, entropy)
    partitions = [fit.clustering.membership, *fit.hierarchy]
    expected = compute_description_length(model_input, partitions, model).total
    tolerance = RELATIVE_TOLERANCE * max(abs(expected), model_input.network.edge_count, 1)
    if not abs(fit.description_length - expected) <= tolerance:
        raise InputError(
            f"graph-tool {get_version()} did not fit the requested {model} model: it reports a "
            f"description length of {fit.description_length:.3f}, and its partition has "
            f"{expected:.3f}. Use the native engine, or install graph-tool 2.98."
            + "".join(f" graph-tool warned: {message}" for message in messages)
        )
    for message in messages:
        logger.warning("graph-tool %s warned: %s", get_version(), message)
    return fit


def _minimize_description_length(
    model_input: ModelInput, model: str, seed: int
) -> tuple[list[ArrayLike], float, list[str]]:
    """The levels of the fit, graph-tool's description length, and its warnings."""
    gt = import_graph_tool()
    graph, state_class, arguments = convert_to_graph_tool(model_input, model)
    gt.seed_rng(seed or 1)  # 0 would seed from the system
    # With more threads, the order of the random draws varies from run to run.
    with (
        gt.openmp_context(nthreads=1),
        warnings.catch_warnings(record=True, action="always", category=UserWarning) as caught,
    ):
        levels: list[ArrayLike]
        if model == "nested":
            nested_arguments = _get_nested_arguments(gt, state_class, arguments)
            state = gt.minimize_nested_blockmodel_dl(graph, **nested_arguments)
            levels = [np.array(level) for level in state.get_bs()]
            if "clabel" in arguments:  # the top level has a block for each type, so add a root
                levels.append(np.zeros(np.asarray(levels[-1]).max() + 1, int))
                state = create_state(model_input, model, levels)
        else:
            state = gt.minimize_blockmodel_dl(graph, state=state_class, state_args=arguments)
            levels = [np.array(state.get_blocks().a)]
        entropy = state.entropy()
    messages = {str(each.message) for each in caught if issubclass(each.category, UserWarning)}
    return levels, entropy, sorted(messages)
