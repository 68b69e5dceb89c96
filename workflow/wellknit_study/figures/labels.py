"""The labels and number formats of the figures and tables."""

import math
from collections.abc import Iterable

import pandas as pd

METHODS = {
    "auto": "Auto",
    "auto-communities": "Auto (communities)",
    "sbm": "SBM",
    "sbm-dc": "SBM(DC)",
    "sbm-ndc": "SBM(non-DC)",
    "sbm-pp": "SBM(PP)",
    "sbm-connected": "Connected SBM",
    "sbm-nested": "Nested SBM",
    "leiden-cpm": "Leiden-CPM",
    "leiden-mod": "Leiden-mod",
    "infomap": "Infomap",
}
PAPER_CPM = "leiden-cpm@0.001"
TREATMENTS = {"none": "", "cc": "+CC", "wcc": "+WCC", "cm": "+CM"}
GENERATORS = {"lfr": "LFR", "reccs": "RECCS", "ec-sbm": "EC-SBM"}
KINDS = {"real": "real", **GENERATORS}
FAILURES = {"time-out": "time-out", "out-of-memory": "oom", "unavailable": "N/A"}
MISSING = "\N{EN DASH}"


def format_method_label(method: str) -> str:
    """
    >>> format_method_label("leiden-cpm@0.01"), format_method_label("mine")
    ('Leiden-CPM(0.01)', 'mine')
    """
    name, _, resolution = method.partition("@")
    return METHODS.get(name, name) + (f"({resolution})" if resolution else "")


def sort_methods(methods: Iterable[str]) -> list[str]:
    """The distinct `methods` in the order of METHODS, then the others by name and resolution."""

    def get_sort_key(method: str) -> tuple[int, str, float]:
        name, _, resolution = method.partition("@")
        return [*METHODS, name].index(name), name, float(resolution or 0)

    return sorted(set(methods), key=get_sort_key)


def format_run_label(method: str, treatment: str) -> str:
    """
    >>> format_run_label("leiden-mod", "wcc")
    'Leiden-mod+WCC'
    """
    return format_method_label(method) + TREATMENTS[treatment]


def format_run_labels(table: pd.DataFrame) -> pd.Series[str]:
    """The name of each row's method and treatment."""
    names = map(format_run_label, table["method"], table["treatment"], strict=True)
    return pd.Series(list(names), index=table.index, dtype=str)


def format_with_range(mean: float, low: float, high: float, format_spec: str) -> str:
    """A mean, with the range of its replicates where they differ in print.

    >>> format_with_range(64.04, 63.2, 65.0, ".1f"), format_with_range(7.0, 6.99, 7.01, ".1f")
    ('64.0 (63.2 to 65.0)', '7.0')
    """
    if math.isnan(mean):
        return MISSING
    lowest, highest = format(low, format_spec), format(high, format_spec)
    return format(mean, format_spec) + ("" if lowest == highest else f" ({lowest} to {highest})")


def format_failure_counts(time_out: int, out_of_memory: int) -> str:
    """
    >>> format_failure_counts(2, 0)
    ' [2 time-out]'
    """
    counts = {"time-out": time_out, "out-of-memory": out_of_memory}
    return "".join(f" [{n} {FAILURES[status]}]" for status, n in counts.items() if n)


def format_duration(seconds: float) -> str:
    """Three significant digits below a minute, and else hours:minutes:seconds.

    >>> [format_duration(seconds) for seconds in (139_320.4, 59.999, 2.345, 0.00042)]
    ['38:42:00', '0:01:00', '2.35 s', '0.42 ms']
    """
    if (rounded := float(f"{seconds:.3g}")) < 60:
        return f"{rounded:g} s" if rounded >= 1 else f"{1000 * rounded:g} ms"
    minutes, remainder = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{remainder:02}"
