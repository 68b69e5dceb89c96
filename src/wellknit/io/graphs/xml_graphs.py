"""GraphML and GEXF, read by ElementTree one chunk at a time. Nested graphs are flattened.

Attribute values stay text, so that an attribute of an unknown type cannot cause an error.
"""

import re
from collections import defaultdict
from functools import lru_cache, partial
from itertools import chain
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser

import numpy as np

from ...runtime.errors import InputError
from ..edges import RawEdgeList, from_nodes, select_labels
from ..limits import MAX_LINE_LENGTH, check_depth, check_length
from ..options import EdgeOptions
from ..text import Source, decode_chunks

CONTAINERS = frozenset(("graphml", "gexf", "graph", "nodes", "edges", "attributes"))
TIME_ATTRIBUTES = frozenset(("start", "end", "timestamp"))
INTERNAL_ID = re.compile(r"[n\d:]+")  # igraph and yEd write n0 or n0::n1, and Cytoscape numbers


@lru_cache
def strip_namespace(tag: str) -> str:
    return tag.rpartition("}")[2]


class XmlGraph:
    def __init__(self) -> None:
        self.graph_count = 0
        self.nodes: dict[Any, int] = {}
        self.endpoints: list[int] = []
        self.is_arc: list[bool] = []
        self.titles: dict[tuple[str, Any], str] = {}  # by "node" or "edge", and key
        self.defaults: dict[tuple[str, str], str] = {}  # by "node" or "edge", and title
        self.values: dict[str, dict[str, dict[int, Any]]] = defaultdict(lambda: defaultdict(dict))

    def consume_children(
        self, parent: Element, directed: bool | None, is_open: bool = False
    ) -> None:
        """Store and remove the complete children. `directed` is None outside any graph."""
        nodes, children = self.nodes, parent[: len(parent) - is_open]
        del parent[: len(children)]
        if strip_namespace(parent.tag) == "graph":
            self.graph_count += directed is None and not is_open
            default = parent.get("edgedefault") or parent.get("defaultedgetype")
            directed = default == "directed" if default else bool(directed)
        for child in children:
            if (tag := strip_namespace(child.tag)) == "edge":
                source = nodes.setdefault(child.get("source"), len(nodes))
                self.endpoints += source, nodes.setdefault(child.get("target"), len(nodes))
                if len(child) or child.get("weight"):
                    self.store_values(child, tag, len(self.is_arc), "weight")
                kind = child.get("directed") or child.get("type")
                self.is_arc.append(kind in ("true", "1", "directed") if kind else bool(directed))
            elif tag == "node":
                index = nodes.setdefault(child.get("id"), len(nodes))
                self.store_values(child, tag, index, "label")
            elif tag in ("key", "attribute"):
                self.store_key(child, parent.get("class") or child.get("for", "all"))
            self.graph_count += tag == "hyperedge"
            if tag in CONTAINERS or (tag == "node" and len(child)):
                self.consume_children(child, directed)
        if len(parent) and strip_namespace(parent[0].tag) in CONTAINERS:
            self.consume_children(parent[0], directed, is_open=True)

    def store_key(self, key: Element, domain: str) -> None:
        title = key.get("attr.name") or key.get("title") or key.get("id", "")
        for each in ("node", "edge") if domain == "all" else (domain,):
            self.titles[each, key.get("id")] = title
            if default := key.findtext("{*}default", "").strip():
                self.defaults[each, title] = default

    def store_values(self, element: Element, domain: str, index: int, built_in: str) -> None:
        """Store the attributes of a node or edge. One that changes over time counts as missing."""
        values = self.values[domain]
        if value := element.get(built_in):
            values[built_in][index] = value
        for child in element[:]:
            if (tag := strip_namespace(child.tag)) == "data":
                key = child.get("key", "")
                values[self.titles.get((domain, key), key)][index] = child.get("value", child.text)
                if len(child) and (label := child.findtext(".//{*}NodeLabel", "").strip()):  # yEd
                    values["label"][index] = label
            for item in child if tag == "attvalues" else ():
                key = item.get("for") or item.get("id", "")
                value = item.get("value") if TIME_ATTRIBUTES.isdisjoint(item.attrib) else ""
                values[self.titles.get((domain, key), key)][index] = value

    def get_column(self, domain: str, title: str) -> list[Any]:
        values, default = self.values[domain].get(title, {}), self.defaults.get((domain, title))
        count = len(self.is_arc if domain == "edge" else self.nodes)
        return [values.get(index) or default for index in range(count)]

    def build_edges(self, options: EdgeOptions, root: str, file: str) -> RawEdgeList:
        if root not in ("graphml", "gexf"):
            raise InputError(f"{file}: <{root}> is neither GraphML nor GEXF")
        if self.graph_count > 1 or None in self.nodes:
            raise InputError(f"{file} has a second graph, a hyperedge, or a node without an id")
        ids, get_attribute = list(self.nodes), partial(self.get_column, "node")
        candidates = ["label"] * (root == "gexf")
        candidates += ["name", "label"] * all(map(INTERNAL_ID.fullmatch, ids))
        labels = select_labels(get_attribute, candidates, ids, options.node_label)
        raw = from_nodes(labels, self.endpoints, np.array(self.is_arc, bool))
        examples = {title: next(iter(v.values())) for title, v in self.values["edge"].items()}
        examples |= {
            title: text for (domain, title), text in self.defaults.items() if domain == "edge"
        }
        examples |= dict.fromkeys({"networkx_key", "SUID"} & {*examples})  # ids are no weights
        if weight := options.find_weight_attribute(examples, file):
            raw = raw.with_weights(self.get_column("edge", weight), file)
        side = next((key for key in ("bipartite", "type") if key in self.values["node"]), None)
        return raw.with_sides(get_attribute(side)) if side else raw


def read_xml(source: Source, options: EdgeOptions) -> RawEdgeList:
    """The file's declared encoding applies, unless `source.encoding` is not the default."""
    graph, builder, previous_size, element_length = XmlGraph(), TreeBuilder(), 0, 0
    document: Any = builder.start("document", {})  # exposes the tree while it is being built
    parser = XMLParser(target=builder)
    for chunk in source.chunks if source.encoding == "utf-8" else decode_chunks(source):
        parser.feed(chunk)
        level, depth = document[:], 1
        while level := list(chain(*filter(len, level))):
            check_depth(depth := depth + 1, source.name)
        graph.consume_children(document, None, is_open=True)
        # XML needs no line breaks, so the limit on a line applies to a node or an edge instead.
        size = len(graph.nodes) + len(graph.is_arc)
        element_length = element_length + len(chunk) if size == previous_size else 0
        check_length(element_length, MAX_LINE_LENGTH, f"{source.name}: an element")
        previous_size = size
    parser.close()
    graph.consume_children(document[0], None)
    return graph.build_edges(options, strip_namespace(document[0].tag), source.name)
