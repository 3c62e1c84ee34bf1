"""Whether the gaps between the scores of some runs mean anything, or are only noise.

There are two kinds of noise. Other test pictures would give another score, and so would another
seed. One run shows only the first kind. A group of runs that differ only in seed shows both.
"""

import math
from collections import defaultdict
from statistics import fmean, stdev

from mnist_cnn.storage.record import Record
from mnist_cnn.training.comparing import Differences, identity_of_data

Group = dict[str, Record]  # runs that differ only in their seed, by their names
MNIST_TEST = 10_000
NOISE = 2  # standard errors. Chance alone gives a larger gap about one time in twenty,
BY_CHANCE = 0.05  # and so does Welch's t-test call it


def groups_of(records: dict[str, Record], differences: Differences) -> list[Group]:
    """Only finished runs share a group. A run with a seed that it has already is left alone."""
    groups: dict[object, Group] = defaultdict(dict)
    for run, record in records.items():
        key: object = tuple(without_seed(differences[run]))
        seeds = [member.seed for member in groups[key].values()]
        if record.test_accuracy is None or record.seed in seeds:
            key = run
        groups[key][run] = record
    return [group for group in groups.values() if group]


def without_seed(differences: list[str]) -> list[str]:
    return [text for text in differences if not text.startswith("seed=")]


def gap_to_the_best(record: Record, records: list[Record]) -> str:
    """Among the runs that were tested on the same pictures."""
    if record.test_accuracy is None or len(records) < 2:
        return ""
    rivals = [other for other in records if _test_part(other) == _test_part(record)]
    best = max(rival.test_accuracy or 0 for rival in rivals)
    if record.test_accuracy == best:
        return "best" if len(rivals) > 1 else "other test pictures"
    gap = f"{100 * (record.test_accuracy - best):.2f} points"
    return f"{gap}, within the noise" if _is_test_noise(record.test_accuracy, best, record) else gap


def summary_of(group: Group) -> str:
    scores = _scores(group)
    spread = f"standard deviation {100 * stdev(scores):.2f} points"
    return f"{', '.join(group)} differ only in seed: mean {fmean(scores):.2%}, {spread}."


def verdict_between(groups: list[Group]) -> str:
    """One sentence on the best of several groups, each of two runs or more."""
    best, *others = sorted(groups, key=lambda group: -fmean(_scores(group)))
    best_name, best_record = next(iter(best.items()))
    best_mean = fmean(_scores(best))
    clauses = []
    for other in others:
        name, record = next(iter(other.items()))
        mean = fmean(_scores(other))
        gap = f"{100 * (best_mean - mean):.2f} points"
        if record.data != best_record.data and _test_part(record) != _test_part(best_record):
            clauses.append(f"cannot be compared with {name}, which has other test pictures")
        elif _is_seed_noise(best, other) or _is_test_noise(mean, best_mean, record):
            clauses.append(f"leads {name} by {gap}, which is within the noise")
        else:
            clauses.append(f"is better than {name} by {gap}, which is more than noise")
    return f"Verdict: {best_name} {'; it '.join(clauses)}."


def _is_seed_noise(first: Group, second: Group) -> bool:
    """Whether other seeds could well have closed the gap between the two means."""
    from scipy.stats import ttest_ind_from_stats  # SciPy loads slowly

    facts: list[float] = []
    for scores in (_scores(first), _scores(second)):
        facts += [fmean(scores), stdev(scores), len(scores)]
    return ttest_ind_from_stats(*facts, equal_var=False).pvalue > BY_CHANCE


def _is_test_noise(score: float, better: float, record: Record) -> bool:
    """Whether another draw of as many test pictures could well have closed this gap."""
    count = record.tested or (len((record.held_out or "").split()) if record.data else MNIST_TEST)
    if not count:
        return False
    variance = (score * (1 - score) + better * (1 - better)) / count
    return better - score <= NOISE * math.sqrt(variance)


def _scores(group: Group) -> list[float]:
    return [record.test_accuracy or 0 for record in group.values()]


def _test_part(record: Record) -> object:
    """The same for two runs only if they were tested on the same pictures."""
    if record.held_out or not record.data:
        return record.held_out or None
    return identity_of_data(record), record.tested
