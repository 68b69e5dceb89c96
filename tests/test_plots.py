import base64
from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pytest
from click.testing import CliRunner
from graphs import to_network
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.collections import EllipseCollection, LineCollection, PathCollection

import wellknit as wk
from wellknit.cli.main import main

BARBELL = nx.barbell_graph(6, 0)


def find_artist(axes, label):
    (artist,) = (item for item in axes.get_children() if str(item.get_label()).startswith(label))
    return artist


def get_label_positions(axes):
    return {text.get_text(): tuple(text.xy) for text in axes.texts}


def test_removed_cuts_are_marked():
    before, after = wk.draw_clusters(BARBELL, [0] * 12, [0] * 6 + [1] * 6).axes
    (bridge,) = find_artist(after, "removed cuts (1 edge)").get_segments()
    assert list(map(tuple, bridge)) == [
        get_label_positions(after)["5"],
        get_label_positions(after)["6"],
    ]
    assert get_label_positions(before) == get_label_positions(after)


def test_treatment_plot_shows_all_treated_clusters_above_the_threshold():
    graph = nx.disjoint_union_all([BARBELL, nx.path_graph(2), nx.complete_graph(3)])
    clusters = [0] * 12 + [1] * 5
    profiles = wk.profile(graph, clusters), wk.profile(graph, wk.wcc(graph, clusters))
    before, after = wk.plot_treatment(*profiles).axes
    assert find_artist(before, "1 poorly connected").get_offsets().tolist() == [[12, 1]]
    assert find_artist(before, "1 disconnected").get_offsets().tolist() == [[5, 0]]
    assert find_artist(after, "4 well connected").get_offsets().tolist() == [[2, 1], [3, 2], [6, 5]]
    sizes, thresholds = find_artist(after, "threshold").get_xydata().T
    assert thresholds == pytest.approx(np.log10(sizes))
    assert (before.get_xlim(), before.get_ylim()) == (after.get_xlim(), after.get_ylim())


@pytest.mark.parametrize("clique", [7, 20, 80])
def test_cut_axis_is_linear_unless_labelled_logarithmic(clique):
    (axes,) = wk.plot_profile(wk.profile(nx.complete_graph(clique), [0] * clique)).axes
    steps = np.diff(axes.transData.transform([(10, cut) for cut in range(8)])[:, 1])
    assert np.allclose(steps, steps[0]) == ("log" not in axes.get_ylabel()) == (clique < 30)


def test_edges_are_coloured_by_link_community():
    result = wk.link_communities([*combinations("ABCD", 2), *combinations("DEFGH", 2)])
    network_axes, curve = wk.draw_links(result).axes
    colours = np.vstack([lines.get_colors() for lines in network_axes.findobj(LineCollection)][1:])
    assert sorted(np.unique(colours, axis=0, return_counts=True)[1]) == [6, 10]
    assert find_artist(network_axes, "in several").get_offsets().tolist() == [
        list(get_label_positions(network_axes)["D"])
    ]
    assert find_artist(curve, "density").get_xydata().tolist() == [[0.5, 1]]


def test_likelihood_curves_peak_at_the_estimates():
    estimate = wk.estimate_planted(BARBELL, [0] * 7 + [1] * 5)
    curves = wk.plot_likelihood(estimate.surface()).axes[:2]
    for axes, expected in zip(curves, (estimate.p_in, estimate.p_out), strict=True):
        x, y = axes.lines[0].get_xydata().T
        assert x[y.argmax()] == expected


def test_labels_are_rendered_literally(tmp_path):
    labels = [r"$\notacommand$", "$5 or $6", "<b>--&", "a\x00b", "x" * 10_000]
    figure = wk.draw_clusters(list(combinations(labels, 2)), [set(labels)])
    wk.save_figure(figure, tmp_path / "labels.svg")
    ElementTree.parse(tmp_path / "labels.svg")
    assert set(get_label_positions(figure.axes[0])) == {*labels[:3], "a b", "x" * 19 + "…"}


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_output_is_deterministic(tmp_path, suffix):
    paths = [tmp_path / f"{name}.{suffix}" for name in "ab"]
    for path in paths:
        wk.save_figure(wk.draw_clusters(BARBELL, [0] * 6 + [1] * 6), path)
    assert paths[0].read_bytes() == paths[1].read_bytes()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("graph", [nx.empty_graph(1), nx.empty_graph(3), nx.path_graph(2)], ids=str)
