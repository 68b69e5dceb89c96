"""Clustering the cells of an AnnData, by the conventions of scanpy."""

import hashlib
from collections import deque
from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from ..auto.method import ClusterFit, Structure
from ..connectivity.threshold import DEFAULT_THRESHOLD, Threshold, ThresholdLike
from ..connectivity.treatments import wcc
from ..core.arrays import Mask
from ..core.clustering import Clustering
from ..core.network import Network
from ..io.objects.graphs import from_anndata
from ..io.objects.libraries import is_instance_of
from ..io.options import EdgeOptions
from ..runtime.errors import InputError
from .methods import Method

# The latest runs by graph, seed and effort. `adata.uns` cannot hold them: it must be serialisable.
_recent_fits: deque[tuple[object, ClusterFit]] = deque(maxlen=2)


def cluster_cells(
    adata: Any,
    resolution: float | None = None,
    *,
    communities: int | None = None,
    restrict_to: tuple[str, Sequence[str]] | None = None,
    key_added: str | None = None,
    adjacency: Any = None,
    neighbors_key: str | None = None,
    obsp: str | None = None,
    use_weights: bool = True,
    effort: float = 1.0,
    threshold: ThresholdLike = DEFAULT_THRESHOLD,
    rng: Any = None,
    random_state: int | None = None,
    threads: int | None = None,
    copy: bool = False,
) -> Any:
    """Cluster the graph of cells that `scanpy.pp.neighbors` made, and store the result in `.obs`.

    `obs["wellknit"]` gets each cell's community, `obs["wellknit_cluster"]` its well-connected
    cluster (NaN if it has none), and `obs["wellknit_confidence"]` the confidence in the community.
    The first two are categorical, and number their groups from "0", the largest. A call with the
    graph, seed and effort of one of the last two runs reuses that run's clusters.

    Args:
        adata: An AnnData.
        resolution: A higher value gives smaller communities. By default, the data decide.
        communities: The number of communities, as an alternative to `resolution`.
        restrict_to: A column of `obs` and a list of its categories. Only their cells are clustered,
            into communities named like "3,0". Other cells keep their category.
        key_added: The name of the first column, and the prefix of the others. By default
            "wellknit" or, with `restrict_to`, "wellknit_R".
        adjacency: A matrix to cluster. It is stored as `obsp[key_added + "_connectivities"]`.
        neighbors_key: Alternatively, the `key_added` that `scanpy.pp.neighbors` was given.
        obsp: Alternatively, the key of any matrix in `adata.obsp`.
        use_weights: Whether to use the edge weights.
        effort: A larger value searches longer.
        threshold: What a cluster's minimum cut must exceed for it to be well connected.
        rng: A seed, or anything else that `numpy.random.default_rng` takes. By default 0.
        random_state: A seed, under scanpy's older name.
        threads: How many threads to use. By default, all cores.
        copy: Whether to return a copy with the result, and leave `adata` unchanged.

    >>> from anndata import AnnData
    >>> two_cliques = np.kron(np.eye(2), np.ones((10, 10)))
    >>> cells = AnnData(np.zeros((20, 1)), obsp={"connectivities": two_cliques})
    >>> cluster_cells(cells)
    >>> cells.obs["wellknit"].value_counts().to_dict()
    {'0': 10, '1': 10}
    """
    if not is_instance_of(adata, "anndata", "AnnData"):
        raise InputError(f"cluster_cells takes an AnnData, not a {type(adata).__name__}")
    if sum(choice is not None for choice in (adjacency, neighbors_key, obsp)) > 1:
        raise InputError("give at most one of adjacency, neighbors_key and obsp")
    seed = _resolve_seed(rng, random_state)
    method = Method(
        "auto", resolution=resolution, communities=communities, seed=seed, effort=effort
    )
    Threshold.parse(threshold)
    is_selected = _select_cells(adata, restrict_to)
    key = key_added or ("wellknit_R" if restrict_to else "wellknit")
    adata = adata.copy() if copy else adata
    if adjacency is not None:
        adata.obsp[obsp := f"{key}_connectivities"] = adjacency
    obsp = obsp or _find_graph_key(adata, neighbors_key)
    options = EdgeOptions()
    network = from_anndata(adata, options, obsp).to_network(options)
    nodes = network.node_order[is_selected]
    network = network if use_weights else network.plain()
    if restrict_to:
        network, nodes = network.subgraph(nodes), np.argsort(np.argsort(nodes)).astype(np.int32)

    structure = _run_cached(network, method, threads)
    clusters = wcc(network, structure.clusters, threshold=threshold, threads=threads)
    columns = {
        key: _to_categorical(structure.communities, min_size=1),
        f"{key}_cluster": _to_categorical(clusters, min_size=2),
        f"{key}_confidence": structure.confidence,
    }
    table = pd.DataFrame(columns).iloc[nodes].set_axis(adata.obs_names[is_selected])
    table = table.reindex(adata.obs_names)
    if restrict_to:
        table[key] = _nest_categories(table[key], adata.obs[restrict_to[0]], restrict_to[1])
    for name, values in table.items():
        adata.obs[name] = values
    parameters = {
        "obsp": obsp,  # `from_anndata` reads this and `use_weights`, to give later steps this graph
        "use_weights": use_weights,
        "resolution": "auto" if resolution is None else resolution,
        "communities": communities or "auto",
        "effort": effort,
        "threshold": str(threshold),
        "random_state": seed,
    }
    adata.uns[key] = {"params": parameters}
    return adata if copy else None


