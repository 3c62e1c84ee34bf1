"""A short file for each network, made of the layers in layers.py. Start with lecture.py.

The rest can wait: design.py says which network a model has, source.py loads its file, model.py
builds its graph, and describing.py puts that into words.
"""
