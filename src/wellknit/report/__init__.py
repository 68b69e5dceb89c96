"""One self-contained page about a clustering."""
