"""Validation of the configuration and the sheets against their schemas."""

import csv
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from referencing import Registry, Resource

from wellknit import InputError

SCHEMA_DIRECTORY = Path(__file__).parents[1] / "schemas"


def validate_schema(data: Mapping[str, Any], schema: str, location: str) -> None:
    error = best_match(_create_validator(schema).iter_errors(data))
    if error is None:
        return
    message = error.message
    if error.validator == "pattern" and isinstance(error.schema, Mapping):
        message = f"{error.instance!r} is not {error.schema['description']}"
    key = ".".join(map(str, error.absolute_path))
    raise InputError(": ".join(part for part in (location, key, message) if part))


def read_sheet(path: str | None, schema: str) -> list[dict[str, str]]:
    """The validated rows of a tab-separated sheet, without their empty fields."""
    if path is None:
        return []
    try:
        lines = Path(path).read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot read the sheet {path}: {error}") from error
    reader = csv.DictReader(lines, delimiter="\t", restkey="fields past the header")
    rows = []
    for fields in reader:
        rows.append({column: value for column, value in fields.items() if value})
        validate_schema(rows[-1], schema, f"{path}, line {reader.line_num}")
    return rows


@cache
def _create_validator(schema: str) -> Draft202012Validator:
    terms = Resource.from_contents(_load_schema("terms"))
    registry: Registry[Any] = Registry().with_resource("terms.schema.yaml", terms)
    return Draft202012Validator(_load_schema(schema), registry=registry)


def _load_schema(schema: str) -> Any:
    return yaml.safe_load((SCHEMA_DIRECTORY / f"{schema}.schema.yaml").read_text())
