"""The centre of mass. It has a file of its own because it needs no SciPy, which loads slowly."""

import numpy as np


def centre_of_mass(ink: np.ndarray) -> tuple[float, float]:
    """The row and the column at which the ink would balance."""
    height, width = ink.shape
    mass = float(ink.sum()) + 1e-6
    row = float(ink.sum(axis=1) @ np.arange(height)) / mass
    column = float(ink.sum(axis=0) @ np.arange(width)) / mass
    return row, column
