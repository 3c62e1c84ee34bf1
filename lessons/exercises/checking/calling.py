"""Calling a student's function, and turning what it gives into plain numbers.

`python -m checking.calling FILE NAME` does so for mark.py, with a line of JSON in each direction.
"""

import json
import os
import runpy
import sys
import traceback
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from checking import graphs
from checking.expect import WrongError, require


def call(load: Callable[[], Any], name: str, file: str, arguments: Sequence[Any]) -> Any:
    try:
        require(callable(answer := load()), f"the file has no function called {name}.")
        run = getattr(graphs, name, None)
        return as_plain(run(answer, *arguments) if run else answer(*arguments))
    except WrongError:
        raise
    except NotImplementedError as error:
        raise WrongError(f"fill in {name}(), then run this again.") from error
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
        place = f"line {frames[-1].lineno}, `{frames[-1].line}`," if frames else "your code"
        said = getattr(error.__context__, "message", None) or str(error)  # TensorFlow's short form
        raise WrongError(f"{place} raised {type(error).__name__}: {said.strip()[:300]}") from error


def as_plain(result: Any) -> Any:
    return None if result is None else np.asarray(result, float).tolist()


def as_json(arguments: Sequence[Any]) -> str:
    return json.dumps(arguments, default=lambda array: {"array": array.tolist()})


def serve(file: str, name: str) -> None:
    questions, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    with open(os.devnull, "r+") as nothing:  # the student's own input and print
        os.dup2(nothing.fileno(), 0)
        os.dup2(nothing.fileno(), 1)
    sys.path.append(str(Path(file).parent))
    load = cache(lambda: runpy.run_path(file).get(name))
    for line in questions:
        arguments = json.loads(line, object_hook=lambda value: np.array(value["array"]))
        try:
            reply = {"result": call(load, name, file, arguments)}
        except WrongError as error:
            reply = {"wrong": str(error)}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    serve(*sys.argv[1:])
