"""Reports on the state of a study's jobs. They are safe to produce beside a running study."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from .attempts import FAILED, RECORDED, STARTED, AttemptState
from .job_keys import JobKey
from .records import RESOURCES, Record, Status
from .study import Study

DONE, STALE, PENDING = "done", "stale", "pending"
WARNING_STATES = (*RESOURCES, Status.UNAVAILABLE, Status.MISMATCH, FAILED)
STATES = (DONE, STALE, *WARNING_STATES, STARTED, PENDING)


def format_status_table(study: Study, stale: Mapping[JobKey, str]) -> Iterator[str]:
    """Yield a line for each network, with its job count in each state."""
    counts = {
        name: Counter(STALE if key in stale else _get_state(key) for key in keys)
        for name, keys in study.jobs_by_network.items()
    }
    width = max(map(len, ("network", *counts)))
    yield "  ".join(["network".ljust(width), *STATES])
    for name, count in [*counts.items(), ("total", sum(counts.values(), Counter()))]:
        yield "  ".join([name.ljust(width), *(f"{count[state]:{len(state)}}" for state in STATES)])


def format_stale_jobs(study: Study, stale: Mapping[JobKey, str]) -> Iterator[str]:
    names = defaultdict(list)
    for key, reason in stale.items():
        if key in study.jobs_by_network.get(study.networks[key.network].name, ()):
            names[reason].append(key.name)
    for reason, group in names.items():
        listing = textwrap.shorten(", ".join(group), 400, break_on_hyphens=False)
        yield f"stale ({reason}): {listing}"


def format_warnings(study: Study) -> Iterator[str]:
    """Yield a line for each job that failed or exceeded a limit, and for each missing input."""
    for key in (key for keys in study.jobs_by_network.values() for key in keys):
        if (state := _get_state(key)) == FAILED:
            reason = AttemptState.read(key.record_path).reason
            log = f"{key.root}/logs/{key.name}.log"
            yield f"failed: {key.name}: {reason and reason + '; '}see {log}"
        elif state in WARNING_STATES and (
            state in RESOURCES
            or key.kind == "network"
            or (key.kind == "fit" and study.find_source_files(key))
        ):
            yield f"{state}: {key.name}: {Record.read(key.record_path).reason}"


def _get_state(key: JobKey) -> str:
    if Path(key.record_path).exists():
        status = Record.read(key.record_path).status
        return DONE if status in (Status.OK, Status.SKIPPED) else status
    return {RECORDED: PENDING, STARTED: STARTED}.get(
        AttemptState.read(key.record_path).state, FAILED
    )
