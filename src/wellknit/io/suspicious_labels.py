"""Warnings about labels that suggest a corrupted file. The labels are not changed."""

import logging

import numpy as np

from ..core.arrow import pa, pc
from ..core.text_labels import find_indices_by_hash, from_strings, search_labels

logger = logging.getLogger(__name__)

MAX_WORD_FRACTION = 0.25  # so few words among numbers are probably a footer or a typing error
POWER = r"^\d(\.\d+)?[eE]\+\d\d$"  # R writes 100000 as 1e+05


def warn_about_labels(labels: pa.StringArray, file: str) -> None:
    if pair := find_near_duplicates(labels):
        logger.warning("%s: %a and %a are read as different nodes", file, *pair)
        return
    words = labels.filter(pc.invert(pc.match_substring_regex(labels, r"^-?\d+$")))
    max_word_count = max(MAX_WORD_FRACTION * len(labels), len(search_labels(words, POWER)))
    if 0 < len(words) <= max_word_count < len(labels):
        message = "%s: the labels are integers except for %d, such as %r; all are read as nodes"
        logger.warning(message, file, len(words), words[0].as_py())


def find_near_duplicates(labels: pa.StringArray) -> tuple[str, str] | None:
    """Find two labels that differ only as 3 and 3.0 or 100000 and 1e+05 do, or in Unicode form."""
    if powers := search_labels(labels, POWER):
        integers = [f"{float(power):.0f}" for power in powers]
        if (is_present := find_indices_by_hash(from_strings(integers), labels) >= 0).any():
            return integers[is_present.argmax()], powers[is_present.argmax()]
    normalized = pc.replace_substring_regex(pc.utf8_normalize(labels, "NFKD"), r"\.0+$", "")
    if normalized.equals(labels):
        return None
    first = find_indices_by_hash(normalized, normalized)
    later = np.flatnonzero(first != np.arange(len(first)))
    return (labels[first[later[0]]].as_py(), labels[later[0]].as_py()) if later.size else None
