"""A job's record: its status, resource usage and computed values."""

import json
from dataclasses import asdict, dataclass, field, fields
from enum import StrEnum
from pathlib import Path
from typing import Any

from wellknit import InputError
from wellknit.io.atomic import atomic_path

FORMAT = 2


class Status(StrEnum):
    OK = "ok"
    TIME_OUT = "time-out"
    OUT_OF_MEMORY = "out-of-memory"
    UNAVAILABLE = "unavailable"
    MISMATCH = "mismatch"
    SKIPPED = "skipped"


# The resource that each status exhausts. The configuration limits it as `limit_<resource>`.
RESOURCES: dict[str, str] = {Status.TIME_OUT: "minutes", Status.OUT_OF_MEMORY: "memory_mb"}

type Limits = dict[str, float]  # by resource


@dataclass(frozen=True)
class Record:
    status: str = Status.OK
    reason: str | None = None
    seed: int | None = None
    seconds: float | None = None
    peak_memory_mb: float | None = None
    limits: Limits = field(default_factory=dict)
    versions: dict[str, str] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)
    recipe: dict[str, Any] | None = None  # the job's parameters; None in format 1

    @property
    def is_ok(self) -> bool:
        return self.status == Status.OK

    @classmethod
    def read(cls, path: str) -> Record:
        stored = json.loads(Path(path).read_text())
        if stored["format"] > FORMAT:
            raise InputError(f"{path} has format {stored['format']}, from a later release")
        return cls(**{key.name: stored.get(key.name) for key in fields(cls)})

    def write(self, path: str) -> None:
        write_json({"format": FORMAT, **asdict(self)}, path)


def write_json(value: object, path: str | Path) -> None:
    with atomic_path(path) as temporary:
        temporary.write_text(json.dumps(value) + "\n")
