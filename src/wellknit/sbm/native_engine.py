"""Fits and description lengths by the native core."""

from dataclasses import replace

import numpy as np

from .. import _native
from ..connectivity.treatments import cc
from ..core.arrays import Floats, Indices, Offsets
from ..runtime.progress import ProgressCallback
from .models import MODELS, DescriptionLength, Fit, FitRequest, select_best_fit
from .weights import ModelInput

# In the order of the native core's WeightModel.
DISTRIBUTIONS = (None, "counts", "geometric", "poisson", "exponential", "normal")

type NativeInput = tuple[Offsets, Indices, tuple[Indices, Indices, Floats, int, bool, Indices]]


def fit_models(request: FitRequest, report: ProgressCallback | None) -> list[Fit]:
    if not request.connected:
        return _run_search(request, None, report)
    # An unconstrained fit finds structure that moves between connected blocks cannot reach, so it
    # is a second start. Its connected components are also a candidate result.
    model_input = request.model_input
    unconstrained = select_best_fit(_run_search(replace(request, connected=False), None, report))
    components = cc(model_input.network, unconstrained.clustering, threads=request.threads)
    return _run_search(request, unconstrained.clustering.membership, report) + [
        Fit(
            components,
            model,
            compute_description_length(model_input, [components.membership], model).total,
            weight_model=model_input.weight_model,
        )
        for model in request.models
    ]


def _run_search(
    request: FitRequest, hint: Indices | None, report: ProgressCallback | None
) -> list[Fit]:
    model_input = request.model_input
    results = _native.fit_sbm(
        *get_native_input(model_input, model_input.search_unit),
        [MODELS.index(model) for model in request.models],
        request.seed,
        request.effort,
        request.connected,
        request.threads,
        hint,
        report,
    )
    return [convert_fit(model_input, *result) for result in results]


def convert_fit(
    model_input: ModelInput, model_index: int, levels: list[Indices], entropy: float
) -> Fit:
    """Convert a native result, whose `entropy` is for the weights in `model_input.search_unit`."""
    model = MODELS[model_index]
    if model_input.search_unit != 1:
        entropy = compute_description_length(model_input, levels, model).total
        entropy -= model_input.log_jacobian
    return Fit.from_levels(model_input, levels, model, entropy)


def compute_description_length(
    model_input: ModelInput, levels: list[Indices], model: str
) -> DescriptionLength:
    """`levels` gives each node's block, then each block's group, and so on."""
    terms = _native.compute_description_length(
        *get_native_input(model_input), levels, MODELS.index(model)
    )
    weights = terms[4] + model_input.log_jacobian
    return DescriptionLength(*terms[:4], weights, model_input.weight_model)


def get_native_input(model_input: ModelInput, unit: float = 1) -> NativeInput:
    network, empty = model_input.network, np.empty(0, np.int32)
    edges = network.kept_ties
    attributes = (
        edges.sources if edges else empty,
        edges.targets if edges else empty,
        model_input.values / unit,
        DISTRIBUTIONS.index(model_input.distribution),
        network.directed,
        empty if network.types is None else network.types,
    )
    return network.indptr, network.indices, attributes
