"""Whole commands, from a cold start."""

from functools import partial
from pathlib import Path

from benchmarks import samples
from benchmarks.measure import compare, run_python
from mnist_cnn.storage.finding import PRETRAINED


def measure(scratch: Path, other: Path | None) -> None:
    def command(name: str, *arguments: object, checkout: Path = Path()) -> partial:
        model = f"--checkpoint={checkout / 'mnist_cnn/pretrained'}"
        return partial(
            run_python,
            checkout / f"scripts/{name}.py",
            model,
            *arguments,
            allow_failure=name == "predict",
        )

    bare, three = partial(run_python, "-c", "import tensorflow"), "lessons/three.png"
    unlabelled = samples.table(scratch / "test.csv", 10_000, labelled=False)
    page = samples.page(scratch / "page.jpg", 10, 10)
    compare("predict 3.png", command("predict", three), "import tensorflow", bare, turns=7)
    for name, ours in {
        "predict --help": command("predict", "--help"),
        "predict, a page": command("predict", page),
        "predict --kaggle, 10,000 rows": command("predict", "--kaggle", unlabelled),
        "predict --table, a page": command("predict", "--table", page),
        "evaluate": command("evaluate"),
        "explain 3.png": command("explain", three, f"--output={scratch / 'a.png'}"),
        "explain, a page": command("explain", page, f"--output={scratch / 'a.png'}"),
        "compare": partial(
            run_python, "scripts/compare.py", PRETRAINED, f"--output={scratch / 'a.png'}"
        ),
        "export, ONNX": command("export", f"--output={scratch / 'a.onnx'}"),
        "export, a web page": command("export", f"--output={scratch / 'a.html'}"),
        "export, TFLite": command("export", f"--output={scratch / 'a.tflite'}"),
        "tf1, an empty script": partial(run_python, "scripts/tf1.py", "benchmarks/__init__.py"),
    }.items():
        compare(name, ours, "import tensorflow", bare, turns=1)

    for count in (300, 3000):
        folder = samples.drawings(scratch / str(count), count)
        ours = command("predict", "--csv", folder)
        print(f"predict, {count:,} drawings: {ours().megabytes:.0f} MB")
    if other:
        compare(
            "predict, 3,000 drawings",
            ours,
            str(other),
            command("predict", folder, checkout=other),
            turns=2,
        )

    mine = samples.drawings(scratch / "mine/7", 1).parent
    tune = partial(
        run_python,
        "scripts/train.py",
        "--start_from=shipped",
        f"--data={mine}",
        f"--checkpoint={scratch / 'run'}",
    )
    compare("train --start_from", tune, "import tensorflow", bare, turns=1)
