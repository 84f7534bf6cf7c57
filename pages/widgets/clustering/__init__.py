"""The pieces of the Clustering page."""
