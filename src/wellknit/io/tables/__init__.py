"""Tabular input: delimited text, Parquet, Arrow and frames behind one `Table` interface."""
