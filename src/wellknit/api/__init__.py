"""The main jobs, assembled from the layers below."""
