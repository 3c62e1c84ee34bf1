"""Import this first in a notebook. From then on, `import tensorflow` gives TensorFlow 1.x."""

from mnist_cnn.tf1.imports import prepare_environment, switch_to_v1

prepare_environment()
switch_to_v1()
