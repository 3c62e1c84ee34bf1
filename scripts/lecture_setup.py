"""What lecture.py needs before it starts: its flags, its folder and a quiet TensorFlow."""

import os
import shutil
import signal
import sys
from pathlib import Path

from absl import app, flags

signal.signal(signal.SIGINT, lambda *_: sys.exit(130))  # Ctrl-C stops without a traceback
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.chdir(Path(__file__).resolve().parent.parent)  # every path starts in the project's folder
sys.path.insert(0, os.getcwd())

from mnist_cnn.storage.saving import next_folder

LECTURE = sys.argv[0]  # so that its --help lists them
flags.DEFINE_boolean("restore", False, "load the saved model; do not train", module_name=LECTURE)
flags.DEFINE_integer("steps", 20000, "batches to train on", lower_bound=1, module_name=LECTURE)
app.define_help_flags()
app.parse_flags_with_usage(sys.argv)
FLAGS = flags.FLAGS

FOLDER = Path("checkpoints/lecture")
CHECKPOINT = str(FOLDER / "model.ckpt")
if any(FOLDER.glob("*.json")) or (FOLDER / "unfinished").exists():
    sys.exit("checkpoints/lecture holds a model from train.py. Rename that folder first.")


def keep_the_old_model() -> None:
    """A Saver writes over the last model, so copy that to previous-1, previous-2 and so on."""
    FOLDER.mkdir(parents=True, exist_ok=True)
    if files := list(FOLDER.glob("model.ckpt.*")):
        previous = next_folder(FOLDER, "previous-")
        previous.mkdir()
        for file in files:
            shutil.copy(file, previous)
        print(f"The model that was there before is now in {previous}.", file=sys.stderr)
