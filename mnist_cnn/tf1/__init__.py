"""Running TensorFlow 1.x handouts unchanged. Only the `tf1` command uses this folder.

At the top of a notebook, write `import mnist_cnn.tf1.notebook`.
"""
