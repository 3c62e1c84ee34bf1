"""One contender's training step, in a process of its own: `NAME PRECISION`.

For each line of input, it trains for a moment and prints the seconds that a step took.
"""

import os
import sys
import time
from itertools import count

import numpy as np

from benchmarks.measure import Work, seconds
from mnist_cnn.cli.startup import import_tensorflow
from mnist_cnn.data.dataset import Examples
from mnist_cnn.data.mnist import load_mnist


def ours(examples: Examples, precision: str) -> tuple[Work, int]:
    """The default recipe, with its distortions."""
    import_tensorflow()
    from mnist_cnn.graphs.sessions import open_session
    from mnist_cnn.networks.design import Design
    from mnist_cnn.networks.model import Model
    from mnist_cnn.training.loop import Trainer
    from mnist_cnn.training.recipes import RECIPES

    trainer = Trainer(Model(Design()), RECIPES["digits"]["full"])
    session = open_session(trainer.model.graph, precision)
    session.run(trainer.initializer)
    return trainer.steps(session, examples, seed=0).__next__, 1


def keras_fit(examples: Examples, precision: str) -> tuple[Work, int]:
    os.environ.pop("TF_ENABLE_ONEDNN_OPTS", None)  # importing mnist_cnn has set it
    import keras
    from keras import layers

    stack = [keras.Input((28, 28, 1))]
    for filters in (32, 64):
        stack += [layers.Conv2D(filters, 5, padding="same", activation="relu"), layers.MaxPool2D()]
    stack += [layers.Flatten(), layers.Dense(1024, "relu"), layers.Dropout(0.5), layers.Dense(10)]
    model = keras.Sequential(stack)
    model.compile("adam", keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    images, labels = examples.images[:1500] / np.float32(255), examples.labels[:1500]
    return lambda: model.fit(images, labels, batch_size=50, verbose=0), 30


def pytorch(examples: Examples, precision: str) -> tuple[Work, int]:
    import torch
    from torch import nn

    stack = []
    for channels, filters in ((1, 32), (32, 64)):
        stack += [nn.Conv2d(channels, filters, 5, padding=2), nn.ReLU(), nn.MaxPool2d(2)]
    stack += [nn.Flatten(), nn.Linear(3136, 1024), nn.ReLU(), nn.Dropout(0.5), nn.Linear(1024, 10)]
    model = nn.Sequential(*stack).to(memory_format=torch.channels_last)
    optimizer = torch.optim.Adam(model.parameters(), 1e-3, fused=True)
    numbers = count()

    def step() -> None:
        images, labels = map(torch.from_numpy, examples.batch(next(numbers), 50))
        images = images.reshape(-1, 1, 28, 28).to(memory_format=torch.channels_last)
        with torch.autocast("cpu", torch.bfloat16, enabled=precision == "bfloat16"):
            loss = nn.functional.cross_entropy(model(images), labels)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()

    return step, 1


def main(name: str, precision: str) -> None:
    contenders = {"ours": ours, "keras": keras_fit, "pytorch": pytorch}
    work, steps = contenders[name](load_mnist().train, precision)
    work()  # the first call sets things up
    print("ready", flush=True)
    for _ in sys.stdin:
        times, until = [], time.monotonic() + 1.5
        while time.monotonic() < until:
            times.append(seconds(work) / steps)
        print(np.mean(times), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
