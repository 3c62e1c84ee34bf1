"""Runs the check for an exercise, and says what is wrong. You need not read or change this file."""

import builtins
import logging
import os
import sys
from pathlib import Path

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# On Windows, TensorFlow calls each name in tf.compat.v1 deprecated.
logging.getLogger("tensorflow").addFilter(lambda line: "deprecated" not in str(line.msg))
sys.path.append(str(Path(__file__).parent))

from checking.calling import call
from checking.expect import CORRECT, Answer
from checking.judging import verdict
from checking.language import say, speak_chinese

__all__ = ["check", "speak_chinese"]


def check(answer: Answer) -> None:
    name = answer.__name__.removeprefix("my_")  # in a notebook, the lesson may have one too
    file = answer.__code__.co_filename
    said = verdict(name, lambda *arguments: call(lambda: answer, name, file, arguments), seed=0)
    if said != say(CORRECT) and not hasattr(builtins, "__IPYTHON__"):  # a notebook should go on
        sys.exit(said)
    print(said)
