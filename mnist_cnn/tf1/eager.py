"""tf.contrib.eager, the first form of what became TensorFlow 2."""

from typing import Any

import tensorflow.compat.v1 as tf
from tensorflow.python.eager import backprop

Iterator = iter
implicit_gradients = backprop.implicit_grad
implicit_value_and_gradients = backprop.implicit_val_and_grad
gradients_function = backprop.gradients_function


class Network(tf.keras.Model):
    def track_layer(self, layer: Any) -> Any:
        return layer  # a Keras model notices its layers by itself
