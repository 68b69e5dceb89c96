"""Downloads, against a loopback server that follows the catalogues' documented APIs."""

import gzip
import hashlib
import io
import json
import struct
import tarfile
import threading
import time
import zipfile
import zlib
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pyarrow as pa
import pytest

from wellknit import InputError
from wellknit.sources import DownloadFailed, Unavailable, download, fetch_file, fetch_network

TRIANGLE = b"1\t2\n2\t3\n3\t1\n"


@dataclass
class Response:
    """Without a Content-Length in `headers`, closing the connection ends the body."""

    body: bytes = b""
    headers: dict = field(default_factory=dict)
    status: int = 200


TRUNCATED = Response(TRIANGLE[:4], {"Content-Length": len(TRIANGLE)})


class Handler(BaseHTTPRequestHandler):
    """Serves a path's responses in turn, repeats the last: bytes, JSON, a status or a Response."""

    def do_GET(self):
        self.server.requested_paths.append(self.path)
        responses = self.server.responses.get(self.path, [404])
        response = responses.pop(0) if len(responses) > 1 else responses[0]
        if isinstance(response, int):
            return self.send_error(response)
        if not isinstance(response, Response):
            body = json.dumps(response).encode() if isinstance(response, dict) else response
            response = Response(body, {"Content-Length": len(body)})
        self.send_response(response.status)
        for name, value in response.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(response.body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """Used by every test, so that none can reach the real catalogues."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.responses, server.requested_paths = {}, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("WELLKNIT_NETZSCHLEUDER_URL", server.url)
        monkeypatch.setenv("WELLKNIT_DATABANK_URL", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(download, "INITIAL_BACKOFF_SECONDS", 0)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def list_files(directory):
    return [path for path in directory.rglob("*") if path.is_file()]


def encode_gt_file(*rows, order="<"):
    header = "⛾ gt".encode() + struct.pack(f"{order}B?Q?Q", 1, order == ">", 0, True, len(rows))
    return header + b"".join(struct.pack(f"{order}Q{len(row)}B", len(row), *row) for row in rows)


def compress_zstd(data):
    return pa.compress(data, "zstd", asbytes=True)


def add_databank_file(server, name, data, size):
    listing = [{"web_id": "k9x2", "binary_name": name, "binary_size": size}]
    server.responses["/datasets/IDB-1.json"] = [{"datafiles": listing}]
    server.responses["/datafiles/k9x2/download"] = [data]


def test_download_is_retried_and_is_cached(server, tmp_path):
    server.responses["/a.tsv"] = [503, TRUNCATED, 429, TRIANGLE]
    for _ in range(2):
        assert fetch_network(f"{server.url}/a.tsv", cache=tmp_path).edge_count == 3
    assert len(server.requested_paths) == 4


@pytest.mark.parametrize(
    "response, error, attempts",
    [
        (TRUNCATED, DownloadFailed, 5),
        (500, DownloadFailed, 5),
        (b"", DownloadFailed, 5),
        (404, Unavailable, 1),
        (403, Unavailable, 1),
        (b"\n<!DOCTYPE html>\n<html>Sign in</html>", DownloadFailed, 1),
        (b'<?xml version="1.0"?><!-- error --><HTML lang="en">', DownloadFailed, 1),
        (Response(gzip.compress(TRIANGLE)[:-9]), DownloadFailed, 5),
        (Response(gzip.compress(TRIANGLE)[:-9], {"Content-Encoding": "gzip"}), DownloadFailed, 5),
        (Response(b"PK\x03\x04 truncated"), DownloadFailed, 5),
        (Response(TRIANGLE, {"Content-Encoding": "compress"}), DownloadFailed, 1),
        (Response(headers={"Retry-After": 3600}, status=429), DownloadFailed, 1),
    ],
)
def test_failed_download_leaves_no_files(server, tmp_path, response, error, attempts):
    server.responses["/a.tsv"] = [response]
    with pytest.raises(error, match=r"a\.tsv"):
        fetch_file(f"{server.url}/a.tsv", cache=tmp_path)
    assert (len(server.requested_paths), list_files(tmp_path)) == (attempts, [])


def test_file_without_content_length_is_confirmed_and_not_cached(server, tmp_path, caplog):
    source = f"{server.url}/a.tsv"
    server.responses["/a.tsv"] = [Response(TRIANGLE[:4]), Response(TRIANGLE[:8])]
    assert fetch_file(source, cache=tmp_path).read_bytes() == TRIANGLE[:8]
    assert "give its sha256" in caplog.text
    server.responses["/a.tsv"] = [Response(TRIANGLE)]
    assert fetch_file(source, cache=tmp_path).read_bytes() == TRIANGLE
    server.responses["/a.tsv"] = [404]
    fetch_file(source, cache=tmp_path, sha256=hashlib.sha256(TRIANGLE).hexdigest())


@pytest.mark.parametrize(
    ("name", "encoding", "body", "expected"),
    [
        ("a.tsv", "gzip", gzip.compress(TRIANGLE), TRIANGLE),
        ("a.tsv", "deflate", zlib.compress(TRIANGLE), TRIANGLE),
        ("a.tsv.gz", "gzip", COMPRESSED := gzip.compress(TRIANGLE), COMPRESSED),
        ("a.tsv.gz", "gzip", gzip.compress(COMPRESSED), COMPRESSED),
        ("a.xml", "identity", b"<?xml?><graphml>", b"<?xml?><graphml>"),
    ],
    ids=["gzip", "deflate", "labelled .gz", "encoded .gz", "xml"],
)
def test_content_encoding_is_decoded(server, tmp_path, name, encoding, body, expected):
    headers = {"Content-Encoding": encoding, "Content-Length": len(body)}
    server.responses[f"/{name}"] = [Response(body, headers)]
    assert fetch_file(f"{server.url}/{name}", cache=tmp_path).read_bytes() == expected
    assert len(list_files(tmp_path)) == 2


def test_retry_after_sets_the_delay(server, tmp_path, monkeypatch):
    delays = []
    monkeypatch.setattr(time, "sleep", delays.append)
    failures = [Response(headers={"Retry-After": value}, status=503) for value in (7, "soon")]
    server.responses["/a.tsv"] = [*failures, TRIANGLE]
    fetch_file(f"{server.url}/a.tsv", cache=tmp_path)
    assert delays == [7, 0]


def test_damaged_cache_is_replaced(server, tmp_path):
    server.responses["/a.tsv"] = [TRIANGLE]
    fetch_file(f"{server.url}/a.tsv", cache=tmp_path).write_bytes(TRIANGLE.replace(b"1", b"7"))
    assert fetch_file(f"{server.url}/a.tsv", cache=tmp_path).read_bytes() == TRIANGLE


def test_given_checksum_is_enforced(server, tmp_path):
    server.responses["/a.tsv"], source = [TRIANGLE], f"{server.url}/a.tsv"
    with pytest.raises(InputError, match="SHA-256"):
        fetch_file(source, cache=tmp_path, sha256="0" * 64)
    assert not list_files(tmp_path)
    path = fetch_file(source, cache=tmp_path, sha256=hashlib.sha256(TRIANGLE).hexdigest())
    for other_source in (source, str(path)):
        with pytest.raises(InputError, match="SHA-256"):
            fetch_file(other_source, cache=tmp_path, sha256="0" * 64)


def test_urls_that_differ_in_their_query_are_cached_separately(server, tmp_path):
    server.responses.update({"/a.tsv?v=1": [b"one"], "/a.tsv?v=2": [b"two"]})
    paths = [fetch_file(f"{server.url}/a.tsv?v={v}", cache=tmp_path) for v in (1, 2)]
    assert [path.read_bytes() for path in paths] == [b"one", b"two"]


@pytest.mark.parametrize("order", "<>")
def test_netzschleuder_network_is_made_simple_without_isolated_nodes(server, tmp_path, order):
    server.responses["/api/net/toy"] = [{"nets": ["toy"]}]
    data = encode_gt_file([2, 2], [1], [0, 3], [], order=order)
    server.responses["/net/toy/files/network.gt.zst"] = [compress_zstd(data)]
    network = fetch_network("netzschleuder:toy", cache=tmp_path)
    assert (list(network.labels), network.edge_count) == (["0", "2", "3"], 2)


def test_netzschleuder_subnetworks(server, tmp_path):
    server.responses["/api/net/toy"] = [{"nets": ["May 1", "June"]}]
    server.responses["/net/toy/files/May%201.gt.zst"] = [compress_zstd(encode_gt_file([1], []))]
    assert fetch_network("netzschleuder:toy/May 1", cache=tmp_path).edge_count == 1
    for name in ("toy", "toy/July"):
        with pytest.raises(Unavailable, match="May 1, June"):
            fetch_network(f"netzschleuder:{name}", cache=tmp_path)


def test_databank_archive_member(server, tmp_path):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        entry = tarfile.TarInfo("./run-22:50/edges.tsv")
        entry.size = len(TRIANGLE)
        archive.addfile(entry, io.BytesIO(TRIANGLE))
    add_databank_file(server, "all.tar.gz", buffer.getvalue(), len(buffer.getvalue()))
    source = "databank:IDB-1/all.tar.gz#run-22:50"
    assert fetch_network(f"{source}/edges.tsv", cache=tmp_path).edge_count == 3
    with pytest.raises(Unavailable, match="holds no file"):
        fetch_file(f"{source}/other.tsv", cache=tmp_path)
    assert len(server.requested_paths) == 2


def test_databank_file_must_have_its_listed_size(server, tmp_path):
    add_databank_file(server, "a.tsv", TRIANGLE, 99)
    with pytest.raises(DownloadFailed, match="12 bytes of 99"):
        fetch_file("databank:IDB-1/a.tsv", cache=tmp_path)


def test_local_zip_member(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("in/edges.tsv", TRIANGLE)
    assert fetch_network(f"{tmp_path}/a.zip#in/edges.tsv", cache=tmp_path).edge_count == 3


@pytest.mark.parametrize(
    "source",
    ["netzschleuder:gone", "databank:IDB-2/a.tsv", "networkx:none", "graph-tool:none", "none.csv"],
)
def test_unknown_sources_are_unavailable(server, tmp_path, source):
    server.responses["/datasets/IDB-2.json"] = [{"metadata": "unavailable"}]
    with pytest.raises(Unavailable):
        fetch_network(source, cache=tmp_path)


@pytest.mark.parametrize("source", ["netzschleuder:../../a", "netzschleuder:/a", "databank:IDB-1"])
def test_names_stay_inside_the_cache(server, tmp_path, source):
    with pytest.raises(InputError, match="does not name a file"):
        fetch_file(source, cache=tmp_path)
    assert not server.requested_paths


def test_mirror_replaces_downloads(server, tmp_path):
    (tmp_path / "netzschleuder").mkdir()
    (tmp_path / "netzschleuder" / "toy.tsv").write_bytes(TRIANGLE)
    directories = {"cache": tmp_path / "cache", "mirror": tmp_path}
    assert fetch_network("netzschleuder:toy", **directories).edge_count == 3
    with pytest.raises(Unavailable, match="mirror"):
        fetch_network("netzschleuder:other", **directories)
    assert not server.requested_paths


@pytest.mark.parametrize(
    "data", [b"a,b\n" * 9, encode_gt_file([1], [0])[:-1], encode_gt_file([5], [])]
)
def test_broken_gt_file_is_rejected(tmp_path, data):
    (tmp_path / "a.gt").write_bytes(data)
    with pytest.raises(InputError, match="not a complete graph-tool file"):
        fetch_network(str(tmp_path / "a.gt"), cache=tmp_path)


@pytest.mark.parametrize("node_count", [255, 256, 257, 65_535, 65_536])
def test_gt_files_at_each_width_of_index(graph_tool, tmp_path, node_count):
    edges = np.column_stack([np.arange(node_count - 1), np.arange(1, node_count)])
    graph_tool.Graph(edges).save(str(tmp_path / "a.gt.gz"))
    network = fetch_network(str(tmp_path / "a.gt.gz"), cache=tmp_path)
    assert np.array_equal(np.column_stack(network.edges()), edges)


def test_graph_tool_collection(graph_tool, tmp_path):
    edges = np.sort(graph_tool.collection.data["power"].get_edges())
    network = fetch_network("graph-tool:power", cache=tmp_path)
    assert np.array_equal(np.column_stack(network.edges()), np.unique(edges, axis=0))
