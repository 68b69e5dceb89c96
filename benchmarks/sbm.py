"""Time SBM selection beside graph-tool on real networks, one thread each.

Prints a Markdown table for each set of networks. graph-tool scores every fit. The two
main sets take about 25 minutes and the nested ones 4, nearly all of it graph-tool's.
"""

import argparse
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import numpy as np

import wellknit as wk
from wellknit.sbm.graph_tool_engine import create_state
from wellknit.sbm.models import FLAT_MODELS
from wellknit.sbm.weights import create_model_input

SETS = {
    # The search's constants were chosen while looking at these,
    "tuning": "polblogs plant_pol_robertson chicago_road bitcoin_trust internet_as jdk chess "
    "movielens_100k reactome google email_enron",
    # and never at these.
    "held-out": "bitcoin_alpha openflights paris_transportation advogato anybeat inploid jung "
    "nematode_mammal topology pgp_strong linux cit-HepPh",
    "small": "sa_companies plant_pol_kato unicodelang dnc",
    # The same split for the nested search, which has constants of its own.
    "nested-tuning": "collins_yeast power polblogs plant_pol_robertson bitcoin_alpha openflights "
    "chicago_road advogato jung reactome",
    "nested-held-out": "interactome_vidal bible_nouns dnc internet_as jdk chess",
}


@dataclass(frozen=True)
class Comparison:
    speed_up: float
    description_length_ratios: dict[str, float]  # native over graph-tool, by model


def find_network(name: str, data: Path) -> wk.Network:
    return wk.read_network(next(data.glob(f"*/{name}.*")), weights=False).plain()


def time_fit(function: Callable[..., wk.Fit], *arguments, **options) -> tuple[wk.Fit, float]:
    start = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - start


def score_with_graph_tool(fit: wk.Fit) -> float:
    model_input = create_model_input(fit.clustering.network, fit.weight_model or "auto", fit.model)
    state = create_state(model_input, fit.model, [fit.clustering.membership, *fit.hierarchy])
    return state.entropy() + model_input.log_jacobian


def compare_engines(name: str, network: wk.Network, models: tuple[str, ...]) -> Comparison:
    selected, seconds = time_fit(wk.fit_sbm, network, None if models[1:] else models[0], threads=1)
    reference = {
        model: time_fit(wk.fit_sbm, network, model, engine="graph-tool") for model in models
    }
    reference_seconds = sum(seconds for _, seconds in reference.values())
    reference_totals = {model: fit.description_length for model, (fit, _) in reference.items()}
    # Fitting one model gives the same result as it has in the timed selection.
    ratios = {
        model: score_with_graph_tool(wk.fit_sbm(network, model, threads=1))
        / reference_totals[model]
        for model in models
    }
    if models[1:]:
        ratios["selected"] = score_with_graph_tool(selected) / min(reference_totals.values())
    print_row(
        name,
        f"{network.edge_count:,}",
        f"{reference_seconds:.1f}",
        f"{seconds:.3f}",
        f"{reference_seconds / seconds:.0f}",
        *map(format_percent, ratios.values()),
    )
    return Comparison(reference_seconds / seconds, ratios)


def format_percent(ratio: float) -> str:
    return f"{100 * (ratio - 1):+.2f}%"


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def run_set(name: str, data: Path) -> None:
    models = ("nested",) if name.startswith("nested") else FLAT_MODELS
    columns = (*models, "selected") if models[1:] else models
    print_row(name, "Edges", "graph-tool, s", "wellknit, s", "Ratio", *columns)
    print("|---|" + "--:|" * (4 + len(columns)))
    rows = [compare_engines(each, find_network(each, data), models) for each in SETS[name].split()]
    ratios = np.array([list(row.description_length_ratios.values()) for row in rows])
    speed_up = geometric_mean(row.speed_up for row in rows)
    means = (format_percent(geometric_mean(column)) for column in ratios.T)
    print_row("**geometric mean**", "", "", "", f"**{speed_up:.0f}**", *means)
    print()


def run_sets(description: str, sets: Iterable[str], run: Callable[[str, Path], None]) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="holds DIRECTORY/NETWORK.* files")
    parser.add_argument("--sets", nargs="+", choices=list(sets), default=list(sets))
    options = parser.parse_args()
    for engine in ("native", "graph-tool"):  # keeps imports out of the first timing
        wk.fit_sbm(np.array([[0, 1]]), engine=engine)
    for name in options.sets:
        run(name, options.data)


if __name__ == "__main__":
    run_sets(__doc__, SETS, run_set)
