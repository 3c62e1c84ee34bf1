"""Preparing one plain digit by hand, so that it looks like MNIST's. Start with prepare.py."""
