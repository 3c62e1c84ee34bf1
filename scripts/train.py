"""Train a network and save it. Try --help.

New here? Read scripts/lecture.py first: it is the whole lecture in one file. This command runs the
same network (mnist_cnn/networks/lecture.py) through the same loop (mnist_cnn/training/loop.py).
"""

import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(CHECKOUT))

from mnist_cnn.cli.main import run

sys.exit(run("train", sys.argv[1:], CHECKOUT))
