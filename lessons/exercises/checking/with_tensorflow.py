"""The checks of the TensorFlow exercises. graphs.py runs those that return no plain numbers."""

import tempfile

import numpy as np
from scipy import signal

from checking.expect import Answer, expect, require
from checking.language import say


def row_sums(answer: Answer, rng: np.random.Generator) -> None:
    for count in (2, 4):
        rows = rng.uniform(-9, 9, (count, 3)).round(1)
        slips = {
            "Those are the sums of the columns. Try the other axis.": rows.sum(axis=0),
            "That is the sum of everything. Give an `axis`.": rows.sum(),
            "Those are the means, not the sums.": rows.mean(axis=1),
        }
        expect(str(rows.tolist()), answer(rows), rows.sum(axis=1), slips)


def convolution_layer(answer: Answer, rng: np.random.Generator) -> None:
    for channels, size, filters in ((1, 5, 4), (3, 3, 2)):
        picture, biases = rng.normal(size=(8, 8, channels)), rng.normal(size=filters)
        kernels = rng.normal(size=(size, size, channels, filters))
        got = answer(picture, kernels, biases)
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
        expect(
            say("{filters} kernels of {size}x{size}", filters=filters, size=size), got, right, slips
        )


def fit_line(answer: Answer, rng: np.random.Generator) -> None:
    xs = np.array([-1.0, 0.0, 1.0, 2.0])
    for steps in (3, 7):
        ys = rng.uniform(1, 3) * xs + rng.uniform(-2, 2)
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
        expect(say("{steps} steps", steps=steps), answer(xs, ys, steps), path[steps], slips)


def count_runs(answer: Answer, rng: np.random.Generator) -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        count, saved = answer(f"{folder}/one.ckpt", False, 0)
        expect(say("the first call"), count, 1, {"Run `add_one` before reading.": 0})
        expect(say("the saved count"), saved, 1, {"Save after adding one, not before.": 0})
        start = int(rng.integers(2, 1000))
        count, saved = answer(f"{folder}/other.ckpt", True, start)
        slips = {"It started afresh. When restoring, do not initialise afterwards.": 1}
        expect(say("a checkpoint that holds {start}", start=start), count, start + 1, slips)
        expect(say("the saved count"), saved, start + 1, {"Save after restoring too.": start})
        expect(say("starting afresh"), answer(f"{folder}/other.ckpt", False, 0)[0], 1)


def brightness(answer: Answer, rng: np.random.Generator) -> None:
    for _ in range(2):
        picture = rng.integers(0, 5, (28, 28)) / 4
        got, again = answer(picture), answer(picture)
        require(np.all(got == again), "the answer changes each time. Should dropout be on?")
        expect(say("a random picture"), got, picture.sum())
