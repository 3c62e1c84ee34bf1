"""Running the trained finder: one graph, one session, and pictures of any size."""

from collections import defaultdict
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.finder.labels import BEST_SIZE
from mnist_cnn.finder.network import YES_OR_NO, Maps, network
from mnist_cnn.finder.weights import WEIGHTS, read_weights
from mnist_cnn.graphs.sessions import open_session

TILE = 576  # pixels each way. A larger picture is run in tiles, to spare memory
OVERLAP = 48  # pixels that a tile sees beyond its sides. It must be a multiple of 16


class Finder:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        stored = read_weights(weights)

        def as_constant(name: str, **_: object) -> tf.Tensor:
            return tf.constant(stored[name].astype(np.float32))

        with tf.Graph().as_default() as graph:
            self.picture = tf.placeholder(tf.float32, [None, None, None], name="picture")
            with tf.variable_scope("", custom_getter=as_constant):  # in place of each variable
                logits = network(self.picture, training=False)
            # The labels' softmax is left for the few cells that need it.
            chances = {name: tf.sigmoid(getattr(logits, name)) for name in YES_OR_NO}
            size_in_pixels = BEST_SIZE * tf.exp(logits.size)
            self.maps = logits._replace(size=size_in_pixels, **chances)
        self.session = open_session(graph)

    def run(self, pictures: list[np.ndarray]) -> list[Maps]:
        """The maps of each grey picture. Those of one shape go through the network together."""
        numbers_by_shape = defaultdict(list)
        for number, picture in enumerate(pictures):
            numbers_by_shape[picture.shape].append(number)

        results = {}
        for numbers in numbers_by_shape.values():
            batch = np.array([pictures[number] for number in numbers])  # [n, height, width]
            maps = self._run_in_tiles(batch)
            for row, number in enumerate(numbers):
                results[number] = Maps(*(values[row] for values in maps))
        return [results[number] for number in range(len(pictures))]

    def _run_in_tiles(self, batch: np.ndarray) -> Maps:
        count, height, width = batch.shape
        if height * width <= (TILE + OVERLAP) ** 2:
            return self.session.run(self.maps, {self.picture: batch})

        whole: dict[str, np.ndarray] = {}
        for top, left in product(range(0, height, TILE), range(0, width, TILE)):
            above, beside = min(top, OVERLAP), min(left, OVERLAP)
            tile = batch[
                :, top - above : top + TILE + OVERLAP, left - beside : left + TILE + OVERLAP
            ]
            maps = self.session.run(self.maps, {self.picture: tile})
            for name, values in maps._asdict().items():
                stride = tile.shape[1] // values.shape[1]  # pixels in each of this map's cells
                if name not in whole:
                    shape = count, height // stride, width // stride, *values.shape[3:]
                    whole[name] = np.empty(shape, np.float32)
                # The overlap above and on the left is cut off. The next tiles cover the rest of it.
                kept = values[:, above // stride :, beside // stride :]
                row, column = top // stride, left // stride
                whole[name][:, row : row + kept.shape[1], column : column + kept.shape[2]] = kept
        return Maps(**whole)


@cache
def included_finder() -> Finder:
    return Finder()
