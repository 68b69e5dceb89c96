"""Every claim can agree, disagree and go untested, according to the results alone."""

import pytest
from gathered import SCORES, Gathered

from wellknit_study.claims import EXPERIMENTS, tabulate_claims

# Scores by method and treatment, as the paper describes them and the other way about.
ACCURACY = {
    ("sbm", "none"): (0.70, 0.70),
    ("sbm", "cc"): (0.75, 0.75),
    ("sbm", "wcc"): (0.85, 0.50),
    ("sbm", "cm"): (0.60, 0.80),
    ("leiden-cpm", "cm"): (0.87, 0.20),
    ("leiden-cpm", "wcc"): (0.87, 0.40),
    ("leiden-mod", "none"): (0.30, 0.90),
    ("leiden-mod", "cm"): (0.50, 0.40),
    ("leiden-mod", "wcc"): (0.40, 0.50),
}


def create_agreeing_study():
    study = Gathered()
    networks = [
        (500, 0, 100),
        (5_000, 70, 60),
        (30_834, 80, 68),
        (50_000, 85, 64),
        (90_000, 90, 64),
    ]
    for nodes, disconnected, coverage in [*networks, (2 * 10**6, 95, 59)]:
        name = "linux" if nodes == 30_834 else f"n{nodes}"
        study.add_real(name, nodes)
        model = "pp" if nodes == 500 else "dc"
        study.add("runs", name, clusters=100, disconnected=disconnected, coverage=100, model=model)
        for treatment, loss, clusters in (("cc", 0, 900), ("wcc", 10, 800), ("cm", 20, 300)):
            values = {"coverage": coverage - loss, "clusters": clusters, "seconds": 2}
            study.add("runs", name, treatment=treatment, **values)
        add_sizes(study, name, none=(90, 900), cc=(3, 800), wcc=(3, 700), cm=(8, 100))
        add_fits(study, name, seconds=100)
        adjacency = 690e3 if nodes == 5_000 else 316e3
        study.add_lengths(name, (699e3, 96e3, 147e3, 51e3), (adjacency, 45e3, 257e3, 1585e3), model)
    add_bipartite(study, disconnected=99, coverage=5)
    return study


def create_disagreeing_study():
    study = Gathered()
    for nodes, disconnected, coverage in [
        (500, 40, 50),
        (5_000, 30, 30),
        (30_834, 20, 30),
        (2 * 10**6, 10, 30),
    ]:
        name = "linux" if nodes == 30_834 else f"n{nodes}"
        study.add_real(name, nodes)
        study.add("runs", name, clusters=100, disconnected=disconnected, coverage=90, model="dc")
        for treatment, gain, clusters in (("cc", 0, 300), ("wcc", -5, 800), ("cm", 0, 900)):
            values = {"coverage": coverage + gain, "clusters": clusters, "seconds": 31}
            study.add("runs", name, treatment=treatment, **values)
        add_sizes(study, name, none=(4, 900), cc=(9, 800), wcc=(3, 70), cm=(8, 100))
        add_fits(study, name, seconds=100)
        study.add_lengths(name, (600e3, 96e3, 147e3, 51e3), (610e3, 45e3, 257e3, 1000e3))
    add_bipartite(study, disconnected=30, coverage=30)
    return study


def copy_networks(study, count):
    """Add `count` copies of each network but linux."""
    for rows in study.rows.values():
        originals = [row for row in rows if row["network"] != "linux"]
        rows += [
            row | {"network": f"{row['network']}-{i}"} for i in range(count) for row in originals
        ]
    return study


def add_sizes(study, name, **sizes):
    for treatment, (median, largest) in sizes.items():
        for size, count in ((median, 9), (largest, 1)):
            study.add("cluster_sizes", name, treatment=treatment, size=size, count=count)


def add_fits(study, name, seconds):
    for model in ("dc", "ndc", "pp"):
        study.add("fits", name, method=f"sbm-{model}", seconds=seconds)


