"""Runs the check for an exercise, and says what is wrong. You need not read or change this file."""

import builtins
import os
import sys
from pathlib import Path

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
sys.path.append(str(Path(__file__).parent))

from checking.calling import call
from checking.expect import CORRECT, Answer
from checking.judging import verdict


def check(answer: Answer) -> None:
    name, file = answer.__name__, answer.__code__.co_filename
    said = verdict(name, lambda *arguments: call(lambda: answer, name, file, arguments), seed=0)
    if said != CORRECT and not hasattr(builtins, "__IPYTHON__"):  # a notebook should go on
        sys.exit(said)
    print(said)
