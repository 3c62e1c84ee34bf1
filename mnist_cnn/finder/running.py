"""Running the trained finder: one graph, one session, and pictures of any size."""

from collections import defaultdict
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import tensorflow.compat.v1 as tf

from mnist_cnn.finder.labels import BEST_SIZE
from mnist_cnn.finder.network import YES_OR_NO, Maps, network
from mnist_cnn.networks.sessions import open_session

WEIGHTS = Path(__file__).with_name("weights.npz")
TILE = 576  # pixels each way. A larger picture is run in tiles, to spare memory
OVERLAP = 48  # pixels that a tile sees beyond its sides. It must be a multiple of 16


class Finder:
    def __init__(self, weights: Path = WEIGHTS) -> None:
        with np.load(weights) as stored, tf.Graph().as_default() as graph:

            def as_constant(name: str, **_: object) -> tf.Tensor:
                return tf.constant(stored[name].astype(np.float32))

            self.picture = tf.placeholder(tf.float32, [None, None, None])
            with tf.variable_scope("", custom_getter=as_constant):  # in place of each variable
                logits = network(self.picture, training=False)
            # The labels' softmax is left for the few cells that need it.
            chances = {name: tf.sigmoid(getattr(logits, name)) for name in YES_OR_NO}
            self.maps = logits._replace(size=BEST_SIZE * tf.exp(logits.size), **chances)
        self.session = open_session(graph)

    def run(self, pictures: list[np.ndarray]) -> list[Maps]:
        """The maps of each grey picture. Those of one shape go through the network together."""
        by_shape, results = defaultdict(list), {}
        for at, picture in enumerate(pictures):
            by_shape[picture.shape].append(at)
        for places in by_shape.values():
            maps = self._run_in_tiles(np.array([pictures[at] for at in places]))
            for row, at in enumerate(places):
                results[at] = Maps(*(one[row] for one in maps))
        return [results[at] for at in range(len(pictures))]

    def _run_in_tiles(self, batch: np.ndarray) -> Maps:
        _, height, width = batch.shape
        if height * width <= (TILE + OVERLAP) ** 2:
            return self.session.run(self.maps, {self.picture: batch})
        whole: list[np.ndarray] = []
        for top, left in product(range(0, height, TILE), range(0, width, TILE)):
            y, x = max(top - OVERLAP, 0), max(left - OVERLAP, 0)
            tile = batch[:, y : top + TILE + OVERLAP, x : left + TILE + OVERLAP]
            for at, part in enumerate(self.session.run(self.maps, {self.picture: tile})):
                stride = tile.shape[1] // part.shape[1]
                if at == len(whole):
                    shape = len(batch), height // stride, width // stride, *part.shape[3:]
                    whole.append(np.empty(shape, np.float32))
                kept = part[:, (top - y) // stride :, (left - x) // stride :]
                place = whole[at][:, top // stride :, left // stride :]
                place[:, : kept.shape[1], : kept.shape[2]] = kept  # the next covers its overlap
        return Maps(*whole)


@cache
def included_finder() -> Finder:
    return Finder()
