"""How well a clustering matches a ground truth."""

from dataclasses import asdict, dataclass
from typing import overload

import numpy as np

from ..core.arrays import Mask
from ..core.clustering import Clustering
from ..core.cover import Cover
from ..core.messages import format_option
from ..io.inputs import NetworkLike, as_network
from ..runtime.errors import InputError
from .contingency import Contingency
from .information import compute_nmi, compute_rmi
from .inputs import GroupsLike, as_groups
from .rand import compute_agri, compute_ari

MEASURES = ("nmi", "ari", "agri", "rmi")
MISSING = ("unlabelled", "outliers")  # interpretations of a node that the truth omits
MISSING_TOLERANCE = 0.05  # a larger difference between the two makes `missing` required


@dataclass(frozen=True)
class Scores:
    """Four measures of agreement, each 1 for identical clusterings.

    Attributes:
        nmi: Normalised mutual information.
        ari: Adjusted Rand index, over pairs of nodes.
        agri: The same over edges. It is NaN if no edge joins two scored nodes.
        rmi: Reduced mutual information, as a fraction of the truth's own.
        nodes_scored: How many nodes took part.

    >>> score([(1, 2), (3, 4)], [0, 0, 1, 1], [7, 7, 3, 3])
    Scores(nmi=1.0, ari=1.0, agri=1.0, rmi=1.0, nodes_scored=4)
    """

    nmi: float
    ari: float
    agri: float
    rmi: float
    nodes_scored: int


@dataclass(frozen=True)
class OverlapScores:
    """The measures of agreement for groups that overlap, each 1 for identical groups.

    Attributes:
        onmi: Overlapping normalised mutual information.
        omega: The Omega index.
        nodes_scored: How many nodes took part.
    """

    onmi: float
    omega: float
    nodes_scored: int


@overload
def score(
    network: NetworkLike, clustering: Clustering, truth: Clustering, *, missing: str | None = None
) -> Scores: ...
@overload
def score(
    network: NetworkLike, clustering: GroupsLike, truth: GroupsLike, *, missing: str | None = None
) -> Scores | OverlapScores: ...
def score(
    network: NetworkLike, clustering: GroupsLike, truth: GroupsLike, *, missing: str | None = None
) -> Scores | OverlapScores:
    """Compare a clustering with the ground truth. RMI is relative to the truth, so order matters.

    The result is `OverlapScores` if either argument is link communities, or lists a node in
    several groups.

    Args:
        network: The network, in any form that `as_network` takes.
        clustering: The clustering to judge. A node that it leaves out is a cluster of its own.
        truth: The right answer, in any form that `as_clustering` takes.
        missing: What the nodes are that `truth` leaves out: "unlabelled" nodes are not scored, and
            "outliers" are each a cluster of their own. It must be given if it changes any score by
            more than 0.05. Otherwise they count as outliers.

    >>> import networkx as nx
    >>> path, predicted = nx.path_graph(6), [0, 0, 1, 1, 2, 2]
    >>> scores = score(path, predicted, [0, 0, 0, 1, 1, 1])
    >>> round(scores.nmi, 3), round(scores.ari, 3)
    (0.516, 0.242)
    >>> scores = score(path, predicted, {0: "a", 1: "a", 4: "b", 5: "b"}, missing="unlabelled")
    >>> scores.ari, scores.nodes_scored
    (1.0, 4)
    """
    if missing not in (None, *MISSING):
        raise InputError(f'missing must be "unlabelled" or "outliers", not {missing!r}')
    network = as_network(network, plain=True)
    predicted, true = as_groups(clustering, network), as_groups(truth, network)
    labelled = true.get_labelled_mask()
    if missing == "unlabelled":
        return _score_subset(labelled, predicted, true)
    scores = _score_subset(np.ones_like(labelled), predicted, true)
    if missing is None and not labelled.all():
        _check_agreement(_score_subset(labelled, predicted, true), scores)
    return scores


def _score_subset(
    nodes: Mask, predicted: Clustering | Cover, truth: Clustering | Cover
) -> Scores | OverlapScores:
    if not nodes.any():
        raise InputError("the truth gives no node a cluster")
    if isinstance(predicted, Cover) or isinstance(truth, Cover):
        from .overlapping import compute_omega, compute_onmi  # deferred: it imports SciPy

        matrices = [Cover.from_groups(each).to_matrix()[nodes] for each in (predicted, truth)]
        return OverlapScores(compute_onmi(*matrices), compute_omega(*matrices), int(nodes.sum()))
    sources, targets = truth.network.edges()
    edges = nodes[sources] & nodes[targets]
    table = Contingency.from_memberships(truth.membership[nodes], predicted.membership[nodes])
    return Scores(
        nmi=1.0 if table.identical else compute_nmi(table),
        ari=compute_ari(table),
        agri=compute_agri(
            truth.get_internal_edge_mask()[edges], predicted.get_internal_edge_mask()[edges]
        ),
        rmi=1.0 if table.identical else compute_rmi(table),
        nodes_scored=table.total,
    )


def _check_agreement(unlabelled: Scores | OverlapScores, outliers: Scores | OverlapScores) -> None:
    """Raise `InputError` if the two readings of `missing` differ by over `MISSING_TOLERANCE`."""
    first, second = asdict(unlabelled), asdict(outliers)
    differences = {
        name: abs(first[name] - second[name]) for name in first if name != "nodes_scored"
    }
    if all(difference <= MISSING_TOLERANCE for difference in differences.values()):
        return
    name = max(differences, key=lambda key: np.nan_to_num(differences[key], nan=MISSING_TOLERANCE))
    raise InputError(
        f"the truth labels {unlabelled.nodes_scored:,} of {outliers.nodes_scored:,} nodes, and the "
        f"scores depend on the others. Give {format_option('missing', 'unlabelled')} to leave them "
        f"out ({name.upper()} {first[name]:.3f}), or {format_option('missing', 'outliers')} if "
        f"each belongs in no cluster ({name.upper()} {second[name]:.3f})."
    )
