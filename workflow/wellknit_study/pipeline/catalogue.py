"""The real and synthetic networks that a study can name, from its sheets and configuration."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from wellknit import InputError
from wellknit.sources import Unavailable, fetch_file

from .runs import Variant
from .validation import read_sheet

REAL, LABELLED = "real", "labelled"
BOOLEANS = {"true": True, "false": False}
REMOTE_SCHEMES = ("netzschleuder:", "databank:", "http://", "https://")
COUNT_COLUMNS = ("nodes", "edges", "listed_nodes")
LFR_COLUMNS = {
    **dict.fromkeys(("nodes", "max_degree", "min_size", "max_size"), int),
    **dict.fromkeys(("mean_degree", "tau1", "tau2", "mu"), float),
}


@dataclass(frozen=True)
class NetworkEntry:
    """A network. Without a `source` it is generated: from `lfr` if given, else from its base."""

    name: str
    kind: str = REAL
    source: str | None = None
    former_source: str | None = None  # the same network's address before it moved
    sha256: str | None = None
    truth: str | None = None
    node_count: int = 0  # an estimate for resource requests; 0 if unknown
    expected_counts: dict[str, int] = field(default_factory=dict)
    is_studied: bool = True  # False if it is only a base for synthetic networks
    base: str | None = None
    base_clustering: str | None = None
    lfr: dict[str, float] = field(default_factory=dict)
    missing: str | None = None  # how to score the nodes that the truth omits
    read_options: dict[str, Any] | None = None  # `weights` and `directed`; None for a simple graph

    @property
    def has_edge_data(self) -> bool:
        return self.read_options is not None

    @property
    def directory_name(self) -> str:
        return self.name + "@whole" * self.has_edge_data

    @property
    def has_truth(self) -> bool:
        return bool(self.truth) or self.kind != REAL

    @property
    def kinds(self) -> set[str]:
        return {REAL, LABELLED} if self.kind == REAL and self.truth else {self.kind}

    @property
    def sources(self) -> list[str]:
        return [source for source in (self.source, self.truth) if source]

    @property
    def is_remote(self) -> bool:
        return any(source.startswith(REMOTE_SCHEMES) for source in self.sources)

    @property
    def local_files(self) -> list[str]:
        schemes = (*REMOTE_SCHEMES, "networkx:", "graph-tool:")
        return [
            source.partition("#")[0] for source in self.sources if not source.startswith(schemes)
        ]

    @property
    def needs_base(self) -> bool:
        return not self.source and not self.lfr

    @property
    def base_variant(self) -> Variant:
        clustering = self.base_clustering
        return Variant.parse("leiden-mod" if clustering == "mod" else f"leiden-cpm@{clustering}")


def read_catalogue(config: Mapping[str, Any]) -> dict[str, NetworkEntry]:
    """Return every network by its directory name: each real one with and without edge data."""
    rows = read_sheet(config["network_sheet"], "networks")
    listed = [_parse_real(row, config["mirror"]) for row in rows]
    rows = read_sheet(config["synthetic_sheet"], "synthetic")
    listed += [_parse_synthetic(row, config["published"]) for row in rows]
    entries: dict[str, NetworkEntry] = {}
    for entry in listed:
        if entries.setdefault(entry.name, entry) is not entry:
            raise InputError(f"the sheets name the network {entry.name} twice")
    for name, settings in config["networks"].items():  # replaces the sheet's row of that name
        row = {"source": settings} if isinstance(settings, str) else settings
        entries[name] = replace(_parse_real(row | {"name": name}, None), expected_counts={})
    real_entries = {name: entry for name, entry in entries.items() if entry.kind == REAL}
    for entry in entries.values():
        if entry.needs_base and entry.base not in real_entries:
            raise InputError(
                f"{config['synthetic_sheet']}: base: {entry.name} imitates {entry.base}, "
                "which is not among the real networks"
            )
    simple = {name: replace(entry, read_options=None) for name, entry in entries.items()}
    return simple | {entry.directory_name: entry for entry in real_entries.values()}


def find_source_file(source: str, mirror: str | None) -> str:
    """Return the local or mirrored file of `source`, or "" if it has none. Downloads nothing."""
    if source.startswith(REMOTE_SCHEMES) and not mirror:
        return ""
    try:
        return str(fetch_file(source.partition("#")[0], cache=Path(), mirror=Path(mirror or "")))
    except Unavailable:
        return ""


def _parse_real(row: Mapping[str, Any], mirror: str | None) -> NetworkEntry:
    source, former_source = row["source"], row.get("former_source")
    if (
        former_source
        and find_source_file(former_source, mirror)
        and not find_source_file(source, mirror)
    ):
        source = former_source
    counts = {column: int(row[column]) for column in COUNT_COLUMNS if column in row}
    options = {
        key: BOOLEANS.get(str(row.get(key)).lower(), row.get(key))
        for key in ("weights", "directed")
    }
    return NetworkEntry(
        row["name"],
        source=source,
        former_source=former_source,
        node_count=counts.get("nodes") or counts.get("listed_nodes", 0),
        expected_counts=counts if "role" in row or source.startswith(REMOTE_SCHEMES) else {},
        is_studied=row.get("role") != "base",
        read_options=options,
        **{key: row[key] for key in ("sha256", "truth", "missing") if key in row},
    )


def _parse_synthetic(row: Mapping[str, str], published: Mapping[str, Any]) -> NetworkEntry:
    kind, base, clustering = row["kind"], row["base"], row["base_clustering"]
    spelling = "modularity" if clustering == "mod" else clustering  # as in the authors' file names
    files = {
        role: template.replace("{base}", base).replace("{clustering}", spelling)
        for role, template in published.get(kind, {}).items()
    }
    return NetworkEntry(
        f"{kind}-{base}-{clustering}",
        kind,
        source=files.get("edges"),
        truth=files.get("truth"),
        node_count=int(row.get("nodes", 0)),
        base=base,
        base_clustering=clustering,
        lfr={key: parse(row[key]) for key, parse in LFR_COLUMNS.items()} if "mu" in row else {},
    )
