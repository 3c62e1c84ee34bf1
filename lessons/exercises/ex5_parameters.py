"""Lesson 5. Fill in the function, then run this file to check it."""

from checks import check


def count_parameters(size: int, filters1: int, filters2: int, hidden: int) -> int:
    """How many parameters has the lecture's network, with these in place of 5, 32, 64 and 1024?"""
    raise NotImplementedError  # replace this line with your code


if __name__ == "__main__":
    check(count_parameters)
