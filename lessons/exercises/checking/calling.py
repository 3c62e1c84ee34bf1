"""Calling a student's function, and turning what it gives into plain numbers.

`python -m checking.calling FILE NAME` does so for mark.py, with a line of JSON in each direction.
"""

import json
import os
import sys
import traceback
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from checking import graphs, with_tensorflow
from checking.answer_file import load_function
from checking.expect import WrongError, require
from checking.language import say


def call(load: Callable[[], Any], name: str, file: str, arguments: Sequence[Any]) -> Any:
    try:
        require(callable(answer := load()), "the file has no function called {name}.", name=name)
        run = getattr(graphs, name, None)
        return as_plain(run(answer, *arguments) if run else answer(*arguments))
    except WrongError:
        raise
    except NotImplementedError as error:
        raise WrongError(say("fill in {name}(), then run this again.", name=name)) from error
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
        place = say("your code")
        if frames:
            place = say("line {line}, `{code}`,", line=frames[-1].lineno, code=frames[-1].line)
        said = getattr(error.__context__, "message", None) or str(error)  # TensorFlow's short form
        details = {"place": place, "kind": type(error).__name__, "error": said.strip()[:300]}
        raise WrongError(say("{place} raised {kind}: {error}", **details)) from error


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
    if hasattr(with_tensorflow, name) or b"tensorflow" in Path(file).read_bytes():
        import tensorflow

        tensorflow.config.set_visible_devices([], "GPU")
    print("ready", file=replies, flush=True)  # the time limit counts from here
    load = cache(lambda: load_function(file, name))
    for line in questions:
        arguments = json.loads(line, object_hook=lambda value: np.array(value["array"]))
        try:
            reply = {"result": call(load, name, file, arguments)}
        except WrongError as error:
            reply = {"wrong": str(error)}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    serve(*sys.argv[1:])
