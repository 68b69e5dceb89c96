"""Each run's colour in every figure: a hue for the method, and a shade for the treatment."""

import zlib

import numpy as np
from matplotlib.colors import hsv_to_rgb, to_hex, to_rgb

from .labels import PAPER_CPM

# Mostly from Paul Tol's "muted" scheme, and distinct from the colours of the connectivity classes.
METHOD_COLOURS = {
    **dict.fromkeys(("sbm", "sbm-dc", "sbm-ndc", "sbm-pp"), "#AA4499"),
    **dict.fromkeys(("auto", "auto-communities"), "#44AA99"),
    **dict.fromkeys(("leiden-cpm", PAPER_CPM), "#5B4BC4"),
    "leiden-mod": "#999933",
    "sbm-connected": "#882255",
    "sbm-nested": "#CC6677",
    "infomap": "#117733",
}
# The grey level that a treatment mixes into its method's colour, and the fraction of it.
SHADES = {"none": (1, 0.62), "cc": (1, 0.32), "wcc": (1, 0), "cm": (0, 0.55)}


def get_run_colour(method: str, treatment: str) -> str:
    """A method that is not in METHOD_COLOURS gets a hue from a hash of its name."""
    hue = zlib.crc32(method.encode()) / 2**32
    base = to_rgb(METHOD_COLOURS.get(method) or to_hex(tuple(hsv_to_rgb((hue, 0.75, 0.8)))))
    grey, fraction = SHADES[treatment]
    return to_hex(tuple((1 - fraction) * np.array(base) + fraction * grey))
