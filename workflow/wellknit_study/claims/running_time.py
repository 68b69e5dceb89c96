"""The claims of Experiment 4."""

from ..figures.means import pivot_complete_networks
from ..figures.results import Results
from ..figures.running_time import FITS, NETWORK_COUNT, tabulate_running_times
from .claim import Claim, Measurement, measure_value, require_below

# The paper calls the treatments negligible; here that is an order of magnitude below the fits.
NEGLIGIBLE_PERCENT = 10
MIN_FIT_SECONDS = 1  # below this, fixed overheads dominate and the network is not counted


def _measure_relative_time(results: Results, step: str) -> Measurement:
    table = tabulate_running_times(results).query("status == 'ok'")
    seconds = pivot_complete_networks(table, "step", [*FITS, step], "seconds")
    fit_seconds = seconds[list(FITS)].sum(axis="columns")
    percentages = (100 * seconds[step] / fit_seconds)[fit_seconds >= MIN_FIT_SECONDS]
    return measure_value(percentages.max(), len(percentages))


CLAIMS = (
    Claim(
        "Time of CC against the three fits, at worst on the four largest networks",
        "negligible",
        lambda results: _measure_relative_time(results, "SBM+CC"),
        require_below(NEGLIGIBLE_PERCENT),
        NETWORK_COUNT,
    ),
    Claim(
        "Time of WCC against the three fits, at worst on the four largest networks",
        "negligible; 0.9% on CEN",  # 1.4 hours against 38.7 + 66.5 + 54.2
        lambda results: _measure_relative_time(results, "SBM+WCC"),
        require_below(NEGLIGIBLE_PERCENT),
        NETWORK_COUNT,
    ),
)
