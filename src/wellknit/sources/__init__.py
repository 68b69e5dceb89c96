"""Networks and files by name: built in, on disk, in a mirror, or downloaded and cached."""

from .download import DownloadFailed, Unavailable
from .fetch import fetch_file, fetch_network

__all__ = ["DownloadFailed", "Unavailable", "fetch_file", "fetch_network"]
