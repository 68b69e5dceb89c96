"""What the figures show: values, marks, layout, and text that stays text."""

from itertools import pairwise
from pathlib import Path

import matplotlib
import pandas as pd
import pytest
from gathered import Gathered, create_real_study, create_synthetic_study
from matplotlib.colors import to_hex
from matplotlib.text import Text

from wellknit.plots.style import BLUE, GREEN, ORANGE
from wellknit_study.figures.documents import format_markdown, write_html
from wellknit_study.figures.drawing import JOURNAL_STYLE
from wellknit_study.figures.provenance import write_provenance
from wellknit_study.figures.registry import OUTPUTS, write_outputs

SYNTHETIC = {*(f"figure_{name}" for name in "3456bc"), "figure_methods", "table_methods"}


@pytest.fixture(autouse=True)
def journal_style():
    with matplotlib.rc_context(JOURNAL_STYLE):
        yield


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    study = create_synthetic_study(["cen", "oc"], ["0.1", "mod"], replicates=2)
    return study.read(tmp_path_factory.mktemp("synthetic"))


def draw_figure(name, results):
    return OUTPUTS[name].draw(OUTPUTS[name].tabulate(results))


def get_texts(artist):
    return [text.get_text().strip() for text in artist.findobj(Text) if text.get_text().strip()]


def create_failed_study():
    study = Gathered()
    study.add_synthetic("slow")
    for treatment in ("none", "cc", "wcc", "cm"):
        study.add("runs", "slow", treatment=treatment, status="time-out")
    return study


@pytest.mark.parametrize("name", OUTPUTS)
def test_each_output_has_its_files_and_a_caption(tmp_path, planted, name):
    results = planted if name in SYNTHETIC else create_real_study(5, replicates=2).read(tmp_path)
    OUTPUTS[name].write(results, tmp_path / name)
    assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")
    pdf = (tmp_path / f"{name}.pdf").read_bytes()
    assert pdf.startswith(b"%PDF") and b"/Type3" not in pdf
    assert len(pd.read_csv(tmp_path / f"{name}.csv")) == len(OUTPUTS[name].tabulate(results)) > 0
    assert (Path(__file__).parents[1] / "workflow" / "report" / f"{name}.rst").is_file()


def test_a_run_without_networks_still_gives_its_files(tmp_path):
    results = Gathered().read(tmp_path)
    assert all(output.tabulate(results).empty for output in OUTPUTS.values())
    write_outputs(tmp_path, [tmp_path / "figure_3.pdf", tmp_path / "table_1.md"])
    assert "change" in pd.read_csv(tmp_path / "figure_3.csv")
    assert "No network" in (tmp_path / "table_1.md").read_text()


@pytest.mark.parametrize("name", ["figure_1", "figure_2", "figure_4", "figure_7", "figure_methods"])
def test_a_run_of_failures_is_drawn_with_failure_marks(tmp_path, name):
    results = create_failed_study().read(tmp_path)
    assert any("time-out" in text for text in get_texts(draw_figure(name, results)))


def test_figure_1_stacks_percentages_by_size_with_gaps_between_the_groups(tmp_path):
    study = Gathered()
    for name, nodes, well in (("c", 2_000, 1), ("a", 900, 2), ("b", 20, 3)):
        study.add_real(name, nodes)
        counts = {"well_connected": well, "poorly_connected": 1, "disconnected": 4 - well}
        study.add("runs", name, clusters=5, **counts)
    study.add("networks", "withdrawn", kind="real", status="unavailable")
    study.add("runs", "withdrawn", status="unavailable")
    figure = draw_figure("figure_1", study.read(tmp_path))
    top, bottom = figure.axes
    assert "1 more not available" in figure.get_supxlabel()
    assert [label.get_text() for label in top.get_xticklabels()] == ["b", "a", "c"]
    heights = [[bar.get_height() for bar in bars] for bars in top.containers]
    assert [to_hex(bars[0].get_facecolor()).upper() for bars in top.containers] == [
        GREEN,
        BLUE,
        ORANGE,
    ]
    assert heights == [[60, 40, 20], [20, 20, 20], [20, 40, 60]]
    assert [right - left for left, right in pairwise(top.get_xticks())] == [1, 2]
    assert "None in this run" in get_texts(bottom)


def test_the_names_of_120_networks_stay_apart_and_legible(tmp_path):
    figure = draw_figure("figure_1", create_real_study(120).read(tmp_path))
    figure.draw_without_rendering()
    names = figure.axes[0].get_xticklabels()
    assert len(names) == 80 and names[0].get_fontsize() >= 5
    points = 72 / figure.dpi
    steps = [(b.get_window_extent().x0 - a.get_window_extent().x0) for a, b in pairwise(names)]
    assert min(steps) * points >= names[0].get_fontsize()


def test_figure_3_puts_each_mark_in_its_panel(planted):
    panels = draw_figure("figure_3", planted).axes[:6]
    titles = [axes.get_title() for axes in panels[:3]]
    assert titles == ["LFR\nLeiden-mod", "LFR\nCPM(0.1)", "RECCS\nCPM(0.01)"]
    assert [panels[0].get_ylabel(), panels[3].get_ylabel()] == ["cen", "oc"]
    timed_out, absent, out_of_memory = ([t.get_text() for t in axes.texts] for axes in panels[:3])
    assert (timed_out[1::3], absent, out_of_memory[1::3]) == (["to"] * 4, [], ["X"] * 4)


