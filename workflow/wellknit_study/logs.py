"""The log of a rule that runs a script."""

import os
import sys
from pathlib import Path


def redirect_output(path: str) -> None:
    """Send all output to the log, that of compiled libraries included."""
    with Path(path).open("w") as log:
        for stream in (sys.stdout, sys.stderr):
            os.dup2(log.fileno(), stream.fileno())
