"""The real networks that come with networkx and graph-tool."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from .download import Unavailable

NETWORKX_NAMES = ("davis_southern_women", "florentine_families", "karate_club", "les_miserables")


def load_networkx_graph(name: str) -> Any:
    import networkx

    name = name.removesuffix("_graph")
    if name not in NETWORKX_NAMES:
        raise Unavailable(f"networkx:{name} is not one of {', '.join(NETWORKX_NAMES)}")
    return getattr(networkx, f"{name}_graph")()


def find_graph_tool_file(name: str) -> Path:
    """A file of graph_tool.collection, found without the seconds it takes to import that."""
    package = find_spec("graph_tool")
    if package is None or package.origin is None:
        raise Unavailable(f"graph-tool:{name} needs graph-tool, which is not installed")
    directory = Path(package.origin).with_name("collection")
    files = {file.name.removesuffix(".gt.gz"): file for file in directory.glob("*.gt.gz")}
    if name not in files:
        raise Unavailable(f"graph-tool:{name} is not one of {', '.join(sorted(files))}")
    return files[name]
