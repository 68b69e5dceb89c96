"""The style of all figures, number formatting, and figure output."""

import io
import logging
import re
import warnings
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from ..core.arrays import Floats
from ..io.atomic import atomic_path
from ..runtime.errors import InputError

logger = logging.getLogger(__name__)

# Okabe and Ito's colours (2008), which are distinguishable under the common colour deficiencies.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
VERMILION = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
YELLOW = "#F0E442"
BLACK = "#000000"
PALETTE = (BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY, YELLOW, BLACK)
GREY = "#BBBBBB"
CLASS_COLOURS = {"well_connected": GREEN, "poorly_connected": BLUE, "disconnected": ORANGE}

PANEL_INCHES = (5.0, 4.2)
LARGE_PANEL_INCHES = (7.5, 7.0)  # for a drawing with many labels
DOTS_PER_INCH = 150
# Text stays text in an SVG, so that it can be edited, and the viewer finds a font for any script.
SVG_SETTINGS: dict[Any, Any] = {"svg.hashsalt": "wellknit", "svg.fonttype": "none"}
MISSING_GLYPH = "Glyph .* missing from"

# Each format's metadata omits the date, so that the output is reproducible.
FORMAT_METADATA: dict[str, dict[str, None]] = {
    "png": {},
    "svg": {"Date": None},
    "pdf": {"CreationDate": None},
}


class NotebookFigure(Figure):
    """A figure that shows in a notebook without pyplot and its global state."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png")
        return image.getvalue()


def create_panels(
    count: int, inches: tuple[float, float] = PANEL_INCHES
) -> tuple[Figure, list[Axes]]:
    """Create a figure with `count` panels in a row."""
    width, height = inches
    figure = NotebookFigure(figsize=(count * width, height), layout="constrained")
    panels: list[Axes] = list(figure.subplots(1, count, squeeze=False)[0])
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def estimate_panel_size(axes: Axes) -> Floats:
    """Return the approximate width and height of `axes` in points, excluding title and legend."""
    figure = axes.figure
    inches = np.array([figure.bbox.width / len(figure.axes), figure.bbox.height]) / figure.dpi
    return np.asarray(72 * (inches - np.array([0.2, 0.7])))


def get_figure_format(path: str | Path) -> str:
    """Return the image format for the suffix of `path`, or raise `InputError`."""
    suffix = Path(path).suffix.lower().removeprefix(".")
    if suffix not in FORMAT_METADATA:
        raise InputError(f"{path}: the name of a figure must end in .png, .svg or .pdf")
    return suffix


def save_figure(figure: Figure, path: str | Path) -> None:
    """Write a figure atomically as PNG, SVG or PDF, according to the suffix of `path`.

    Args:
        figure: What a `plot_` or `draw_` function returns, or any matplotlib figure.
        path: The file to write, ending in .png, .svg or .pdf.

    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as directory:
    ...     save_figure(Figure(), path := Path(directory, "empty.pdf"))
    ...     path.read_bytes()[:4]
    b'%PDF'
    """
    image = render_figure(figure, get_figure_format(path))
    with atomic_path(path) as temporary:
        temporary.write_bytes(image)


def render_figure(figure: Figure, image_format: str) -> bytes:
    """Encode `figure` in `image_format`. Missing glyphs give one log message in total."""
    image = io.BytesIO()
    with matplotlib.rc_context(SVG_SETTINGS), warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", MISSING_GLYPH)
        figure.savefig(
            image, format=image_format, dpi=DOTS_PER_INCH, metadata=FORMAT_METADATA[image_format]
        )
    others = [warning for warning in caught if not re.match(MISSING_GLYPH, str(warning.message))]
    for warning in others:
        warnings.warn(warning.message, stacklevel=2)
    if len(others) < len(caught) and image_format != "svg":
        logger.warning("no installed font has some of the names. Install Noto, or save as SVG.")
    return image.getvalue()


def format_count(count: int, singular: str, plural: str | None = None) -> str:
    """Format `count` with the singular or plural noun.

    >>> format_count(1, "edge"), format_count(1200, "edge")
    ('1 edge', '1,200 edges')
    """
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def round_fraction(values: ArrayLike) -> Floats:
    """Round to three decimals, without rounding a value below 1 up to 1.

    >>> round_fraction([0.1234, 0.9999, 1]).tolist()
    [0.123, 0.999, 1.0]
    """
    fractions = np.asarray(values, float)
    return np.where(fractions < 1, fractions.clip(max=0.999), fractions).round(3)


def format_percent(percent: float) -> str:
    return f"{round_fraction(percent / 100):.1%}"
