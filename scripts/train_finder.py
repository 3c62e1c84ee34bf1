"""Train the network that finds characters. Try --help."""

import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(CHECKOUT))

from mnist_cnn.cli.main import run

sys.exit(run("train_finder", sys.argv[1:], CHECKOUT))
