"""One solution for lesson 5."""


def count_parameters(size: int, filters1: int, filters2: int, hidden: int) -> int:
    convolutions = (size * size + 1) * filters1 + (size * size * filters1 + 1) * filters2
    return convolutions + (7 * 7 * filters2 + 1) * hidden + (hidden + 1) * 10
