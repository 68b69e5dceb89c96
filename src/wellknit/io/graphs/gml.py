"""GML, read by igraph."""

import html
import re
import warnings
from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import Any

import igraph
import numpy as np

from ..edges import RawEdgeList, format_label, select_labels
from ..limits import MAX_LABEL_LENGTH, check_depth, check_length
from ..objects.graphs import from_igraph
from ..options import EdgeOptions
from ..text import Source, read_blocks

ID = re.compile(rb'"[^"]*"|\b(id|source|target)\s+("[^"]*"|[^\s\[\]]+)')
COMMENT = re.compile(rb"\n#.*")
QUOTE, OPEN, CLOSE = b'"[]'


def read_gml(source: Source, options: EdgeOptions) -> RawEdgeList:
    blocks = list(read_checked_blocks(source))
    try:
        graph = parse_gml(blocks)
    except igraph.InternalError:
        graph = parse_gml([number_ids(b"".join(blocks))])

    def get_attribute(name: str) -> list[Any]:
        values = graph.vs[name] if name in graph.vs.attributes() else []
        texts = map(format_label, values)  # igraph leaves references such as &#233; unchanged
        return [re.sub(r"&#\d+;", lambda match: html.unescape(match[0]), text) for text in texts]

    ids = get_attribute("givenid") or get_attribute("id")
    ids = ids if len(set(ids)) == graph.vcount() else list(range(1, graph.vcount() + 1))
    labels = select_labels(get_attribute, ("label", "name"), ids, options.node_label)
    return from_igraph(graph, options, labels, source.name)


def parse_gml(blocks: list[bytes]) -> Any:
    with TemporaryFile() as file, warnings.catch_warnings(action="ignore"):
        file.writelines(blocks)
        file.seek(0)
        return igraph.Graph.Read_GML(file)


def read_checked_blocks(source: Source) -> Iterator[bytes]:
    """Enforce the limits on nesting and on strings before igraph builds its parse tree."""
    depth, is_quoted, string_length = 0, 0, 0
    for block in read_blocks(source):
        yield (data := block.text.encode())
        codes = np.frombuffer(COMMENT.sub(b"", b"\n" + data) if b"#" in data else data, np.uint8)
        quotes = np.flatnonzero(codes == QUOTE)
        lengths = np.diff(quotes, prepend=-string_length, append=len(codes))
        words = np.diff(np.flatnonzero((codes <= ord(" ")) | (codes == QUOTE)), prepend=0)
        max_length = np.r_[words, lengths[1 - is_quoted :: 2]].max() - 1
        check_length(max_length, MAX_LABEL_LENGTH, f"{source.name}: a string")
        brackets = np.flatnonzero((codes == OPEN) | (codes == CLOSE))
        brackets = brackets[quotes.searchsorted(brackets) % 2 == is_quoted]
        depths = np.cumsum(np.r_[depth, np.where(codes[brackets] == OPEN, 1, -1)])
        check_depth(depths.max(), source.name)
        depth, is_quoted, string_length = depths[-1], (is_quoted + len(quotes)) % 2, lengths[-1]


def number_ids(data: bytes) -> bytes:
    """Replace the text ids that Gephi writes with the integers that GML requires."""
    numbers: dict[bytes, int] = {}

    def replace_id(match: re.Match[bytes]) -> bytes:
        if not match[1]:  # any other string
            return match[0]
        text = match[2].strip(b'"')
        original = b' givenid "%s"' % text if match[1] == b"id" else b""
        return b"%s %d%s" % (match[1], numbers.setdefault(text, len(numbers)), original)

    return ID.sub(replace_id, data)
