import math
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from graphs import to_networkx
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

import wellknit as wk
from wellknit.likelihood.counts import Trials
from wellknit.likelihood.intervals import compute_intervals

MATRIX = np.array([[0.6, 0.1, 0.0], [0.1, 0.3, 1.0], [0.0, 1.0, 0.8]])
probabilities = st.sampled_from([0, 1e-9, 0.05, 0.5, 0.7, 1])


def make_planted_matrix(block_count, p_in, p_out):
    return np.where(np.eye(block_count), p_in, p_out)


def sum_log_likelihood_by_pair(graph, blocks, matrix):
    likelihoods = []
    for u, v in combinations(graph, 2):
        p = matrix[blocks[u]][blocks[v]]
        likelihoods.append(p if graph.has_edge(u, v) else 1 - p)
    return sum(math.log(likelihood) if likelihood else -math.inf for likelihood in likelihoods)


@st.composite
def partitioned_graphs(draw):
    ids = draw(st.lists(st.integers(0, 3), min_size=2, max_size=12))
    graph = nx.gnp_random_graph(len(ids), draw(probabilities), seed=draw(st.integers(0, 999)))
    graph.add_edge(0, 1)
    return graph, np.unique(ids, return_inverse=True)[1]


@given(partitioned_graphs(), probabilities, probabilities)
def test_log_likelihood_is_the_sum_over_pairs(case, p_in, p_out):
    graph, blocks = case
    matrix = make_planted_matrix(blocks.max() + 1, p_in, p_out)
    expected = pytest.approx(sum_log_likelihood_by_pair(graph, blocks, matrix))
    assert wk.log_likelihood(graph, blocks, (p_in, p_out)) == expected
    assert wk.log_likelihood(graph, blocks, matrix) == expected
    surface = wk.likelihood_surface(graph, blocks, p_in=[0.3, p_in], p_out=p_out)
    assert surface.iloc[1].tolist() == [p_in, p_out, expected]


@given(partitioned_graphs())
def test_estimates_are_defined_and_score_their_own_likelihood(case):
    graph, blocks = case
    planted_estimate, matrix_estimate = (
        wk.estimate_planted(graph, blocks),
        wk.estimate_matrix(graph, blocks),
    )
    matrices = (
        make_planted_matrix(blocks.max() + 1, planted_estimate.p_in, planted_estimate.p_out),
        matrix_estimate.matrix().to_numpy(),
    )
    for estimate, matrix in zip((planted_estimate, matrix_estimate), matrices, strict=True):
        assert estimate.log_likelihood == pytest.approx(
            sum_log_likelihood_by_pair(graph, blocks, matrix)
        )
        assert estimate.to_frame().eval("0 <= low <= estimate <= high <= 1").all()
    assert -math.inf < planted_estimate.log_likelihood <= matrix_estimate.log_likelihood + 1e-9
    assert planted_estimate.surface()["log_likelihood"].max() == pytest.approx(
        planted_estimate.log_likelihood
    )


def test_matrix_rows_follow_the_names_of_the_blocks():
    graph = nx.gnp_random_graph(9, 0.5, seed=1)
    blocks, names = [2, 2, 2, 2, 0, 0, 1, 1, 1], ["9", "10", "other"]
    matrix = MATRIX * 0.8 + 0.1
    expected = pytest.approx(sum_log_likelihood_by_pair(graph, blocks, matrix))
    named = [names[block] for block in blocks]
    assert wk.log_likelihood(graph, named, matrix) == expected
    frame = pd.DataFrame(matrix, names, names).iloc[::-1, [1, 2, 0]]
    assert wk.log_likelihood(graph, named, frame) == expected
    with pytest.raises(wk.InputError, match='named "10"'):
        wk.log_likelihood(graph, named, frame.drop(columns="10"))


def test_estimates_match_a_numerical_optimum():
    blocks = np.repeat([0, 1, 2], [8, 6, 5])
    graph = nx.stochastic_block_model([8, 6, 5], MATRIX * 0.6 + 0.2, seed=1)

    def find_optimum(make_matrix, parameter_count):
        result = optimize.minimize(
            lambda p: -sum_log_likelihood_by_pair(graph, blocks, make_matrix(p)),
            np.full(parameter_count, 0.5),
            bounds=[(1e-6, 1 - 1e-6)] * parameter_count,
            tol=1e-12,
        )
        return result.x

    planted_estimate = wk.estimate_planted(graph, blocks)
    assert find_optimum(lambda p: make_planted_matrix(3, *p), 2) == pytest.approx(
        [planted_estimate.p_in, planted_estimate.p_out], abs=1e-5
    )
    cells = np.array([[0, 1, 2], [1, 3, 4], [2, 4, 5]])
    matrix_estimate = wk.estimate_matrix(graph, blocks).matrix().to_numpy()
    assert find_optimum(lambda p: p[cells], 6)[cells] == pytest.approx(matrix_estimate, abs=1e-5)


def test_singleton_blocks_leave_p_in_unconstrained():
    estimate = wk.estimate_planted(nx.complete_graph(4), range(4))
    assert (estimate.p_in, estimate.p_out, estimate.log_likelihood) == (0, 1, 0)
    assert estimate.to_frame().loc[0, ["pairs", "low", "high"]].tolist() == [0, 0, 1]
    assert estimate.sample().network.edge_count == 6


