"""The steps that download, read or generate a network."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

import wellknit as wk

from .job import Job
from .records import Record, Status


def download_network(job: Job) -> Record:
    """Fill the cache, so that the jobs that follow need no connection."""
    from wellknit.sources import Unavailable, fetch_file  # slow to import

    try:
        fetch_file(
            job.parameters["source"], sha256=job.parameters["sha256"], **_get_directories(job)
        )
        if job.parameters["truth"]:
            fetch_file(job.parameters["truth"], **_get_directories(job))
    except Unavailable as error:
        return Record(Status.UNAVAILABLE, reason=str(error))
    return Record()


def prepare_network(job: Job) -> Record:
    from wellknit.sources import Unavailable, fetch_file, fetch_network

    source, truth, reading = (job.parameters[key] for key in ("source", "truth", "reading"))
    options = (reading or {"weights": False, "directed": False}) | {"threads": job.threads}
    directories, values = _get_directories(job), {}
    try:
        if source.startswith("networkx:"):
            network = fetch_network(source, **options, **directories)
        else:
            path = fetch_file(source, sha256=job.parameters["sha256"], **directories)
            network = wk.read_network(path, **options)
            if path.name.endswith(".gt.zst"):  # unlike an edge list, it keeps isolated nodes
                values["listed_nodes"] = network.node_count
        network = network if reading else network.plain()
        if not truth or source.startswith("netzschleuder:"):
            network = network.subgraph(network.degrees > 0)  # the paper used edge lists
        if truth:
            _write_truth(wk.read_clustering(fetch_file(truth, **directories), network), job)
    except Unavailable as error:
        return Record(Status.UNAVAILABLE, reason=str(error))
    values |= _write_network(network, job)
    reason = find_count_mismatch(values, job.parameters["expected_counts"])
    return Record(Status.MISMATCH if reason else Status.OK, reason, values=values)


def find_count_mismatch(values: Mapping[str, Any], expected: Mapping[str, int]) -> str | None:
    for name, count in expected.items():
        if values.get(name, count) != count:
            return f"it has {values[name]:,} {name} and the sheet has {count:,}, so it is left out"
    return None


def generate_network(job: Job) -> Record:
    """Generate from LFR parameters or, without them, from the base network and its fit."""
    kind, seed = job.parameters["kind"], job.parameters["seed"]
    if job.parameters["lfr"]:
        generated = wk.lfr(wk.LfrParameters(**job.parameters["lfr"]), seed=seed)
    else:
        base = read_network(job)
        clustering = wk.read_clustering(job.input["clusterings"][0], base, header=True)
        if kind == "lfr":
            generated = wk.lfr(wk.fit_lfr(base, clustering), seed=seed)
        elif kind == "reccs":
            generated = wk.reccs(
                base, clustering, version=job.parameters["reccs_version"], seed=seed
            )
        else:
            generated = wk.ec_sbm(base, clustering, seed=seed)
    wk.write_clustering(generated.truth, job.output["truth"])
    values = _write_network(generated.network, job) | {"realised": dict(generated.report)}
    return Record(seed=seed, values=values)


def read_network(job: Job) -> wk.Network:
    directed = Record.read(job.input["network"][0]).values.get("directed", False)
    return wk.read_network(
        job.input["edges"][0], header=True, directed=directed, threads=job.threads
    )


def _get_directories(job: Job) -> dict[str, Any]:
    mirror = job.parameters["mirror"]
    return {"cache": Path(job.download_directory), "mirror": Path(mirror) if mirror else None}


def _write_network(network: wk.Network, job: Job) -> dict[str, Any]:
    wk.write_network(network, job.output["edges"])
    values = {"nodes": network.node_count, "edges": network.edge_count}
    values |= {"directed": network.directed, "weighted": network.weighted}
    return values | {"bipartite": wk.is_bipartite(network)}


def _write_truth(truth: wk.Clustering, job: Job) -> None:
    """Write only the labelled nodes, so that scoring can still identify the others."""
    import pandas as pd

    labels = truth.cluster_names if truth.cluster_labels is None else truth.cluster_labels
    is_labelled = np.array([label is not None for label in labels])[truth.membership]
    rows = {"node_id": truth.network.keys, "cluster_id": truth.cluster_names[truth.membership]}
    wk.write_table(pd.DataFrame(rows)[is_labelled], job.output["truth"])


STEPS = {"download": download_network, "prepare": prepare_network, "generate": generate_network}
