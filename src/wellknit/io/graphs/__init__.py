"""Parsers of graph file formats. Each returns a `RawEdgeList`."""
