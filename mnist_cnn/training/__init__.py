"""Recipes, and the session loop that follows them. Start with loop.py."""
