"""A session for a laptop: what a handout puts on a GPU that is not there runs on the CPU."""

from typing import Any

import tensorflow.compat.v1 as tf


class Session(tf.Session):
    def __init__(self, target: str = "", graph: Any = None, config: Any = None) -> None:
        ours = tf.ConfigProto(allow_soft_placement=True)
        if config:
            ours.MergeFrom(config)
        super().__init__(target, graph, ours)
