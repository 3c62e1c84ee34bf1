"""Write a model as ONNX or TFLite. Try --help."""

import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(CHECKOUT))

from mnist_cnn.cli.main import run

sys.exit(run("export", sys.argv[1:], CHECKOUT))
