"""The pieces of the GA spectra page."""
