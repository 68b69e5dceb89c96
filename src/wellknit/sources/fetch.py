"""Resolving the name of a source to a file or a network."""

import logging
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..core.network import Network
from ..io.inputs import as_network, read_network
from . import catalogues
from .archives import extract_member
from .built_in import find_graph_tool_file, load_networkx_graph
from .cache import get_cached_file, verify_checksum
from .download import Unavailable

logger = logging.getLogger(__name__)

# A mirror may hold a Netzschleuder network as an edge list instead of the catalogue's binary.
EDGE_LIST_SUFFIXES = (".csv.gz", ".tsv.gz", ".txt.gz", ".csv", ".tsv", ".txt")


def fetch_network(
    source: str,
    *,
    cache: Path,
    mirror: Path | None = None,
    sha256: str | None = None,
    threads: int | None = None,
    **read_options: Any,
) -> Network:
    """Read the network at any source that `fetch_file` takes, or at `networkx:NAME`.

    Args:
        source: where the network is.
        cache: the directory that downloads are kept in.
        mirror: a directory to take the file from, instead of downloading it.
        sha256: the digest that the file must have.
        threads: the maximum number of threads; by default, all that are available.
        read_options: `weights`, `directed`, `signed`, `types` or `plain`, as in `read_network`.

    >>> fetch_network("networkx:karate_club", cache=Path("downloads"), weights=False)
    Network(34 nodes, 78 edges)
    """
    scheme, _, name = source.partition(":")
    if scheme == "networkx":
        return as_network(load_networkx_graph(name), **read_options)
    path = fetch_file(source, cache=cache, mirror=mirror, sha256=sha256)
    network = read_network(path, threads=threads, **read_options)
    if scheme == "netzschleuder" and not network.degrees.all():
        # The paper read these networks as edge lists, which have no isolated nodes.
        return network.subgraph(np.flatnonzero(network.degrees))
    return network


def fetch_file(
    source: str, *, cache: Path, mirror: Path | None = None, sha256: str | None = None
) -> Path:
    """A local file for a source, downloaded into `cache` if need be; given a `mirror`, never.

    The parameters are those of `fetch_network`. A source is a path, an http(s) URL,
    `netzschleuder:NAME[/SUBNETWORK]`, `databank:ID/FILE` or `graph-tool:NAME`. `SOURCE#MEMBER` is
    one file in an archive; `sha256` is the archive's.

    >>> fetch_file("examples/karate.csv", cache=Path("downloads")).name
    'karate.csv'
    """
    archive, _, member = (source, "", "") if Path(source).is_file() else source.partition("#")
    remote = _parse_remote_source(archive)
    if remote is None:
        path = verify_checksum(_find_local_file(archive), sha256)
    elif mirror is not None:
        path = verify_checksum(_find_mirrored_file(Path(mirror, remote.path)), sha256)
    else:
        download = partial(_download_file, remote, sha256)
        path = get_cached_file(Path(cache, remote.path), download, sha256)
    if not member:
        return path
    # The archive's size and modification time are in the name, so a new archive invalidates it.
    directory = Path(
        cache, "members", f"{path.name}-{path.stat().st_size}-{path.stat().st_mtime_ns}"
    )
    member_path = directory / catalogues.as_relative_path(member)
    return get_cached_file(member_path, partial(extract_member, path, member))


def _download_file(remote: catalogues.RemoteFile, sha256: str | None, path: Path) -> bool:
    """Download to `path`, and return whether the file can be verified as complete."""
    download = remote.resolve_url()
    if download.save(path) or sha256:
        return True
    logger.warning(
        "%s: the server sends no Content-Length, so the file may be incomplete and is downloaded "
        "again at each use. To cache it, give its sha256.",
        download.url,
    )
    return False


def _parse_remote_source(source: str) -> catalogues.RemoteFile | None:
    match source.partition(":"):
        case "netzschleuder", ":", name:
            return catalogues.parse_netzschleuder_source(name)
        case "databank", ":", name:
            return catalogues.parse_databank_source(name)
        case "http" | "https", ":", _:
            return catalogues.parse_url_source(source)
    return None


def _find_local_file(source: str) -> Path:
    scheme, _, name = source.partition(":")
    if scheme == "graph-tool":
        return find_graph_tool_file(name)
    if not Path(source).is_file():
        raise Unavailable(
            f"{source}: no such file. Other sources start with https://, netzschleuder:, "
            "databank:, networkx: or graph-tool:"
        )
    return Path(source)


def _find_mirrored_file(path: Path) -> Path:
    stem = path.name.removesuffix(".gt.zst")
    edge_lists = [
        path.with_name(stem + suffix) for suffix in EDGE_LIST_SUFFIXES if _is_gt_file(path)
    ]
    for candidate in (path, *edge_lists):
        if candidate.is_file():
            return candidate
    raise Unavailable(f"the mirror has no {path}")


def _is_gt_file(path: Path) -> bool:
    return path.name.endswith(".gt.zst")
