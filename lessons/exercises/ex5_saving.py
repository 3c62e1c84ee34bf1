"""Lesson 5. Fill in the function, then run this file to check it."""

import tensorflow.compat.v1 as tf
from checks import check


def count_runs(checkpoint: str, restore: bool) -> int:
    """Count the calls of this function, in a variable that lives on in a checkpoint.

    Restore `runs` if `restore` is True, and otherwise initialise it. Add one, save, and return it.
    """
    with tf.Graph().as_default():
        runs = tf.Variable(0, name="runs")
        add_one = runs.assign_add(1)
        raise NotImplementedError  # replace this line with your code


if __name__ == "__main__":
    check(count_runs)
