"""Converters from the graphs, tables and clusterings of other libraries."""
