"""Making `import tensorflow` give the 1.x interface, in this process only."""

import importlib
import logging
import os
import re
import sys
import warnings
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any

from mnist_cnn import input_data
from mnist_cnn.tf1 import advice
from mnist_cnn.tf1.homes import KERAS, KERAS_NAMES, OLD_KERAS_MODULES, PACKAGES, homes_of
from mnist_cnn.tf1.repairs import repair_for, repair_libraries


class StandIn(ModuleType):
    """A module of TensorFlow 1.x's time, whose names now live in other places."""

    def __getattr__(self, name: str) -> Any:
        full_name, homes = f"{self.__name__}.{name}", homes_of(self.__name__)
        if name == "__all__":  # for `from … import *`
            places = [_load(home) for home in homes if not _lacks_extra(home, full_name)]
            return [one for place in places for one in dir(place) if _public(place, one)]
        if name.startswith("__"):
            raise AttributeError(name)
        if _is_ours(full_name):
            return importlib.import_module(full_name)
        for home in homes:
            if (
                not _lacks_extra(home, full_name)
                and (found := _public(_load(home), name)) is not None
            ):
                setattr(self, name, found)
                return found
        if any(_lacks_extra(home, full_name) for home in homes):
            raise advice.GoneError(advice.install(full_name))
        if self.__name__.startswith(("tensorflow.contrib", "tensorflow.examples")):
            raise advice.GoneError(advice.instead_of(full_name))
        raise AttributeError(advice.instead_of(full_name))


class Importer(MetaPathFinder, Loader):
    """Python asks this first about every module that is imported."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: Any = None
    ) -> ModuleSpec | None:
        if _is_ours(name) or (name == "input_data" and not _is_their_own_input_data()):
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
    repair_libraries()

    old = StandIn("tensorflow")
    for name in ("__path__", "__file__", "__spec__", "__version__", "__internal__"):
        setattr(old, name, getattr(today, name))
    sys.modules["tensorflow"] = old
    for name in list(sys.modules):
        if name in PACKAGES or KERAS_NAMES.fullmatch(name):
            del sys.modules[name]
    sys.meta_path.insert(0, Importer())


def _is_ours(module: str) -> bool:
    """Whether this module gets a stand-in."""
    if not (keras := KERAS_NAMES.fullmatch(module)):
        return module in PACKAGES
    if not find_spec("tf_keras"):  # the Keras that comes with TensorFlow cannot run in a session
        return keras["rest"].count(".") < 2 or keras["rest"] == ".datasets.mnist"
    above, _, last = keras["rest"].rpartition(".")
    return not last or last in OLD_KERAS_MODULES or _is_a_module(KERAS + above, last)


def _is_a_module(package: str, name: str) -> bool:
    if package.rpartition(".")[2] in OLD_KERAS_MODULES:
        return False
    return isinstance(getattr(importlib.import_module(package), name, None), ModuleType)


def _lacks_extra(home: str, wanted: str) -> bool:
    library = re.split(r"[.:]", home)[0]
    needs_extra = library in advice.EXTRA or wanted.startswith(advice.NEEDS_KERAS_2)
    return needs_extra and not (find_spec("tf_keras") and find_spec(library))


def _load(home: str) -> Any:
    """`home` is a module, and perhaps a colon and some attributes of it."""
    module, _, attributes = home.partition(":")
    repair_for(module.partition(".")[0])
    place = importlib.import_module(module)
    return attrgetter(attributes)(place) if attributes else place


def _public(place: Any, name: str) -> Any:
    found = getattr(place, name, None)
    is_ours = getattr(place, "__name__", "").startswith("mnist_cnn")
    is_only_imported_there = is_ours and (isinstance(found, ModuleType) or name == "Any")
    return None if is_only_imported_there or name.startswith("__") else found


def _is_their_own_input_data() -> bool:
    """Many handouts come with a copy of the old input_data.py, whose download no longer works."""
    spec = PathFinder.find_spec("input_data")
    if not spec or not spec.origin:
        return False
    source = Path(spec.origin).read_bytes().lower()
    return not (b"read_data_sets" in source and b"mnist" in source)


def _is_worth_saying(record: logging.LogRecord) -> bool:
    return not any(word in record.getMessage() for word in ("deprecated", "non-resource variables"))
