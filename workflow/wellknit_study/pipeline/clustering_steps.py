"""The steps that cluster a network, treat the clusters and measure them."""

import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

import wellknit as wk
from wellknit.connectivity.treatments import Treatment

from ..columns import COMPONENTS, CONNECTIVITY
from .external_methods import run_command
from .job import Job
from .network_steps import read_network
from .records import Record, Status
from .runs import AUTO, COMMUNITIES, Variant


def fit_method(job: Job) -> Record:
    network = read_network(job)
    if job.parameters["external_method"]:
        return _fit_external_method(job, network)
    method = _create_method(job)
    wk.cluster(_create_warm_up_input().network, method, treatment="none", threads=1)
    start = time.perf_counter()
    result = wk.cluster(network, method, treatment="none", threads=job.threads)
    seconds = time.perf_counter() - start
    if result.communities:
        wk.write_table(result.to_frame(), job.output["clustering"])
    else:
        wk.write_clustering(result.clustering, job.output["clustering"])
    values = {"model": result.model, "description_length": result.description_length}
    return Record(seconds=seconds, values=values)


def treat_clustering(job: Job) -> Record:
    """Treat and measure the fit; of several, the one with the lowest description length."""
    if (
        job.parameters["skip_bipartite"]
        and Record.read(job.input["network"][0]).values["bipartite"]
    ):
        return Record(Status.SKIPPED, reason="the network is bipartite")
    network, fit_values = (
        read_network(job),
        (Record.read(path).values for path in job.input["fits"]),
    )
    fits = dict(zip(job.input["clusterings"], fit_values, strict=True))
    selected = min(fits, key=lambda path: fits[path].get("description_length", 0))
    column = "community_id" if job.key.variant == COMMUNITIES else "cluster_id"
    untreated = wk.read_clustering(selected, network, header=True, columns=("node_id", column))
    if not job.parameters["external_method"]:
        _apply_treatment(job, _create_warm_up_input())
    start = time.perf_counter()
    clustering = _apply_treatment(job, untreated)
    seconds = time.perf_counter() - start
    wk.write_clustering(clustering, job.output["clustering"])
    values = fits[selected] | _measure_clustering(job, clustering)
    for path in job.input["truth"]:
        truth = wk.read_clustering(path, network, header=True)
        scores = wk.score(network, clustering, truth, missing=job.parameters["missing"])
        # A score can be undefined, as AGRI is where no edge joins two labelled nodes.
        values |= {name: score for name, score in asdict(scores).items() if not np.isnan(score)}
    return Record(seconds=seconds, values=values)


def decompose_description_length(job: Job) -> Record:
    """Compute the terms of a degree-corrected fit's description length, before and after CC."""
    network, values = read_network(job), {}
    untreated = wk.read_clustering(job.input["clusterings"][0], network, header=True)
    for treatment, clustering in (("none", untreated), ("cc", wk.cc(network, untreated))):
        terms = wk.description_length(network, clustering, model="dc")
        values[treatment] = {name: getattr(terms, name) for name in (*COMPONENTS, "total")}
    return Record(values=values)


def _fit_external_method(job: Job, network: wk.Network) -> Record:
    seconds: float | None = None
    if "command" in job.parameters["external_method"]:
        clustering, seconds = run_command(job, network)
    elif Path(path := job.source_files[0]).is_file():
        clustering = wk.read_clustering(path, network)
    else:
        return Record(Status.UNAVAILABLE, reason=f"{path}: no such file")
    wk.write_clustering(clustering, job.output["clustering"])
    return Record(seconds=seconds)


def _apply_treatment(job: Job, clustering: wk.Clustering) -> wk.Clustering:
    name, threshold = job.key.treatment, job.parameters["threshold"]
    if job.parameters["external_method"]:
        return (
            Treatment.parse(name, threshold, 1)
            .apply(
                clustering, job.threads, False, recluster=lambda piece: run_command(job, piece)[0]
            )
            .clustering
        )
    options = {"threshold": threshold, "method": _create_method(job), "threads": job.threads}
    return wk.treat(clustering.network, clustering, name, **options).clustering


def _create_method(job: Job) -> wk.Method:
    variant = Variant.parse(job.key.variant)
    settings = {"engine": variant.engine, "effort": job.parameters["effort"]}
    settings = {name: value for name, value in settings.items() if value}
    name = AUTO if variant.is_auto else variant.method
    return wk.Method(name, resolution=variant.resolution, seed=int(job.key.seed), **settings)


def _create_warm_up_input() -> wk.Clustering:
    """Two triangles in one cluster. Running a step on them first excludes imports from its time."""
    network = wk.Network.from_indices([0, 1, 2, 3, 4, 5], [1, 2, 0, 4, 5, 3], np.arange(6))
    return wk.Clustering.from_ids(network, np.zeros(6, int))


def _measure_clustering(job: Job, clustering: wk.Clustering) -> dict[str, Any]:
    threshold = job.parameters["threshold"]
    profile = wk.profile(clustering.network, clustering, threshold=threshold, threads=job.threads)
    sizes = np.transpose(np.unique(clustering.sizes, return_counts=True)).tolist()
    values = {"clusters": clustering.cluster_count, "coverage": clustering.coverage, "sizes": sizes}
    return values | {name: getattr(profile, name) for name in CONNECTIVITY}


STEPS = {"fit": fit_method, "treat": treat_clustering, "decompose": decompose_description_length}
