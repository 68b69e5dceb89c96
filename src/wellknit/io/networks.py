"""Reading a network file: open it, dispatch on its format, and validate the result."""

import re
from importlib import import_module

from ..core.arrays import Column
from ..core.labels import parse_labels
from ..core.network import Network
from ..runtime.errors import InputError
from ..runtime.progress import show_progress
from .edge_tables import read_edge_table
from .edges import RawEdgeList
from .graphs.adjacency import read_adjacency_list, read_metis
from .options import TableOptions
from .source import EDGE_MEMBER, open_source, translate_errors
from .tables.delimited import parse_table
from .text import FilePath, Source, get_format_suffix, read_blocks

# For each graph format: its module, its reader, and the cause to report if its library fails.
XML = "xml_graphs", "read_xml", "invalid XML: the file is cut short, or has an unescaped & or <"
PAJEK = (
    "pajek",
    "read_pajek",
    "invalid Pajek: its matrix needs one number for each pair of vertices",
)
GRAPH_FORMATS = {
    **dict.fromkeys((".graphml", ".gexf", ".xml"), XML),
    **dict.fromkeys((".net", ".pajek", ".paj"), PAJEK),
    ".gml": ("gml", "read_gml", "invalid GML: check its brackets, quotation marks and node ids"),
    ".gt": ("gt_format", "read_gt", "not a complete graph-tool file"),
    ".mtx": ("matrices", "read_mtx", "invalid Matrix Market: check its banner, size and entries"),
    ".h5ad": ("matrices", "read_h5ad", "not a complete AnnData file"),
}


def read_network_file(
    path: FilePath, options: TableOptions, encoding: str = "utf-8", progress: bool = False
) -> Network:
    with show_progress("reading", progress) as report:
        source = open_source(path, encoding, EDGE_MEMBER, report)
        if source.suffix in GRAPH_FORMATS:
            module, reader, cause = GRAPH_FORMATS[source.suffix]
            read = getattr(import_module(f".graphs.{module}", __package__), reader)
            with translate_errors(source.name, cause):
                raw: RawEdgeList = read(source, options.edges)
        elif source.suffix == ".json":
            raise InputError(f"{source.name}: networks are not read from JSON. Save it as GraphML.")
        elif source.suffix in (".sif", ".adjlist") and options.columns is None:
            raw = read_adjacency_list(source, options)
        elif source.suffix in (".graph", ".metis") and options.columns is None:
            raw = read_metis_or_edge_list(source, options)
        else:
            nodes = read_node_indices(path, encoding) if get_format_suffix(path) == ".zip" else []
            raw = read_edge_table(parse_table(source, options, None), nodes)
    return raw.to_network(options.edges, source.name)


def read_metis_or_edge_list(source: Source, options: TableOptions) -> RawEdgeList:
    """Edge lists also use the suffix .graph. All of their lines have the same field count."""
    blocks = list(read_blocks(source))
    try:
        return read_metis(blocks, options.edges, source.name)
    except InputError:
        lines = re.findall(r"(?m)^[^#%\n].*", blocks[0].text if blocks else "")[:1000]
        if len({len(line.split()) for line in lines}) != 1:
            raise
    source = Source(source.name, "", (block.text.encode() for block in blocks))
    return read_edge_table(parse_table(source, options, None))


def read_node_indices(path: FilePath, encoding: str) -> list[Column]:
    """Netzschleuder's archives list every node in nodes.csv, including isolated ones."""
    try:
        source = open_source(path, encoding, "nodes")
    except InputError:  # the archive has no such member
        return []
    if not (first := next(source.chunks)).startswith(b"# index"):
        return []
    unquoted = re.sub(rb'"[^"]*"', b"", first + b"".join(source.chunks))
    return [parse_labels([n.decode() for n in re.findall(rb"(?m)^(\d+)(?:,|\r?$)", unquoted)])]
