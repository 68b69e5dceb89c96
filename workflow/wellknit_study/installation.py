"""The installed wellknit: its commit, its origin, and the versions of its libraries."""

import json
import shutil
import subprocess
import sys
from importlib.metadata import distribution, version
from pathlib import Path

LIBRARIES = ("graph_tool", "igraph", "infomap", "numpy")


def get_versions() -> dict[str, str]:
    """The versions of Python, of the packages, and of the LIBRARIES that this process imported."""
    versions = {"python": sys.version.split()[0], "commit": get_commit()}
    versions |= {name: version(name) for name in ("snakemake", "wellknit")}
    return versions | {
        name: sys.modules[name].__version__ for name in LIBRARIES if sys.modules.get(name)
    }


def get_commit() -> str:
    """The commit of the clone that the code runs from, or else the one that it was built from."""
    clone = Path(__file__).parents[2]
    if not ((clone / ".git").exists() and shutil.which("git")):
        return (distribution("wellknit").read_text("COMMIT") or "").strip() or "unknown"
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    return (
        subprocess.run(command, cwd=clone, capture_output=True, text=True).stdout.strip()
        or "unknown"
    )


def get_requirement() -> str:
    """A pip requirement that installs wellknit from the same origin (PEP 610) as this copy."""
    package = distribution("wellknit")
    if not (text := package.read_text("direct_url.json")):
        return f"wellknit[workflow]=={package.version}"
    origin = json.loads(text)
    if vcs := origin.get("vcs_info"):
        return f"wellknit[workflow] @ {vcs['vcs']}+{origin['url']}@{vcs['commit_id']}"
    return f"wellknit[workflow] @ {origin['url']}"
