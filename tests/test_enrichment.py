import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import false_discovery_control, fisher_exact

import wellknit as wk

NODES = 120
NETWORK = wk.as_network(nx.path_graph(NODES))
GROUPS = np.arange(NODES) // 30
PEOPLE = wk.as_network([("ann", "bo"), ("bo", "Zoë")])


@given(st.integers(0, 1000))
@settings(max_examples=15)
def test_q_values_equal_scipys_fisher_tests_with_one_correction(seed):
    rng = np.random.default_rng(seed)
    jobs = np.where(rng.random(NODES) < 0.6, GROUPS, rng.integers(5, size=NODES))
    table = pd.DataFrame({"job": np.take([*"abcde"], jobs), "hat": rng.choice([*"xyz"], NODES)})
    table = table.mask(rng.random(table.shape) < 0.2)
    p_values = {}
    for column, values in table.items():
        non_missing = values.dropna()
        for value in non_missing[non_missing.duplicated()].unique():
            for group in range(4):
                cells = pd.crosstab(GROUPS[non_missing.index] == group, non_missing == value)
                p_values[group, column, value] = fisher_exact(cells, "greater").pvalue
    corrected = dict(zip(p_values, false_discovery_control([*p_values.values()]), strict=True))
    result = wk.enrichment(NETWORK, GROUPS, table.assign(name=[f"n{i}" for i in range(NODES)]))
    expected = {key: q for key, q in corrected.items() if q <= 0.05}
    assert expected
    assert result.set_index(["cluster_id", "column", "value"]).q_value.to_dict() == pytest.approx(
        expected
    )


def test_measurements_are_tested_by_quartile_and_codes_by_value(tmp_path):
    table = pd.DataFrame(
        {"node_id": range(NODES), "age": np.arange(NODES) + 0.5, "code": GROUPS + 7}
    )
    table.assign(age=table.age.mask(table.index == 60), empty=None).to_csv(
        tmp_path / "m.csv", na_rep="NA"
    )
    result = wk.enrichment(NETWORK, GROUPS, tmp_path / "m.csv").query("cluster_id == 3")
    assert dict(zip(result.column, result.value, strict=True)) == {
        "age": "90.5 to 119.5",
        "code": "10",
    }


@pytest.mark.parametrize(
    "text",
    [
        "node_id,job\nZoë,poet\nann,cook\n",
        "\ufeffjob;Person\r\ncook;ann\r\npoet;Zoë\r\n;\r\n",
        '"","who","job"\n"1","ann","cook"\n"2","Zoë","poet"\n"3","stranger","spy"\n',
        "who\tjob\n ann \tcook\nann\tcook\nZoë\tpoet\nbo\t\n",
        "who   job\nann   cook\nZoë   poet\n",
    ],
)
def test_metadata_dialects(tmp_path, text):
    (tmp_path / "m.txt").write_bytes(text.encode())
    table = wk.read_metadata(tmp_path / "m.txt", PEOPLE)
    assert table.fillna("?").to_dict() == {"job": {"Zoë": "poet", "ann": "cook", "bo": "?"}}


@pytest.mark.parametrize("suffix", ["xlsx", "parquet", "csv.gz"])
def test_metadata_in_other_formats(tmp_path, suffix):
    wk.write_table(pd.DataFrame({"id": [2, 1], "job": ["poet", "cook"]}), tmp_path / f"m.{suffix}")
    assert list(wk.read_metadata(tmp_path / f"m.{suffix}", [(1, 2)]).job) == ["cook", "poet"]


def test_an_id_needs_its_side_only_if_both_sides_use_it():
    network = wk.as_network([("ann", "x"), ("x", "choir")], bipartite=True)
    table = pd.Series({"ann": 1, "choir": 2, "x": 3, "right:x": 4}, name="value")
    result = wk.read_metadata(table, network)["value"].dropna().to_dict()
    assert result == {"left:ann": 1, "right:choir": 2, "right:x": 4}


