"""Rendering of the HTML report."""

import base64
import gzip
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..api.result import Clustered
from ..connectivity.profiles import Profile, profile
from ..connectivity.threshold import DEFAULT_THRESHOLD, ThresholdLike
from ..io.atomic import atomic_path
from ..io.inputs import ClusteringLike, NetworkLike, as_network
from ..io.text import FilePath
from ..overlap.bipartite import is_bipartite
from ..plots.blocks import plot_block_matrix
from ..plots.clusters import draw_clusters
from ..plots.confidence import plot_confidence
from ..plots.connectivity import plot_profile
from ..plots.hierarchy import plot_hierarchy
from ..plots.maps import draw_map
from ..plots.style import format_percent, render_figure, round_fraction
from ..runtime.errors import InputError
from ..scores.metadata import MetadataLike, read_metadata
from .data import ReportData
from .description_lengths import tabulate_description_lengths
from .tables import build_group_columns, build_node_columns

# Above these limits the map is more informative than a drawing of every node.
MAX_DRAWN_NODE_COUNT, MAX_DRAWN_EDGE_COUNT = 300, 3_000
COMPRESSION_LEVEL = 4  # higher levels take twice the time to save 5%


def check_report_name(path: FilePath) -> None:
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{path}: the name of a report must end in .html")


def write_report(
    network: NetworkLike,
    clustering: Clustered | ClusteringLike,
    path: FilePath,
    *,
    communities: ClusteringLike | None = None,
    levels: Sequence[ClusteringLike] | None = None,
    confidence: ArrayLike | None = None,
    metadata: MetadataLike | None = None,
    threshold: ThresholdLike = DEFAULT_THRESHOLD,
    weight_model: str | None = None,
    title: str | None = None,
    facts: Mapping[str, object] | None = None,
    threads: int | None = None,
) -> None:
    """Write one HTML page, which works offline, about a clustering of a network of any size.

    Args:
        network: The network, in any form that `as_network` takes.
        clustering: The result of `cluster`, with defaults for the next three, or any clustering.
        path: The file to write, ending in .html.
        communities: Broader groups that hold the clusters.
        levels: A hierarchy of clusterings, the finest first.
        confidence: From 0 to 1: a series by node, or an array in the order of `network.labels`.
        metadata: A table about the nodes, in any form that `read_metadata` takes.
        threshold: What a cluster's minimum cut must exceed for it to be well connected.
        weight_model: How the description lengths treat weights, as for `fit_sbm`. By default,
            that of the result, or else "auto".
        title: The page's heading. By default, the name of the network's file.
        facts: Anything to record about the run, such as the method and the seed.
        threads: How many threads find the cuts. By default, all cores.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as directory:
    ...     write_report([(1, 2), (3, 4)], [0, 0, 1, 1], page := Path(directory, "pairs.html"))
    ...     page.read_bytes()[:15]
    b'<!doctype html>'
    """
    check_report_name(path)
    if weight_model is None and isinstance(clustering, Clustered):
        weight_model = clustering.weight_model
    graph = as_network(network, signed=weight_model == "normal")
    data = ReportData.from_inputs(graph, clustering, communities, levels, confidence)
    node_metadata = None if metadata is None else read_metadata(metadata, graph)
    lengths = tabulate_description_lengths(data, weight_model or "auto")
    kinds = {"cluster": data.clusters, "community": data.communities}
    profiles = {
        kind: profile(graph, groups, threshold=threshold, threads=threads)
        for kind, groups in kinds.items()
        if groups
    }
    tables = {
        kind: build_group_columns(kind, each, data, node_metadata, threads)
        for kind, each in profiles.items()
    }
    templates = Environment(
        loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined
    )
    page = templates.get_template("page.html").render(
        title=title or Path(graph.file or "Clusters").name,
        network=graph,
        data=data,
        profile=profiles["cluster"],
        threshold="log₁₀(n)" if threshold == DEFAULT_THRESHOLD else threshold,
        confidence=None if data.confidence is None else round_fraction(np.nanmean(data.confidence)),
        coverage=format_percent(data.clusters.coverage),
        format_percent=format_percent,
        is_two_mode=graph.edge_count and is_bipartite(graph),
        edge_count=len(graph.ties().sources),
        has_metadata=node_metadata is not None,
        run_summary=facts or {},
        lengths=lengths,
        min_length=min(nats for row in lengths.values() for nats in row.values()),
        figures={
            name: _render_inline_svg(figure)
            for name, figure in _draw_figures(data, profiles["cluster"]).items()
        },
        groups=_encode_data(tables),
        nodes=_encode_data(build_node_columns(data, profiles["cluster"].threshold, node_metadata)),
    )
    with atomic_path(path) as temporary:
        temporary.write_bytes(page.encode(errors="replace"))


def _draw_figures(data: ReportData, connectivity: Profile) -> dict[str, Figure]:
    """Draw the figures that have something to show, keyed by their download names."""
    network, groups, figures = data.clusters.network, data.top_groups, {}
    if groups.cluster_count or data.clusters.cluster_count:
        figures["map"] = draw_map(network, data.clusters, data.communities)
        figures["block matrix"] = plot_block_matrix(network, groups)
        figures["hierarchy"] = plot_hierarchy(network, data.get_hierarchy(), groups)
    else:
        groups = data.untreated or groups
    if data.clusters.cluster_count:
        figures["minimum cuts"] = plot_profile(connectivity)
    if data.confidence is not None:
        figures["confidence"] = plot_confidence(data.confidence)
    if network.node_count <= MAX_DRAWN_NODE_COUNT and network.edge_count <= MAX_DRAWN_EDGE_COUNT:
        figures["network"] = draw_clusters(network, groups)
        figures["network"].axes[0].set_title("")
    return figures


def _render_inline_svg(figure: Figure) -> Markup:
    """Return `figure` as an SVG element. matplotlib has escaped its text."""
    image = render_figure(figure, "svg").decode()
    return Markup(image[image.index("<svg") :])


def _encode_data(data: Any) -> str:
    """Encode `data` as gzipped JSON in base64, which contains no HTML metacharacters."""
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    return base64.b64encode(gzip.compress(text.encode(), COMPRESSION_LEVEL, mtime=0)).decode()
