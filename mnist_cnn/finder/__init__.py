"""A second network, which finds the characters in a picture. Start with network.py."""
