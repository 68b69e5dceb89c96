"""The names of the block models, and the types of a fit's request and result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Indices
from ..core.clustering import Clustering
from ..core.numbering import number_by_first
from ..runtime.errors import InputError
from .weights import ModelInput

FLAT_MODELS = ("dc", "ndc", "pp")
MODELS = (*FLAT_MODELS, "nested")  # in the order of the native core's Model
ENGINES = ("native", "graph-tool")
EFFORT_RANGE = (0.1, 1000.0)


@dataclass(frozen=True)
class DescriptionLength:
    """The terms of a description length, in nats.

    Attributes:
        adjacency: the edges, given the numbers between blocks and the degrees.
        degrees: the degrees; 0 without degree correction.
        partition: the blocks.
        edge_counts: the numbers of edges between blocks; for the nested model, its upper levels.
        weights: the weights, if they are covariates. As counts they are part of the other terms.
        weight_model: the weight model, or None if no weights were used.

    >>> DescriptionLength(10.0, 2.0, 3.0, 1.0).total
    16.0
    """

    adjacency: float
    degrees: float
    partition: float
    edge_counts: float
    weights: float = 0.0
    weight_model: str | None = None

    @property
    def total(self) -> float:
        return self.adjacency + self.degrees + self.partition + self.edge_counts + self.weights


@dataclass(frozen=True)
class Fit:
    """A fitted block model.

    Attributes:
        clustering: the blocks.
        model: "dc", "ndc", "pp" or "nested".
        description_length: in nats. Of two fits to the same data, the lower is the better.
        hierarchy: the nested model's upper levels. The first gives each block's group, the next
            each of those groups' group, and so on up to a single one.
        weight_model: the weight model, or None if no weights were used.

    >>> import networkx as nx, wellknit as wk
    >>> fit = wk.fit_sbm(nx.ring_of_cliques(6, 8))
    >>> fit.clustering, fit.hierarchy, fit.weight_model
    (Clustering(6 clusters, 100.0% coverage), (), None)
    """

    clustering: Clustering
    model: str
    description_length: float
    hierarchy: tuple[Indices, ...] = field(default=(), repr=False)
    weight_model: str | None = None

    @property
    def levels(self) -> tuple[Clustering, ...]:
        """The blocks and then each level of `hierarchy`, as clusterings of the nodes."""
        levels = [self.clustering]
        for groups in self.hierarchy:
            levels.append(Clustering(self.clustering.network, groups[levels[-1].membership]))
        return tuple(levels)

    def to_bs(self) -> list[Indices]:
        """graph-tool's `bs`: the blocks in the order of the user's graph object, then `hierarchy`.

        `levels` is not that form: graph-tool would read it as another hierarchy.
        """
        return [self.clustering.to_array(), *self.hierarchy]

    @classmethod
    def from_levels(
        cls, model_input: ModelInput, levels: Sequence[ArrayLike], model: str, entropy: float
    ) -> Fit:
        """Renumber an engine's levels, of which the first gives each node's block.

        `entropy` is the description length of `model_input.values`.
        """
        labels = np.asarray(levels[0])
        memberships = [number_by_first(labels)]
        for level in levels[1:]:
            labels = np.asarray(level)[labels]
            memberships.append(number_by_first(labels))
            if not memberships[-1].any():
                break
        blocks, *hierarchy = convert_to_hierarchy(memberships)
        clustering = Clustering(model_input.network, blocks)
        total = entropy + model_input.log_jacobian
        return cls(clustering, model, total, tuple(hierarchy), model_input.weight_model)


@dataclass(frozen=True)
class FitRequest:
    """The arguments of an engine, which fits each of `models`."""

    model_input: ModelInput
    models: tuple[str, ...]
    connected: bool
    seed: int
    effort: float
    threads: int


def convert_to_hierarchy(memberships: list[Indices]) -> list[Indices]:
    """Convert each node's group at each level to each node's block, each block's group, etc."""
    hierarchy = memberships[:1]
    for index, (lower, upper) in enumerate(pairwise(memberships)):
        groups = np.empty(lower.max() + 1, np.int32)
        groups[lower] = upper
        if not np.array_equal(groups[lower], upper):
            raise InputError(
                f"the levels do not nest: level {index + 1} splits a block of level {index}. "
                "List the finest level first."
            )
        hierarchy.append(groups)
    return hierarchy


def select_best_fit(fits: Iterable[Fit]) -> Fit:
    """The first fit with the lowest description length."""
    return min(fits, key=lambda fit: fit.description_length)


def check_model(model: str, choices: tuple[str, ...]) -> None:
    if model not in choices:
        raise InputError(f"unknown model {model!r}: choose from {', '.join(choices)}")


def check_search(engine: str, effort: float) -> None:
    if engine not in ENGINES:
        raise InputError(f"unknown engine {engine!r}: choose from {', '.join(ENGINES)}")
    if not EFFORT_RANGE[0] <= effort <= EFFORT_RANGE[1]:
        raise InputError("effort must be from {:g} to {:g}, not {:g}".format(*EFFORT_RANGE, effort))
