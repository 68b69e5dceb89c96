"""Why SBMs disconnect: what CC does to each component of the description length."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from wellknit.plots.style import BLACK, GREY, format_count

from ..columns import COMPONENTS
from .drawing import create_figure
from .labels import format_with_range
from .results import Results, select_non_bipartite

TERMS = {
    "adjacency": "\N{MINUS SIGN}log p(A|b,e,k)",
    "degrees": "\N{MINUS SIGN}log p(k|b,e)",
    "partition": "\N{MINUS SIGN}log p(b)",
    "edge_counts": "\N{MINUS SIGN}log p(e)",
    "total": "DL(A,b)",
}
EXAMPLE_NETWORK = "linux"
# Where CC only renames the blocks, the sums differ by rounding; that must not count as a sign.
DECIMALS = 3
KEY = ["network", "nodes", "replicate", "selected_model"]


def compute_term_changes(results: Results) -> pd.DataFrame:
    """Each term of every degree-corrected fit: `untreated`, after `cc`, and their `difference`."""
    lengths = select_non_bipartite(results.description_lengths).query("status == 'ok'")

    def select_terms(treatment: str, name: str) -> pd.DataFrame:
        return lengths[lengths["treatment"] == treatment].melt(KEY, list(TERMS), "term", name)

    table = select_terms("none", "untreated").merge(select_terms("cc", "cc"), on=[*KEY, "term"])
    return table.assign(difference=(table["cc"] - table["untreated"]).round(DECIMALS))


def tabulate_differences(results: Results) -> pd.DataFrame:
    """Figure 8: the changes on the networks that select the degree-corrected model."""
    return compute_term_changes(results).query("selected_model == 'dc'")


def tabulate_example(results: Results) -> pd.DataFrame:
    """Table 1: the changes on linux or, in a run without it, on the largest network."""
    table = compute_term_changes(results)
    example = table[table["network"] == EXAMPLE_NETWORK]
    return table[table["network"].isin(table["network"].tail(1))] if example.empty else example


def tabulate_flips(results: Results) -> pd.DataFrame:
    """Whether each fit of Figure 8 is preferred to its CC only because of the edge-count term."""
    table = tabulate_differences(results).pivot(index=KEY[:3], columns="term", values="difference")
    table = table.reindex(columns=list(TERMS))
    without_edge_counts = (table["total"] - table["edge_counts"]).round(DECIMALS)
    flips = table[["total"]].assign(
        without_edge_counts=without_edge_counts,
        flips=(table["total"] > 0) & (without_edge_counts < 0),
    )
    return flips.rename_axis(columns=None).reset_index()


def format_example_cells(table: pd.DataFrame) -> pd.DataFrame:
    cells = {f"Quantity on {table['network'].iloc[0]}": list(TERMS.values())}
    headings = {"untreated": "SBM(DC)", "cc": "SBM(DC)+CC", "difference": "Difference"}
    for column, heading in headings.items():
        summary = table.groupby("term")[column].agg(["mean", "min", "max"]).loc[list(TERMS)]
        cells[heading] = [
            format_with_range(mean, low, high, ",.0f") for mean, low, high in summary.to_numpy()
        ]
    return pd.DataFrame(cells)


def format_flip_cells(table: pd.DataFrame) -> pd.DataFrame:
    tests = {
        "Select the degree-corrected model": table["total"].notna(),
        "Prefer the untreated fit": table["total"] > 0,
        f"Prefer CC instead, without {TERMS['edge_counts']}": table["flips"],
    }
    counts = [test.groupby(table["replicate"]).sum() for test in tests.values()]
    texts = [format_with_range(round(n.mean(), 1), n.min(), n.max(), "g") for n in counts]
    return pd.DataFrame({"Networks that": list(tests), "Count": texts})


def draw_differences(table: pd.DataFrame) -> Figure:
    import seaborn as sns

    fits = table[table["term"].isin(COMPONENTS)].replace({"term": TERMS})
    means = fits.groupby(["term", "network"], sort=False)["difference"].mean().reset_index()
    figure = create_figure(3.6, 5.2)
    axes = figure.subplots()
    axes.axhline(0, color=BLACK, linestyle=":")
    shared = {"x": "term", "y": "difference", "ax": axes}
    sns.boxplot(means, width=0.55, whis=(0, 100), color=GREY, linecolor=BLACK, **shared)
    axes.set_yscale("symlog", linthresh=10)
    sns.swarmplot(fits, size=2.2, color=BLACK, alpha=0.5, warn_thresh=1, **shared)
    axes.yaxis.set_major_formatter(EngFormatter(sep=""))
    axes.set(xlabel="", ylabel="SBM(DC)+CC \N{MINUS SIGN} SBM(DC), in nats\nbelow 0 favours CC")
    networks = format_count(fits["network"].nunique(), "network")
    axes.set_title(f"{networks} selecting SBM(DC)", weight="bold")
    axes.grid(axis="y")
    return figure