def _resolve_seed(rng: Any, random_state: int | None) -> int:
    if rng is None:
        return random_state or 0
    if random_state is not None:
        raise InputError("give rng or random_state, not both")
    return int(rng if isinstance(rng, Integral) else np.random.default_rng(rng).integers(2**63))


def _select_cells(adata: Any, restrict_to: tuple[str, Sequence[str]] | None) -> Mask:
    if not restrict_to:
        return np.ones(adata.n_obs, bool)
    column, categories = restrict_to
    if column not in adata.obs:
        raise InputError(f'restrict_to names obs["{column}"], which the AnnData does not have')
    present = adata.obs[column].dropna().unique().tolist()
    if isinstance(categories, str) or not len(categories) or not set(categories) <= set(present):
        raise InputError(
            f'restrict_to needs a list of values of obs["{column}"], such as {present[:1]}, '
            f"not {categories!r}"
        )
    return np.asarray(adata.obs[column].isin(categories))


def _find_graph_key(adata: Any, neighbors_key: str | None) -> str:
    if neighbors_key is not None and neighbors_key not in adata.uns:
        raise InputError(
            f'the AnnData has no uns["{neighbors_key}"]. '
            f'Run scanpy.pp.neighbors with key_added="{neighbors_key}" first.'
        )
    neighbors = adata.uns.get(neighbors_key or "neighbors", {})
    return str(neighbors.get("connectivities_key", "connectivities"))


def _run_cached(network: Network, method: Method, threads: int | None) -> Structure:
    """Run `auto`, or only its last step if `_recent_fits` has the clusters of `network`."""
    edges, digest = network.ties(), hashlib.sha256(repr(network.keys.tolist()).encode())
    for array in (edges.sources, edges.targets, edges.weights):
        digest.update(b"" if array is None else array.tobytes())
    cache_key = digest.digest(), network.directed, method.seed, method.effort
    if fit := dict(_recent_fits).get(cache_key):
        return Structure(fit, fit.find_communities(method.resolution, method.communities))
    structure = method.run(network, threads=threads).structure
    assert structure is not None
    _recent_fits.append((cache_key, structure.fit))
    return structure


def _to_categorical(groups: Clustering, min_size: int) -> pd.Categorical[str]:
    """Name the groups "0", "1", ... by decreasing size, with NaN for those below `min_size`."""
    is_named = groups.sizes >= min_size
    ranks = np.argsort(np.argsort(-groups.sizes, kind="stable"))
    names = pd.Index([str(rank) for rank in range(np.count_nonzero(is_named))], dtype=object)
    return pd.Categorical.from_codes(np.where(is_named, ranks, -1)[groups.membership], names)


def _nest_categories(
    inner: pd.Series[Any], outer: pd.Series[Any], selected: Sequence[str]
) -> pd.Categorical[str]:
    """Replace the `selected` categories of `outer` with those of `inner`, named as scanpy does."""
    prefix = "-".join(map(str, selected))
    inner = inner.cat.rename_categories(lambda name: f"{prefix},{name}")
    outer = outer.astype("category").cat.rename_categories(str)
    names = []
    for name in outer.cat.categories:
        names += list(inner.cat.categories) if name == str(selected[0]) else [name]
    values = inner.astype(object).fillna(outer.astype(object))
    return pd.Categorical(values, names).remove_unused_categories()
