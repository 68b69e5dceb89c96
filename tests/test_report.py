"""The report, as a browser renders it."""

import io
import os
import shutil
from functools import cache
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from click.testing import CliRunner
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import wellknit as wk
from wellknit.cli.main import main

MARKUP = "<script>window.ran = 1</script>"
IMAGE = '"><img src=x onerror="window.ran = 1">'
AWKWARD_LABELS = ["=1+1", 'Smith, "Jo"', "Zoë Łoś", "-7"]
DOWNLOAD_TIMEOUT_MS, POLL_INTERVAL_MS = 30_000, 100
# Playwright itself disables Chromium's other background networking.
CHROMIUM_ARGUMENTS = ["--disable-gpu", "--disable-quic"]
# Firefox is opt-in: Playwright 1.66 sends a BiDi command that Firefox ESR 153 lacks. 1.63 works.
BROWSERS = os.environ.get("WELLKNIT_TEST_BROWSERS", "chromium").split()
in_all_browsers = pytest.mark.parametrize("browser_name", BROWSERS)


@pytest.fixture(scope="module")
def download_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def get_browser(download_directory):
    @cache
    def launch_browser(name):
        if not (path := shutil.which(name)):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on the PATH")
        options = {"executable_path": path, "downloads_path": download_directory}
        if name == "chromium":
            return playwright.chromium.launch(args=CHROMIUM_ARGUMENTS, **options)
        # This channel drives an unpatched Firefox through WebDriver BiDi.
        return playwright.firefox.launch(channel="moz-firefox", **options)

    with sync_playwright() as playwright:
        yield launch_browser


@pytest.fixture
def browser_name():
    return "chromium"


