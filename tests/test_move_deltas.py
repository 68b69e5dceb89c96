"""Bounds the error of the deltas that the SBM search computes for moves and merges.

A delta is an estimate: it approximates log q (the degree prior), the planted partition holds the
cost of an external edge fixed during a sweep, and the nested model linearises its upper levels.
A wrong delta would otherwise show only as a slightly worse fit.
"""

import os
import subprocess
from io import StringIO
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parents[1]
SOURCES = ("graph/*.cpp", "sbm/blocks/*.cpp", "sbm/models/*.cpp", "sbm/nested/[hu]*.cpp")
CASE_COLUMNS = ["directed", "weights", "objective", "kind"]

ROUNDING_ERROR = 1e-6
# The error bound in nats, and in nats per edge of the moved item, apart from the error of log q.
ERROR_BOUNDS = {
    "dc": (ROUNDING_ERROR, 0),
    "ndc": (ROUNDING_ERROR, 0),
    "pp": (ROUNDING_ERROR, 0.04),
    # With one group above, only the cost of a removed block is approximate.
    "lowest under one group": (0.02, 0),
    "upper under one group": (0.06, 0),
    # With several groups, every edge gets the cost of the first edge to move.
    "lowest": (ROUNDING_ERROR, 0.5),
    "upper": (ROUNDING_ERROR, 0.025),
}
# In nats, for the objectives that have a degree prior.
LOG_Q_ERROR_BOUNDS = {"dc": 0.2, "pp": 0.2, "lowest under one group": 0.4, "lowest": 0.4}


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    program = tmp_path_factory.mktemp("move_deltas") / "move_deltas"
    sources = [path for pattern in SOURCES for path in (ROOT / "native").glob(pattern)]
    compiler = [os.environ.get("CXX", "c++"), "-std=c++20", "-w", "-pthread", f"-I{ROOT}/native"]
    # One translation unit, so that the shared headers are parsed and instantiated once.
    includes = [argument for source in sorted(sources) for argument in ("-include", source)]
    subprocess.run(
        [*compiler, *includes, ROOT / "tests/native/move_deltas.cpp", "-o", program], check=True
    )
    return pd.read_csv(StringIO(subprocess.check_output(program, text=True)))


def assert_deltas_within_bounds(rows, reference_column, extra_bounds):
    moves = rows[rows.kind != "summary"]
    assert set(moves.objective) == set(ERROR_BOUNDS)
    assert moves.groupby(["directed", "weights"]).ngroups == 12
    for case, case_moves in moves.groupby(CASE_COLUMNS):
        objective, kind = case[2:]
        constant, per_edge = ERROR_BOUNDS[objective]
        if (objective, kind) == ("pp", "merge"):  # a merge recomputes the external edges' cost
            per_edge = 0
        bounds = constant + extra_bounds.get(objective, 0) + per_edge * case_moves.degree
        errors = (case_moves.delta - case_moves[reference_column]).abs()
        assert (errors <= bounds).all(), (case, errors.max())
        assert len(case_moves) >= 5 and case_moves[reference_column].abs().mean() > 0.5, case


def test_delta_is_within_its_bound_of_the_exact_description_length_change(rows):
    assert_deltas_within_bounds(rows, "exact_change", LOG_Q_ERROR_BOUNDS)


def test_delta_is_within_a_tighter_bound_when_log_q_is_approximated_on_both_sides(rows):
    assert_deltas_within_bounds(rows, "approximate_change", {})


def test_summary_read_from_the_state_gives_the_recounted_description_length(rows):
    summaries = rows[rows.kind == "summary"]  # both columns hold totals here
    assert set(summaries.objective) == {"dc", "pp"}
    assert (summaries.delta - summaries.exact_change).abs().max() <= ROUNDING_ERROR
