"""HTTP requests with retries, and validation of the downloaded file."""

import re
import shutil
import zipfile
import zlib
from collections.abc import Callable
from compression import bz2, gzip, lzma, zstd
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import requests
import tenacity
import urllib3

from ..runtime.errors import InputError

MAX_ATTEMPTS = 5
INITIAL_BACKOFF_SECONDS = 2.0  # doubles with each attempt: 30 seconds in total
MAX_RETRY_AFTER_SECONDS = 300
READ_TIMEOUT_SECONDS = 60
CHUNK_BYTES = 1 << 20
RETRYABLE_CLIENT_ERRORS = {408, 425, 429}
GZIP_MAGIC = b"\x1f\x8b"
ZIP_MAGIC = b"PK\x03\x04"
DECOMPRESSORS: dict[bytes, Any] = {
    GZIP_MAGIC: gzip,
    b"BZh": bz2,
    b"\xfd7zXZ": lzma,
    b"\x28\xb5\x2f\xfd": zstd,
}
DECOMPRESSION_ERRORS = (EOFError, OSError, zlib.error, lzma.LZMAError, zstd.ZstdError)
# An HTML tag that only white space, comments and an XML declaration precede.
HTML_START = re.compile(
    rb"(\xef\xbb\xbf)?(\s|<\?xml.*?>|<!--.*?-->)*+"
    rb"<(!doctype\s+html|html|head|body|meta|title|script|div|h1|p|br)[\s/>]",
    re.IGNORECASE | re.DOTALL,
)
TRANSIENT_ERRORS = (requests.RequestException, urllib3.exceptions.HTTPError)


class Unavailable(InputError):
    """The source is unknown, restricted or withdrawn, so a retry cannot succeed."""


class DownloadFailed(RuntimeError):
    """The server was unreachable or sent no valid file. A later retry may succeed."""


@dataclass(frozen=True)
class Download:
    """The URL of a file, and its size in bytes if a catalogue lists it."""

    url: str
    size: int | None = None

    def save(self, path: Path) -> bool:
        """Write the file to `path`, and return whether it is known to be complete.

        A response that only the end of the connection delimits can be truncated without any error.
        It is accepted when two transfers have the same size.
        """
        previous_sizes: set[int] = set()

        def save_response(response: requests.Response) -> bool:
            is_complete = _write_body(response, path) | _validate_content(path, self.url)
            size = path.stat().st_size
            if self.size not in (None, size):
                raise requests.RequestException(f"received {size} bytes of {self.size}")
            if is_complete or self.size is not None:
                return True
            if size in previous_sizes and size == max(previous_sizes):
                return False
            previous_sizes.add(size)
            raise requests.RequestException("no Content-Length, and the transfers differ in size")

        return _send_request(self.url, save_response)


def get_json(url: str) -> Any:
    return _send_request(url, requests.Response.json)


def _write_body(response: requests.Response, path: Path) -> bool:
    """Write the decoded body, and return whether the protocol shows that it is complete."""
    encoding = response.headers.get("Content-Encoding", "").strip().lower() or "identity"
    if encoding not in ("identity", *response.raw.CONTENT_DECODERS):
        raise DownloadFailed(f"{response.url}: unsupported Content-Encoding {encoding!r}")
    # urllib3 does not detect a truncated gzip stream, so that encoding is decoded here.
    is_gzip = encoding in ("gzip", "x-gzip")
    with path.open("wb") as file:
        file.writelines(response.raw.stream(CHUNK_BYTES, decode_content=not is_gzip))
    if is_gzip:
        _decode_gzip(path)
    return is_gzip or response.raw.chunked or response.raw.length_remaining is not None


def _decode_gzip(path: Path) -> None:
    """Decompress in place, unless the server labelled a .gz file itself as gzip-encoded."""
    decoded_path = path.with_name(f"{path.name}.decoded")
    try:
        with gzip.open(path) as encoded:
            if path.suffix.lower() in (".gz", ".tgz") and encoded.peek(2)[:2] != GZIP_MAGIC:
                return
            with decoded_path.open("wb") as decoded:
                shutil.copyfileobj(encoded, decoded)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise requests.RequestException(f"the gzip encoding is corrupt: {error}") from error
    decoded_path.replace(path)


def _validate_content(path: Path, url: str) -> bool:
    """Reject an empty, HTML or corrupt file, and return whether its format shows it is complete."""
    with path.open("rb") as file:
        head = file.read(CHUNK_BYTES)
    module = next((each for magic, each in DECOMPRESSORS.items() if head.startswith(magic)), None)
    if module:
        try:
            with module.open(path) as file:
                head = file.read(CHUNK_BYTES)
                while file.read(CHUNK_BYTES):
                    pass
        except DECOMPRESSION_ERRORS as error:
            raise requests.RequestException(f"the compressed file is corrupt: {error}") from error
    if HTML_START.match(head):
        raise DownloadFailed(
            f"{url}: the server sent an HTML page, such as a login, preview or error page. "
            "Use the URL of the raw file, or download it and give its path."
        )
    if not head or (head.startswith(ZIP_MAGIC) and not zipfile.is_zipfile(path)):
        raise requests.RequestException("the file is empty or a truncated zip archive")
    return bool(module) or head.startswith(ZIP_MAGIC)


def _get_retry_after(error: BaseException | None) -> float:
    """The seconds in the Retry-After header of a failed response, or 0."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        with suppress(urllib3.exceptions.InvalidHeader):
            return urllib3.Retry().get_retry_after(error.response.raw) or 0
    return 0


def _send_request[T](url: str, read_response: Callable[[requests.Response], T]) -> T:
    def send_once() -> T:
        with requests.get(url, stream=True, timeout=READ_TIMEOUT_SECONDS) as response:
            status = response.status_code
            if 400 <= status < 500 and status not in RETRYABLE_CLIENT_ERRORS:
                raise Unavailable(f"{url}: {status} {response.reason}")
            response.raise_for_status()
            return read_response(response)

    def get_delay(state: tenacity.RetryCallState) -> float:
        retry_after = _get_retry_after(state.outcome.exception() if state.outcome else None)
        if retry_after > MAX_RETRY_AFTER_SECONDS:
            raise DownloadFailed(f"{url}: the server asks to retry after {retry_after:.0f} seconds")
        return max(retry_after, tenacity.wait_exponential(INITIAL_BACKOFF_SECONDS)(state))

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(TRANSIENT_ERRORS),
        stop=tenacity.stop_after_attempt(MAX_ATTEMPTS),
        wait=get_delay,
        reraise=True,
    )
    try:
        return retrying(send_once)
    except TRANSIENT_ERRORS as error:
        raise DownloadFailed(f"{url}: failed after {MAX_ATTEMPTS} attempts: {error}") from error
