"""The tidy tables, against sums done by hand, the standard library and the authors' values."""

import gzip
import json
import statistics

import numpy as np
import pandas as pd
import pytest
from gathered import Gathered, create_real_study
from hypothesis import given
from hypothesis import strategies as st

from wellknit_study.columns import COMPONENTS
from wellknit_study.figures import comparison, connectivity, description_length, treatments
from wellknit_study.figures.accuracy import SBM_AGAINST_OTHERS, ScoreBars
from wellknit_study.figures.labels import format_duration
from wellknit_study.figures.running_time import tabulate_running_times
from wellknit_study.figures.treatment_effect import tabulate_effects

AUTHORS_TERMS = ("-log P(A|e,b,k)", "-log P(k|e,b)", "-log P(b)", "-log P(e)")


def test_size_group_bounds_match_the_paper(tmp_path):
    study = Gathered()
    for nodes in (1_000_000, 1_001, 999_999, 1_000):
        study.add_real(f"n{nodes}", nodes)
        study.add("runs", f"n{nodes}")
    table = connectivity.tabulate_connectivity(study.read(tmp_path))
    assert table["nodes"].tolist() == [1_000, 1_001, 999_999, 1_000_000]
    assert table["size_group"].tolist() == ["small", "medium", "medium", "large"]


def test_connectivity_is_a_percentage_of_the_untreated_clusters(tmp_path):
    study = Gathered()
    for name in ("007", "NA"):
        study.add_real(name, 50, bipartite=name == "NA")
        study.add("runs", name, clusters=8, well_connected=1, poorly_connected=2, disconnected=5)
        study.add("runs", name, treatment="cc", clusters=30, coverage=42.5)
    results = study.read(tmp_path)
    table = connectivity.tabulate_connectivity(results).set_index("network")
    assert table["structure"].to_dict() == {"007": "non-bipartite", "NA": "bipartite"}
    assert table.loc["NA", "well_connected":].tolist() == [12.5, 25, 62.5]
    assert connectivity.tabulate_coverage(results)["coverage"].tolist() == [42.5, 42.5]


@pytest.mark.parametrize(
    ("tabulate", "value"),
    [
        (treatments.tabulate_mean_coverage, "coverage"),
        (treatments.tabulate_cluster_counts, "clusters"),
    ],
)
def test_group_means_match_a_plain_calculation(tmp_path, tabulate, value):
    study = create_real_study(30, replicates=3)
    table = tabulate(study.read(tmp_path)).set_index(["size_group", "treatment"])
    groups = {"small": range(1_001), "medium": range(1_001, 10**6), "large": range(10**6, 10**9)}
    assert len(table) == 12
    for (group, treatment), row in table.iterrows():
        networks = study.rows["networks"]
        names = {
            n["network"] for n in networks if n["nodes"] in groups[group] and not n["bipartite"]
        }
        runs = [r for r in study.rows["runs"] if r["network"] in names]
        runs = [r for r in runs if r["treatment"] == treatment and r["status"] == "ok"]
        means = [statistics.mean(r[value] for r in runs if r["replicate"] == i) for i in (1, 2, 3)]
        expected = [statistics.mean(means), min(means), max(means)]
        assert row[["mean", "low", "high"]].tolist() == pytest.approx(expected)
        assert row["time_out"] == ((group, treatment) == ("large", "wcc"))
        assert row["networks"] == len(names) - row["time_out"]


def test_table_a_shows_the_spread_the_failures_and_the_empty_groups(tmp_path):
    study = Gathered()
    for name in ("a", "b"):
        study.add_real(name, 5_000)
    for replicate, coverage in ((1, 60), (2, 70)):
        study.add("runs", "a", treatment="wcc", replicate=replicate, coverage=coverage)
        study.add("runs", "b", treatment="wcc", replicate=replicate, status="out-of-memory")
    cells = treatments.format_group_cells(treatments.tabulate_mean_coverage(study.read(tmp_path)))
    dash = "\N{EN DASH}"
    assert cells.iloc[2].tolist() == ["SBM+WCC", dash, "65.0 (60.0 to 70.0) [1 oom]", dash]


@given(st.lists(st.tuples(st.integers(2, 10**6), st.integers(1, 20)), min_size=1))
def test_quantiles_of_a_histogram_are_those_of_its_clusters(histogram):
    sizes = sorted(size for size, count in histogram for _ in range(count))
    quantiles = treatments.compute_size_quantiles(
        pd.DataFrame(histogram, columns=["size", "count"])
    )
    assert (quantiles["smallest"], quantiles["largest"]) == (sizes[0], sizes[-1])
    assert quantiles["median"] == statistics.median_low(sizes)
    assert quantiles["q3"] == np.quantile(sizes, 0.75, method="inverted_cdf")


def test_figure_a_leaves_out_singletons_and_small_and_bipartite_networks(tmp_path):
    study = Gathered()
    for name, nodes, size in (("small", 1_000, 7), ("two-mode", 5_000, 8), ("medium", 5_000, 9)):
        study.add_real(name, nodes, bipartite=name == "two-mode")
        study.add("cluster_sizes", name, size=size, count=3)
        study.add("cluster_sizes", name, size=1, count=500)
    table = treatments.tabulate_cluster_sizes(study.read(tmp_path))
    assert table.to_numpy().tolist() == [["medium", "none", 1, 3, 9, 9, 9, 9, 9]]


