"""Reading pictures with a model that is already loaded."""

import threading
from functools import partial
from pathlib import Path

import numpy as np
import psutil

from benchmarks import samples
from benchmarks.measure import Work, compare
from mnist_cnn.cli.startup import load_predictor
from mnist_cnn.storage.finding import PRETRAINED, find_checkpoint


def measure(scratch: Path, other: Path | None) -> None:
    from rapidocr import RapidOCR

    ours = load_predictor(find_checkpoint(PRETRAINED))
    peer = RapidOCR(params={"Global.log_level": "error"})
    files = sorted(samples.drawings(scratch / "drawings", 640).iterdir())
    images = np.array([answer.digits[0].image for answer in map(ours.predict, files)])
    network = "the network alone"
    compare(
        "one drawing",
        partial(ours.predict, files[0]),
        network,
        partial(ours.probabilities, images[:1]),
        50,
    )
    compare(
        "640 drawings",
        lambda: list(ours.predict_many(files)),
        network,
        partial(ours.probabilities, images),
    )

    for name, file in {
        "a number": samples.page(scratch / "a.jpg", 1, 6, (640, 480)),
        "100 digits on 12 megapixels": samples.page(scratch / "b.jpg", 10, 10),
        "500 digits": samples.page(scratch / "c.jpg", 20, 25),
        "2,000 digits": samples.page(scratch / "d.jpg", 40, 50),
    }.items():
        extra = _extra_megabytes(partial(ours.predict, file))
        compare(
            f"{name} ({extra} MB extra)",
            partial(ours.predict, file),
            "RapidOCR",
            partial(peer, str(file)),
        )
        compare(
            "  as a table", partial(ours.read_table, file), "RapidOCR", partial(peer, str(file))
        )


def _extra_megabytes(work: Work) -> int:
    process, worker = psutil.Process(), threading.Thread(target=work)
    samples = [process.memory_info().rss]
    worker.start()
    while worker.is_alive():
        samples.append(process.memory_info().rss)
        worker.join(0.002)
    return (max(samples) - samples[0]) // 2**20