def test_every_figure_accepts_degenerate_networks(graph):
    network, singletons = to_network(graph), range(len(graph))
    estimate = wk.estimate_planted(network, singletons)
    for figure in (
        wk.plot_profile(wk.profile(network, singletons)),
        wk.draw_clusters(network, singletons, singletons),
        wk.draw_links(wk.link_communities(network)),
        wk.draw_projection(wk.project(network, [0])),
        wk.draw_resample(estimate),
        wk.draw_map(network, singletons, singletons),
        wk.plot_block_matrix(network, singletons),
        wk.plot_hierarchy(network, [singletons]),
        wk.plot_likelihood(estimate.surface()),
    ):
        assert figure._repr_png_().startswith(b"\x89PNG")


def get_node_colours(axes):
    """The colour of each named node."""
    colour_by_position = {
        tuple(position): tuple(colour)
        for points in axes.findobj(PathCollection)
        for position, colour in zip(points.get_offsets(), points.get_facecolors(), strict=True)
    }
    return {
        name: colour_by_position[position] for name, position in get_label_positions(axes).items()
    }


def get_circles(axes):
    """The centre, radius and outline colour of each circle that stands for a group."""
    return {
        url: (centre, width / 2, tuple(colour))
        for shapes in axes.findobj(EllipseCollection)
        for url, centre, width, colour in zip(
            shapes.get_urls(),
            shapes.get_offsets(),
            shapes.get_widths(),
            shapes.get_edgecolors(),
            strict=True,
        )
        if not url.startswith("#rest")
    }


def test_a_cluster_keeps_its_colour_when_a_larger_one_is_split():
    graph = nx.disjoint_union(BARBELL, nx.complete_graph(8))
    figure = wk.draw_clusters(graph, [0] * 12 + [1] * 8, [0] * 7 + [1] * 5 + [2] * 8)
    before, after = map(get_node_colours, figure.axes)
    assert (before["0"], before["19"]) == (after["0"], after["19"])
    assert len({after["0"], after["11"], after["19"]}) == 3


def test_every_node_of_les_miserables_is_labelled():
    graph = nx.les_miserables_graph()
    (axes,) = wk.draw_clusters(graph, nx.community.louvain_communities(graph, seed=1)).axes
    assert set(get_label_positions(axes)) == set(graph)


def test_missing_glyphs_log_one_warning_and_are_kept_in_svg(tmp_path, caplog):
    figure = wk.draw_clusters([("東京", "\U00013000\U00013001\U00018b00")], [0, 0])
    wk.save_figure(figure, tmp_path / "names.svg")
    assert "東京" in (tmp_path / "names.svg").read_text(encoding="utf-8") and not caplog.messages
    wk.save_figure(figure, tmp_path / "names.pdf")
    assert sum("Install Noto" in message for message in caplog.messages) == 1


