"""`export`: a model for programs that have no TensorFlow."""

import json
import logging
import warnings
from importlib.util import find_spec
from pathlib import Path

from mnist_cnn.cli.console import Console, note, printable
from mnist_cnn.cli.options import CHECKPOINT, output_path, parse, protect
from mnist_cnn.cli.startup import hushed, import_tensorflow
from mnist_cnn.errors import InputError
from mnist_cnn.files import write_whole
from mnist_cnn.settings import PATH, Setting
from mnist_cnn.storage.finding import Checkpoint, choose_checkpoint, files_of

FLAGS = {
    "flags": [Setting("output", PATH, "the file to write: .html, .onnx or .tflite"), CHECKPOINT]
}
EXTRAS = {".onnx": ("onnx", ["tf2onnx"]), ".html": ("web", ["tf2onnx", "platformdirs"])}


def main(arguments: list[str], console: Console) -> int:
    given, others = parse(arguments, console, "", FLAGS)
    if others or "output" not in given:
        raise InputError(f"name the file: {console.command('export', '--output=my_model.html')}")
    output = output_path(given["output"], ".html", ".onnx", ".tflite")
    description, kind = Path(f"{output}.json"), output.suffix.lower()
    extra, packages = EXTRAS.get(kind, ("", []))
    if not all(map(find_spec, packages)):
        install = f'python -m pip install ".[{extra}]"'
        raise InputError(f"{kind} needs an extra. In the project's folder, run: {install}")
    checkpoint = choose_checkpoint(given.get("checkpoint"), console.checkpoints)
    protect(files_of(checkpoint.prefix), description)
    content = _convert(checkpoint, kind)
    write_whole(output, content)
    if kind == ".html":
        print(printable(f"Page: {output}"))
        note(
            f"It has {len(content) / 1e6:.0f} MB, opens with a double click, and needs no network."
        )
        return 0
    design = checkpoint.record.design
    about = {"classes": design.classes, "shape": design.shape, "digits": design.digits}
    write_whole(description, json.dumps(about).encode())
    print(printable(f"Model: {output}"), printable(f"Its classes: {description}"), sep="\n")
    note("docs/export.md shows how to prepare its input.")
    return 0


def _convert(checkpoint: Checkpoint, kind: str) -> bytes:
    runtime = {}
    if kind == ".html":
        from mnist_cnn.pad.runtime import runtime_files

        runtime = runtime_files()
    import_tensorflow()
    from mnist_cnn.storage.export import as_onnx, as_tflite
    from mnist_cnn.storage.loading import load

    loaded = load(checkpoint)
    note(f"Using {checkpoint}.")
    try:
        logging.disable(logging.ERROR)
        with hushed(), warnings.catch_warnings(action="ignore"):
            if kind == ".html":
                from mnist_cnn.pad.sharing import as_page

                return as_page(loaded, runtime)
            return as_onnx(loaded) if kind == ".onnx" else as_tflite(loaded)
    except Exception as error:  # each converter fails in its own way
        cause = str(error).strip().partition("\n")[0][:200]
        raise InputError(f"no {kind} file was written: {cause}") from error
    finally:
        logging.disable(logging.NOTSET)
