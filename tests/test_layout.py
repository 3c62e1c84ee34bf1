"""Imports point down, as docs/architecture.md shows."""

import ast
import subprocess
import sys

import pytest
from conftest import ENVIRONMENT, ROOT

FLOORS = [
    "errors by_hand schedule",
    "settings files graphs",
    "pictures spreadsheets",
    "handwriting",
    "finder",
    "data",
    "networks input_data",
    "storage",
    "finder.training",
    "training reading",
    "figures",
    "pad tf1",
    "cli",
    "__main__ __init__",
]
FLOOR_OF = {part: floor for floor, parts in enumerate(FLOORS) for part in parts.split()}
HOW_THE_FINDER_LEARNS = "finder.training", "finder.scenes", "finder.glyphs", "finder.texts"


def part_of(module):
    return "finder.training" if module.startswith(HOW_THE_FINDER_LEARNS) else module.split(".")[0]


def imports_of(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "relative imports would escape this test"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_down():
    upwards = []
    for file in (ROOT / "mnist_cnn").rglob("*.py"):
        part = part_of(".".join(file.relative_to(ROOT).with_suffix("").parts[1:]))
        ours = [name for name in imports_of(file) if name.startswith("mnist_cnn.")]
        others = {part_of(name.removeprefix("mnist_cnn.")) for name in ours}
        upwards += [(file, o) for o in others - {part} if FLOOR_OF[o] >= FLOOR_OF[part]]
    assert upwards == []


@pytest.mark.parametrize("module", ["reading.answers", "training.plan", "handwriting.prepare"])
def test_what_needs_no_tensorflow(module):
    code = f"import sys, mnist_cnn.{module}; sys.exit('tensorflow' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", code], env=ENVIRONMENT, check=False).returncode == 0
    )
