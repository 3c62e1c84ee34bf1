"""How the learning rate changes in the course of a run."""


def rate_at(step: int, steps: int, top_rate: float, warm_up: float) -> float:
    """Up in a straight line during the warm-up, then down in a straight line to zero.

    `warm_up` is a share of the steps. Without one, the rate stays at its top, as in the lecture.
    """
    if not warm_up:
        return top_rate
    done = (step + 0.5) / steps
    rising = done / warm_up
    falling = (1 - done) / (1 - warm_up)
    return top_rate * min(rising, falling)
