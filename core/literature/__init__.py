"""From a gene to the abstracts and diseases that are named with it."""
