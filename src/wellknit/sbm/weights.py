"""The weight models, and the input of a block model: a network with its weight model."""

import logging
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Floats
from ..core.edges import merge_edges
from ..core.network import Network
from ..runtime.errors import InputError

logger = logging.getLogger(__name__)

DISCRETE_MODELS = ("counts", "geometric", "poisson")
CONTINUOUS_MODELS = ("exponential", "normal", "log-normal")
WEIGHT_MODELS = ("auto", "relative", *DISCRETE_MODELS, *CONTINUOUS_MODELS)

MAX_EDGE_COUNT = 2**30 - 1  # a block's degree sum is a 32-bit integer
MAX_INTEGER_SUM = 2**53  # the largest range in which float64 holds every integer
MAX_EXPONENT = 100  # squared weights and squared sums must not overflow or underflow
SEARCH_EXPONENT_RANGE = (-3, 14)
RELATIVE_WEIGHT_STEP = 2.0**-20


@dataclass(frozen=True)
class ModelInput:
    """A network and its weight model, which is None if the block model uses no weights."""

    network: Network
    weight_model: str | None

    @property
    def supports_planted_partition(self) -> bool:
        """The planted partition has neither direction nor covariates."""
        return not self.network.directed and self.weight_model in (None, "counts")

    @cached_property
    def values(self) -> Floats:
        """The multiplicity or covariate of each edge."""
        weights = self.network.ties().weights if self.weight_model else None
        if weights is None:
            return np.empty(0)
        if self.weight_model == "relative":
            return compute_relative_weights(weights)
        return np.log(weights) if self.weight_model == "log-normal" else weights

    @cached_property
    def distribution(self) -> str | None:
        """The distribution of `values`."""
        if self.weight_model == "relative":
            return "normal" if self.values.min() < 0 else "exponential"
        return "normal" if self.weight_model == "log-normal" else self.weight_model

    @cached_property
    def search_unit(self) -> float:
        """The power of two by which the search divides `values`.

        graph-tool's nested model counts the total of each pair of blocks twice. For tiny totals
        that term is negative, and the search would split the blocks without limit.
        """
        mean = np.abs(self.values).mean() if self.weight_model in CONTINUOUS_MODELS else 0
        exponent = np.round(np.log2(mean)) if mean else 0
        return float(2.0 ** (exponent - np.clip(exponent, *SEARCH_EXPONENT_RANGE)))

    @property
    def log_jacobian(self) -> float:
        """The term that converts a description length of log-weights to one of the weights."""
        return float(self.values.sum()) if self.weight_model == "log-normal" else 0.0


def compute_relative_weights(weights: Floats) -> Floats:
    """ln(1 + |weight| / median |weight|), with the sign of the weight.

    Rounding up to a multiple of RELATIVE_WEIGHT_STEP removes the floating-point error of a change
    of unit, which would otherwise alter the search, and makes sums of the values exact.

    >>> compute_relative_weights(np.array([10.0, 20.0, 60.0])).round(3).tolist()
    [0.405, 0.693, 1.386]
    """
    magnitudes = np.abs(weights)
    log_ratios = np.log(magnitudes) - np.log(np.median(magnitudes))
    step_counts = np.maximum(np.ceil(np.logaddexp(0, log_ratios) / RELATIVE_WEIGHT_STEP), 1)
    return np.asarray(np.copysign(step_counts * RELATIVE_WEIGHT_STEP, weights))


def check_weight_model(weight_model: str) -> None:
    if weight_model not in WEIGHT_MODELS:
        raise InputError(
            f"unknown weight model {weight_model!r}: choose from {', '.join(WEIGHT_MODELS)}"
        )


def find_weight_error(weights: Floats, weight_model: str) -> str | None:
    """The reason why `weight_model` cannot describe `weights`, or None if it can."""
    if weight_model == "relative":
        return None
    if weight_model != "normal" and weights.min() < 0:
        return f"a weight is {weights.min():g}, and it takes no negative weights"
    if weight_model in DISCRETE_MODELS:
        if (is_fractional := weights != np.floor(weights)).any():
            return f"it needs integers, and a weight is {weights[is_fractional.argmax()]:.10g}"
        max_sum = MAX_EDGE_COUNT if weight_model == "counts" else MAX_INTEGER_SUM
        if weights.max() > max_sum or weights.sum() > max_sum:
            return f"the sum of the weights exceeds {max_sum:,}"
    elif weight_model != "log-normal" and abs(np.log10(np.abs(weights).max())) > MAX_EXPONENT:
        return f"the largest weight must be from 1e-{MAX_EXPONENT} to 1e{MAX_EXPONENT}"
    return None


def create_model_input(network: Network, weight_model: str, model: str | None = None) -> ModelInput:
    """Resolve "auto" and validate the weights. For `model` "pp", drop what it cannot describe."""
    check_weight_model(weight_model)
    if model == "pp":
        network = _reduce_to_planted_input(network, weight_model)
    edges = network.kept_ties
    if max(network.edge_count, len(edges.sources) if edges else 0) > MAX_EDGE_COUNT:
        raise InputError(f"block models take at most {MAX_EDGE_COUNT:,} edges")
    if edges is None or edges.weights is None or not edges.weights.size:
        if weight_model in ("auto", "relative", "counts"):
            return ModelInput(network, None)
        raise InputError(
            f"the weight model {weight_model} needs weights, and the network has none other than "
            "1. Name their column with --weights, or `weights` in Python."
        )
    if reason := find_weight_error(edges.weights, _resolve_default(weight_model)):
        raise InputError(
            f"the weight model {weight_model} cannot describe these weights: {reason}. "
            "The default weight model takes any weights."
        )
    model_input = ModelInput(network, _resolve_default(weight_model))
    if model_input.weight_model == "relative" and not np.ptp(model_input.values):
        return ModelInput(_remove_weights(network), None)
    return model_input


def _resolve_default(weight_model: str) -> str:
    return "relative" if weight_model == "auto" else weight_model


def _remove_weights(network: Network) -> Network:
    edges = replace(network.ties(), weights=None) if network.directed else None
    return replace(network, kept_ties=edges)


def _reduce_to_planted_input(network: Network, weight_model: str) -> Network:
    """The undirected network, with its weights only if `weight_model` is "counts"."""
    if weight_model not in ("auto", "relative", "counts"):
        raise InputError(f"the planted partition takes weights as counts, not as {weight_model}")
    edges = network.kept_ties
    if edges is None or edges.weights is None:
        edges = None
    elif weight_model != "counts":
        if create_model_input(network, weight_model).weight_model:
            logger.info("the planted partition ignores the weights, unless their model is counts")
        edges = None
    elif network.directed:  # the two directions are merged as two rows of one pair would be
        endpoints = np.sort([edges.sources, edges.targets], axis=0)
        edges = merge_edges(endpoints[0], endpoints[1], edges.weights, directed=False)
    return replace(network, directed=False, kept_ties=edges)
