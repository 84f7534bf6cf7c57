"""Altair charts of results. Users' text goes into them as data, never as a field or formula."""
