"""The catalogues of downloads, and the path of each file in a cache or mirror."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from ..runtime.errors import InputError
from .download import Download, Unavailable, get_json


@dataclass(frozen=True)
class RemoteFile:
    """A file's path below a cache or mirror. `resolve_url` may send a request."""

    path: Path
    resolve_url: Callable[[], Download]


def parse_netzschleuder_source(name: str) -> RemoteFile:
    """NAME or NAME/SUBNETWORK in Tiago Peixoto's catalogue."""
    base_url = os.environ.get("WELLKNIT_NETZSCHLEUDER_URL", "https://networks.skewed.de")
    entry, _, part = name.partition("/")

    def resolve_url() -> Download:
        parts = get_json(f"{base_url}/api/net/{quote(entry)}")["nets"]
        if part not in parts and (part or len(parts) != 1):
            raise Unavailable(
                f"netzschleuder:{name}: name one of its networks as {entry}/NETWORK: "
                + ", ".join(parts)
            )
        file = part if len(parts) > 1 else "network"
        return Download(f"{base_url}/net/{quote(entry)}/files/{quote(file)}.gt.zst")

    return RemoteFile(as_relative_path(f"netzschleuder/{name}.gt.zst"), resolve_url)


def parse_databank_source(name: str) -> RemoteFile:
    """ID/FILE in the Illinois Data Bank."""
    base_url = os.environ.get("WELLKNIT_DATABANK_URL", "https://databank.illinois.edu")
    dataset, _, file_name = name.partition("/")

    def resolve_url() -> Download:
        listing = get_json(f"{base_url}/datasets/{quote(dataset)}.json").get("datafiles", [])
        files = {file["binary_name"]: file for file in listing}
        if file_name not in files:
            raise Unavailable(
                f"databank:{name}: no such file; the data set has {', '.join(files) or 'none'}"
            )
        file = files[file_name]
        return Download(
            f"{base_url}/datafiles/{quote(file['web_id'])}/download", file["binary_size"]
        )

    return RemoteFile(as_relative_path(f"databank/{dataset}/{file_name}"), resolve_url)


def parse_url_source(url: str) -> RemoteFile:
    parts = urlsplit(url)
    directory, _, file = unquote(parts.path).rpartition("/")
    # The query goes before the file's name, whose suffix determines the format.
    query = f"/{quote(parts.query, safe='=&')}" if parts.query else ""
    host = parts.netloc.rpartition("@")[2]
    return RemoteFile(
        as_relative_path(f"web/{host}{directory}{query}/{file}"), lambda: Download(url)
    )


def as_relative_path(name: str) -> Path:
    """A name as a path that cannot leave the directory it is joined to."""
    if {"", ".."} & set(name.split("/")):
        raise InputError(f"{name!r} does not name a file: a part of it is empty or '..'")
    return Path(name)
