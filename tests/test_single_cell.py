import networkx as nx
import numpy as np
import pandas as pd
import pytest
from anndata import AnnData, read_h5ad
from scipy.sparse import csr_matrix
from sklearn.metrics import adjusted_rand_score

import wellknit as wk

SIZES = [10, 20, 15]


@pytest.fixture
def cells():
    """Three cliques and a cell without neighbours, in an order that is not that of their names."""
    graph = nx.disjoint_union_all([*map(nx.complete_graph, SIZES), nx.empty_graph(1)])
    graph.add_edges_from([(0, 10), (11, 30)], weight=0.1)
    rng = np.random.default_rng(0)
    order = rng.permutation(len(graph))
    kinds = np.repeat(["2", "0", "1", "3"], [*SIZES, 1])[order]
    obs = pd.DataFrame({"kind": kinds}, [f"cell-{name}" for name in rng.permutation(len(graph))])
    matrix = csr_matrix(nx.to_scipy_sparse_array(graph, order.tolist(), np.float32))
    return AnnData(np.zeros((len(graph), 1)), obs, obsp={"connectivities": matrix})


def test_columns_follow_the_cell_order_and_round_trip_through_h5ad(cells, tmp_path):
    assert wk.cluster_cells(cells, random_state=3) is None
    cells.write_h5ad(tmp_path / "cells.h5ad")
    saved = read_h5ad(tmp_path / "cells.h5ad")
    obs = saved.obs
    assert list(obs["wellknit"].cat.categories) == ["0", "1", "2", "3"]
    assert list(obs["wellknit"]) == list(obs["kind"])
    assert list(obs["wellknit_cluster"].isna()) == list(obs["kind"] == "3")
    assert list(obs["wellknit_cluster"].dropna()) == [kind for kind in obs["kind"] if kind != "3"]
    assert saved.uns["wellknit"]["params"]["random_state"] == 3


def test_result_equals_cluster_and_series_aligns_with_obs():
    graph = nx.planted_partition_graph(3, 20, 0.3, 0.08, seed=1)
    obs = pd.DataFrame(index=[f"cell-{7 * number % 60}" for number in graph])
    cells = AnnData(obs=obs, obsp={"connectivities": csr_matrix(nx.adjacency_matrix(graph))})
    wk.cluster_cells(cells, random_state=1, communities=3)
    result = wk.cluster(cells, seed=1, communities=3)
    cells.obs["series"] = result.communities.to_series()
    assert len(cells.obs.value_counts(["series", "wellknit"]).loc[lambda count: count > 0]) == 3
    assert cells.obs["series"].notna().all()
    confidence = result.to_frame().set_index("node_id")["confidence"][cells.obs_names]
    assert list(cells.obs["wellknit_confidence"]) == pytest.approx(list(confidence), abs=1e-3)


@pytest.mark.parametrize("choice", [{"neighbors_key": "other"}, {"obsp": "other_graph"}])
def test_graph_key_and_copy_options(cells, choice):
    cells.obsp["other_graph"] = cells.obsp.pop("connectivities")
    cells.uns["other"] = {"connectivities_key": "other_graph"}
    copy = wk.cluster_cells(cells, key_added="x", copy=True, use_weights=False, **choice)
    assert list(copy.obs["x"]) == list(cells.obs["kind"])
    assert list(copy.obs) == ["kind", "x", "x_cluster", "x_confidence"]
    assert list(cells.obs) == ["kind"]


def test_missing_graph_error_names_the_scanpy_call(cells):
    with pytest.raises(wk.InputError, match='key_added="other"'):
        wk.cluster_cells(cells, neighbors_key="other")
    del cells.obsp["connectivities"]
    with pytest.raises(wk.InputError, match=r"scanpy\.pp\.neighbors"):
        wk.cluster_cells(cells)


