"""The summary that a command prints."""

import json
import math
from collections.abc import Mapping
from typing import Any

import click

from ..core.clustering import Clustering


def summarize_clustering(clustering: Clustering) -> dict[str, Any]:
    """Return the summary fields of `clustering` and its network."""
    network, zero_count = clustering.network, clustering.network.dropped_zero_weights
    return {
        "nodes": network.node_count,
        "edges": network.directed_edge_count,
        **({"connected_pairs": network.edge_count} if network.directed else {}),
        **({"weighted": True} if network.weighted else {}),
        **({"directed": True} if network.directed else {}),
        "dropped_loops": network.dropped_loops,
        "dropped_repeats": network.dropped_repeats,
        **({"dropped_zero_weights": zero_count} if zero_count else {}),
        "clusters": clustering.cluster_count,
        "coverage": clustering.coverage,
    }


def print_summary(fields: Mapping[str, Any], as_json: bool) -> None:
    """Print one JSON object, or one aligned line for each field."""
    if as_json:
        click.echo(json.dumps({key: to_json_value(value) for key, value in fields.items()}))
        return
    width = max(map(len, fields))
    for key, value in fields.items():
        unit = "%" if key.startswith("coverage") else ""
        click.echo(f"{key.replace('_', ' '):<{width}}  {format_value(value)}{unit}")


def to_json_value(value: Any) -> Any:
    """JSON has no NaN or infinity."""
    return None if isinstance(value, float) and not math.isfinite(value) else value


def format_value(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.1f}" if abs(value) >= 10 else f"{value:.4g}"
    return f"{value:,}" if type(value) is int else str(value)
