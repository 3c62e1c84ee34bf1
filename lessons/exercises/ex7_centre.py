"""Lesson 7. Fill in the function, then run this file to check it."""

import numpy as np
from checks import check


def centre_of_mass(ink: np.ndarray) -> tuple[float, float]:
    """The (row, column) at which the picture would balance. Grey pixels weigh less than white."""
    raise NotImplementedError  # replace this line with your code


if __name__ == "__main__":
    check(centre_of_mass)
