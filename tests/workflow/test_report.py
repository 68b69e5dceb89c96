"""Snakemake's report, as a browser shows it."""

import csv
import html
import os
import re
import shutil
import subprocess

import pytest

# Keep the browser from contacting its vendor: the page must need no connection.
OFFLINE = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)


@pytest.fixture
def render_markup(tmp_path_factory):
    """Gives a page's markup once its scripts have run, with the scripts left out."""
    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on the PATH")
    command = [chromium, *OFFLINE.split(), f"--user-data-dir={tmp_path_factory.mktemp('browser')}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")

    def render_page(page):
        dump = [*command, "--virtual-time-budget=5000", "--dump-dom", page.as_uri()]
        rendered = subprocess.run(
            dump, capture_output=True, text=True, check=True, timeout=180
        ).stdout
        return re.sub(r"<script.*?</script>", "", rendered, flags=re.DOTALL)

    return render_page


def test_the_report_opens_with_the_claims_then_versions_and_figures(finished, render_markup):
    finished.run("claims", "provenance", "exp1", "--report", "report.html", "--report-after-run")
    page = render_markup(finished.directory / "report.html")

    assert re.findall("<h1>(.*?)</h1>", page)[:2] == ["The paper's claims", "Seeds and versions"]
    claims = (finished.results / "summaries/native/claims.csv").read_text().splitlines()
    expected = [row[1:] for row in csv.reader(claims[1:])]
    rows = [re.findall("<td>(.*?)</td>", row) for row in page.split("<tr>")]
    rendered = [list(map(html.unescape, row[1:])) for row in rows if len(row) > 2]
    assert rendered == expected
    assert {row[3] for row in rendered} == {"not tested"}  # one network is too few
    assert {"seeds", "version:python"} <= {row[0] for row in rows if row}

    assert re.search('alt="figure_1.png"[^>]* src="data:image/png;', page)
    assert "Figure 1. Connectivity" in page
    assert not re.search('<(img|link|iframe)[^>]* (src|href)="http', page)