@given(st.lists(st.integers(2, 300), min_size=1, max_size=12))
@settings(max_examples=10)
def test_map_circles_are_to_scale_disjoint_and_nested(sizes):
    communities = np.repeat(np.arange(len(sizes)), sizes)
    clusters = np.unique(communities * 1000 + np.arange(sum(sizes)) // 40, return_inverse=True)[1]
    result = get_circles(wk.draw_map(nx.path_graph(sum(sizes)), clusters, communities).axes[0])
    areas = np.array([result[f"#community-{group}"][1] ** 2 for group in range(len(sizes))])
    assert areas / areas.sum() == pytest.approx(np.divide(sizes, sum(sizes)))
    for (one, (a, r, colour)), (other, (b, s, other_colour)) in combinations(result.items(), 2):
        kinds, numbers = zip(one.split("-"), other.split("-"), strict=True)
        if kinds[0] == kinds[1]:
            assert np.hypot(*(a - b)) > r + s
        elif communities[clusters == int(numbers[1])][0] == int(numbers[0]):
            assert np.hypot(*(a - b)) + s < r and colour == other_colour


def test_large_network_is_drawn_as_a_map_with_a_remainder_caption():
    (axes,) = wk.draw_clusters(nx.path_graph(3001), np.arange(3001) // 10).axes
    assert len(get_circles(axes)) == 80
    assert "220 smaller clusters (2,200 nodes) and 1 node in no cluster" in axes.get_xlabel()


def test_inside_selects_one_community():
    clusters, communities = np.arange(12) // 3, ["left"] * 6 + ["right"] * 6
    (axes,) = wk.draw_map(BARBELL, clusters, communities, inside="right").axes
    assert set(get_circles(axes)) == {"#cluster-2", "#cluster-3"}
    with pytest.raises(wk.InputError, match='no community is called "up"'):
        wk.draw_map(BARBELL, clusters, communities, inside="up")


def test_block_matrix_equals_the_estimated_probabilities():
    generated = wk.sample_sbm([30, 20, 10], [[0.5, 0.1, 0], [0.1, 0.3, 0.2], [0, 0.2, 0.9]])
    (mesh, *_) = wk.plot_block_matrix(generated.network, generated.truth).axes[0].collections
    expected = wk.estimate_matrix(generated.network, generated.truth).matrix().to_numpy()
    assert mesh.get_array().filled(0) == pytest.approx(expected)


def test_block_matrix_uses_weights_and_direction():
    network = wk.Network.from_indices(
        [0, 0, 2], [1, 2, 3], np.arange(4), weights=[6, 8, 1], directed=True
    )
    (mesh, *_) = wk.plot_block_matrix(network, [0, 0, 1, 1]).axes[0].collections
    assert mesh.get_array().tolist() == [[3, 2], [None, 0.5]]


def test_likelihood_command_plots_the_requested_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    generated = wk.sample_sbm([10, 10], (0.8, 0.1))
    wk.write_network(generated.network, "e.csv")
    wk.write_clustering(generated.truth, "b.csv")
    command = "likelihood e.csv b.csv --model matrix"
    assert CliRunner().invoke(main, f"{command} --plot p.svg").exit_code == 0
    assert "Edges per pair of nodes" in (tmp_path / "p.svg").read_text(encoding="utf-8")
    for planted_only in ("--at 0.5 0.5", "--surface s.csv"):
        assert "--model planted" in CliRunner().invoke(main, f"{command} {planted_only}").stderr


def test_the_hierarchy_puts_each_group_below_its_parent():
    fine, coarse = [0, 1, 2, 0, 1, 2, 2, 3], [0, 1, 1, 0, 1, 1, 1, 0]
    (axes,) = wk.plot_hierarchy(nx.path_graph(8), [fine, coarse]).axes
    bars = [
        [tuple(path.get_extents().intervalx) for path in row.get_paths()]
        for row in axes.collections[1::2]
    ]
    assert bars == [[(0, 3), (3, 5), (5, 7)], [(0, 5), (5, 8)]]


def test_the_hierarchy_counts_the_groups_that_share_a_bar():
    nodes = np.arange(4000)
    fine = np.where(nodes % 2, -1 - nodes, nodes // 4)
    coarse = np.where(nodes < 2400, nodes // 8, nodes // 4)
    (axes,) = wk.plot_hierarchy(nx.path_graph(4000), [fine, coarse]).axes
    counts = {"300 groups\nof 8 to 8", "400 groups\nof 4 to 4"}
    assert set(get_label_positions(axes)) == counts | {
        "600 groups\nof 2 to 2",
        "400 groups\nof 2 to 2",
    }


def test_a_large_network_is_not_drawn_edge_by_edge():
    with pytest.raises(wk.InputError, match="too many to draw"):
        wk.draw_links(wk.link_communities(nx.path_graph(2001)))


@pytest.mark.parametrize("method", ["auto", "sbm"])
def test_result_shows_a_summary_and_its_map_in_a_notebook(method):
    html = wk.cluster(BARBELL, method)._repr_html_()
    svg = ElementTree.fromstring(base64.b64decode(html.split("base64,")[1].split('"')[0]))
    assert "12 nodes" in html and "2 clusters" in "".join(svg.itertext())
