import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wellknit import InputError
from wellknit.connectivity.threshold import Threshold


@pytest.mark.parametrize(
    ("expression", "at_400"),
    [
        ("1log_10(n)", math.log10(400)),
        ("1log10", math.log10(400)),
        ("log2(n)", math.log2(400)),
        ("0.2n^0.5", 4),
        ("1e-2 * n", 4),
        ("3", 3),
        (2.5, 2.5),
        (" 2log_20(n) + .1n^0.5+1 ", 7),
    ],
)
def test_expression_has_the_expected_value(expression, at_400):
    assert Threshold.parse(expression).evaluate(400) == pytest.approx(at_400)


@pytest.mark.parametrize("base", [2, 3, 5, 10])
def test_a_logarithm_steps_exactly_at_each_power(base):
    threshold = Threshold.parse(f"log_{base}(n)")
    for exponent in range(1, int(math.log(2**31, base))):
        below, at = threshold.evaluate([base**exponent - 1, base**exponent])
        assert below < exponent == at


def test_a_root_steps_exactly_at_each_square():
    steps = np.arange(1, 200)
    limits = Threshold.parse("0.2n^0.5").compute_limits(1_000_000)
    assert np.array_equal(limits[25 * steps**2], steps)
    assert np.array_equal(limits[25 * steps**2 - 1], steps - 1)


@pytest.mark.parametrize(
    "expression",
    [
        "",
        "1+",
        "-1",
        "log",
        "log_1(n)",
        "log_1e999",
        "n^-1",
        "n^99",
        "1e99",
        "mcd",
        "nan",
        "2*",
        True,
    ],
)
def test_invalid_expression_is_rejected(expression):
    with pytest.raises(InputError, match="threshold"):
        Threshold.parse(expression)


def test_a_long_expression_is_rejected_before_parsing():
    with pytest.raises(InputError, match="longer than 200"):
        Threshold.parse("1+" * 10**6 + "1")


TOKENS = ["log", "log_", "(n)", "n", "n^", "+", "*", " ", ".", "e", "-", "0", "1", "2", "999", "٣"]


@settings(max_examples=500)
@given(st.text() | st.lists(st.sampled_from(TOKENS), max_size=8).map("".join))
def test_any_text_is_rejected_or_gives_non_decreasing_limits(text):
    try:
        threshold = Threshold.parse(text)
    except InputError:
        return
    limits = threshold.compute_limits(60)
    assert np.isfinite(threshold.evaluate(2**31))
    assert (np.diff(limits) >= 0).all()
    assert limits[1] == 0
    assert (limits[1:] <= np.arange(60)).all()


@pytest.mark.parametrize(
    ("size", "min_cut"),
    [(2, 1), (99, 1), (100, 2), (500, 2), (501, 3), (999, 3), (1000, 4), (1600, 4), (1601, 5)],
)
def test_piecewise_requires_the_cuts_of_constrained_clustering(size, min_cut):
    assert Threshold.parse("piecewise").compute_limits(2000)[size] == min_cut - 1