@pytest.mark.parametrize("parameters", [MATRIX, (0.7, 0.05), (0, 1)], ids=str)
def test_each_pair_is_sampled_with_its_probability(parameters):
    sizes, draw_count = [4, 1, 3], 2000
    matrix = MATRIX if parameters is MATRIX else make_planted_matrix(3, *parameters)
    counts, totals = np.zeros((8, 8)), []
    for seed in range(draw_count):
        generated = wk.sample_sbm(sizes, parameters, seed=seed)
        counts[generated.network.edges()] += 1
        totals.append(generated.network.edge_count)
    blocks, upper = generated.truth.membership, np.triu_indices(8, 1)
    p = matrix[np.ix_(blocks, blocks)][upper]
    assert np.all(abs(counts[upper] - draw_count * p) <= 4 * np.sqrt(draw_count * p * (1 - p)))
    assert np.var(totals) == pytest.approx(np.sum(p * (1 - p)), rel=0.15)  # independent pairs
    assert generated.report["expected_edges"] == pytest.approx(p.sum())


def test_sampling_and_estimation_never_visit_all_pairs():
    generated = wk.sample_sbm([5] * 100_000, (0.1, 1e-6), seed=1)  # 125 billion pairs
    estimate = wk.estimate_planted(generated.network, generated.truth)
    assert [estimate.p_in, estimate.p_out] == pytest.approx([0.1, 1e-6], rel=0.02)
    matrix_estimate = wk.estimate_matrix(generated.network, generated.truth)
    assert matrix_estimate.sample().network.edge_count == pytest.approx(
        generated.network.edge_count, rel=0.02
    )


def test_a_resample_keeps_nodes_and_blocks_and_follows_the_seed():
    graph = nx.Graph([*combinations("ace", 2), *combinations("bdfg", 2)])
    blocks = [set("bdfg"), set("ace")]
    for fit in (wk.estimate_planted, wk.estimate_matrix):
        assert nx.utils.edges_equal(
            fit(graph, blocks).sample().network.to_networkx().edges, graph.edges
        )
    generated = wk.sample_sbm([20, 20], (0.5, 0.5), seed=3)
    estimate = wk.estimate_planted(generated.network, generated.truth)
    first, repeated, other = (set(to_networkx(estimate.sample(s).network).edges) for s in (3, 3, 4))
    assert first == repeated != other
    assert len(first & set(to_networkx(generated.network).edges)) < 0.6 * len(first)


def test_interval_bounds_have_the_requested_mid_p_tails():
    generated = wk.sample_sbm([10, 10], (0.7, 0.05), seed=1)
    for row in wk.estimate_planted(generated.network, generated.truth).to_frame(0.9).itertuples():
        at_bounds = stats.binom(row.pairs, [row.low, row.high])
        assert at_bounds.sf(row.edges) + at_bounds.pmf(row.edges) / 2 == pytest.approx([0.05, 0.95])


@pytest.mark.parametrize(("sizes", "truth"), [([10, 10], (0.7, 0.05)), ([40] * 3, (0.2, 0.02))])
def test_intervals_for_the_estimates_cover_95_percent(sizes, truth):
    covered = []
    for seed in range(1500):
        generated = wk.sample_sbm(sizes, truth, seed=seed)
        table = wk.estimate_planted(generated.network, generated.truth).to_frame()
        covered.append((table["low"].to_numpy() <= truth) & (truth <= table["high"].to_numpy()))
    # Counts are integers: with 5 edges expected in 100 pairs, the exact coverage is 93.5%.
    assert np.mean(covered, axis=0) == pytest.approx([0.95, 0.95], abs=0.03)


def test_exact_coverage_is_95_percent_on_average_and_never_far_below():
    pairs, truths = 100, np.linspace(0.001, 0.999, 999)[:, None]
    edges = np.arange(pairs + 1)
    low, high = compute_intervals(Trials(edges, np.full_like(edges, pairs)), 0.95)
    coverage = np.sum(stats.binom.pmf(edges, pairs, truths) * (low <= truths) * (truths <= high), 1)
    assert coverage.mean() == pytest.approx(0.95, abs=0.005)
    assert coverage.min() > 0.92


def test_intervals_for_a_statistic_cover_95_percent():
    covered = []
    for seed in range(300):
        generated = wk.sample_sbm([15, 15], (0.5, 0.1), seed=seed)
        estimate = wk.estimate_planted(generated.network, generated.truth)
        edges = {"edges": lambda network: network.edge_count}
        row = wk.bootstrap(estimate, edges, replicates=79, seed=seed).iloc[0]
        covered.append(row["low"] <= 210 * 0.5 + 225 * 0.1 <= row["high"])
    assert np.mean(covered) == pytest.approx(0.95, abs=0.03)


def test_bootstrap_excludes_a_statistic_that_the_model_does_not_fit():
    graph = nx.karate_club_graph()
    estimate = wk.estimate_planted(graph, dict(graph.nodes(data="club")))
    table = wk.bootstrap(estimate, replicates=100).set_index("statistic")
    assert table["observed"].tolist() == pytest.approx([78, 17, 1, nx.transitivity(graph)])
    assert table.loc["edges", "low"] < 78 < table.loc["edges", "high"]
    assert table.loc["max_degree", "high"] < 17


@pytest.mark.parametrize(
    ("sizes", "parameters", "message"),
    [
        ([], (0.5, 0.5), "block sizes"),
        ([3, 0], (0.5, 0.5), "block sizes"),
        ([2.5], (0.5, 0.5), "block sizes"),
        ([2**31], (0, 0), "limit"),
        ([10**8], (0.5, 0.5), "GB of memory"),
        ([3, 3], (0.5, 1.5), "between 0 and 1"),
        ([3, 3], (0.5, math.nan), "between 0 and 1"),
        ([3, 3], MATRIX, "2 by 2"),
        ([3, 3], [[0.5, 0.1], [0.2, 0.5]], "symmetric"),
        ([3, 3], [[0.5, 0.1], [0.1]], "equal length"),
    ],
)
def test_invalid_model_is_rejected(sizes, parameters, message):
    with pytest.raises(wk.InputError, match=message):
        wk.sample_sbm(sizes, parameters)
