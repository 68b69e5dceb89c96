"""The networks on which accuracy is measured."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

import wellknit as wk

# No constant of `auto` was chosen on these four families: purchases, brains, sport, politics.
HELD_OUT = {
    *("polbooks", "amazon_computers", "trivago_japan", "walmart_baskets"),
    *("fly_mushroom_body", "fly_larva_brain", "celegans_chemical"),
    *("football", "soccer_friendlies"),
    *("house_cosponsors", "senate_bills_bipartite", "twitter_us_retweets", "polblogs_directed"),
}
GENERATORS = {
    "reccs": (wk.reccs, wk.Method("leiden-cpm", resolution=0.01)),
    "ec_cpm": (wk.ec_sbm, wk.Method("leiden-cpm", resolution=0.1)),
    "ec_mod": (wk.ec_sbm, wk.Method("leiden-mod")),
    "ec_sbm": (wk.ec_sbm, wk.Method("sbm")),
}


@dataclass(frozen=True)
class Case:
    suite: str
    name: str
    network: wk.Network
    truth: np.ndarray  # the group of each node, or -1 if it has no label


def read_real_network(name: str, data: Path) -> wk.Network:
    paths = (path for path in data.glob(f"*/{name}.*") if ".truth." not in path.name)
    return wk.read_network(next(paths), plain=True)


def generate_look_alikes(suite: str, names: list[str], data: Path) -> Iterator[Case]:
    for name in names:
        network = read_real_network(name, data)
        for kind, (generate, method) in GENERATORS.items():
            clusters = wk.cluster(network, method, threads=1).clustering
            truth = generate(network, clusters, seed=1, threads=1).truth
            yield Case(suite, f"{name}_{kind}", truth.network, truth.membership)


def load_planted_cases(data: Path) -> Iterator[Case]:
    """Yield networks whose clusters are known. A node in none is a cluster of its own."""
    for directory, edges, groups in (
        ("authors/ecsbm_dnc", "edge.csv.gz", "ground_truth.csv.gz"),
        ("authors/ecsbm_topology", "edge.csv.gz", "ground_truth.csv.gz"),
        ("lfr/n10000_mu0.3", "network.dat.gz", "community.dat.gz"),
        ("lfr/n10000_mu0.5", "network.dat.gz", "community.dat.gz"),
    ):
        network = wk.read_network(data / directory / edges)
        truth = wk.read_clustering(data / directory / groups, network)
        yield Case("mixed", Path(directory).name, network, truth.membership)
    for mu in (0.5, 0.6, 0.7):
        truth = wk.lfr(wk.LfrParameters(nodes=10_000, mean_degree=20, mu=mu), seed=1).truth
        yield Case("mixed", f"lfr_mu{mu}", truth.network, truth.membership)
    yield from generate_look_alikes("mixed", ["chess", "pgp_strong"], data)
    yield from generate_look_alikes(
        "look-alikes", ["as_countries", "email_enron", "graphchallenge_hh_5k"], data
    )
    yield from generate_look_alikes("hubs", ["anybeat", "bitcoin_trust", "openflights"], data)


def load_labelled_cases(data: Path) -> Iterator[Case]:
    """Yield real networks with labels, with their weights and direction."""
    directory = data / "labelled"
    with (directory / "SOURCES.tsv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    for row in rows:
        name, directed = row["name"], row["directed"] == "yes"
        network = wk.read_network(directory / f"{name}.edges.csv.gz", directed=directed)
        labels = pd.read_csv(directory / f"{name}.truth.csv.gz", dtype=str, keep_default_na=False)
        truth = pd.Series(labels.iloc[:, 1].array, labels.iloc[:, 0]).reindex(network.labels)
        yield Case(
            "held out" if name in HELD_OUT else "tuning", name, network, pd.factorize(truth)[0]
        )
