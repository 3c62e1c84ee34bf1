"""Measurements. Run them from the project's folder, as in `python -m benchmarks.speed`."""
