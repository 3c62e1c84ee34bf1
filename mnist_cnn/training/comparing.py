"""What differs between some runs, and whether the gaps between their scores mean anything."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from functools import reduce
from pathlib import Path
from statistics import fmean, stdev

from mnist_cnn.data.sources import REMEMBERED
from mnist_cnn.settings import LAYER_DEFAULTS, as_text
from mnist_cnn.storage.finding import Checkpoint
from mnist_cnn.storage.record import Record
from mnist_cnn.training.recipes import Recipe

MNIST_TEST = 10_000
NOISE = 2  # standard errors. Chance alone gives a larger gap about one time in twenty
Differences = dict[str, list[str]]  # for each run, by its name


def differing_settings(records: dict[str, Record]) -> Differences:
    """Each run's value of every setting that is not the same in all of them."""
    settings = {run: _settings_of(record) for run, record in records.items() if record.recipe}
    differences: Differences = {run: [] for run in records}
    for name in dict.fromkeys(name for own in settings.values() for name in own):
        values = {run: own.get(name, ("none", "")) for run, own in settings.items()}
        versions = list(dict.fromkeys(identity for _, identity in values.values()))
        if len(versions) == 1:
            continue
        is_ambiguous = len({text for text, _ in values.values()}) < len(versions)
        for run, (text, identity) in values.items():
            version = f" (version {versions.index(identity) + 1})" if is_ambiguous else ""
            differences[run].append(f"{name}={text}{version}")
    return differences


def differing_layers(runs: dict[str, Checkpoint]) -> Differences:
    """From the stored graphs. Of a layer that all runs have, only the steps that differ."""
    from mnist_cnn.networks.describing import steps_of_each_layer  # these need TensorFlow
    from mnist_cnn.storage.loading import load

    networks = {run: steps_of_each_layer(load(saved).model) for run, saved in runs.items()}
    differences: Differences = {run: [] for run in runs}
    for layer in dict.fromkeys(layer for network in networks.values() for layer in network):
        versions = {run: network.get(layer, []) for run, network in networks.items()}
        shared = reduce(Counter.__and__, map(Counter, versions.values()))
        own = {run: [*(Counter(steps) - shared).elements()] for run, steps in versions.items()}
        if not any(own.values()) and len(set(map(tuple, versions.values()))) > 1:
            own = versions  # the same steps, in another order
        for run in filter(own.get, runs):
            differences[run].append(f"{layer}: {' '.join(own[run])}")
    return differences


def differing_starts(records: dict[str, Record]) -> Differences:
    """For runs with the same layers: what a stored graph leaves out may still differ."""
    codes = list(dict.fromkeys(record.code for record in records.values()))
    starts = {(record.parent, record.settings.get("he_init")) for record in records.values()}
    if len(codes) == 1 or None in codes or len(starts) > 1:
        return {}
    words = "initial weights or regularisers (version {})"
    return {run: [words.format(codes.index(one.code) + 1)] for run, one in records.items()}


def gap_to_the_best(record: Record, records: list[Record]) -> str:
    """Among the runs that were tested on the same pictures."""
    rivals = [one.test_accuracy or 0 for one in records if _test_part(one) == _test_part(record)]
    count = record.tested or (len((record.held_out or "").split()) if record.data else MNIST_TEST)
    own, best = record.test_accuracy, max(rivals)
    if own is None or len(records) < 2:
        return ""
    if own == best:
        return "best" if len(rivals) > 1 else "other test pictures"
    gap = f"{100 * (own - best):.2f} points"
    error = math.sqrt((own * (1 - own) + best * (1 - best)) / count) if count else 0
    return f"{gap}, within the noise" if best - own < NOISE * error else gap


def over_seeds(records: dict[str, Record], differences: Differences) -> Iterator[str]:
    """A line for each group of runs that differ only in their seed."""
    groups: dict[tuple[str, ...], dict[int, tuple[str, float]]] = defaultdict(dict)
    for run, record in records.items():
        if record.test_accuracy is not None:
            rest = tuple(one for one in differences[run] if not one.startswith("seed="))
            groups[rest][record.seed] = run, record.test_accuracy
    for group in groups.values():
        runs, scores = zip(*group.values(), strict=True)
        if len(scores) > 1:
            spread = f"standard deviation {100 * stdev(scores):.2f} points"
            yield f"{', '.join(runs)} differ only in seed: mean {fmean(scores):.2%}, {spread}."


def _settings_of(record: Record) -> dict[str, tuple[str, str]]:
    """What each is called, and what it is. Two data sets may share a name."""
    design = record.design
    values = {"recipe": record.recipe, **asdict(Recipe()), **record.settings}
    values |= {**LAYER_DEFAULTS, **design.options, "model": Path(design.network).name}
    values |= {"seed": record.seed, "precision": record.precision, "digits": design.digits}
    values["picture_size"] = "x".join(map(str, design.shape))
    sources = " + ".join(Path(path).name for path in (record.data or "MNIST", *record.own_data))
    settings = {name: (as_text(value), as_text(value)) for name, value in values.items()}
    settings["data"] = sources, _data_of(record)
    if record.parent:
        name = Path(record.parent).parent.name or record.parent
        settings["start_from"] = name, record.parent_fingerprint or record.parent
    return settings


def _data_of(record: Record) -> str:
    """The seed decides which pictures are held out, so only all of them together tell."""
    if not record.known_by or record.own_data:
        return record.known_by or repr([record.data, *record.own_data])
    return " ".join(sorted(f"{record.known_by} {record.held_out}".split())[:REMEMBERED])


def _test_part(record: Record) -> object:
    return record.held_out or (record.data and (_data_of(record), record.tested))
