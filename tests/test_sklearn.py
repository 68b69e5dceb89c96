import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph
from sklearn.utils.estimator_checks import parametrize_with_checks

from wellknit.sklearn import WellKnitClustering

FEATURES, TRUTH = make_blobs(120, n_features=10, centers=4, random_state=0)


@parametrize_with_checks([WellKnitClustering()])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_blobs_are_recovered():
    estimator = WellKnitClustering(random_state=0).fit(FEATURES)
    assert adjusted_rand_score(TRUTH, estimator.labels_) == 1
    assert estimator.confidence_.shape == TRUTH.shape


@pytest.mark.parametrize("is_dense", [False, True])
def test_precomputed_neighbour_graph_gives_the_same_labels(is_dense):
    features = np.random.default_rng(0).random((80, 2))
    graph = kneighbors_graph(features, 6)
    expected = WellKnitClustering(n_neighbors=6, random_state=1).fit_predict(features)
    estimator = WellKnitClustering(affinity="precomputed", random_state=1)
    assert np.array_equal(estimator.fit_predict(graph.toarray() if is_dense else graph), expected)


@pytest.mark.parametrize(
    ("affinity", "matrix", "message"),
    [
        ("rbf", np.eye(3), "one of"),
        ("precomputed", np.ones((3, 2)), "square"),
        ("precomputed", -np.eye(3), "Negative"),
    ],
)
def test_invalid_affinity_raises(affinity, matrix, message):
    with pytest.raises(ValueError, match=message):
        WellKnitClustering(affinity=affinity).fit(matrix)
