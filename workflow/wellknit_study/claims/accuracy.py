"""The claims of Experiment 3. Scores are in points: hundredths, as the paper quotes them."""

from collections.abc import Sequence

import pandas as pd

from ..columns import SCORES
from ..figures.labels import PAPER_CPM, format_run_labels
from ..figures.means import pivot_complete_networks
from ..figures.results import Results
from ..figures.treatment_effect import tabulate_effects
from .claim import (
    FIRST_HIGHEST,
    ON_NONE,
    ON_SOME,
    Claim,
    Measurement,
    Rule,
    measure_count,
    measure_value,
    require_below,
    require_max_range,
)

# The paper reads "neutral" off a colour; here it is a change of at most this many points.
NEUTRAL_POINTS = 1
# What the paper calls "generally equivalent" still differs visibly on single networks.
EQUIVALENT_POINTS = 5
FIRST_TWO_HIGHEST = Rule("the first two are highest", lambda v: v.iloc[:2].min() > v.iloc[2:].max())


def _compute_changes(results: Results, treatment: str, scores: Sequence[str]) -> pd.DataFrame:
    table = tabulate_effects(results)
    return pivot_complete_networks(
        table[table["treatment"] == treatment], "score", scores, "change"
    )


def _count_losses(results: Results, treatment: str, scores: Sequence[str]) -> Measurement:
    return measure_count(
        (_compute_changes(results, treatment, scores) < -NEUTRAL_POINTS).any(axis="columns")
    )


def _count_gains_and_losses(results: Results) -> Measurement:
    changes = _compute_changes(results, "wcc", SCORES).to_numpy()
    counts = {
        "gains": (changes > NEUTRAL_POINTS).sum(),
        "losses": (changes < -NEUTRAL_POINTS).sum(),
    }
    return Measurement(pd.Series(counts), len(changes), "{:.0f}")


def _compute_scores(results: Results, names: Sequence[str], scores: Sequence[str]) -> pd.DataFrame:
    """The mean of `scores` for each network and named method."""
    runs = results.runs.replace({"method": {PAPER_CPM: "leiden-cpm"}})
    points = runs.assign(
        pipeline=format_run_labels(runs), points=100 * runs[list(scores)].mean(axis=1)
    )
    return pivot_complete_networks(points, "pipeline", names, "points")


def _compute_mean_scores(
    results: Results, names: Sequence[str], scores: Sequence[str] = SCORES
) -> Measurement:
    network_scores = _compute_scores(results, names, scores)
    return Measurement(network_scores.mean(), len(network_scores), "{:.1f}")


def _compare_cm_with_wcc_on_cpm(results: Results) -> Measurement:
    names = ["Leiden-CPM+CM", "Leiden-CPM+WCC"]
    pairs = pd.concat(_compute_scores(results, names, [score]) for score in SCORES)
    differences = (pairs[names[0]] - pairs[names[1]]).abs()
    return measure_value(differences.mean(), differences.index.nunique(), "{:.2f} points")


CLAIMS = (
    Claim(
        "WCC is the best treatment of the SBM (mean of the four scores)",
        "best",
        lambda results: _compute_mean_scores(results, ["SBM+WCC", "SBM", "SBM+CC", "SBM+CM"]),
        FIRST_HIGHEST,
    ),
    Claim(
        f"WCC lowers the SBM's NMI or ARI by over {NEUTRAL_POINTS} point",
        "on none",
        lambda results: _count_losses(results, "wcc", ["nmi", "ari"]),
        ON_NONE,
    ),
    Claim(
        f"WCC raises a score by over {NEUTRAL_POINTS} point more often than it lowers one",
        "more often",
        _count_gains_and_losses,
        FIRST_HIGHEST,
    ),
    Claim(
        f"CM lowers the SBM's ARI, AGRI or RMI by over {NEUTRAL_POINTS} point",
        "on some",
        lambda results: _count_losses(results, "cm", ["ari", "agri", "rmi"]),
        ON_SOME,
    ),
    Claim(
        "Mean gap between the scores of CM and WCC after Leiden-CPM",
        "indistinguishable",
        _compare_cm_with_wcc_on_cpm,
        require_below(NEUTRAL_POINTS),
    ),
    Claim(
        "After Leiden-mod, CM beats WCC (mean of NMI and ARI)",
        "better",
        lambda results: _compute_mean_scores(
            results, ["Leiden-mod+CM", "Leiden-mod+WCC"], ["nmi", "ari"]
        ),
        FIRST_HIGHEST,
    ),
    Claim(
        "SBM+WCC and Leiden-CPM+CM beat every Leiden-mod (mean of the four scores)",
        "the top methods",
        lambda results: _compute_mean_scores(
            results, ["SBM+WCC", "Leiden-CPM+CM", "Leiden-mod", "Leiden-mod+CM", "Leiden-mod+WCC"]
        ),
        FIRST_TWO_HIGHEST,
    ),
    Claim(
        "Leiden-CPM+CM beats SBM+WCC in mean AGRI",
        "superior",
        lambda results: _compute_mean_scores(results, ["Leiden-CPM+CM", "SBM+WCC"], ["agri"]),
        FIRST_HIGHEST,
    ),
    Claim(
        "SBM+WCC and Leiden-CPM+CM are about as accurate (mean of the four scores)",
        "equivalent",
        lambda results: _compute_mean_scores(results, ["SBM+WCC", "Leiden-CPM+CM"]),
        require_max_range(EQUIVALENT_POINTS),
    ),
)
