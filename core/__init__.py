"""Analysis code for markerlab, usable from the pages and from a notebook."""