def test_row_numbers_are_not_read_as_the_nodes():
    table = pd.DataFrame({"person": [2, 1, 9], "job": ["poet", "cook", "spy"]})
    assert list(wk.read_metadata(table, [(0, 1), (1, 2)]).job[1:]) == ["cook", "poet"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("m.csv", "who,job\nx,cook\n", "another network"),
        ("m.csv", "ann,cook\nbo,poet\n", "first row must name the columns"),
        ("m.csv", "who\nann\n", "no named column of values"),
        ("m.csv", "who,job\nann,cook,baker\n", "line 2: the row has more fields"),
        ("m.csv", "", "is empty"),
        ("m.xlsx", "who,job\n", "is not a complete"),
        ("m.parquet", "who,job\n", "is not a complete"),
    ],
)
def test_bad_metadata_names_its_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(wk.InputError, match=cause):
        wk.read_metadata(tmp_path / name, PEOPLE)


@pytest.mark.parametrize("key", ["Id", "node", "gene", "student"])
def test_key_is_not_a_rank_that_matches_more_nodes(tmp_path, key):
    table = pd.DataFrame({"rank": range(5), key: [3, 2, 1, 20, 21], "job": [*"abcde"]})
    table.to_csv(tmp_path / "m.csv")
    for source in table, tmp_path / "m.csv":
        jobs = wk.read_metadata(source, nx.path_graph(4)).job
        assert jobs.dropna().to_dict() == {3: "a", 2: "b", 1: "c"}


def test_advice_on_an_ambiguous_key_leads_to_the_join():
    table = pd.DataFrame({"seat": [0, 1, 2], "pupil": [2, 0, 1], "job": [*"abc"]})
    with pytest.raises(wk.InputError, match=r'"seat" and "pupil" may both.*node_id'):
        wk.read_metadata(table, nx.path_graph(3))
    renamed = table.rename(columns={"pupil": "node_id"})
    assert list(wk.read_metadata(renamed, nx.path_graph(3)).job) == [*"bca"]


@pytest.mark.parametrize("missing", ["n/a", "?", "-", "#N/A", "<0.1", "not measured"])
@pytest.mark.parametrize("spelling", ["{}.5", "{},5", "{},5 %", "${}.50"])
def test_notation_of_numbers_does_not_change_the_enrichment(tmp_path, missing, spelling):
    rows = [f"{node};{spelling.format(node) if node else missing}\n" for node in range(NODES)]
    (tmp_path / "m.csv").write_text("node_id;age\n" + "".join(rows))
    expected = wk.enrichment(NETWORK, GROUPS, pd.DataFrame({"age": np.arange(NODES) + 0.5})[1:])
    assert len(expected) == 4
    assert wk.enrichment(NETWORK, GROUPS, tmp_path / "m.csv").equals(expected)


@pytest.mark.parametrize("layout", ["rows", "lists", ";", "|", ",", ", ", " "])
def test_node_may_have_several_terms(tmp_path, layout):
    terms = pd.Series(
        [[f"GO:{g}", f"GO:1{n % 3}"][: 1 + (n % 5 > 0)] for n, g in enumerate(GROUPS)]
    )
    cells = {"rows": terms.explode(), "lists": terms}.get(layout, terms.str.join(layout))
    table = cells.rename_axis("node_id").reset_index(name="go")
    wk.write_table(table, path := tmp_path / ("m.parquet" if layout == "lists" else "m.csv"))
    p_value = fisher_exact([[30, 0], [0, 90]], "greater").pvalue
    for source in table, path, wk.read_metadata(path, NETWORK):
        result = wk.enrichment(NETWORK, GROUPS, source).sort_values("value")
        assert list(result.value) == [f"GO:{group}" for group in range(4)]
        assert list(result.q_value) == pytest.approx([p_value * 28 / 4] * 4, rel=1e-6, abs=0)


def test_integer_values_with_repeats_are_not_the_key_of_an_indexed_frame():
    table = pd.DataFrame({"children": [1, 2, 0, 1], "job": [*"abcd"]})
    assert wk.read_metadata(table, nx.path_graph(4)).to_dict() == table.to_dict()
    with pytest.raises(wk.InputError, match="may both hold the nodes"):
        wk.read_metadata(table, nx.path_graph(5))
    genes = wk.read_metadata(table.rename(columns={"children": "gene"}), nx.path_graph(4))
    assert genes.job[1] == ("a", "d")
