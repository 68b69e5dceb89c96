"""Networks, clusterings and their labels."""
