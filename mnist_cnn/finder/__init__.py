"""A second network, which finds the characters in a picture. Start with network.py and search.py.

Reading needs none of scenes.py, glyphs.py, texts.py and training/. Those are how it learns.
"""
