# The files that the experiments' figures and tables read and write.

import wellknit
import wellknit_study

# The code that draws is an input, so restyling a figure redraws it, and refits nothing.
PLOTTING_CODE = [
    *sorted(Path(wellknit_study.__path__[0]).glob("figures/*.py")),
    *sorted(Path(wellknit_study.__path__[0]).glob("claims/*.py")),
    Path(wellknit.__file__).parent / "plots" / "style.py",
]


def get_gathered_tables(experiment):
    return [gathered(experiment, table) for table in COLUMNS]


def add_to_report(experiment, category, name, suffix):
    labels = {"item": name.replace("_", " ").title(), "format": suffix.upper()}
    path = f"{SUMMARY}/{experiment}/{name}.{suffix}"
    return report(path, caption=f"../report/{name}.rst", category=category, labels=labels)


def get_figure_files(experiment, category, names):
    """The files of each figure or table. A table also comes as Markdown."""
    return [
        add_to_report(experiment, category, name, suffix)
        for name in names
        for suffix in ["png", "pdf", "csv"] + ["md"] * name.startswith("table")
    ]
