"""A short file for each network, and what builds and runs them. Start with lecture.py."""
