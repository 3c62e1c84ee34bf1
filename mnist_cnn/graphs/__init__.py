"""What every TensorFlow graph needs, whichever network is in it."""
