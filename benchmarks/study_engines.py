"""Set two finished runs of the workflow side by side, on the networks of the second.

Prints two Markdown tables: the claims that the second run tests, and each network's selected SBM.
It fits nothing. docs/reproduction.md says how to make the runs.
"""

import argparse
from pathlib import Path

import pandas as pd

from wellknit_study.claims import EXPERIMENTS, tabulate_claims
from wellknit_study.figures.documents import format_markdown
from wellknit_study.figures.results import Results

ENGINES = ("native", "graph-tool")


def read_run(summary: Path) -> dict[str, Results]:
    return {name: Results.read(summary / "gathered" / name) for name in EXPERIMENTS}


def select_networks(results: Results, networks: pd.Series[str]) -> Results:
    return Results(*(table[table["network"].isin(networks)] for table in vars(results).values()))


def format_claims(native: dict[str, Results], graph_tool: dict[str, Results]) -> pd.DataFrame:
    tables = [tabulate_claims(run) for run in (native, graph_tool)]
    cells = tables[0][["claim", "published"]].rename(columns=str.capitalize)
    for engine, table in zip(ENGINES, tables, strict=True):
        cells[engine] = table["this_run"] + ": " + table["verdict"]
    return cells[tables[1]["verdict"] != "not tested"]


def format_selected_fits(results: Results) -> pd.DataFrame:
    runs = results.runs.query("status == 'ok' and replicate == 1").set_index("network")
    fits, components = runs.query("treatment == 'none'"), runs.query("treatment == 'cc'")
    return pd.DataFrame(
        {
            "Model": fits["model"],
            "Description length": fits["description_length"].map("{:,.0f}".format),
            "Disconnected (%)": (fits["disconnected"] / fits["clusters"] * 100).map(
                "{:.0f}".format
            ),
            "Coverage after CC (%)": components["coverage"].map("{:.0f}".format),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("native", type=Path, help="the native run's directory under summaries/")
    parser.add_argument("graph_tool", type=Path, help="the graph-tool run's directory")
    arguments = parser.parse_args()
    graph_tool = read_run(arguments.graph_tool)
    native = {
        name: select_networks(results, graph_tool[name].runs["network"])
        for name, results in read_run(arguments.native).items()
    }
    print(format_markdown(format_claims(native, graph_tool)))
    print(f"Each cell is {' / '.join(ENGINES)}.\n")
    pairs = format_selected_fits(native["exp1"]) + " / " + format_selected_fits(graph_tool["exp1"])
    print(format_markdown(pairs.dropna().reset_index(names="Network")))


if __name__ == "__main__":
    main()
