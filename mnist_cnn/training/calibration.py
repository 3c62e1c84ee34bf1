"""Making confidence mean what it says.

Label smoothing teaches a network never to say more than about 91%. Dividing its scores by one
number, the temperature, corrects that and changes no answer.
"""

from dataclasses import replace

import numpy as np
import tensorflow.compat.v1 as tf
from scipy.special import log_softmax

from mnist_cnn.data.dataset import Examples
from mnist_cnn.networks.model import Model
from mnist_cnn.training.batches import Batches
from mnist_cnn.training.recipes import Recipe

NON_DIGITS_IN_USE = 0.08  # people show it far fewer than training does


def fit_temperature(
    model: Model, session: tf.Session, examples: Examples, recipe: Recipe, seed: int
) -> float:
    """The temperature that best explains training pictures under distortions not seen before."""
    if not recipe.label_smoothing:
        return 1.0
    hard = replace(recipe, batch_size=100, styles=True, distortion=1.0, steps=1000)
    hard = replace(hard, non_digits=min(recipe.non_digits, NON_DIGITS_IN_USE))
    count = int(np.clip(recipe.steps // 100, 10, 100))  # better models make fewer mistakes to go by
    batches = list(map(Batches(examples, hard, seed + 1).at, range(count)))
    feeds = ({model.x: images, model.keep_prob: 1.0} for images, _ in batches)
    scores = np.concatenate([session.run(model.logits, feed) for feed in feeds])  # [n, classes]
    truth = np.concatenate([labels for _, labels in batches])  # [n, classes]
    candidates = np.arange(30, 151) / 100
    return float(max(candidates, key=lambda t: (truth * log_softmax(scores / t, axis=1)).sum()))
