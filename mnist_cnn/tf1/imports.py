"""Making `import tensorflow` give the 1.x interface, in this process only.

Python asks each finder in `sys.meta_path` about every module that is imported. Ours answers for
the modules of 1.x with an empty one, which looks each name up in the places that aliases.py lists.
"""

import importlib
import logging
import os
import pkgutil
import sys
import warnings
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from mnist_cnn.tf1 import advice
from mnist_cnn.tf1.aliases import KERAS_NAMES, OLD_MODULES, is_old_module, places_for
from mnist_cnn.tf1.repairs import repair_for, repair_libraries

REMOVED = ("tensorflow.contrib.", "tensorflow.examples.")  # today's TensorFlow has none of these


class AliasModule(ModuleType):
    """Python calls __getattr__ for each name that a module lacks, which here is every name."""

    def __getattr__(self, name: str) -> Any:
        full_name, places = f"{self.__name__}.{name}", places_for(self.__name__)
        installed = [place for place in places if not _lacks_extra(place, full_name)]
        if name == "__all__":  # for `from … import *`
            return [name for place in installed for name in _names_in(place)]
        if name.startswith("__"):
            raise AttributeError(name)
        if is_old_module(full_name):
            return importlib.import_module(full_name)
        for place in installed:
            if (found := getattr(_load(place), name, None)) is not None:
                setattr(self, name, found)
                return found
        if installed != places:
            raise advice.GoneError(advice.install(full_name))
        error = advice.GoneError if full_name.startswith(REMOVED) else AttributeError
        raise error(advice.instead_of(full_name))


class AliasFinder(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        if is_old_module(name) or (name == "input_data" and not _has_own_input_data()):
            return ModuleSpec(name, self, is_package=True)
        if name.startswith(REMOVED):
            raise advice.GoneError(advice.instead_of(name))
        return None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return AliasModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """It has no code to run."""


def prepare_environment() -> None:
    """TensorFlow reads these as it is imported."""
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    if find_spec("tf_keras"):
        os.environ["TF_USE_LEGACY_KERAS"] = "1"


def switch_to_v1() -> None:
    today = importlib.import_module("tensorflow")
    if isinstance(today, AliasModule):
        return
    logging.getLogger("tensorflow").addFilter(_is_worth_saying)
    warnings.filterwarnings("ignore", r"(?s).*(`tf\.|layer\.).* is deprecated")
    importlib.import_module("tensorflow.compat.v1").disable_v2_behavior()
    repair_libraries()

    sys.modules["tensorflow"] = old = AliasModule("tensorflow")
    for name in ("__path__", "__file__", "__spec__", "__version__", "__internal__"):
        setattr(old, name, getattr(today, name))
    for name in list(sys.modules):  # Python would not ask again about one that it has imported
        if name in OLD_MODULES or KERAS_NAMES.fullmatch(name):
            del sys.modules[name]
    sys.meta_path.insert(0, AliasFinder())

    # A half-ported handout begins with `import tensorflow.compat.v1 as tf`, and goes on as before.
    for v1 in (today.compat.v1, today.compat.v1.compat.v1):
        v1.contrib, v1.estimator = old.contrib, old.estimator


def _lacks_extra(place: str, wanted: str) -> bool:
    library = place.partition(":")[0].partition(".")[0]
    needs_extra = library in advice.EXTRA or wanted.startswith(advice.NEEDS_KERAS_2)
    return needs_extra and not (find_spec("tf_keras") and find_spec(library))


def _load(place: str) -> Any:
    module = place.partition(":")[0]
    repair_for(module.partition(".")[0])
    return pkgutil.resolve_name(place if ":" in place else f"{module}:")


def _names_in(place: str) -> list[str]:
    """Without the modules that ours import, which would replace the handout's own `tf`."""
    loaded = _load(place)
    values = {name: getattr(loaded, name, None) for name in dir(loaded)}
    hidden = (ModuleType, type(None)) if place.startswith("mnist_cnn") else type(None)
    return [name for name in values if name[:2] != "__" and not isinstance(values[name], hidden)]


def _has_own_input_data() -> bool:
    """Many handouts come with a copy of the old input_data.py, whose download no longer works."""
    spec = PathFinder.find_spec("input_data")
    source = Path(spec.origin).read_bytes().lower() if spec and spec.origin else None
    return source is not None and not (b"read_data_sets" in source and b"mnist" in source)


def _is_worth_saying(record: logging.LogRecord) -> bool:
    return not any(word in record.getMessage() for word in ("deprecated", "non-resource variables"))
