"""Input and output. Every input takes four steps:

1. open: `source` decompresses a file and detects its format, and `text` decodes it;
2. parse: `tables` gives a `Table`, and `graphs` and `objects` give a `RawEdgeList` directly;
3. choose columns: `tables.columns`;
4. validate: `edge_tables` and `edges` give a Network, and `clusterings` a Clustering.
"""
