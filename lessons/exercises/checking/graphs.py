"""Running the answers that build a graph or a checkpoint. Each has the name of its exercise.

TensorFlow is slow to import, so each function does that itself.
"""

from pathlib import Path
from typing import Any

import numpy as np

from checking.expect import Answer, require


def row_sums(answer: Answer, rows: np.ndarray) -> np.ndarray:
    import tensorflow.compat.v1 as tf

    with tf.Graph().as_default():
        both = answer()
    is_pair = isinstance(both, tuple | list) and len(both) == 2 and all(map(tf.is_tensor, both))
    require(is_pair, "return two tensors: the placeholder, and the sums. Do not run a session.")
    x, sums = both
    require(x.op.type == "Placeholder", "the first of the two must be the placeholder.")
    require(x.dtype.is_floating, "the placeholder holds {kind}. Use tf.float32.", kind=x.dtype.name)
    require(
        x.shape.rank == 2,
        "the placeholder's shape is {shape}. It needs rows and columns.",
        shape=x.shape,
    )
    require(
        x.shape[1] == 3,
        "the placeholder's shape is {shape}, but each row has 3 numbers.",
        shape=x.shape,
    )
    require(
        x.shape[0] is None,
        "the placeholder's shape is {shape}. Which size means 'any'?",
        shape=x.shape,
    )
    with _on_the_cpu(x.graph) as session:
        return session.run(sums, {x: rows})


def convolution_layer(
    answer: Answer, picture: np.ndarray, kernels: np.ndarray, biases: np.ndarray
) -> np.ndarray:
    import tensorflow.compat.v1 as tf

    with tf.Graph().as_default(), _on_the_cpu() as session:
        x = tf.placeholder(tf.float32, [None, *picture.shape])
        maps = answer(x, len(kernels), len(biases))
        require(tf.is_tensor(maps), "return the layer's output, a tensor.")
        variables = sorted(
            tf.trainable_variables(), key=lambda variable: -variable.shape.num_elements()
        )
        shapes = [variable.shape.as_list() for variable in variables]
        wanted = [list(kernels.shape), list(biases.shape)]
        # Biases of the shape [1, 1, 1, filters] are just as good.
        is_right = len(shapes) == 2 and shapes[0] == wanted[0] and shapes[1][-1:] == wanted[1]
        is_right = is_right and variables[1].shape.num_elements() == len(biases)
        require(
            is_right,
            "it needs two tf.Variables, {wanted}, but it has {shapes}.",
            wanted=wanted,
            shapes=shapes,
        )
        session.run(tf.global_variables_initializer())
        is_random = session.run(variables[0]).std() > 0
        require(is_random, "start the kernels random, or all learn the same.")
        session.run([variables[0].assign(kernels), variables[1].assign(biases.reshape(shapes[1]))])
        return session.run(maps, {x: picture[None]})[0]


def count_runs(answer: Answer, checkpoint: str, restore: bool, start: int) -> Any:
    """Its count, and the one that it saved. A `start` above 0 is put in the checkpoint first."""
    import tensorflow.compat.v1 as tf

    if start:
        with tf.Graph().as_default(), _on_the_cpu() as session:
            session.run(tf.Variable(start, name="runs").initializer)
            tf.train.Saver().save(session, checkpoint)
    count = answer(checkpoint, restore)
    require(count is not None, "your function returned nothing. Is a `return` missing?")
    require(Path(f"{checkpoint}.index").exists(), "no checkpoint was saved at that path.")
    return count, tf.train.load_variable(checkpoint, "runs")


def _on_the_cpu(graph: Any = None) -> Any:
    """A GPU may round its products more coarsely than the checks allow."""
    import tensorflow.compat.v1 as tf

    return tf.Session(graph=graph, config=tf.ConfigProto(device_count={"GPU": 0}))
