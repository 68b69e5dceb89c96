"""The claims about why the degree-corrected SBM prefers disconnected clusters."""

import numpy as np
import pandas as pd

from ..columns import COMPONENTS
from ..figures.description_length import (
    EXAMPLE_NETWORK,
    compute_term_changes,
    tabulate_differences,
    tabulate_flips,
)
from ..figures.means import pivot_complete_networks
from ..figures.results import Results, select_non_bipartite
from .claim import (
    ON_NONE,
    SAMPLE_POINTS,
    Claim,
    Measurement,
    Rule,
    measure_count,
    measure_mean,
    require_near,
    require_near_ratio,
)

# CC shortens the adjacency and degree terms, and lengthens the partition and edge-count terms.
SIGNS = np.array([-1, -1, 1, 1])
SAME_SIGNS = Rule("the same four signs", lambda values: bool((values * SIGNS > 0).all()))
# A fit's length varies little between searches. Its number of components, and so the length
# after CC, varies much more.
FIT_PERCENT = 2
CC_PERCENT = 10


def _measure_percentage(table: pd.DataFrame, replicates: pd.Series[bool]) -> Measurement:
    return measure_mean(100 * replicates.groupby(table["network"]).mean())


def _measure_dc_selection(results: Results) -> Measurement:
    runs = select_non_bipartite(results.runs).query(
        "method == 'sbm' and treatment == 'none' and status == 'ok'"
    )
    return _measure_percentage(runs, runs["model"] == "dc")


def _measure_flips(results: Results) -> Measurement:
    table = tabulate_flips(results)
    return _measure_percentage(table, table["flips"])


def _count_sign_exceptions(results: Results) -> Measurement:
    differences = pivot_complete_networks(
        tabulate_differences(results), "term", COMPONENTS, "difference"
    )
    return measure_count((differences * SIGNS < 0).any(axis="columns"))


def _measure_example(
    results: Results, terms: dict[str, str], value: str, template: str
) -> Measurement:
    table = compute_term_changes(results)
    example = pivot_complete_networks(
        table[table["network"] == EXAMPLE_NETWORK], "term", list(terms), value
    )
    return Measurement(example.mean().rename(terms) / 1000, len(example), template)


def _create_example_claim(name: str, value: str, thousands: int, percent: int) -> Claim:
    return Claim(
        f"Description length of {name} on {EXAMPLE_NETWORK}",
        f"{thousands:,}k",
        lambda results: _measure_example(results, {"total": ""}, value, "{:,.0f}k"),
        require_near_ratio(thousands, percent),
        min_network_count=1,
    )


CLAIMS = (
    Claim(
        "Share of non-bipartite networks that select the degree-corrected model",
        "83.5% (71 of 85)",
        _measure_dc_selection,
        require_near(83.5, SAMPLE_POINTS),
    ),
    Claim(
        "On those, CC lengthens the adjacency or degree term, or shortens another",
        "on none",
        _count_sign_exceptions,
        ON_NONE,
    ),
    Claim(
        "Share of those that prefer CC only without the edge-count term",
        "83.1% (59 of 71)",
        _measure_flips,
        require_near(83.1, SAMPLE_POINTS),
    ),
    _create_example_claim("SBM(DC)", "untreated", 993, FIT_PERCENT),
    _create_example_claim("SBM(DC)+CC", "cc", 2202, CC_PERCENT),
    Claim(
        f"What CC adds to each term on {EXAMPLE_NETWORK}",
        "adjacency -383k, degrees -51k, partition +110k, edge counts +1,534k",
        lambda results: _measure_example(
            results,
            {term: term.replace("_", " ") for term in COMPONENTS},
            "difference",
            "{:+,.0f}k",
        ),
        SAME_SIGNS,
        min_network_count=1,
    ),
)
