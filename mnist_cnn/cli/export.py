"""`export`: a model for programs that have no TensorFlow."""

import json
import logging
from importlib.util import find_spec
from pathlib import Path

from mnist_cnn.cli.console import Console, note, printable
from mnist_cnn.cli.options import CHECKPOINT, output_path, parse, protect
from mnist_cnn.cli.startup import hushed, import_tensorflow
from mnist_cnn.errors import InputError
from mnist_cnn.files import write_whole
from mnist_cnn.settings import PATH, Setting
from mnist_cnn.storage.finding import choose_checkpoint, files_of

FLAGS = {"flags": [Setting("output", PATH, "the file to write: .onnx or .tflite"), CHECKPOINT]}


def main(arguments: list[str], console: Console) -> int:
    given, others = parse(arguments, console, "", FLAGS)
    if others or "output" not in given:
        raise InputError(f"name the file: {console.command('export', '--output=digits.onnx')}")
    output = output_path(given["output"], ".onnx", ".tflite")
    description, is_onnx = Path(f"{output}.json"), output.suffix.lower() == ".onnx"
    if is_onnx and not find_spec("tf2onnx"):
        raise InputError(
            'ONNX is an extra. In the project\'s folder, run: python -m pip install ".[onnx]"'
        )
    checkpoint = choose_checkpoint(given.get("checkpoint"), console.checkpoints)
    protect(files_of(checkpoint.prefix), description)
    import_tensorflow()
    from mnist_cnn.storage.export import as_onnx, as_tflite
    from mnist_cnn.storage.loading import load

    loaded, design = load(checkpoint), checkpoint.record.design
    note(f"Using {checkpoint}.")
    try:
        logging.disable(logging.WARNING)
        with hushed():
            content = as_onnx(loaded) if is_onnx else as_tflite(loaded)
    except Exception as error:  # each converter fails in its own way
        cause = str(error).strip().partition("\n")[0][:200]
        raise InputError(f"this network cannot be written as {output.suffix}: {cause}") from error
    finally:
        logging.disable(logging.NOTSET)
    write_whole(output, content)
    about = {"classes": design.classes, "shape": design.shape, "digits": design.digits}
    write_whole(description, json.dumps(about).encode())
    print(printable(f"Model: {output}"), printable(f"Its classes: {description}"), sep="\n")
    note("docs/export.md shows how to prepare its input.")
    return 0
