"""Adds to the results of earlier releases what they lack. No record is rewritten."""

import csv
import gzip
import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from wellknit import InputError

from .checksums import hash_file
from .job import Job
from .job_keys import JobKey
from .network_steps import prepare_network
from .parameters import ALGORITHM_VERSIONS, get_parameters
from .records import Record, write_json
from .study import Study


def migrate_format_1(study: Study, records: dict[JobKey, Record]) -> dict[str, dict[str, Any]]:
    """Return the parameters of the records that store none, and save them in format-1.json.

    They are version 1 of each algorithm, the settings in the old tables, and else the current ones.
    """
    path = Path(study.root, "format-1.json")
    saved = json.loads(path.read_text()) if path.exists() else {"recipes": {}}
    keys = [k for k in records if records[k].recipe is None and k.name not in saved["recipes"]]
    for key in keys:
        saved["settings"] = saved.get("settings") or _read_table_settings(study)
        stored_settings = saved["settings"] | dict.fromkeys(ALGORITHM_VERSIONS, 1)
        current = get_parameters(study, key).items()
        saved["recipes"][key.name] = {
            name: value and stored_settings.get(name, value) for name, value in current
        }
        for file in () if records[key].is_ok else study.get_data_paths(key):  # it had no data files
            Path(file).touch()
            os.utime(file, ns=(Path(key.record_path).stat().st_mtime_ns,) * 2)
    if keys:
        write_json(saved, path)
    return dict(saved["recipes"])


def add_source_checksums(study: Study, key: JobKey) -> bool:
    """Save the checksums of a stored network's source files, if they still give that network."""
    files, record_time = study.find_source_files(key), Path(key.record_path).stat().st_mtime_ns
    if any(file and Path(file).stat().st_ctime_ns > record_time for file in files):
        with TemporaryDirectory() as directory:
            output = {role: f"{directory}/{role}.csv" for role in ("edges", "truth")}
            job = Job(
                "prepare",
                key,
                get_parameters(study, key),
                {},
                output,
                download_directory=study.config["downloads"],
            )
            try:
                prepare_network(job)
            except InputError:
                return False
            for stored, new in zip(
                study.get_data_paths(key), map(Path, output.values()), strict=False
            ):
                if (
                    Path(stored).exists()
                    and new.exists()
                    and gzip.decompress(Path(stored).read_bytes()) != new.read_bytes()
                ):
                    return False
    write_json({"sources": list(map(hash_file, files)), "results": {}}, key.checksums_path)
    return True


def _read_table_settings(study: Study) -> dict[str, Any]:
    tables = Path(study.root).glob("summaries/*/gathered/*/provenance.csv")
    if not (latest := max(tables, key=os.path.getmtime, default=None)):
        return {}
    items = dict(csv.reader(latest.read_text().splitlines()))
    return {"threshold": items["threshold"], "effort": float(items["effort"])}
