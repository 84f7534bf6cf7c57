"""Results as files and as plain sentences."""