@pytest.fixture
def noisy_cells():
    graph = nx.planted_partition_graph(4, 30, 0.25, 0.04, seed=2)
    obs = pd.DataFrame(index=[f"cell-{7 * number % 120}" for number in graph])
    return AnnData(
        obs=obs, obsp={"connectivities": csr_matrix(nx.adjacency_matrix(graph), dtype=float)}
    )


def test_second_resolution_reuses_the_run_and_equals_a_fresh_one(noisy_cells, monkeypatch):
    expected = wk.cluster(noisy_cells, wk.Method("auto", resolution=0.1), seed=5).to_frame()
    wk.cluster_cells(noisy_cells, rng=5)
    monkeypatch.setattr(wk.Method, "run", lambda *_, **__: pytest.fail("a second run"))
    wk.cluster_cells(noisy_cells, 0.1, rng=5, key_added="coarse")
    obs = noisy_cells.obs
    assert obs["coarse"].nunique() < obs["wellknit"].nunique()
    assert adjusted_rand_score(obs["coarse"], expected["community_id"]) == 1
    assert obs["coarse_confidence"].tolist() == expected["confidence"].tolist()
    noisy_cells.obsp["connectivities"].data[:] = np.linspace(
        1, 2, noisy_cells.obsp["connectivities"].nnz
    )
    with pytest.raises(pytest.fail.Exception, match="a second run"):
        wk.cluster_cells(noisy_cells, rng=5)


def test_restrict_to_names_communities_as_scanpy_does(cells, tmp_path):
    cells.obs["side"] = pd.Categorical(np.where(cells.obs["kind"].isin(["0", "2"]), "a", "b"))
    wk.cluster_cells(cells, restrict_to=("side", ["a"]), rng=np.random.default_rng(0))
    expected = cells.obs["kind"].map({"0": "a,0", "2": "a,1", "1": "b", "3": "b"})
    assert list(cells.obs["wellknit_R"]) == list(expected)
    assert list(cells.obs["wellknit_R"].cat.categories) == ["a,0", "a,1", "b"]
    assert list(cells.obs["wellknit_R_confidence"].isna()) == list(expected == "b")
    cells.write_h5ad(tmp_path / "cells.h5ad")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"restrict_to": ("kind", [0])}, "list of values"),
        ({"restrict_to": ("absent", ["0"])}, "does not have"),
        ({"rng": 1, "random_state": 1}, "not both"),
        ({"resolution": 1, "communities": 2}, "not both"),
        ({"adjacency": np.eye(46), "obsp": "connectivities"}, "at most one"),
    ],
)
def test_invalid_options_raise(cells, options, message):
    with pytest.raises(wk.InputError, match=message):
        wk.cluster_cells(cells, **options)


@pytest.mark.parametrize("option", ["obsp", "adjacency"])
def test_later_steps_use_the_clustered_graph(cells, tmp_path, option):
    cells.obsp["other"] = clustered = cells.obsp["connectivities"]
    cells.obsp["connectivities"] = csr_matrix(nx.adjacency_matrix(nx.path_graph(cells.n_obs)))
    wk.cluster_cells(cells, key_added="x", **{option: "other" if option == "obsp" else clustered})
    cells.write_h5ad(tmp_path / "cells.h5ad")
    saved = read_h5ad(tmp_path / "cells.h5ad")
    assert (
        wk.profile(saved, saved.obs["x_cluster"]).well_connected
        == saved.obs["x_cluster"].nunique()
        > 0
    )
    for source in (saved, tmp_path / "cells.h5ad"):
        assert wk.as_network(source).edge_count == clustered.nnz // 2

    wk.cluster_cells(saved, use_weights=False)
    with pytest.raises(wk.InputError, match="several graphs"):
        wk.profile(saved, saved.obs["x_cluster"])
    assert wk.as_network(saved, weights="connectivities").edge_count == cells.n_obs - 1


def test_later_steps_ignore_weights_if_the_clustering_did(cells):
    assert wk.as_network(cells).weighted
    wk.cluster_cells(cells, use_weights=False)
    assert not wk.as_network(cells).weighted
