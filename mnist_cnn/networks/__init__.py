"""One short file for each network. Start with lecture.py."""
