"""Pajek networks, with Infomap's extensions (*Links, *Bipartite, # comments, arbitrary ids).

igraph is not used: it rejects relations and those extensions, and drops the direction of a file
that has both arcs and edges.
"""

import re
from collections.abc import Iterator

import numpy as np

from ... import _native
from ...core.arrays import Floats, Offsets
from ...runtime.errors import InputError
from ..edges import RawEdgeList, from_nodes
from ..limits import check_declared_size
from ..options import EdgeOptions, is_real
from ..text import Block, Source, read_blocks

HEADING = re.compile(r"\n[ \t]*\*[ \t]*([A-Za-z]+)(.*)")
VERTEX = re.compile(r'(\d{1,15})(?:\s+(?:"([^"]*)"|(\S+))|$)')
VERTEX_ID = re.compile(r"-?\d{1,15}")
EDGE_SECTIONS = ("arcs", "edges", "links", "bipartite", "arcslist", "edgeslist", "matrix")
OTHER_OBJECTS = ("partition", "vector", "permutation", "cluster")  # in a project file


def read_pajek(source: Source, options: EdgeOptions) -> RawEdgeList:
    """Read the only network of `source`, with its relations pooled."""
    names: dict[int, str] = {}
    cells: list[list[Block]] = []
    batches, is_arc = [np.empty((3, 0))], [np.empty(0, bool)]
    count, first_mode, has_vertices = 0, 0, False
    for title, numbers, is_new, block in read_sections(source):
        if title == "vertices" and not (is_new and has_vertices):
            count, first_mode, has_vertices = *[*numbers, 0, 0][:2], True
            check_declared_size(count, source.name)
            names.update(parse_vertices(block))
        elif title == "matrix":
            cells += [[]] * is_new
            cells[-1].append(block)
        elif title in EDGE_SECTIONS:
            first_mode = numbers[0] - 1 if title == "bipartite" and numbers else first_mode
            batches.append(parse_edges(block, title.endswith("list")))
            is_directed = title[0] == "a" or (title[0] != "e" and bool(options.directed))
            is_arc.append(np.full(batches[-1].shape[1], is_directed))
        elif title != "network" or has_vertices:
            location = f"{source.name}, line {block.first_line}"
            raise InputError(f"{location}: *{title} is not read. Save one single-layer network.")
    for blocks in cells:
        batches.append(parse_matrix(blocks, count, first_mode))
        is_arc.append(np.full(batches[-1].shape[1], not first_mode))
    edges = np.hstack(batches)
    ids, indices = index_vertices(edges[:2].astype(np.int64), names, count, source.name)
    labels = list(map(names.get, ids.tolist())) if names and options.node_label != "id" else []
    has_names = len(set(labels) - {None, ""}) == len(ids)
    raw = from_nodes(labels if has_names else ids, indices.T, np.concatenate(is_arc))
    if options.find_weight_attribute({"weight": 1}, source.name) and not np.isnan(edges[2]).all():
        raw = raw.with_weights(edges[2], source.name)
    return raw.with_sides(ids > first_mode) if first_mode else raw


def read_sections(source: Source) -> Iterator[tuple[str, list[int], bool, Block]]:
    """Yield the title, the numbers in the heading, whether the section starts here, and a block."""
    title, numbers, is_skipped = "", [], False
    for block in read_blocks(source):
        parts, line = ["", "", *HEADING.split("\n" + block.text)], block.first_line - 1
        for heading, rest, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            if heading:
                title, numbers = heading.lower(), list(map(int, re.findall(r"\d{1,18}", rest)))
                is_skipped = title in OTHER_OBJECTS or (is_skipped and title != "network")
                line += 1
            if title and not is_skipped and (heading or not body.isspace()):
                yield title, numbers, bool(heading), Block(source.name, line, body + "\n")
            line += _native.count_lines(body)


def read_data_lines(block: Block) -> Iterator[tuple[int, str]]:
    stripped = ((number, line.strip()) for number, line in block.enumerate_lines())
    return ((number, line) for number, line in stripped if line and line[0] not in "%#")


def parse_vertices(block: Block) -> Iterator[tuple[int, str]]:
    for number, line in read_data_lines(block):
        if not (match := VERTEX.match(line)):
            raise InputError(f"{block.file}, line {number}: {line[:60]!r} is not a Pajek vertex")
        name = (match[2] or match[3] or "").replace("&#34;", '"').replace("&quot;", '"')
        yield int(match[1]), name.replace("\\n", "\n")


def parse_edges(block: Block, is_list: bool) -> Floats:
    """Return three rows: the sources, the targets and the weights, which are NaN where missing."""
    text = block.text.strip() + "\n"
    width = len(text[: text.index("\n")].split())
    regular = _native.parse_integer_rows(text, " ", width, (0, 1), 2 if width > 2 else -1, 1)
    if regular and not is_list:
        return np.array([*regular[:2], regular[2] if width > 2 else regular[0] * np.nan])
    edges: list[tuple[int, int, float]] = []
    for number, line in read_data_lines(block):
        fields = re.sub(r"^\d+:", "", line).split()  # without the number of a relation
        ids = fields if is_list else fields[:2]
        if len(ids) < 2 - is_list or not all(map(VERTEX_ID.fullmatch, ids)):
            raise InputError(f"{block.file}, line {number}: {line[:60]!r} is not a Pajek edge")
        if is_list:
            edges += [(abs(int(fields[0])), abs(int(node)), np.nan) for node in fields[1:]]
        else:
            weight = float(fields[2]) if fields[2:] and is_real(fields[2]) else np.nan
            edges.append((int(fields[0]), int(fields[1]), weight))
    return np.array(edges, float).reshape(-1, 3).T


def parse_matrix(blocks: list[Block], count: int, first_mode: int) -> Floats:
    """As `parse_edges`. Cells beyond the end of a row are ignored, unless the rows are wrapped."""
    height, width = first_mode or count, count - first_mode
    rows = [line for block in blocks for _, line in read_data_lines(block)]
    row_length = width if len(rows) == height else None
    arrays = [np.array(row.split()[:row_length], float) for row in rows]
    if len(cells := np.concatenate([[], *arrays])) != height * width:
        raise ValueError("the cell count differs from that of *Vertices")
    indices = np.flatnonzero(cells)
    return np.array([indices // width + 1, indices % width + first_mode + 1, cells[indices]])


def index_vertices(
    endpoints: Offsets, names: dict[int, str], count: int, file: str
) -> tuple[Offsets, Offsets]:
    """Return the vertex ids, and the index of each of `endpoints` among them."""
    is_from_one = all(1 <= id <= count for id in names)
    if count and is_from_one and np.all((endpoints >= 1) & (endpoints <= count)):
        return np.arange(1, count + 1), endpoints - 1
    ids = np.union1d(np.array(list(names), np.int64), endpoints)
    if not ids.size or (count and len(ids) != count) or (count and is_from_one):
        raise InputError(f"{file}: *Vertices declares {count:,} nodes, and edges must join those")
    return ids, np.searchsorted(ids, endpoints)