def test_effects_pair_each_treatment_with_its_own_replicate(tmp_path):
    study = Gathered()
    study.add_synthetic("lfr")
    for replicate, before, after in ((1, 0.924, 0.831), (2, 0.5, 0.75)):
        study.add("runs", "lfr", replicate=replicate, rmi=before)
        study.add("runs", "lfr", replicate=replicate, treatment="wcc", rmi=after)
        study.add("runs", "lfr", replicate=replicate, method="leiden-mod", rmi=0.1)
    results = study.read(tmp_path)
    changes = tabulate_effects(results).query("score == 'rmi'")["change"]
    assert changes.tolist() == pytest.approx([-9.3, 25])
    bars = ScoreBars("rmi", SBM_AGAINST_OTHERS).tabulate(results)
    assert bars.groupby("pipeline")["rmi"].max().to_dict() == {"Leiden-mod": 0.1, "SBM+WCC": 0.831}


def test_figure_7_has_five_steps_on_the_four_largest_non_bipartite_networks(tmp_path):
    table = tabulate_running_times(create_real_study(12).read(tmp_path))
    assert table["network"].unique().tolist() == [f"network_{index}" for index in (4, 3, 1, 0)]
    steps = ["SBM(DC)", "SBM(non-DC)", "SBM(PP)", "SBM+CC", "SBM+WCC"]
    assert table["step"].tolist() == 4 * steps


@given(st.floats(1e-6, 10**6))
def test_a_duration_reads_back_as_its_seconds(seconds):
    number, _, unit = format_duration(seconds).partition(" ")
    if unit:
        assert float(number) / {"s": 1, "ms": 1000}[unit] == pytest.approx(seconds, rel=0.006)
    else:
        hours, minutes, remainder = map(int, number.split(":"))
        assert max(minutes, remainder) < 60
        assert 3600 * hours + 60 * minutes + remainder == pytest.approx(seconds, abs=0.5)


def test_flips_need_the_dc_model_a_non_bipartite_network_and_a_real_change(tmp_path):
    study, fit = Gathered(), (100.0, 20.0, 30.0, 5.0)
    for nodes, name in enumerate(("flips", "stays", "renamed", "pp", "two-mode"), start=10):
        study.add_real(name, nodes, bipartite=name == "two-mode")
    study.add_lengths("flips", fit, (60, 15, 50, 90))
    study.add_lengths("stays", fit, (90, 15, 50, 90))
    study.add_lengths("renamed", fit, (100 - 1e-11, 20, 30, 5 + 2e-11))
    study.add_lengths("pp", fit, (60, 15, 50, 90), selected_model="pp")
    study.add_lengths("two-mode", fit, (60, 15, 50, 90))
    results = study.read(tmp_path)
    table = description_length.tabulate_flips(results)
    flips = table.set_index("network")["flips"].to_dict()
    assert flips == {"flips": True, "stays": False, "renamed": False}
    assert description_length.format_flip_cells(table)["Count"].tolist() == ["3", "2", "1"]
    assert set(description_length.tabulate_example(results)["network"]) == {"pp"}


@pytest.fixture
def authors(shared_data):
    return json.loads(gzip.decompress((shared_data / "authors/entropy.json.gz").read_bytes()))


@pytest.fixture
def authors_results(authors, tmp_path):
    study = Gathered()
    for name, fits in authors.items():
        study.add_real(name, 5_000)
        study.add_lengths(
            name, *([fits[fit][term] for term in AUTHORS_TERMS] for fit in ("dc", "dccc"))
        )
    return study.read(tmp_path)


def test_the_authors_values_give_the_printed_table_1(authors_results):
    table = description_length.tabulate_example(authors_results).set_index("term")
    thousands = table.loc[[*COMPONENTS, "total"], ["untreated", "cc", "difference"]] / 1000
    printed = [
        [699, 316, -383],
        [96, 45, -51],
        [147, 257, 110],
        [51, 1585, 1534],
        [993, 2202, 1209],
    ]
    # The paper subtracts after rounding, which moves its first difference by one.
    assert np.abs(thousands.to_numpy() - printed).max() < 0.6


def test_flips_match_the_authors_values(authors, authors_results):
    def get_length_without_edge_counts(fit):
        return fit["-log P(A,e,b,k)"] - fit["-log P(e)"]

    expected = {
        name: get_length_without_edge_counts(fits["dccc"])
        < get_length_without_edge_counts(fits["dc"]) - 1e-6
        for name, fits in authors.items()
    }
    table = description_length.tabulate_flips(authors_results)
    assert table.set_index("network")["flips"].to_dict() == expected
    assert sum(expected.values()) == 77


def test_methods_are_compared_with_sbm_wcc_network_by_network(tmp_path):
    study = Gathered()
    for name, ari in {"won": 0.8, "tied": 0.505, "lost": 0.1, "lost-too": 0.2}.items():
        study.add_synthetic(name)
        study.add("runs", name, treatment="wcc", ari=0.5)
        study.add("runs", name, method="infomap", ari=ari, fit_seconds=2, seconds=0.5)
    study.add_synthetic("slow")
    study.add("runs", "slow", method="infomap", status="time-out")
    cells = comparison.format_summary_cells(comparison.tabulate_summary(study.read(tmp_path)))
    infomap = cells.set_index("Method").loc["Infomap"]
    shown = infomap[["Networks", "ARI", "Won/tied/lost", "Seconds"]].tolist()
    assert shown == ["4 LFR [1 time-out]", "0.40", "1/1/2", "2.50"]
