"""The pieces of the Gene search page."""
