"""The web server round the pages: who is let in, and the work between requests."""
