"""`tf1`: run a TensorFlow 1.x script as it is."""

import runpy
import sys
from pathlib import Path

from mnist_cnn.cli.console import Console, note
from mnist_cnn.cli.startup import import_tensorflow
from mnist_cnn.errors import InputError
from mnist_cnn.settings import Choices
from mnist_cnn.tf1 import advice
from mnist_cnn.tf1.imports import prepare_environment, switch_to_v1

USAGE = "SCRIPT [ARGUMENT...]"
FLAGS: Choices = {}


def main(flags: Choices, names: list[str], console: Console) -> int:
    if not names:
        raise InputError(f"name the script: {console.command('tf1', 'handout.py')}")
    script = Path(names[0])
    if not script.is_file():
        raise InputError(f"{script}: no such file")
    if script.suffix == ".ipynb":
        raise InputError("for a notebook, begin it with: import mnist_cnn.tf1.notebook")

    try:
        compile(script.read_bytes(), str(script), "exec")  # before the slow import
        prepare_environment()
        import_tensorflow()
        switch_to_v1()
        sys.path.insert(0, str(script.resolve().parent))
        sys.argv = names
        sys.dont_write_bytecode = True
        runpy.run_path(str(script), run_name="__main__")
    except BrokenPipeError:
        raise
    except Exception as error:
        note(*advice.report(error))
        return 1
    return 0
