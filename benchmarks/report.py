"""Time to write a report, its size, and the time for Chromium to open it.

python benchmarks/report.py EDGES CLUSTERING [further options of `wellknit report`]
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

from playwright.sync_api import sync_playwright


def main():
    with tempfile.TemporaryDirectory() as directory, sync_playwright() as playwright:
        path, start = Path(directory, "report.html"), perf_counter()
        command = ["wellknit", "report", *sys.argv[1:], "-o", path]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        cpu_seconds = os.times().children_user + os.times().children_system
        print(f"write: {perf_counter() - start:.1f} s, of which {cpu_seconds:.1f} s of CPU")
        print(f"size: {path.stat().st_size / 1e6:.1f} MB")

        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(offline=True)
        start = perf_counter()
        page.goto(path.as_uri())
        page.wait_for_selector("#cluster-table table")
        print(f"open: {perf_counter() - start:.1f} s")
        start = perf_counter()
        page.fill("#find-node", "1")
        page.wait_for_selector("#detail > *")
        print(f"first look-up of a node: {perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main()
