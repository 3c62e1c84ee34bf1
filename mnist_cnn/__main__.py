"""`python -m mnist_cnn` is the same as `mnist-cnn`."""

import sys

from mnist_cnn.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
