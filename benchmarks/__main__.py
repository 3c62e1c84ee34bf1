"""Times each command and Python call, beside its floor or the peer that a user would pick."""

import argparse
import importlib
import tempfile
from pathlib import Path

from benchmarks.measure import machine

PARTS = ("commands", "reading", "loading", "pad", "training", "photos")

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", default=PARTS, help=f"some of: {', '.join(PARTS)}")
parser.add_argument("--against", type=Path, help="another checkout, such as the last release")
flags = parser.parse_args()
print(machine())
for part in flags.parts:
    print(f"\n== {part}")
    with tempfile.TemporaryDirectory() as scratch:
        importlib.import_module(f"benchmarks.{part}").measure(Path(scratch), flags.against)
