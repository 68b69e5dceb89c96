"""A claim of the paper: what was published, how a run measures it, and when the two agree."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from ..figures.results import Results

# Five is the fewest networks on which a unanimous sign test is significant: 2^-5 < 0.05.
MIN_NETWORK_COUNT = 5


@dataclass(frozen=True)
class Rule:
    """When measured values agree with the paper. The text and the test share their numbers."""

    text: str
    predicate: Callable[[pd.Series[float]], bool]


@dataclass(frozen=True)
class Measurement:
    """Named values, NaN if missing. `network_count` is that of the smallest group compared."""

    values: pd.Series[float]
    network_count: int
    template: str = "{:.1f}%"

    @property
    def is_complete(self) -> bool:
        return self.network_count > 0 and not self.values.isna().any()

    def __str__(self) -> str:
        texts = (f"{name} {self.template.format(value)}" for name, value in self.values.items())
        return ", ".join(text.strip() for text in texts)


@dataclass(frozen=True)
class Claim:
    statement: str
    published: str
    measure: Callable[[Results], Measurement]
    rule: Rule
    min_network_count: int = MIN_NETWORK_COUNT

    def evaluate(self, results: Results) -> dict[str, str | int]:
        measurement = self.measure(results)
        if measurement.is_complete and measurement.network_count >= self.min_network_count:
            verdict = "agrees" if self.rule.predicate(measurement.values) else "disagrees"
        else:
            verdict = "not tested"
        return {
            "claim": self.statement,
            "published": self.published,
            "this_run": str(measurement) if measurement.is_complete else "",
            "verdict": verdict,
            "rule": self.rule.text,
            "networks": measurement.network_count,
            "networks_needed": self.min_network_count,
        }


def measure_value(value: float, network_count: int, template: str = "{:.1f}%") -> Measurement:
    return Measurement(pd.Series({"": value}, dtype=float), network_count, template)


def measure_mean(percentages: pd.Series[float]) -> Measurement:
    """The mean of one percentage per network."""
    return measure_value(percentages.mean(), percentages.count())


def measure_count(networks: pd.Series[bool]) -> Measurement:
    """The number of networks for which a condition holds."""
    return measure_value(networks.sum(), len(networks), "on {:.0f}")


def require_near(published: float, points: float) -> Rule:
    return Rule(
        f"within {points:g} points of {published:g}",
        lambda values: bool((values - published).abs().max() <= points),
    )


def require_near_ratio(published: float, percent: float) -> Rule:
    return Rule(
        f"within {percent:g}%",
        lambda values: bool(100 * (values / published - 1).abs().max() <= percent),
    )


def require_above(limit: float) -> Rule:
    return Rule(f"above {limit:g}", lambda values: bool(values.min() > limit))


def require_below(limit: float) -> Rule:
    return Rule(f"below {limit:g}", lambda values: bool(values.max() < limit))


def require_max_range(points: float) -> Rule:
    return Rule(
        f"at most {points:g} points apart", lambda values: values.max() - values.min() <= points
    )


def require_lead(points: float) -> Rule:
    return Rule(
        f"the first is over {points:g} points higher",
        lambda values: values.iloc[0] - values.iloc[1:].max() > points,
    )


ON_NONE = Rule("on no network", lambda values: bool(values.max() == 0))
ON_SOME = Rule("on at least one", lambda values: bool(values.min() > 0))
FIRST_HIGHEST = Rule("the first is highest", lambda values: values.iloc[0] > values.iloc[1:].max())
FIRST_LOWEST = Rule("the first is lowest", lambda values: values.iloc[0] < values.iloc[1:].min())
DECREASING = Rule("each is below the last", lambda values: bool(values.diff().max() < 0))

# A run's networks are seldom the paper's own sample, so a mean or percentage has this
# tolerance: about two standard errors for 30 networks that differ by 25 points.
SAMPLE_POINTS = 10
