"""Accuracy on folders of labelled pictures (FOLDER/LABEL/FILE), beside two simpler preparations."""

import argparse
import io
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image, ImageOps

from mnist_cnn.cli.startup import load_predictor
from mnist_cnn.data.formats.labelling import labels_in
from mnist_cnn.data.formats.pages import list_pages
from mnist_cnn.data.mnist import load_mnist
from mnist_cnn.errors import InputError
from mnist_cnn.handwriting.centring import centre
from mnist_cnn.pictures import Source, open_picture
from mnist_cnn.reading.answers import SURE
from mnist_cnn.reading.scoring import like_label
from mnist_cnn.storage.finding import PRETRAINED, find_checkpoint

if TYPE_CHECKING:
    from mnist_cnn.reading.predictor import Predictor


def invert_and_resize(file: Path) -> np.ndarray:
    return 255 - np.asarray(open_picture(file).convert("L").resize((28, 28)))[..., None]


def threshold_crop_centre(file: Path) -> np.ndarray:
    """Ink is whichever side of the middle grey has fewer pixels."""
    bright = np.asarray(ImageOps.autocontrast(open_picture(file).convert("L"))) > 127
    ink = Image.fromarray(~bright if bright.mean() > 0.5 else bright)
    return centre(np.asarray(ink.crop(ink.getbbox()), np.float32) + 1e-6)


def report(name: str, predictor: "Predictor", cases: Iterable[tuple[str, Source]]) -> np.ndarray:
    """A refusal counts as a wrong answer. Returns rows of: right, sure, confidence."""
    truths, pictures = zip(*cases, strict=True)
    results = zip(truths, predictor.predict_many(pictures), strict=True)
    rows = np.array(
        [
            (0, 0, 0)
            if isinstance(r, InputError)
            else (like_label(r.text, t) == t, r.sure, r.confidence)
            for t, r in results
        ],
        float,
    )
    summarise(name, rows)
    return rows


def summarise(name: str, rows: np.ndarray) -> None:
    right, sure, confidence = rows.T
    bins = np.minimum(confidence * 10, 9).astype(int)
    calibration = np.abs(np.bincount(bins, right - confidence)).sum() / len(rows)
    print(
        f"{name}: {right.mean():.2%} ({right.sum():.0f} of {len(rows)}); sure {sure.mean():.1%},"
        f" of which right {(right * sure).sum() / max(sure.sum(), 1):.2%};"
        f" mean confidence {confidence.mean():.2%}, calibration error {calibration:.2%}"
    )


def mnist_as_pictures(predictor: "Predictor") -> None:
    test = load_mnist().test
    rows = predictor.probabilities(test.images)
    right, confidence = rows.argmax(axis=1) == test.labels, rows.max(axis=1)
    summarise("MNIST, fed directly", np.column_stack([right, confidence >= SURE, confidence]))
    pictures = [Image.fromarray(image[..., 0]) for image in test.images]
    for name, change in (
        ("as it is", ImageOps.grayscale),
        ("inverted", ImageOps.invert),
        ("enlarged tenfold", lambda picture: picture.resize((280, 280))),
    ):
        files = (_as_png(change(picture)) for picture in pictures)
        report(f"MNIST {name}", predictor, zip(map(str, test.labels), files, strict=True))


def _as_png(picture: Image.Image) -> bytes:
    picture.save(file := io.BytesIO(), "PNG", compress_level=1)
    return file.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--mnist", action="store_true", help="also MNIST's test digits, as PNGs")
    parser.add_argument("--checkpoint", type=Path, default=PRETRAINED)
    flags = parser.parse_args()
    predictor, parts = load_predictor(find_checkpoint(flags.checkpoint)), []
    for folder in flags.folders:
        labels = list_pages(folder) or labels_in(folder).of
        files = [(label, file) for file, label in labels.items()]
        parts.append(report(folder.name, predictor, files))
        is_single = all(len(label) == 1 for label, _ in files)
        for baseline in (invert_and_resize, threshold_crop_centre) if is_single else ():
            rows = predictor.probabilities(np.array([baseline(file) for _, file in files]))
            right = rows.argmax(axis=1).astype(str) == [label for label, _ in files]
            print(f"  {baseline.__name__}: {right.mean():.1%}")
    if len(parts) > 1:
        summarise("all folders", np.concatenate(parts))
    if flags.mnist:
        mnist_as_pictures(predictor)


if __name__ == "__main__":
    main()