@pytest.fixture
def open_page(get_browser, browser_name):
    """Opens a page, which must log no error, request no other URL and run no injected script."""
    page, errors, urls = get_browser(browser_name).new_page(), [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.on("request", lambda request: urls.append(request.url))

    def open_file(path):
        page.goto(path.as_uri())
        page.wait_for_selector("#cluster-table > *")
        return page

    yield open_file
    assert not errors and page.evaluate("window.ran") is None
    assert len([url for url in urls if not url.startswith(("data:", "blob:"))]) <= 1
    page.close()


@pytest.fixture
def download_file(download_directory):
    """Clicks a button and returns the saved file. Firefox's driver reports no download event."""

    def click_and_wait(page, button_name):
        existing = set(download_directory.iterdir())
        page.get_by_role("button", name=button_name, exact=True).click()
        for _ in range(DOWNLOAD_TIMEOUT_MS // POLL_INTERVAL_MS):
            page.wait_for_timeout(POLL_INTERVAL_MS)
            match list(set(download_directory.iterdir()) - existing):
                case [path] if path.suffix not in (".crdownload", ".part") and path.stat().st_size:
                    return path
        raise TimeoutError(f"{button_name!r} downloaded nothing")

    return click_and_wait


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Two communities, each of two cliques, and a leaf that is in no cluster."""
    directory, graph, rows = tmp_path_factory.mktemp("report"), nx.Graph(), []
    for name, size, community in (
        ("a", 12, IMAGE),
        ("b", 10, IMAGE),
        ("c", 11, "東"),
        ("d", 9, "東"),
    ):
        nodes = [MARKUP if (name, i) == ("a", 0) else f"{name}{i}" for i in range(size)]
        graph.update(nx.complete_graph(nodes))
        rows += [(node, name.upper(), community, 0.9, f"<b>{name}</b>") for node in nodes]
    graph.add_edges_from(
        [(MARKUP, "b0"), (MARKUP, "b1"), ("b2", "c0"), ("c1", "d0"), ("leaf", "c2")]
    )
    rows.append(("leaf", "", "東", 0.4, ""))
    table = pd.DataFrame(
        rows, columns=["node_id", "cluster_id", "community_id", "confidence", "job"]
    )
    nx.to_pandas_edgelist(graph).to_csv(directory / "edges.csv", index=False)
    table.drop(columns="job").to_csv(directory / "found.csv", index=False)
    table[["job", "node_id"]].to_csv(
        directory / "jobs.csv", index=False, sep=";", encoding="utf-8-sig"
    )
    edges, clustering, jobs = (
        str(directory / f"{name}.csv") for name in ("edges", "found", "jobs")
    )
    options = ["--metadata", jobs, "--title", MARKUP, "-o", str(directory / "r.html")]
    result = CliRunner().invoke(
        main, ["report", edges, clustering, *options], catch_exceptions=False
    )
    assert result.exit_code == 0, result.output
    return directory / "r.html"


def test_the_table_sorts_and_searches(report, open_page):
    table = open_page(report).locator("#cluster-table")
    names = table.locator("td:first-child")
    expect(names).to_contain_text(["A", "C", "B", "D"])
    table.get_by_role("button", name="Size").click()
    expect(names).to_contain_text(["D", "B", "C", "A"])
    table.get_by_role("button", name="Name").click()
    expect(names).to_contain_text(["A", "B", "C", "D"])
    table.get_by_role("searchbox").fill("<B>c<")
    expect(names).to_have_count(1)
    cells = table.locator("td").all_inner_texts()
    assert cells[2:5] == ["11", "10", "well connected"] and cells[-1] == "job: <b>c</b>"


def test_a_community_opens_into_its_clusters(report, open_page):
    page = open_page(report)
    page.locator("#map svg a", has_text="community 東").click()
    expect(page.locator("#detail h2")).to_have_text("Community 東")
    expect(page.locator(".cluster-name")).to_have_text(["C", "D"])
    page.locator("#map svg a", has_text="cluster D").click()
    expect(page.locator("#detail")).to_contain_text("9 nodes, with a minimum cut of 8")
    page.get_by_role("button", name="Whole map").click()
    expect(page.locator(".cluster-name")).to_have_count(0)


def test_node_lookup_shows_its_groups_or_the_unclustered_reason(report, open_page):
    page = open_page(report)
    page.fill("#find-node", "LEAF")
    for phrase in "confidence 0.400", "too few edges", "has 1 edge to cluster C", "needs 2 or more":
        expect(page.locator("#detail")).to_contain_text(phrase.replace("C", "\u2060C"))
    page.fill("#find-node", "d3")
    expect(page.locator("#map svg a.selected")).to_contain_text("cluster D")


def test_labels_are_escaped(report, open_page):
    page = open_page(report)
    page.fill("#find-node", "<script>")
    expect(page.locator("#detail h2")).to_have_text(MARKUP)
    expect(page.locator("#detail")).to_contain_text(IMAGE)
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator("#cluster-table")).to_contain_text(MARKUP)
    expect(page.locator("#structure")).to_contain_text(MARKUP[:15])
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 3)


def test_counts_and_description_lengths_are_those_of_the_clustering(report, open_page):
    page = open_page(report)
    expect(page.locator(".counts dd")).to_have_text(["43", "207", "2", "4", "4", "97.7%", "0.888"])
    length = wk.description_length(report.parent / "edges.csv", report.parent / "found.csv", "ndc")
    row = page.locator("#lengths tr", has_text="Not degree-corrected")
    expect(row.locator("td").nth(1)).to_have_text(f"{length.total:,.0f}")


def test_directed_nested_model_reports_levels_edges_and_description_length(tmp_path, open_page):
    graph, nodes = nx.DiGraph(nx.ring_of_cliques(8, 6)), np.arange(48)
    nx.set_edge_attributes(graph, {edge: sum(edge) % 5 - 1.5 for edge in graph.edges}, "weight")
    network = wk.as_network(graph, signed=True)
    levels = [wk.as_clustering(nodes // size, network) for size in (6, 24)]
    wk.write_report(graph, levels[0], tmp_path / "r.html", levels=levels, weight_model="normal")
    page = open_page(tmp_path / "r.html")
    expect(page.locator("#map svg")).to_contain_text("2 communities, holding 8 clusters")
    expect(page.locator(".counts div").nth(1)).to_have_text(
        f"directed edges, weighted{len(graph.edges)}"
    )
    models = page.locator("#lengths td:first-child")
    expect(models).to_contain_text(["Degree-corrected", "Not degree-corrected", "Nested"])
    expect(models).to_have_count(3)
    length = wk.description_length(network, levels, "nested", weight_model="normal").total
    expect(page.locator("#lengths tr").last).to_contain_text(f"{length:,.0f}")


def test_groups_too_many_for_the_map_are_all_in_the_table(tmp_path, open_page):
    wk.write_report(nx.path_graph(3000), np.arange(3000) // 3, tmp_path / "r.html")
    page = open_page(tmp_path / "r.html")
    expect(page.locator("#map svg")).to_contain_text("920 smaller clusters (2,760 nodes)")
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".position")).to_contain_text("30 of 1,000")
    page.locator("#cluster-table input").fill("2998")
    page.locator("#cluster-table td a").first.click()
    expect(page.locator("#detail h2")).to_have_text("Cluster 999")


@pytest.mark.filterwarnings("error")
def test_a_clustering_without_clusters_has_a_page(tmp_path, open_page):
    jobs = pd.DataFrame({"job": ["a", "a", "b"]})
    wk.write_report(
        nx.empty_graph(3), range(3), tmp_path / "r.html", communities=range(3), metadata=jobs
    )
    page = open_page(tmp_path / "r.html")
    page.fill("#find-node", "1")
    expect(page.locator("#detail")).to_contain_text("it has no edges")


def test_output_is_deterministic(tmp_path):
    paths, graph = [tmp_path / "a.html", tmp_path / "b.html"], nx.barbell_graph(5, 1)
    for threads, path in enumerate(paths, start=1):
        wk.write_report(graph, wk.cluster(graph), path, threads=threads)
    assert paths[0].read_bytes() == paths[1].read_bytes()


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("r.pdf", {}, "end in .html"),
        ("r.html", {"confidence": [0.5, 2, 0.5]}, "from 0 to 1"),
        ("r.html", {"confidence": [0.5]}, "for each node"),
        ("r.html", {"metadata": pd.Series({"x": "y"})}, "another network"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, name, options, cause):
    with pytest.raises(wk.InputError, match=cause):
        wk.write_report(nx.path_graph(3), [0, 0, 0], tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


@pytest.fixture(scope="module")
def large_report(tmp_path_factory):
    """A cluster of 250 nodes, 100 of 3 and 150 unclustered nodes, with 12 metadata columns."""
    labels = [*AWKWARD_LABELS, *(f"n{index}" for index in range(4, 700))]
    clusters = [0] * 250 + [1 + index // 3 for index in range(300)] + [None] * 150
    metadata = pd.DataFrame({f"column {i}": ["x"] * 250 + ["y"] * 450 for i in range(12)}, labels)
    path = tmp_path_factory.mktemp("large") / "r.html"
    confidence = np.full(700, 0.9997)
    wk.write_report(nx.path_graph(labels), clusters, path, metadata=metadata, confidence=confidence)
    return path


def test_every_member_match_and_enrichment_is_reachable(large_report, open_page):
    page = open_page(large_report)
    page.get_by_role("link", name="and 9 more").first.click()
    expect(page.locator("#detail li", has_text="by chance")).to_have_count(12)
    page.get_by_role("button", name="Show 150 more").click()
    expect(page.locator("#detail .inline a")).to_have_count(250)
    expect(page.locator("#detail .inline li").nth(100)).to_be_focused()
    page.fill("#find-node", "n")
    page.get_by_role("button", name="Show 596 more").click()
    expect(page.locator("#detail .inline a")).to_have_count(696)


def test_grey_circle_lists_undrawn_groups_and_unclustered_nodes(large_report, open_page):
    page = open_page(large_report)
    page.get_by_role("link", name="List the nodes in no cluster").click()
    expect(page.locator("#detail h2")).to_have_text("150 nodes in no cluster")
    page.locator("#map svg a", has_text="the rest").click()
    expect(page.locator("#detail h3")).to_contain_text(["no room for (21)", "no cluster (150)"])
    page.locator("#detail li a").first.click()
    expect(page.locator("#detail")).to_contain_text("It is in the outlined grey circle")
    expect(page.locator("#map svg a.selected")).to_have_text("the rest")


def test_search_ignores_accents_and_shows_metadata(large_report, open_page):
    page = open_page(large_report)
    page.fill("#find-node", "zoe los")
    expect(page.locator("#detail h2")).to_have_text("Zoë Łoś")
    expect(page.locator("#detail")).to_contain_text("column 11: x")
    page.locator("#cluster-table input").fill("ZOE")
    expect(page.locator("#cluster-table tbody tr")).to_have_count(1)


def test_fractions_below_one_are_not_rounded_to_one(large_report, open_page):
    page = open_page(large_report)
    assert "0.999" in page.locator("#cluster-table td").all_inner_texts()
    expect(page.locator(".counts dd").last).to_have_text("0.999")


@in_all_browsers
def test_csv_downloads_are_complete_and_contain_no_formula(large_report, open_page, download_file):
    page = open_page(large_report)

    def download_csv(name):
        return pd.read_csv(download_file(page, f"CSV: {name}"), dtype=str, keep_default_na=False)

    assert download_csv("cluster table")["Size"].tolist() == ["250"] + ["3"] * 100
    assert (download_csv("nodes")["cluster_id"] == "").sum() == 150
    assert (download_csv("enrichment")["value"] == "x").sum() == 12
    assert float(download_csv("description lengths")["Clusters"][0]) > 1000
    page.locator("#cluster-table td a").first.click()
    members = download_csv("cluster 0")["node_id"]
    assert len(members) == 250 and {"'=1+1", *AWKWARD_LABELS[1:]} < set(members)


def test_copy_puts_tab_separated_rows_on_the_clipboard(report, open_page):
    page = open_page(report)
    page.get_by_role("button", name="Copy: cluster table").click()
    expect(page.locator("#cluster-table")).to_contain_text("Copied")
    page.context.grant_permissions(["clipboard-read"])
    text = page.evaluate("navigator.clipboard.readText()")
    assert pd.read_csv(io.StringIO(text), sep="\t")["Size"].tolist() == [12, 11, 10, 9]


@in_all_browsers
def test_figures_download_as_svg_and_png(report, open_page, download_file):
    page = open_page(report)
    expect(page.get_by_role("button", name="PNG")).to_have_count(page.locator("figure").count())
    svg = ElementTree.parse(download_file(page, "SVG: map")).getroot()
    assert "2 communities, holding 4 clusters" in svg.itertext()
    with Image.open(download_file(page, "PNG: map")) as image:
        pixels = np.asarray(image.convert("RGB"))
    assert pixels.shape[1] > 2000 and (pixels == (0, 114, 178)).all(axis=2).any()  # a blue outline


@in_all_browsers
def test_keyboard_reaches_search_and_back_restores_it(report, open_page):
    page = open_page(report)
    for _ in range(4):
        page.keyboard.press("Tab")
    expect(page.locator("#find-node")).to_be_focused()
    page.keyboard.type("d3")
    page.keyboard.press("Enter")
    expect(page.locator("#detail")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#detail h2")).to_have_text("Community 東")
    expect(page.locator("#detail")).to_be_focused()
    page.evaluate("history.back()")
    expect(page.locator("#detail h2")).to_have_text("d3")
    expect(page.locator("#find-node")).to_have_value("d3")


@in_all_browsers
def test_phone_width_has_no_overflow_and_shows_the_search_result(report, open_page):
    page = open_page(report)
    page.set_viewport_size({"width": 390, "height": 700})
    page.fill("#find-node", "leaf")
    expect(page.locator("#detail")).to_contain_text("too few edges")
    expect(page.locator("#detail")).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_axe_finds_no_accessibility_violation(report, open_page):
    page = open_page(report)
    page.locator("#community-table td a").first.click()
    expect(page.locator("#detail h2")).to_be_visible()
    results = Axe().run(page)
    assert not results.violations_count, results.generate_report()


@pytest.mark.parametrize("has_untreated", [True, False])
def test_page_without_clusters_explains_why_at_the_top(tmp_path, open_page, has_untreated):
    graph = nx.davis_southern_women_graph()
    result = wk.cluster(graph, "sbm")
    wk.write_report(graph, result if has_untreated else result.clustering, tmp_path / "r.html")
    page = open_page(tmp_path / "r.html")
    for phrase in "No node is in a cluster", "two sides", "--method auto", "--treat none":
        expect(page.locator("main > :first-child")).to_contain_text(phrase)
    expect(page.locator("figure")).to_have_count(1)


def test_result_of_auto_shows_stability_and_levels_above_the_communities(tmp_path, open_page):
    graph = nx.les_miserables_graph()
    result = wk.cluster(graph)
    wk.write_report(graph, result, tmp_path / "r.html")
    page = open_page(tmp_path / "r.html")
    expect(page.locator("#map svg")).to_contain_text(f"{len(result.communities)} communities")
    expect(page.locator("[data-name=hierarchy]")).to_contain_text(f"({len(result.levels[-1])})")
    index = int(result.community_stability.argmin())
    page.evaluate(f"location.hash = 'community-{index}'")
    expect(page.locator("#detail")).to_contain_text(
        f"Stability {result.community_stability[index]:.3f}"
    )
