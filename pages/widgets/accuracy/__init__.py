"""The pieces of the Accuracy comparison page."""
