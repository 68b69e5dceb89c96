"""The options and outputs that `cluster` and `treat` share: method, treatment and history."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import click

from ..api.advice import explain_low_coverage
from ..api.methods import METHODS, Method
from ..connectivity.history import History
from ..connectivity.profiles import profile
from ..connectivity.treatments import Treatment
from ..core.arrays import Labels
from ..core.clustering import Clustering
from ..core.network import Network
from ..io.writing.clusterings import write_clustering
from ..io.writing.tables import check_sheet_size, write_table
from ..sbm.models import ENGINES
from . import files, options
from .reading import Command
from .summary import summarize_clustering


@dataclass(frozen=True)
class Job:
    """A treatment and the files that it is to write."""

    method: Method
    treatment: str
    threshold: str
    min_size: int
    prune: bool
    threads: int | None
    output: Path
    history: Path | None
    plot: Path | None
    draw: Path | None

    def validate_output(self, network: Network) -> None:
        """Reject, before the run, a network that does not fit in the output file."""
        check_sheet_size(network.node_count, self.output)

    def get_keywords(self) -> dict[str, Any]:
        """The keywords that `cluster` and `treat` both take."""
        names = ("method", "treatment", "threshold", "min_size", "prune", "threads")
        return {name: getattr(self, name) for name in names} | {
            "history": bool(self.history),
            "progress": True,
        }

    def save(
        self,
        before: Clustering,
        after: Clustering,
        history: History | None,
        columns: Mapping[str, Labels] | None = None,
    ) -> dict[str, Any]:
        """Write everything, and return the summary."""
        write_clustering(after, self.output, columns)
        if history and self.history:
            write_table(history.to_frame(), self.history)
        if self.plot or self.draw:
            self.save_figures(before, after)
        advice = explain_low_coverage(before, after, self.min_size, has_communities=bool(columns))
        return {
            **summarize_clustering(after),
            "treatment": self.treatment,
            "clusters_before": before.cluster_count,
            "coverage_before": before.coverage,
        } | ({"advice": advice} if advice else {})

    def save_figures(self, before: Clustering, after: Clustering) -> None:
        from ..plots.clusters import draw_clusters
        from ..plots.connectivity import plot_treatment
        from ..plots.style import save_figure

        network = before.network
        if self.plot:
            profiles = (
                profile(network, clustering, threshold=self.threshold, threads=self.threads)
                for clustering in (before, after)
            )
            save_figure(plot_treatment(*profiles), self.plot)
        if self.draw:
            save_figure(draw_clusters(network, before, after), self.draw)


def add_method_option(default: str) -> Callable[[Command], Command]:
    """Add --method, which `add_job_options` consumes."""
    return click.option(
        "--method", type=click.Choice(list(METHODS)), default=default, help="The method."
    )


def add_job_options(command: Command) -> Command:
    """Add the options of a method and a treatment, and pass them to the command as `job`."""

    @click.option("-o", "--output", type=files.CLUSTERING, required=True, help="The clustering.")
    @click.option(
        "--resolution",
        type=float,
        help="For auto or Leiden: higher gives smaller groups.  "
        "[default: auto chooses, modularity 1, CPM 0.01]",
    )
    @click.option("--engine", type=click.Choice(ENGINES), default="native", help="For an SBM.")
    @click.option("--effort", default=1.0, help="For auto or an SBM: more takes longer.")
    @options.threshold
    @click.option("--min-size", default=1, help="Uncluster the nodes of smaller clusters.")
    @click.option(
        "--prune/--no-prune", default=True, help="For CM: drop nodes of low degree before each cut."
    )
    @click.option("--history", type=files.TABLE, help="Write a table of every split.")
    @click.option("--plot", type=files.FIGURE, help="Plot cut against size, before and after.")
    @click.option("--draw", type=files.FIGURE, help="Draw the network, with the cuts marked.")
    @options.seed
    @options.threads
    @functools.wraps(command)
    def call_with_job(method: str, **arguments: Any) -> None:
        settings = {
            name: arguments.pop(name) for name in ("resolution", "engine", "seed", "effort")
        }
        others = (arguments.pop(field.name) for field in fields(Job)[1:])
        job = Job(
            Method(method, weight_model=arguments["inputs"].weight_model, **settings), *others
        )
        Treatment.parse(job.treatment, job.threshold, job.min_size)  # before a large file is read
        command(job=job, **arguments)

    return call_with_job
