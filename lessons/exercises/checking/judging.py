"""The verdict on an answer. It sees only plain numbers, so it can run in another process."""

import numpy as np

from checking import with_numpy, with_tensorflow
from checking.expect import CORRECT, Answer, WrongError
from checking.language import say


def verdict(name: str, answer: Answer, seed: int | None) -> str:
    """Without a seed, the inputs are new every time."""
    check = getattr(with_numpy, name, None) or getattr(with_tensorflow, name)
    try:
        check(answer, np.random.default_rng(seed))
    except WrongError as error:
        return say("Not yet: {problem}", problem=error)
    except (TypeError, ValueError, IndexError, KeyError):
        problem = say(
            "your function returned something other than the numbers that were asked for."
        )
        return say("Not yet: {problem}", problem=problem)
    return say(CORRECT)
