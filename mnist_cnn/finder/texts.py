"""What is written in a scene: numbers, words and symbols. And the dice that choose them."""

import re
from collections.abc import Sequence
from functools import cache
from pydoc_data.topics import topics
from typing import TypeVar

import numpy as np

Item = TypeVar("Item")

ANY_DIGIT, ANY_SYMBOL = "#", "*"  # the hand chooses which
CHINESE = (
    "一二三四五六七八九十百千万年月日时分姓名学号班级成绩语文数英物理化生总计合金额元第页题答案人大小"
    "上下左右中国家天地水火山木土工口田目手心门问间东西南北出入开关平均科考试作业电话编序量单价备注"
)
# Left out, because people do write digits so: O, I, l, Z, S, G, b, g, q and y.
SYMBOLS = (
    "ABCDEFHJKLMNPQRTUVWXYadefhkmnprtuvwx",
    "i!?i!?j+=÷×%#&@$€£¥<>*~^",
    "αβγδελμπσφψωΔΓΛΣΦΨΩ√∞♥□△☆✓→←↑↓",
    CHINESE[1:],
)
FORM_WORDS = "ID ID No No Nr Name Date Total Score Mark Quiz Lab Exam Sum Age Tel Qty Class kg cm"
PATTERNS = {  # each with its weight. N is a number of one or more digits
    **{"N": 60, "N.N": 18, "N,N": 5, "-N": 4, "-N.N": 3, "N-N": 1},
    **{"N/N": 4, "##/##/##": 1, "N:##": 4, "N*N": 2, "*": 4, "N*": 1},
}


class Dice:
    """The same seed always gives the same choices."""

    def __init__(self, *seed: int) -> None:
        self.rng = np.random.default_rng(seed)

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.rng.random()

    def spread(self, low: float, high: float) -> float:
        """As often from 1 to 2 as from 2 to 4."""
        return low * (high / low) ** self.rng.random()

    def whole(self, low: int, high: int) -> int:
        """Both ends are included."""
        return int(self.between(low, high + 1))

    def normal(self, deviation: float) -> float:
        return deviation * self.rng.standard_normal()

    def factor(self, deviation: float) -> float:
        """A number near 1, to multiply by."""
        return float(np.exp(self.normal(deviation)))

    def pick(self, items: Sequence[Item]) -> Item:
        return items[self.whole(0, len(items) - 1)]

    def weighted(self, weights: dict[Item, int]) -> Item:
        """An item with a weight of 6 comes up twice as often as one with a weight of 3."""
        tickets = []
        for item, weight in weights.items():
            tickets += [item] * weight
        return self.pick(tickets)


def number(dice: Dice, longest: int = 6) -> str:
    """A text such as "##.#", with at most `longest` digits in a row."""
    pattern = dice.weighted(PATTERNS)
    longest = longest if pattern == "N" else min(longest, 3)
    return re.sub("N", lambda _: ANY_DIGIT * dice.whole(1, longest), pattern)


def word(dice: Dice) -> str:
    """A whole real word, so that its neighbours tell an l from a 1."""
    if dice.chance(0.15):
        return "".join(dice.pick(CHINESE) for _ in range(dice.whole(2, 4)))
    words = FORM_WORDS.split() if dice.chance(0.3) else _english()
    text = dice.pick(words)
    text = dice.pick([text, text, text.title(), text.title(), text.upper()])
    return text + dice.weighted({"": 5, ":": 1, ".": 1})


@cache
def _english() -> list[str]:
    """The words of Python's own help pages."""
    pages = " ".join(topics.values())
    words = re.findall(r"\b[a-z]{2,9}\b", pages)
    return sorted(set(words))
