"""The clustering methods. The command, CM and the workflow all take them from this table."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, replace

from ..auto.method import find_structure
from ..core.network import Network
from ..io.inputs import NetworkLike, as_network
from ..runtime.errors import InputError
from ..runtime.seeds import validate_seed
from ..sbm.fitting import fit_sbm
from ..sbm.levels import LevelsLike
from ..sbm.models import check_search
from ..sbm.weights import check_weight_model
from .peers import run_infomap, run_leiden
from .result import Clustered, validate_granularity

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Method:
    """A clustering method with its settings.

    Attributes:
        name: "auto", "sbm", "sbm-dc", "sbm-ndc", "sbm-pp", "sbm-nested", "sbm-connected",
            "leiden-mod", "leiden-cpm" or "infomap".
        resolution: higher gives smaller groups. By default `auto` chooses it for its communities,
            and Leiden takes 1 for modularity and 0.01 for CPM.
        engine: what fits the "sbm" methods, "native" or "graph-tool".
        seed: one seed gives one result.
        effort: more makes a block model search for longer, and `auto` make more runs.
        weight_model: how a block model describes the weights; see `fit_sbm`.
        communities: for `auto`, how many to find; by default the data decide.
        initial: for a block model, the clustering or hierarchy to start from; see `fit_sbm`.
        block_count: for a flat block model, the exact number of blocks.

    >>> import networkx as nx
    >>> Method("leiden-cpm", resolution=0.5).run(nx.barbell_graph(5, 0)).clustering
    Clustering(2 clusters, 100.0% coverage)
    """

    name: str = "auto"
    resolution: float | None = None
    engine: str = "native"
    seed: int = 0
    effort: float = 1.0
    weight_model: str = "auto"
    communities: int | None = None
    initial: LevelsLike | None = None
    block_count: int | None = None

    def __post_init__(self) -> None:
        if self.name not in METHODS:
            raise InputError(f"no method is called {self.name!r}; choose {', '.join(METHODS)}")
        is_refit = self.initial is not None or self.block_count is not None
        if is_refit and not self.name.startswith("sbm"):
            raise InputError(
                f"{self.name} takes no initial clustering or block count; choose an sbm method"
            )
        check_search(self.engine, self.effort)
        check_weight_model(self.weight_model)
        object.__setattr__(self, "seed", validate_seed(self.seed))
        if self.resolution is not None and not self.name.startswith(("auto", "leiden")):
            raise InputError(f"{self.name} takes no resolution; only auto and Leiden do")
        if self.communities is not None and self.name != "auto":
            raise InputError(f"{self.name} takes no number of communities; only auto does")
        validate_granularity(self.resolution, self.communities)

    def run(
        self, network: NetworkLike, *, threads: int | None = None, progress: bool = False
    ) -> Clustered:
        """Cluster a network, with no treatment.

        Args:
            network: the network, in any form that `as_network` takes.
            threads: how many to use, by default one for each core. The result is the same on any.
            progress: whether long work shows its progress on standard error.
        """
        return METHODS[self.name](self.read(network), self, threads, progress)

    def read(self, network: NetworkLike) -> Network:
        """`as_network(network)`, with negative weights if the weight model takes them."""
        return as_network(network, signed=self.weight_model == "normal")

    def get_reclustering_method(self) -> Method:
        """Return the method for CM's pieces. An ensemble for each would take too long."""
        if self.name == "auto":
            return replace(self, name="sbm", resolution=None, communities=None)
        return replace(self, initial=None, block_count=None)  # they describe the whole network

    def warn_unused_inputs(self, network: Network) -> None:
        """Log what `network` or the settings hold that this method makes no use of."""
        if isinstance(METHODS[self.name], _BlockModel):
            if self.name == "sbm-pp" and network.directed:
                logger.info("sbm-pp ignores direction")
            return
        weights = network.ties().weights if network.weighted else None
        if self.name == "auto" and weights is not None and weights.min(initial=0) < 0:
            logger.info("auto reads a negative weight as no edge; --method sbm models signs")
        elif self.weight_model != "auto" and weights is not None:
            logger.info("%s uses the weights directly, and ignores the weight model", self.name)
        if self.name == "auto" and network.directed:
            logger.info("auto adds up an edge's two directions; --method sbm models direction")
        if self.engine != "native":
            logger.info("%s ignores the engine, which only fits the sbm methods", self.name)
        if network.types is not None and not network.two_mode:
            logger.info("%s ignores the node types; --method sbm keeps them apart", self.name)


def as_method(method: Method | str) -> Method:
    """`method` itself, or the `Method` of that name with the default settings."""
    return method if isinstance(method, Method) else Method(method)


def _run_auto(network: Network, method: Method, threads: int | None, progress: bool) -> Clustered:
    structure = find_structure(
        network,
        resolution=method.resolution,
        community_count=method.communities,
        seed=method.seed,
        effort=method.effort,
        threads=threads,
        progress=progress,
    )
    return Clustered(structure.clusters, structure.clusters, structure=structure)


def _run_infomap(
    network: Network, method: Method, _threads: int | None, _progress: bool
) -> Clustered:
    clustering = run_infomap(network, method.seed)
    return Clustered(clustering, clustering)


@dataclass(frozen=True)
class _BlockModel:
    model: str | None
    connected: bool = False

    def __call__(
        self, network: Network, method: Method, threads: int | None, progress: bool
    ) -> Clustered:
        fit = fit_sbm(
            network,
            self.model,
            initial=method.initial,
            block_count=method.block_count,
            weight_model=method.weight_model,
            connected=self.connected,
            engine=method.engine,
            seed=method.seed,
            effort=method.effort,
            threads=threads,
            progress=progress,
        )
        return Clustered(
            fit.clustering,
            fit.clustering,
            fit.model,
            fit.description_length,
            weight_model=fit.weight_model,
            model_levels=fit.levels if self.model == "nested" else (),
        )


@dataclass(frozen=True)
class _Leiden:
    objective: str
    default_resolution: float

    def __call__(
        self, network: Network, method: Method, threads: int | None, progress: bool
    ) -> Clustered:
        resolution = self.default_resolution if method.resolution is None else method.resolution
        clustering = run_leiden(network, self.objective, resolution, method.seed)
        return Clustered(clustering, clustering)


METHODS: dict[str, Callable[[Network, Method, int | None, bool], Clustered]] = {
    "auto": _run_auto,
    "sbm": _BlockModel(None),
    "sbm-dc": _BlockModel("dc"),
    "sbm-ndc": _BlockModel("ndc"),
    "sbm-pp": _BlockModel("pp"),
    "sbm-nested": _BlockModel("nested"),
    "sbm-connected": _BlockModel(None, connected=True),
    "leiden-mod": _Leiden("modularity", default_resolution=1.0),
    "leiden-cpm": _Leiden("CPM", default_resolution=0.01),
    "infomap": _run_infomap,
}
