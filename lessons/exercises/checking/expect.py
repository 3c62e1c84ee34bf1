"""Comparing an answer with the right one."""

from collections.abc import Callable
from typing import Any

import numpy as np

from checking.language import say

Answer = Callable[..., Any]
CORRECT = "Correct!"


class WrongError(Exception):
    """What is wrong with an answer, in words for the student."""


def require(condition: Any, otherwise: str, **values: object) -> None:
    if not condition:
        raise WrongError(say(otherwise, **values))


def expect(case: str, got: Any, wanted: Any, slips: dict[str, Any] | None = None) -> None:
    """`slips` gives a hint for what each usual mistake would return. No other hint is given."""
    require(got is not None, "your function returned nothing. Is a `return` missing?")
    if is_same(got, wanted):
        return
    hint = next((hint for hint, result in (slips or {}).items() if is_same(got, result)), "")
    if np.shape(got) != np.shape(wanted):
        problem = say(
            "the shape should be {wanted}, not {got}.", wanted=np.shape(wanted), got=np.shape(got)
        )
    elif np.size(wanted) > 40:
        problem = say("the shape is right, but the numbers are not.")
    else:
        problem = say(
            "expected\n{wanted}\nbut got\n{got}", wanted=np.asarray(wanted), got=np.asarray(got)
        )
    said = say("for {case}, {problem}\n{hint}", case=case, problem=problem, hint=say(hint))
    raise WrongError(said.strip())


def is_same(got: Any, wanted: Any) -> bool:
    return np.shape(got) == np.shape(wanted) and np.allclose(got, wanted, rtol=1e-7, atol=1e-3)
