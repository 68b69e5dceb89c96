"""Finds the stored results that the current inputs, configuration and release would not give.

Snakemake compares only the dates of large files, and keeps parameters in .snakemake, which is not
copied with a results directory. So both are compared with what is stored beside each result.
"""

import json
from collections.abc import Iterator
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

from .checksums import hash_file
from .job_keys import JobKey, find_stored_jobs
from .migration import add_source_checksums, migrate_format_1
from .network_steps import find_count_mismatch
from .parameters import ALGORITHM_VERSIONS, get_parameters
from .records import RESOURCES, Record, Status
from .study import Study

_hash_file_once = cache(hash_file)


def find_stale_jobs(study: Study) -> dict[JobKey, str]:
    """Return the reasons by job. Snakemake reruns the downstream jobs, which are not listed."""
    keys = (key for key in find_stored_jobs(study.root) if key.network in study.networks)
    records = {key: Record.read(key.record_path) for key in keys}
    format_1 = migrate_format_1(study, records)
    _hash_file_once.cache_clear()
    reasons = {}
    for key, record in records.items():
        stored = format_1[key.name] if record.recipe is None else record.recipe
        changes = list(_find_parameter_changes(study, key, record, stored))
        reasons[key] = ", ".join(changes or _find_input_changes(study, key, record))
    return {key: reason for key, reason in reasons.items() if reason}


def _find_parameter_changes(
    study: Study, key: JobKey, record: Record, stored: dict[str, Any]
) -> Iterator[str]:
    current, entry = get_parameters(study, key), study.networks[key.network]
    if record.is_ok and stored.get("source", "") == entry.former_source:
        current.pop("source")
    if "expected_counts" in current:  # compared with the values, which older records also have
        is_mismatch = bool(find_count_mismatch(record.values, current.pop("expected_counts")))
        if is_mismatch != (record.status == Status.MISMATCH):
            yield "the sheet's counts changed"
    for name, value in current.items():
        if name in ALGORITHM_VERSIONS and stored.get(name, 1) != value:
            yield f"new version of {name}"
        elif name not in ALGORITHM_VERSIONS and stored.get(name) != value:
            yield f"{name} changed"
    if (resource := RESOURCES.get(record.status)) and study.limits[resource] > record.limits[
        resource
    ]:
        yield f"{record.status} under a lower limit"


def _find_input_changes(study: Study, key: JobKey, record: Record) -> Iterator[str]:
    """A file that is missing now is no change: an unmounted mirror must not discard results."""
    sources = [_hash_file_once(file) for file in study.find_source_files(key)]
    if not key.checksums_path.exists():  # from an earlier release
        can_verify = record.is_ok and key.kind == "network"
        if any(sources) and not (can_verify and add_source_checksums(study, key)):
            yield "source file changed"
        return
    stored = json.loads(key.checksums_path.read_text())
    if any(
        checksum and checksum != old for checksum, old in zip_longest(sources, stored["sources"])
    ):
        yield "source file changed"
    for file, checksum in stored["results"].items():
        if _hash_file_once(Path(study.root, file)) not in (checksum, None):
            yield f"{Path(file).name} changed"
