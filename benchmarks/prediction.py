"""Prediction's speed and memory, with the shipped model."""

import tempfile
import threading
from functools import partial
from pathlib import Path

import numpy as np
import psutil
from PIL import Image

from benchmarks.measure import machine, run_python, seconds, spread
from mnist_cnn.cli.startup import load_predictor
from mnist_cnn.data.mnist import load_mnist
from mnist_cnn.storage.finding import PRETRAINED, find_checkpoint

PICTURE = "lessons/three.png"
predict = partial(run_python, "scripts/predict.py", f"--checkpoint={PRETRAINED}")


def cold_start() -> None:
    pairs = [(predict(PICTURE), run_python("-c", "import tensorflow")) for _ in range(9)]
    print(
        "cold start / bare import:", spread([ours.seconds / bare.seconds for ours, bare in pairs])
    )
    for name in ("train", "predict"):
        times = [run_python(f"scripts/{name}.py", "--help").seconds for _ in range(5)]
        print(f"{name} --help, s:", spread(times))


def many_pictures(folder: Path) -> None:
    images, start = load_mnist().test.images[..., 0], predict(PICTURE).seconds
    for count in (1000, 10_000):
        for number in range(count):
            Image.fromarray(images[number]).save(folder / f"{number}.png")
        cost = predict(folder, "--json", allow_failure=True)
        rate, overall = count / (cost.seconds - start), count / cost.seconds
        rates = f"{rate:.0f} a second ({overall:.0f} with start-up)"
        print(f"{count} pictures: {rates}, peak {cost.megabytes:.0f} MB")


def once_loaded(folder: Path) -> None:
    predictor, megabytes = load_predictor(find_checkpoint(PRETRAINED)), []
    for _ in range(2):
        times = [1000 * seconds(partial(predictor.predict, PICTURE)) for _ in range(500)]
        megabytes.append(_megabytes())
    print(f"a round, ms: {spread(times, 0)}; MB after 500 and 1,000 rounds: {megabytes}")

    paper = np.asarray(Image.open(PICTURE).resize((4000, 3000))) // 2 + 50
    photo = Image.fromarray(
        paper + np.random.default_rng(0).integers(0, 9, (3000, 4000, 1), np.uint8)
    )
    for file in (folder / f"photo.{ending}" for ending in ("jpg", "png", "heic")):
        photo.save(file, quality=85, compress_level=1, enc_params={"preset": "ultrafast"})
        before, samples = _megabytes(), []
        worker = threading.Thread(target=predictor.predict, args=[file])
        worker.start()
        while worker.is_alive():
            samples.append(_megabytes())
            worker.join(0.002)
        times = [seconds(partial(predictor.predict, file)) for _ in range(3)]
        print(f"12-megapixel {file.suffix}: {spread(times)} s, {max(samples) - before} MB extra")


def _megabytes() -> int:
    return psutil.Process().memory_info().rss // 2**20


if __name__ == "__main__":
    print(machine("pillow", "scipy"))
    cold_start()
    with tempfile.TemporaryDirectory() as scratch:
        many_pictures(Path(scratch))
        once_loaded(Path(scratch))
