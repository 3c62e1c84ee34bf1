"""From a picture file to MNIST-like digits of 28x28 pixels. No TensorFlow."""
