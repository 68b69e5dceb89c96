"""The claims of Experiment 1."""

from collections.abc import Sequence

import pandas as pd

from ..figures.connectivity import tabulate_connectivity, tabulate_coverage
from ..figures.results import STRUCTURES, Results, select_non_bipartite
from ..figures.running_time import NETWORK_COUNT
from .claim import (
    MIN_NETWORK_COUNT,
    ON_NONE,
    SAMPLE_POINTS,
    Claim,
    Measurement,
    measure_count,
    measure_mean,
    measure_value,
    require_above,
    require_lead,
    require_near,
)

# The paper prints whole percentages.
ROUNDING_POINTS = 0.5


def _average_per_network(table: pd.DataFrame, value: str, subset: str) -> pd.Series[float]:
    return table.query(subset).groupby("network")[value].mean().dropna()


def _get_disconnected_percentages(results: Results, subset: str) -> pd.Series[float]:
    return _average_per_network(tabulate_connectivity(results), "disconnected", subset)


def _average_by_structure(table: pd.DataFrame, value: str, order: Sequence[str]) -> Measurement:
    groups = {
        structure: _average_per_network(table, value, f"structure == '{structure}'")
        for structure in order
    }
    means = pd.Series({structure: values.mean() for structure, values in groups.items()})
    return Measurement(means, min(map(len, groups.values())))


def _correlate_with_size(results: Results) -> Measurement:
    table = select_non_bipartite(tabulate_connectivity(results))
    means = table.groupby("network")[["nodes", "disconnected"]].mean().dropna()
    correlation = means.corr("spearman").to_numpy()[0, 1]
    return measure_value(correlation, len(means), "rank correlation {:.2f}")


def _measure_untreated_coverage(results: Results) -> Measurement:
    subset = "method == 'sbm' and treatment == 'none' and size_group != 'small'"
    return measure_mean(_average_per_network(results.runs, "coverage", subset))


def _measure_loss_on_small_networks(results: Results) -> Measurement:
    small = "method == 'sbm' and structure == 'non-bipartite' and size_group == 'small'"
    before, after = (
        _average_per_network(results.runs, "coverage", f"{small} and treatment == '{treatment}'")
        for treatment in ("none", "cc")
    )
    return measure_value((before - after).mean(), (before - after).count(), "{:.1f} points")


def _create_cc_coverage_claim(group: str, published: int, min_network_count: int) -> Claim:
    subset = f"structure == 'non-bipartite' and size_group == '{group}'"
    return Claim(
        f"Mean coverage of SBM+CC on {group} non-bipartite networks",
        f"{published}%",
        lambda results: measure_mean(
            _average_per_network(tabulate_coverage(results), "coverage", subset)
        ),
        require_near(published, SAMPLE_POINTS),
        min_network_count,
    )


def _create_disconnected_claim(structure: str) -> Claim:
    return Claim(
        f"Mean share of SBM clusters that are disconnected, on {structure} networks",
        "most",
        lambda results: measure_mean(
            _get_disconnected_percentages(results, f"structure == '{structure}'")
        ),
        require_above(50),
    )


CLAIMS = (
    _create_disconnected_claim("non-bipartite"),
    _create_disconnected_claim("bipartite"),
    Claim(
        "Disconnected clusters are more frequent on bipartite networks",
        "much higher",
        lambda results: _average_by_structure(
            tabulate_connectivity(results), "disconnected", STRUCTURES[::-1]
        ),
        require_lead(SAMPLE_POINTS),
    ),
    Claim(
        "Small networks have a disconnected cluster",
        "on none",
        lambda results: measure_count(
            _get_disconnected_percentages(results, "size_group == 'small'") > 0
        ),
        ON_NONE,
    ),
    Claim(
        "The disconnected share grows with the size of a non-bipartite network",
        "increases",
        _correlate_with_size,
        require_above(0),
    ),
    Claim(
        "Mean coverage of the untreated SBM on medium and large networks",
        "100%",
        _measure_untreated_coverage,
        require_near(100, ROUNDING_POINTS),
    ),
    Claim(
        "Mean coverage that CC costs on small non-bipartite networks",
        "0",
        _measure_loss_on_small_networks,
        require_near(0, ROUNDING_POINTS),
    ),
    _create_cc_coverage_claim("medium", 64, MIN_NETWORK_COUNT),
    _create_cc_coverage_claim("large", 59, NETWORK_COUNT),  # the paper names only four
    Claim(
        "Mean coverage of SBM+CC is higher on non-bipartite networks",
        "much higher",
        lambda results: _average_by_structure(tabulate_coverage(results), "coverage", STRUCTURES),
        require_lead(SAMPLE_POINTS),
    ),
)
