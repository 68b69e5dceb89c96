"""The figures and tables: from gathered results to a tidy table, and then to an image."""