def add_bipartite(study, disconnected, coverage):
    study.add_real("two-mode", 9_000, bipartite=True)
    study.add("runs", "two-mode", clusters=100, disconnected=disconnected, coverage=100)
    study.add("runs", "two-mode", treatment="cc", coverage=coverage)


def create_accuracy_study(side):
    study = Gathered()
    study.add_synthetic("lfr")
    for (method, treatment), scores in ACCURACY.items():
        values = dict.fromkeys(SCORES, scores[side])
        study.add("runs", "lfr", method=method, treatment=treatment, **values)
    return study


def evaluate_claims(directory, real, planted):
    results = dict.fromkeys(EXPERIMENTS, real.read(directory / "real"))
    return tabulate_claims(results | {"exp3": planted.read(directory / "synthetic")}).set_index(
        "claim"
    )


@pytest.mark.parametrize(
    ("real", "planted", "verdict"),
    [
        (create_agreeing_study(), create_accuracy_study(0), "agrees"),
        (create_disagreeing_study(), create_accuracy_study(1), "disagrees"),
        (Gathered(), Gathered(), "not tested"),
    ],
)
def test_every_claim_follows_the_results(tmp_path, real, planted, verdict):
    table = evaluate_claims(tmp_path, copy_networks(real, 4), copy_networks(planted, 4))
    assert table["verdict"].to_dict() == dict.fromkeys(table.index, verdict)


@pytest.mark.parametrize(("network_count", "verdicts"), [(4, {"not tested"}), (5, {"disagrees"})])
def test_a_claim_needs_five_networks(tmp_path, network_count, verdicts):
    table = evaluate_claims(
        tmp_path, Gathered(), copy_networks(create_accuracy_study(1), network_count - 1)
    )
    assert set(table.query("experiment == 'exp3'")["verdict"]) == verdicts


def test_a_comparison_needs_five_networks_in_each_group(tmp_path):
    row = evaluate_claims(tmp_path, create_agreeing_study(), Gathered()).loc[
        "Disconnected clusters are more frequent on bipartite networks"
    ]
    assert (row["verdict"], row["networks"]) == ("not tested", 1)


def test_values_match_a_manual_calculation(tmp_path):
    table = evaluate_claims(tmp_path, create_agreeing_study(), create_accuracy_study(0))

    def get_value(words):
        (row,) = table[table.index.str.contains(words, regex=False)].to_dict("records")
        return row["this_run"], row["networks"]

    assert get_value("disconnected, on non-bipartite") == ("70.0%", 6)
    assert get_value("SBM+CC on medium") == ("64.0%", 4)
    assert get_value("falls from CC") == ("CC 69.2%, WCC 59.2%, CM 49.2%", 6)
    assert get_value("Time of WCC") == ("0.7%", 4)
    assert get_value("select the degree-corrected") == ("83.3%", 6)
    assert get_value("prefer CC only") == ("80.0%", 5)
    terms = "adjacency -383k, degrees -51k, partition +110k, edge counts +1,534k"
    assert get_value("What CC adds") == (terms, 1)
    assert get_value("best treatment") == ("SBM+WCC 85.0, SBM 70.0, SBM+CC 75.0, SBM+CM 60.0", 1)


def test_a_network_that_times_out_leaves_both_sides_of_a_comparison(tmp_path):
    study = create_agreeing_study()
    study.add_real("slow", 8_000)
    study.add("runs", "slow", treatment="cc", coverage=0)
    study.add("runs", "slow", treatment="wcc", coverage=0)
    study.add("runs", "slow", treatment="cm", status="time-out")
    row = evaluate_claims(tmp_path, study, Gathered()).loc[
        "Mean coverage falls from CC to WCC to CM"
    ]
    assert (row["this_run"], row["networks"]) == ("CC 69.2%, WCC 59.2%, CM 49.2%", 6)
