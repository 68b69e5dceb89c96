"""The state of a job's attempts, kept in a `.note` file until the job has a result."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .records import RESOURCES, write_json

STARTED, FAILED, RECORDED = "started", "failed", "recorded"


@dataclass
class AttemptState:
    state: str = RECORDED  # one of the three constants, or a key of RESOURCES
    task: str = ""  # the parameters, allocation and input checksums of the last attempt
    shortages: list[str] = field(default_factory=list)  # the status of each exceeded limit
    reason: str = ""  # how SLURM ended the last attempt
    log: str = ""

    @classmethod
    def read(cls, record_path: str) -> AttemptState:
        path = Path(record_path).with_suffix(".note")
        return cls(**json.loads(path.read_text())) if path.exists() else cls()

    def set_state(self, state: str, record_path: str) -> None:
        if state in RESOURCES and state != self.state:  # the job and SLURM may both report it
            self.shortages.append(state)
        self.state = state
        write_json(asdict(self), Path(record_path).with_suffix(".note"))
