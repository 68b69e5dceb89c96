"""The result of a clustering method."""

from __future__ import annotations

import math
from base64 import b64encode
from dataclasses import dataclass, field
from functools import cached_property
from importlib.util import find_spec
from numbers import Integral
from typing import TYPE_CHECKING

from ..auto.method import Structure
from ..connectivity.history import History
from ..core.arrays import Floats, Labels
from ..core.clustering import Clustering
from ..runtime.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Clustered:
    """The result of `cluster`. What only `auto` finds is None after another method.

    Attributes:
        clustering: the clusters, after the treatment.
        untreated: the clusters before it.
        model: the name of the block model; None for other methods.
        description_length: that of `untreated` under the block model, in nats.
        history: every split of the treatment, if it was asked for.
        weight_model: how the block model describes the weights, if there are any.
        model_levels: the hierarchy of `sbm-nested`; use `levels`.
        structure: the runs of `auto`, from which the properties are computed on first use.

    >>> import networkx as nx, wellknit as wk
    >>> list(wk.cluster(nx.barbell_graph(6, 0)).to_frame())
    ['node_id', 'cluster_id', 'community_id', 'confidence']
    """

    clustering: Clustering
    untreated: Clustering
    model: str | None = None
    description_length: float | None = None
    history: History | None = None
    weight_model: str | None = None
    model_levels: tuple[Clustering, ...] = field(default=(), repr=False)
    structure: Structure | None = field(default=None, repr=False)

    @property
    def communities(self) -> Clustering | None:
        """A broad community for every node. Each is connected and holds whole clusters."""
        return self.structure.communities if self.structure else None

    @property
    def confidence(self) -> Floats | None:
        """The probability that each node's community holds the most nodes of its true group."""
        return self.structure.confidence if self.structure else None

    @property
    def levels(self) -> tuple[Clustering, ...]:
        """A hierarchy, finest first, or () if the method has none.

        From `auto` it runs from `clustering` through `communities` to a few groups. From
        `sbm-nested` it is the model's, which starts at `untreated`.
        """
        if self.structure:
            return self.clustering, *self.structure.upper_levels
        return self.model_levels

    @cached_property
    def cluster_stability(self) -> Floats | None:
        """From 0 to 1 for each group of `clustering`: how closely single runs reproduce it."""
        if not self.structure:
            return None
        fit = self.structure.fit
        return fit.clusters.compute_stability(fit.graph, self.clustering)

    @cached_property
    def community_stability(self) -> Floats | None:
        """The same for each group of `communities`."""
        if not (structure := self.structure):
            return None
        ensemble = structure.community_ensemble
        return ensemble.compute_stability(structure.fit.graph, structure.communities)

    def get_communities(
        self, *, resolution: float | None = None, community_count: int | None = None
    ) -> Clustering:
        """Return the communities that `cluster` would give with this setting, without a new run.

        Args:
            resolution: that of modularity; higher gives smaller communities.
            community_count: how many to find, small components aside. With neither argument, the
                data decide.

        >>> import networkx as nx, wellknit as wk
        >>> wk.cluster(nx.ring_of_cliques(4, 8)).get_communities(community_count=1).sizes.tolist()
        [32]
        """
        if not self.structure:
            raise InputError('only the method "auto" finds communities')
        validate_granularity(resolution, community_count)
        fit = self.structure.fit
        if community_count is not None:
            return fit.graph.to_clustering(fit.select_count(community_count)[0])
        return fit.graph.to_clustering(fit.find_communities(resolution, None).consensus)

    def get_extra_columns(self) -> dict[str, Labels]:
        """What `auto` adds to the clusters, as `write_clustering` takes it."""
        if not (structure := self.structure):
            return {}
        return {
            "community_id": structure.communities.membership,
            "confidence": structure.confidence,
        }

    def to_frame(self) -> pd.DataFrame:
        """One row for each node: `node_id`, `cluster_id` and, from `auto`, two more columns."""
        order = self.clustering.network.node_order
        columns = {name: values[order] for name, values in self.get_extra_columns().items()}
        return self.clustering.to_frame().assign(**columns)

    def _repr_html_(self) -> str:
        """Return a summary for a notebook, with the map if matplotlib is installed."""
        clusters, communities = self.clustering, self.communities
        summary = f"{clusters.network!r}: {clusters!r}"
        if communities is not None and self.confidence is not None:
            summary += f", {communities.cluster_count:,} communities"
            summary += f", mean confidence {self.confidence.mean():.4g}"
        if not find_spec("matplotlib"):
            return f"<p>{summary}</p>"
        from ..plots.maps import draw_map
        from ..plots.style import render_figure

        image = b64encode(render_figure(draw_map(clusters.network, clusters, communities), "svg"))
        return f'<p>{summary}</p><img alt="map" src="data:image/svg+xml;base64,{image.decode()}">'


def validate_granularity(resolution: float | None, community_count: int | None) -> None:
    """Raise `InputError` unless at most one of the two is given, and in range."""
    if resolution is not None and not 0 <= resolution < math.inf:
        raise InputError(f"the resolution must be finite and 0 or more, not {resolution}")
    if community_count is None:
        return
    if not isinstance(community_count, Integral) or community_count < 1:
        raise InputError(f"ask for 1 or more communities, not {community_count!r}")
    if resolution is not None:
        raise InputError("give a resolution or a number of communities, not both")
