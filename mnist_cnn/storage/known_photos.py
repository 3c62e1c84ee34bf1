"""model.ckpt.features.npz: what a model of photos has seen, so that it can doubt other things.

Softmax shares 100% among the classes, whatever the picture shows. So we also compare the photo's
features with those of the training photos. If it is like none of them, the answer is not sure.
"""

import io
from typing import NamedTuple

import numpy as np
import tensorflow.compat.v1 as tf

MOST_PHOTOS = 2000
MOST_VALUES = 2_500_000  # in all their features, which then take 5 MB
STRANGE_SHARE = 0.1  # this share of the training photos would themselves be doubted
HIGHEST_LIMIT = 0.98  # or else copies of one photo would set a limit that no new photo meets


class KnownPhotos(NamedTuple):
    mean: np.ndarray  # [features]: what they all have in common
    directions: np.ndarray  # [photos, features]: each one less that mean, scaled to length 1
    limit: float  # a photo whose likeness is below this is strange


def how_many_to_remember(features: tf.Tensor) -> int:
    return int(np.clip(MOST_VALUES // features.shape[1:].num_elements(), 2, MOST_PHOTOS))


def remember_photos(features: np.ndarray) -> KnownPhotos:
    """`features` has a row for each training photo."""
    features = features.reshape(len(features), -1)
    mean = features.mean(axis=0)
    centred = features - mean
    directions = centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-12)
    cosines = directions @ directions.T  # [photos, photos]
    np.fill_diagonal(cosines, -1)  # a photo is not its own neighbour
    limit = np.quantile(cosines.max(axis=1), STRANGE_SHARE)
    return KnownPhotos(mean, directions.astype(np.float16), min(float(limit), HIGHEST_LIMIT))


def likeness(features: tf.Tensor, known: KnownPhotos) -> tf.Tensor:
    """For each photo, the cosine between it and the nearest known one: from -1 to 1."""
    centred = tf.reshape(features, [-1, len(known.mean)]) - known.mean
    directions = tf.nn.l2_normalize(centred, axis=1)
    cosines = tf.matmul(directions, known.directions.T.astype(np.float32))  # [n, photos]
    return tf.reduce_max(cosines, axis=1)


def as_bytes(known: KnownPhotos) -> bytes:
    content = io.BytesIO()
    np.savez(content, **known._asdict())
    return content.getvalue()


def from_bytes(content: bytes) -> KnownPhotos:
    with np.load(io.BytesIO(content), allow_pickle=False) as stored:
        return KnownPhotos(stored["mean"], stored["directions"], float(stored["limit"]))
