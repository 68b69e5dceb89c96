"""Node and group labels in figures: literal text, font fallback and overlap avoidance."""

import os
from contextlib import suppress
from functools import cache
from typing import Any
from unicodedata import east_asian_width

import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.ft2font import FT2Font
from numpy.typing import ArrayLike

from ..core.arrays import Floats

MAX_LABEL_LENGTH = 20
LETTER_WIDTH = 0.6  # of the font's size, on average; an East Asian character is as wide as two
JOINERS = "\u200c\u200d"  # unprintable, but Persian and Indic spelling needs them
# Directions from a node to its label, in order of preference.
OFFSET_DIRECTIONS = np.array(
    [(0, 1), (0, -1), (1, 0), (-1, 0), (0.8, 0.8), (-0.8, 0.8), (0.8, -0.8), (-0.8, -0.8)]
)


def shorten_label(label: object) -> str:
    """Return `label` as one line of at most `MAX_LABEL_LENGTH` characters.

    >>> shorten_label("Jean\\nValjean, once the mayor")
    'Jean Valjean, once …'
    """
    prefix = str(label)[: MAX_LABEL_LENGTH + 1]
    line = "".join(
        character if character.isprintable() or character in JOINERS else " "
        for character in prefix
    )
    return line if len(line) <= MAX_LABEL_LENGTH else f"{line[: MAX_LABEL_LENGTH - 1]}…"


def estimate_text_width(text: str, font_size: float) -> float:
    """Return the approximate width of `text` in points."""
    return (
        LETTER_WIDTH
        * font_size
        * sum(1 + (east_asian_width(character) in "WF") for character in text)
    )


def get_text_style(text: str) -> dict[str, Any]:
    """Return the matplotlib properties that render `text` literally, with fallback fonts."""
    fallbacks = {
        _find_font_family(character) for character in set(text) if not character.isascii()
    } - {""}
    return {"fontfamily": ["sans-serif", *sorted(fallbacks)], "parse_math": False, "usetex": False}


def draw_label(
    axes: Axes, text: str, position: ArrayLike, font_size: float, offset: ArrayLike = (0, 0)
) -> None:
    """Centre `text` at `offset` points from `position`, on a translucent background."""
    axes.annotate(
        text,
        tuple(np.asarray(position)),
        xytext=tuple(np.asarray(offset)),
        textcoords="offset points",
        horizontalalignment="center",
        verticalalignment="center",
        fontsize=font_size,
        bbox={"facecolor": "white", "alpha": 0.7, "linewidth": 0, "pad": 0.5},
        zorder=4,
        **get_text_style(text),
    )


def compute_label_offsets(positions: Floats, boxes: Floats, radius: float) -> tuple[Floats, Floats]:
    """Greedily choose each label's offset with the least overlap. Return offsets and overlaps.

    Units are points. `boxes` (width, height) are the labels of the first rows of `positions`.
    """
    centres, half_extents = positions, np.full(positions.shape, radius)
    offsets, label_overlaps = np.empty(boxes.shape), np.empty(len(boxes))
    for node, half_extent in enumerate(boxes / 2):
        candidates = OFFSET_DIRECTIONS * (half_extent + radius + 1)
        distances = np.abs((positions[node] + candidates)[:, None] - centres)
        overlaps = (
            (half_extents + half_extent - distances)
            .clip(0, 2 * np.minimum(half_extents, half_extent))
            .prod(axis=2)
        )
        overlaps[:, len(positions) :] *= 10  # overlapping a label costs more than a node
        best = overlaps.sum(axis=1).argmin()
        offsets[node], label_overlaps[node] = (
            candidates[best],
            overlaps[best, len(positions) :].sum(),
        )
        centres = np.vstack([centres, positions[node] + candidates[best]])
        half_extents = np.vstack([half_extents, half_extent])
    return offsets, label_overlaps


@cache
def _find_font_family(character: str) -> str:
    """Return a font family for `character`, or "" if the default font or no font has it."""
    default = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    if default.get_char_index(ord(character)):
        return ""
    for font in _load_system_fonts():
        if font.get_char_index(ord(character)):
            return _register_font(font)
    return ""


@cache
def _load_system_fonts() -> list[FT2Font]:
    """Load the fonts, regular sans-serif first. matplotlib's cache omits newly installed ones."""
    fonts = []
    for path in sorted(font_manager.findSystemFonts()):
        with suppress(OSError, RuntimeError):
            fonts.append(FT2Font(path))
    usable = (font for font in fonts if font.scalable and "Last" not in font.family_name)
    return sorted(
        usable, key=lambda font: (font.style_name != "Regular", "Sans" not in font.family_name)
    )


@cache
def _register_font(font: FT2Font) -> str:
    font_manager.fontManager.addfont(os.fsdecode(font.fname))
    return font.family_name
