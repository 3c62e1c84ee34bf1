"""The checks of the TensorFlow exercises. It is slow to import, so each check does that itself."""

import tempfile

import numpy as np
from scipy import signal

from checking.expect import Answer, expect, require


def row_sums(answer: Answer) -> None:
    import tensorflow.compat.v1 as tf

    with tf.Graph().as_default():
        both = answer()
    is_pair = isinstance(both, tuple | list) and len(both) == 2 and all(map(tf.is_tensor, both))
    require(is_pair, "return two tensors: the placeholder, and the sums. Do not run a session.")
    x, sums = both
    require(x.op.type == "Placeholder", "the first of the two must be the placeholder.")
    require(x.dtype.is_floating, f"the placeholder holds {x.dtype.name}. Use tf.float32.")
    require(x.shape.rank == 2, f"the placeholder's shape is {x.shape}. It needs rows and columns.")
    require(x.shape[1] == 3, f"the placeholder's shape is {x.shape}, but each row has 3 numbers.")
    require(x.shape[0] is None, f"the placeholder's shape is {x.shape}. Which size means 'any'?")
    with tf.Session(graph=x.graph) as session:
        for rows in (np.array([[1, 2, 3], [4, 5, 6.5]]), np.arange(12).reshape(4, 3) - 5):
            slips = {
                "Those are the sums of the columns. Try the other axis.": rows.sum(axis=0),
                "That is the sum of everything. Give an `axis`.": rows.sum(),
                "Those are the means, not the sums.": rows.mean(axis=1),
            }
            expect(str(rows.tolist()), session.run(sums, {x: rows}), rows.sum(axis=1), slips)


def convolution_layer(answer: Answer) -> None:
    import tensorflow.compat.v1 as tf

    rng = np.random.default_rng(0)
    for channels, size, filters in ((1, 5, 4), (3, 3, 2)):
        with tf.Graph().as_default(), tf.Session() as session:
            x = tf.placeholder(tf.float32, [None, 8, 8, channels])
            maps = answer(x, size, filters)
            require(tf.is_tensor(maps), "return the layer's output, a tensor.")
            variables = sorted(tf.trainable_variables(), key=lambda variable: -variable.shape.rank)
            shapes, wanted = (
                [v.shape.as_list() for v in variables],
                [[size, size, channels, filters], [filters]],
            )
            require(shapes == wanted, f"it needs two tf.Variables, {wanted}, but it has {shapes}.")
            session.run(tf.global_variables_initializer())
            require(
                session.run(variables[0]).std() > 0,
                "start the kernels random, or all learn the same.",
            )

            kernels, biases = (rng.normal(size=shape) for shape in wanted)
            session.run([variables[0].assign(kernels), variables[1].assign(biases)])
            picture = rng.normal(size=(8, 8, channels))
            got = session.run(maps, {x: picture[None]})[0]
        edge = size // 2
        padded = np.pad(picture, [(edge, edge), (edge, edge), (0, 0)])
        sums = np.dstack(
            [signal.correlate(padded, kernels[..., f], "valid") for f in range(filters)]
        )
        right = np.maximum(sums + biases, 0)
        slips = {
            "The ReLU is missing.": sums + biases,
            "The biases are not added.": np.maximum(sums, 0),
            "Add the biases before the ReLU.": np.maximum(sums, 0) + biases,
            'Use padding="SAME".': right[edge:-edge, edge:-edge],
            "Use a stride of 1, and no pooling.": right[1::2, 1::2],
        }
        expect(f"{filters} kernels of {size}x{size}", got, right, slips)


def fit_line(answer: Answer) -> None:
    xs = np.array([-1.0, 0.0, 1.0, 2.0])
    for ys, steps in ((2 * xs + 1, 3), (-xs + 0.5, 7)):
        path = [np.zeros(2)]
        for _ in range(2 * steps):
            errors = path[-1][0] * xs + path[-1][1] - ys
            path.append(path[-1] - 0.1 * 2 * np.array([np.mean(errors * xs), np.mean(errors)]))
        slips = {
            "Nothing was learned. Fetch `train`, not only the loss.": path[0],
            "That is one step. Initialise once, before the loop.": path[1],
            "That is one step too few. Fetch w and b after the loop.": path[steps - 1],
            "That is one step too many.": path[steps + 1],
            "Each step was taken twice. Fetch `train` in one run only.": path[2 * steps],
        }
        expect(f"{steps} steps", answer(xs, ys, steps), path[steps], slips)


def count_runs(answer: Answer) -> None:
    import tensorflow.compat.v1 as tf

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        one, other = f"{folder}/one.ckpt", f"{folder}/other.ckpt"
        expect("the first call", answer(one, False), 1, {"Run `add_one` before reading.": 0})
        require(tf.io.gfile.exists(f"{one}.index"), "no checkpoint was saved at that path.")
        saved = tf.train.load_variable(one, "runs")
        expect("the saved count", saved, 1, {"Save after adding one, not before.": 0})
        slips = {"It started afresh. When restoring, do not initialise afterwards.": 1}
        expect("the second call", answer(one, True), 2, slips)
        expect("a new checkpoint", answer(other, False), 1)
        expect("the third call", answer(one, True), 3, {"Save after restoring too.": 2})


def brightness(answer: Answer) -> None:
    for seed in (0, 1):
        picture = np.random.default_rng(seed).integers(0, 5, (28, 28)) / 4
        got, again = answer(picture), answer(picture)
        require(np.all(got == again), "the answer changes each time. Should dropout be on?")
        expect("a random picture", got, picture.sum())
