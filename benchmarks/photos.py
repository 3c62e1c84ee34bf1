"""Training on photos: MobileNetV2 beside the small network, and beside Keras's usual recipe."""

from pathlib import Path

from benchmarks import samples
from benchmarks.measure import Cost, run_python

# As Keras's guide to transfer learning does it. Random weights take as long as trained ones.
KERAS = """
import sys
import keras
from keras import layers

photos = keras.utils.image_dataset_from_directory(sys.argv[1], image_size=(224, 224))
base = keras.applications.MobileNetV2((224, 224, 3), include_top=False, weights=None, pooling="avg")
base.trainable = False
model = keras.Sequential([layers.Rescaling(1 / 127.5, -1), base, layers.Dense(6)])
model.compile("adam", keras.losses.SparseCategoricalCrossentropy(from_logits=True))
model.fit(photos.cache().prefetch(1), epochs=10, verbose=0)
"""


def measure(scratch: Path, other: Path | None) -> None:
    def train(data: Path, *flags: str) -> Cost:
        folder = scratch / "run" / data.name
        return run_python("scripts/train.py", f"--data={data}", f"--checkpoint={folder}", *flags)

    project = samples.photos(scratch / "project", 240, (640, 480))
    ours = train(project, "--model=mobilenet").seconds
    rivals = {
        "the small network's quick": train(project, "--recipe=quick"),
        "Keras": run_python("-c", KERAS, project),
    }
    for name, rival in rivals.items():
        print(f"240 photos: {ours:.1f} s, {ours / rival.seconds:.2f} of the time of {name}")

    for count in (600, 6000):
        folder = samples.photos(scratch / str(count), count, (4000, 3000))
        cost = train(folder, "--model=mobilenet")
        print(f"{count:,} photos of 12 megapixels: {cost.seconds:.0f} s, {cost.megabytes:.0f} MB")
