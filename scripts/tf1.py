"""Run a TensorFlow 1.x script, such as your course's handout. Try --help."""

import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(CHECKOUT))

from mnist_cnn.cli.main import run

sys.exit(run("tf1", sys.argv[1:], CHECKOUT))