def test_figure_4_draws_the_mean_and_range_of_the_replicates(planted):
    panels = draw_figure("figure_4", planted).axes
    assert [get_texts(axes)[0] for axes in panels[:3]] == ["time-out", "N/A", "oom"]
    runs = planted.runs.query("network == 'reccs_oc_0.01' and method == 'sbm'")
    assert "oom" not in get_texts(panels[5])
    scores = runs.query("treatment == 'wcc'")["ari"]
    assert panels[5].containers[0][1].get_height() == pytest.approx(scores.mean())
    assert panels[5].collections[-1].get_segments()[1][:, 1].tolist() == sorted(scores)


def test_two_networks_of_one_condition_both_get_a_panel(tmp_path):
    study = Gathered()
    for name, ari in (("v1", 0.25), ("v2", 0.75)):
        study.add_synthetic(name, kind="reccs")
        study.add("runs", name, ari=ari)
    panels = draw_figure("figure_4", study.read(tmp_path)).axes
    assert [axes.containers[0][0].get_height() for axes in panels] == [0.25, 0.75]


def test_scores_outside_0_to_1_fit_and_zero_differs_from_missing(tmp_path):
    study = Gathered()
    study.add_synthetic("lfr")
    for treatment, rmi in (("none", 0), ("cm", -0.6), ("wcc", 1.3)):
        study.add("runs", "lfr", method="leiden-mod", treatment=treatment, rmi=rmi)
    (axes,) = draw_figure("figure_c", study.read(tmp_path)).axes
    assert axes.get_ylim()[0] <= -0.6 and axes.get_ylim()[1] >= 1.3
    assert [(text.get_text(), text.xy[0]) for text in axes.texts] == [("0", 0)]


def test_cells_stay_text(tmp_path):
    cells = pd.DataFrame({"name": ["<b>a|b</b>"]})
    assert format_markdown(cells).splitlines()[2] == r"| \<b\>a\|b\</b\> |"
    write_html(cells, tmp_path / "cells.html")
    assert "&lt;b&gt;a|b" in (tmp_path / "cells.html").read_text()


def test_provenance_lists_seeds_by_experiment(tmp_path):
    seeds = {"exp1": "1", "exp2": "1", "exp5": "1 2 3"}
    for experiment, value in seeds.items():
        (tmp_path / experiment).mkdir()
        (tmp_path / experiment / "p.csv").write_text(f"item,value\nseeds,{value}\nnumpy,2.10\n")
    write_provenance([tmp_path / name / "p.csv" for name in seeds], tmp_path / "p.html")
    page = (tmp_path / "p.html").read_text()
    assert "<td>1 (exp1, exp2); 1 2 3 (exp5)</td>" in page and "<td>2.10</td>" in page


def test_real_networks_show_scores_only_where_there_is_a_truth(tmp_path):
    study = Gathered()
    for name in ("plain", "slow"):
        study.add_real(name, 50)
    study.add("runs", "plain", clusters=4, well_connected=1, coverage=80)
    study.add("runs", "slow", status="time-out")
    results = study.read(tmp_path)
    panels = draw_figure("figure_real", results).axes
    assert [[text.get_text() for text in axes.texts] for axes in panels] == [
        ["80", "time-out"],
        ["25", "time-out"],
    ]
    table = OUTPUTS["table_real"]
    assert "ARI" not in table.format_cells(table.tabulate(results))
    study.add("runs", "plain", method="infomap", ari=0.5, rmi=0.25)
    assert "0.50" in get_texts(draw_figure("figure_real", study.read(tmp_path)).axes[0])


def test_sbm_wcc_has_one_colour_in_all_figures(tmp_path, planted):
    real = create_real_study(5).read(tmp_path)
    artists = [
        draw_figure("figure_4", planted).axes[5].containers[0][-1],
        draw_figure("figure_5", planted).axes[5].containers[0][-1],
        draw_figure("figure_7", real).axes[0].containers[0][-1],
        draw_figure("figure_a", real).axes[0].patches[2],
    ]
    assert len({artist.get_facecolor() for artist in artists}) == 1


def test_resolutions_and_external_methods_get_their_own_bars_and_rows(tmp_path):
    study = Gathered()
    study.add_synthetic("lfr")
    for method, resolution, ari in (
        ("mine", None, 0.9),
        ("leiden-cpm", 0.5, 0.2),
        ("leiden-cpm", 0.01, 0.7),
    ):
        study.add("runs", "lfr", method=method, resolution=resolution, ari=ari)
    results = study.read(tmp_path)
    labels = ["Leiden-CPM(0.01)", "Leiden-CPM(0.5)", "mine"]
    figure = draw_figure("figure_5", results)
    assert get_texts(figure.legends[0]) == labels
    assert [bar.get_height() for bar in figure.axes[0].containers[0]] == [0.7, 0.2, 0.9]
    rows = draw_figure("figure_methods", results).axes[0].get_yticklabels()
    assert [row.get_text() for row in rows] == labels
