"""Time weighted and directed block models beside graph-tool, one thread each.

Prints a Markdown table for each set of networks. graph-tool scores every fit.
"""

from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from sbm import format_percent, print_row, run_sets, score_with_graph_tool, time_fit

import wellknit as wk
from wellknit.sbm.graph_tool_engine import import_graph_tool


@dataclass(frozen=True)
class Case:
    name: str
    directed: bool
    weight_model: str | None = None
    models: tuple[str | None, ...] = (None, "nested")  # None is the selection

    def read_network(self, data: Path) -> wk.Network:
        collection = import_graph_tool().collection
        path = next(data.glob(f"*/{self.name}.*[tv].gz"), None)
        if path is None:
            return wk.as_network(collection.data[self.name], weights="value")
        return wk.read_network(
            next(data.glob(f"*/{self.name}.edges.*"), path),
            weights=None if self.weight_model else False,
            directed=self.directed,
        )


SETS = {
    "tuning": (
        Case("sp_school_day1", False, "geometric"),
        Case("fly_mushroom_body", True, "poisson"),
        # graph-tool's nested search takes minutes under the normal model, which would flatter us.
        Case("us_airports", True, "log-normal", (None,)),
        Case("hsbm_wikipedia", False, "counts"),
        Case("polblogs_directed", True),
    ),
    "held-out": (
        Case("email_eu_core", True),
        Case("hep-th", False, "exponential"),
        Case("cond-mat", False, "log-normal", (None,)),
        Case("graphchallenge_hh_5k", True),
        Case("astro-ph", False, "normal", models=("dc",)),
        Case("cit-HepPh", True, models=("dc",)),
    ),
}


def compare_engines(case: Case, network: wk.Network, model: str | None) -> tuple[float, float]:
    """Return the native engine's speed-up, and its description length relative to graph-tool's."""
    options = {"weight_model": case.weight_model or "auto", "threads": 1}
    native, seconds = time_fit(wk.fit_sbm, network, model, **options)
    reference, reference_seconds = time_fit(
        wk.fit_sbm, network, model, engine="graph-tool", **options
    )
    difference = score_with_graph_tool(native) - reference.description_length
    ratio = 1 + difference / abs(reference.description_length)
    data = ", ".join(filter(None, ["directed" * case.directed, case.weight_model]))
    times = f"{reference_seconds:.1f}", f"{seconds:.3f}", f"{reference_seconds / seconds:.0f}"
    print_row(
        case.name,
        data,
        f"{len(network.ties().sources):,}",
        model or "selected",
        *times,
        format_percent(ratio),
    )
    return reference_seconds / seconds, ratio


def run_set(name: str, data: Path) -> None:
    print_row(name, "Data", "Edges", "Model", "graph-tool, s", "wellknit, s", "Ratio", "DL")
    print("|---|---|--:|---|--:|--:|--:|--:|")
    rows = []
    for case in SETS[name]:
        network = case.read_network(data)
        rows += [compare_engines(case, network, model) for model in case.models]
    speed_up, ratio = map(geometric_mean, zip(*rows, strict=True))
    print_row("**geometric mean**", *[""] * 5, f"**{speed_up:.0f}**", format_percent(ratio))
    print()


if __name__ == "__main__":
    run_sets(__doc__, SETS, run_set)
