"""Import this first in a notebook. From then on, `import tensorflow` gives TensorFlow 1.x."""

import sys
from typing import Any

from absl import flags

from mnist_cnn.tf1.imports import prepare_environment, switch_to_v1

prepare_environment()
switch_to_v1()

_define = flags.FlagValues.__setitem__


def _define_again(self: flags.FlagValues, name: str, flag: Any) -> None:
    """A cell that defines a flag may be run twice."""
    if name in self:
        delattr(self, name)
    _define(self, name, flag)


if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    del sys.argv[1:]  # the kernel's own flags are not the handout's
    flags.FlagValues.__setitem__ = _define_again  # type: ignore[method-assign]
    _shell.register_magic_function(lambda version: None, magic_name="tensorflow_version")
