"""`export`: a model for programs that have no TensorFlow."""

import json
import logging
import warnings
from importlib.util import find_spec

from mnist_cnn.cli.console import CHECKPOINT, Console, note, output_path, printable
from mnist_cnn.cli.startup import import_tensorflow, silenced
from mnist_cnn.errors import InputError
from mnist_cnn.files import write_whole
from mnist_cnn.settings import PATH, Choices, Setting
from mnist_cnn.storage.finding import Checkpoint, files_of

USAGE = ""
FLAGS = {"flags": [Setting("output", PATH, "the file: .html, .onnx or .tflite"), CHECKPOINT]}
EXTRAS = {
    ".onnx": ("onnx", ["tf2onnx"]),
    ".html": ("web", ["tf2onnx", "platformdirs", "onnxruntime"]),
}


def main(flags: Choices, names: list[str], console: Console) -> None:
    if "output" not in flags:
        raise InputError(f"name the file: {console.command('export', '--output=my_model.html')}")
    checkpoint = console.chosen_model(flags)
    output = output_path(flags["output"], (".html", ".onnx", ".tflite"), [])
    description = output_path(f"{output}.json", (".json",), files_of(checkpoint.prefix))
    extra, packages = EXTRAS.get(kind := output.suffix.lower(), ("", []))
    if not all(map(find_spec, packages)):
        install = f'python -m pip install ".[{extra}]"'
        raise InputError(f"{kind} needs an extra. In the project's folder, run: {install}")
    write_whole(output, content := _convert(checkpoint, kind))
    if kind == ".html":
        print(printable(f"Page: {output}"))
        note(f"It has {len(content) / 1e6:.0f} MB, opens with a double click, and works offline.")
        return
    design = checkpoint.record.design
    about = {"classes": design.classes, "shape": design.shape, "digits": design.digits}
    write_whole(description, json.dumps(about).encode())
    print(printable(f"Model: {output}"), printable(f"Its classes: {description}"), sep="\n")
    note("docs/export.md shows how to prepare its input.")


def _convert(checkpoint: Checkpoint, kind: str) -> bytes:
    import_tensorflow()
    from mnist_cnn.pad.sharing import as_page
    from mnist_cnn.storage.export import as_onnx, as_tflite
    from mnist_cnn.storage.loading import load

    saved = load(checkpoint)
    note(f"Using {checkpoint}.")
    try:
        logging.disable(logging.ERROR)
        with silenced(), warnings.catch_warnings(action="ignore"):
            return {".html": as_page, ".onnx": as_onnx, ".tflite": as_tflite}[kind](saved)
    except Exception as error:  # each converter fails in its own way
        cause = str(error).strip().partition("\n")[0][:500]
        raise InputError(f"no {kind} file was written: {cause}") from error
    finally:
        logging.disable(logging.NOTSET)
