"""Comparing an answer with the right one."""

from collections.abc import Callable
from typing import Any

import numpy as np

Answer = Callable[..., Any]
CORRECT = "Correct!"


class WrongError(Exception):
    """What is wrong with an answer, in words for the student."""


def require(condition: Any, otherwise: str) -> None:
    if not condition:
        raise WrongError(otherwise)


def expect(case: str, got: Any, wanted: Any, slips: dict[str, Any] | None = None) -> None:
    """`slips` gives a hint for what each usual mistake would return. No other hint is given."""
    require(got is not None, "your function returned nothing. Is a `return` missing?")
    if is_same(got, wanted):
        return
    hint = next((hint for hint, result in (slips or {}).items() if is_same(got, result)), "")
    if np.shape(got) != np.shape(wanted):
        problem = f"the shape should be {np.shape(wanted)}, not {np.shape(got)}."
    elif np.size(wanted) > 40:
        problem = "the shape is right, but the numbers are not."
    else:
        problem = f"expected\n{np.asarray(wanted)}\nbut got\n{np.asarray(got)}"
    raise WrongError(f"for {case}, {problem}\n{hint}".strip())


def is_same(got: Any, wanted: Any) -> bool:
    return np.shape(got) == np.shape(wanted) and np.allclose(got, wanted, rtol=1e-7, atol=1e-3)
