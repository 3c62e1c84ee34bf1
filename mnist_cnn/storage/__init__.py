"""Checkpoints on disk: finding, loading and safely saving them."""
