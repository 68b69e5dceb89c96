"""The paths of each job's files. results/README.md documents the same layout."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

NAME_PATTERNS = {
    "download": "networks/{network}/download",
    "network": "networks/{network}/network",
    "fit": "fits/{network}/seed-{seed}/{variant}",
    "treat": "clusterings/{network}/seed-{seed}/{variant}+{treatment}",
    "decompose": "description_lengths/{network}/seed-{seed}/{variant}",
}


@dataclass(frozen=True)
class JobKey:
    """Identifies a job by its `kind`, a key of NAME_PATTERNS, and its rule's wildcards."""

    root: str
    kind: str
    network: str
    seed: str = ""
    variant: str = ""
    treatment: str = ""

    @property
    def name(self) -> str:
        return NAME_PATTERNS[self.kind].format(**vars(self))

    @property
    def record_path(self) -> str:
        return f"{self.root}/{self.name}.json"

    @property
    def checksums_path(self) -> Path:
        return Path(f"{self.root}/{self.name}.inputs")

    @property
    def temporary_directory(self) -> Path:
        """Under the results root, since a compute node's temporary directory is often small."""
        return Path(f"{self.root}/{self.name}.tmp")

    @property
    def data_paths(self) -> list[str]:
        """The data files that the job always writes beside its record."""
        if self.kind == "network":
            return [f"{self.root}/networks/{self.network}/edges.csv.gz"]
        return [f"{self.root}/{self.name}.csv.gz"] if self.kind in ("fit", "treat") else []


def find_stored_jobs(root: str) -> Iterator[JobKey]:
    """Yield the key of every job that has a record under `root`."""
    for kind, name in NAME_PATTERNS.items():
        pattern = re.sub(r"{(\w+)}", r"(?P<\1>[^/+]+)", name.replace("+", r"\+")) + r"\.json"
        for path in sorted(Path(root).glob(re.sub(r"{\w+}", "*", name) + ".json")):
            if wildcards := re.fullmatch(pattern, path.relative_to(root).as_posix()):
                yield JobKey(root, kind, **wildcards.groupdict())
