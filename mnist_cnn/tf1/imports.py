"""Making `import tensorflow` give the 1.x interface, in this process only."""

import importlib
import logging
import os
import sys
import warnings
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from mnist_cnn import input_data
from mnist_cnn.tf1 import advice
from mnist_cnn.tf1.homes import HOMES, PACKAGES
from mnist_cnn.tf1.repairs import repair_for, repair_numpy


class StandIn(ModuleType):
    """A module of TensorFlow 1.x, whose names now live in other places."""

    def __getattr__(self, name: str) -> Any:
        full_name = f"{self.__name__}.{name}"
        if name.startswith("__"):
            raise AttributeError(name)
        if full_name in PACKAGES:
            return importlib.import_module(full_name)
        for home in HOMES.get(self.__name__, []):
            found = _look_up(home, name, full_name)
            if found is not None:
                setattr(self, name, found)
                return found
        if self.__name__.startswith(("tensorflow.contrib", "tensorflow.examples")):
            raise advice.GoneError(advice.instead_of(full_name))
        raise AttributeError(advice.instead_of(full_name))


class Finder(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: Any = None
    ) -> ModuleSpec | None:
        if name in PACKAGES or (name == "input_data" and not _is_their_own_input_data()):
            return ModuleSpec(name, self, is_package=True)
        if name.startswith(("tensorflow.contrib.", "tensorflow.examples.")):
            raise advice.GoneError(advice.instead_of(name))
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = StandIn(spec.name)
        if spec.name == "input_data":
            vars(module).update(vars(input_data))
        return module

    def exec_module(self, module: ModuleType) -> None:
        pass


def prepare_environment() -> None:
    """TensorFlow reads these as it is imported."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    if find_spec("tf_keras"):
        os.environ["TF_USE_LEGACY_KERAS"] = "1"


def switch_to_v1() -> None:
    today = importlib.import_module("tensorflow")
    if isinstance(today, StandIn):
        return
    logging.getLogger("tensorflow").addFilter(_is_worth_saying)
    warnings.filterwarnings("ignore", r"(?s).*(`tf\.|layer\.).* is deprecated")
    importlib.import_module("tensorflow.compat.v1").disable_v2_behavior()
    repair_numpy()

    old = StandIn("tensorflow")
    for name in ("__path__", "__file__", "__spec__", "__version__"):
        setattr(old, name, getattr(today, name))
    sys.modules["tensorflow"] = old
    for name in PACKAGES:
        sys.modules.pop(name, None)
    sys.meta_path.insert(0, Finder())


def _look_up(home: str, name: str, wanted: str) -> Any:
    """`home` is a module, and perhaps a colon and some attributes of it."""
    module, _, attributes = home.partition(":")
    needs_extra = module.startswith(advice.EXTRA) or wanted.startswith(advice.NEEDS_KERAS_2)
    if needs_extra and not (find_spec("tf_keras") and find_spec(module.partition(".")[0])):
        raise advice.GoneError(advice.install(wanted))
    repair_for(module.partition(".")[0])
    place = importlib.import_module(module)
    for attribute in filter(None, attributes.split(".")):
        place = getattr(place, attribute)
    found = getattr(place, name, None)
    is_only_imported_there = module.startswith("mnist_cnn") and isinstance(found, ModuleType)
    return None if is_only_imported_there else found


def _is_their_own_input_data() -> bool:
    """Many handouts come with a copy of the old input_data.py, whose download no longer works."""
    spec = PathFinder.find_spec("input_data")
    if not spec or not spec.origin:
        return False
    source = Path(spec.origin).read_bytes().lower()
    return not (b"read_data_sets" in source and b"mnist" in source)


def _is_worth_saying(record: logging.LogRecord) -> bool:
    return not any(word in record.getMessage() for word in ("deprecated", "non-resource variables"))
