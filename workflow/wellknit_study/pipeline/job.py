"""The arguments that a rule passes, as JSON, to the process that runs its step."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from .job_keys import JobKey
from .records import Limits


@dataclass(frozen=True)
class Job:
    step: str
    key: JobKey
    parameters: dict[str, Any]
    input: dict[str, Any]
    output: dict[str, str]
    threads: int = 1
    limits: Limits = field(default_factory=dict)
    allocation: Limits | None = None  # from the scheduler; None for a local job
    source_files: Sequence[str] = ()  # see Study.find_source_files
    download_directory: str = ""
