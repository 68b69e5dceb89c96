"""Link communities, and projections of two-mode networks."""
