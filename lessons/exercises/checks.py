"""Runs the check for an exercise, and says what is wrong. You need not read or change this file."""

import os
import re
import runpy
import sys
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

from checking import with_numpy, with_tensorflow
from checking.expect import Answer, WrongError


def check(answer: Answer) -> None:
    said = verdict(lambda: answer, answer.__name__, answer.__code__.co_filename)
    if said != "Correct!":
        sys.exit(said)
    print(said)


def verdict(load: Callable[[], Any], name: str, file: str) -> str:
    try:
        answer = load()
        if not callable(answer):
            raise WrongError(f"the file has no function called {name}.")
        (getattr(with_numpy, name, None) or getattr(with_tensorflow, name))(answer)
    except NotImplementedError:
        return f"Not yet: fill in {name}(), then run this file again."
    except WrongError as error:
        return f"Not yet: {error}"
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
        place = f"line {frames[-1].lineno}, `{frames[-1].line}`," if frames else "your code"
        said = getattr(error.__context__, "message", None) or str(error)  # TensorFlow's short form
        return f"Not yet: {place} raised {type(error).__name__}: {said.strip()[:300]}"
    return "Correct!"


if __name__ == "__main__":  # mark.py checks a student's file in this way
    exercise, file, result = sys.argv[1:]
    name = re.findall(r"^def (\w+)", Path(exercise).read_text(encoding="utf-8"), re.MULTILINE)[0]
    sys.path.append(str(Path(file).parent))
    said = verdict(lambda: runpy.run_path(file).get(name), name, file)
    Path(result).write_text(said, encoding="utf-8", errors="replace")
