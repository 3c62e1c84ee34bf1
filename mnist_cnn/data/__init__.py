"""Labelled pictures: MNIST, users' own data, batches and distortions. No TensorFlow."""
