"""The claims of Experiment 2. Treatments are compared on the networks where all finished."""

import pandas as pd

from ..figures.labels import format_run_label
from ..figures.means import pivot_complete_networks
from ..figures.results import Results, select_non_bipartite
from ..figures.treatments import compute_size_quantiles, select_cluster_sizes
from .claim import DECREASING, FIRST_HIGHEST, FIRST_LOWEST, Claim, Measurement


def _measure_means(
    results: Results, value: str, treatments: list[str], template: str
) -> Measurement:
    runs = select_non_bipartite(results.runs).query("method == 'sbm'")
    networks = pivot_complete_networks(runs, "treatment", treatments, value)
    return Measurement(networks.mean().rename(str.upper), len(networks), template)


def _measure_size_quantile(results: Results, quantile: str, treatments: list[str]) -> Measurement:
    sizes = select_cluster_sizes(results)
    networks = pivot_complete_networks(sizes, "treatment", treatments, "count").index
    groups = sizes[sizes["network"].isin(networks)].groupby("treatment")
    values = pd.Series(
        {name: compute_size_quantiles(rows)[quantile] for name, rows in groups}, dtype=float
    )
    named = values.reindex(treatments).rename(lambda name: format_run_label("sbm", name))
    return Measurement(named, len(networks), "{:,.0f}")


CLAIMS = (
    Claim(
        "Mean coverage falls from CC to WCC to CM",
        "CC > WCC > CM",
        lambda results: _measure_means(results, "coverage", ["cc", "wcc", "cm"], "{:.1f}%"),
        DECREASING,
    ),
    Claim(
        "The untreated SBM has the highest median cluster size (medium and large networks)",
        "much higher",
        lambda results: _measure_size_quantile(results, "median", ["none", "cc", "wcc", "cm"]),
        FIRST_HIGHEST,
    ),
    Claim(
        "Of the treatments, CM has the highest median cluster size (same networks)",
        "higher",
        lambda results: _measure_size_quantile(results, "median", ["cm", "cc", "wcc"]),
        FIRST_HIGHEST,
    ),
    Claim(
        "CM's largest cluster is smaller than CC's and WCC's (same networks)",
        "smaller",
        lambda results: _measure_size_quantile(results, "largest", ["cm", "cc", "wcc"]),
        FIRST_LOWEST,
    ),
    Claim(
        "Of the treatments, CM leaves the fewest clusters on average",
        "fewest",
        lambda results: _measure_means(results, "clusters", ["cm", "cc", "wcc"], "{:,.1f}"),
        FIRST_LOWEST,
    ),
)
