"""What differs between some runs, and whether the gaps between their scores mean anything."""

import math
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from mnist_cnn.data.fingerprints import SAMPLE
from mnist_cnn.settings import LAYER_DEFAULTS, as_text
from mnist_cnn.storage.finding import Checkpoint
from mnist_cnn.storage.record import Record
from mnist_cnn.training.recipes import Recipe

MNIST_TEST = 10_000
NOISE = 2  # standard errors. Chance alone gives a larger gap about one time in twenty


class Fact(NamedTuple):
    identity: object  # what it is
    name: str  # what it is called. Two things may have one name, and one thing two


def what_differs(runs: list[Checkpoint]) -> list[list[str]]:
    """For each run, its value of everything that is not the same in all of them."""
    facts = [_facts(run.record) if run.record.recipe else {} for run in runs]
    differences: list[list[str]] = [[] for _ in runs]
    for key in dict.fromkeys(key for own in facts for key in own):
        values = [own.get(key, Fact(None, "none")) for own in facts if own]
        identities = list(dict.fromkeys(value.identity for value in values))
        if len(identities) == 1:
            continue
        is_ambiguous = len({value.name for value in values}) < len(identities)
        for own, said in zip(facts, differences, strict=True):
            if own:
                value = own.get(key, Fact(None, "none"))
                version = f" (version {identities.index(value.identity) + 1})" * is_ambiguous
                said.append(f"{key}={value.name}{version}")

    layers = _differing_layers(runs)
    codes = list(dict.fromkeys(run.record.code for run in runs))
    starts = {(run.record.parent, run.record.settings.get("he_init")) for run in runs}
    if not any(layers) and len(codes) > 1 and None not in codes and len(starts) == 1:
        unseen = "initial weights or regularisers"  # which a stored graph leaves out
        layers = [[f"{unseen} (version {codes.index(run.record.code) + 1})"] for run in runs]
    return [said + own for said, own in zip(differences, layers, strict=True)]


def share_one_graph(runs: list[Checkpoint]) -> bool:
    """Whether their records say so. If not, it takes TensorFlow to compare their layers."""
    return len({run.record.graph for run in runs}) == 1 and bool(runs[0].record.graph)


def gap_to_the_best(record: Record, records: list[Record]) -> str:
    """Among the runs that were tested on the same pictures."""
    rivals = [one.test_accuracy or 0 for one in records if _test_part(one) == _test_part(record)]
    count = record.tested or (len((record.held_out or "").split()) if record.data else MNIST_TEST)
    own, best = record.test_accuracy, max(rivals)
    if own is None or len(records) < 2:
        return ""
    if len(rivals) < 2:
        return "other test pictures"
    if own == best:
        return "best"
    gap = f"{100 * (own - best):.2f} points"
    error = math.sqrt((own * (1 - own) + best * (1 - best)) / count) if count else 0
    return f"{gap}, within the noise" if best - own < NOISE * error else gap


def _facts(record: Record) -> dict[str, Fact]:
    settings = {"recipe": record.recipe, **asdict(Recipe()), **record.settings}
    settings |= {
        **LAYER_DEFAULTS,
        **record.design.options,
        "model": Path(record.design.network).name,
    }
    settings |= {"seed": record.seed, "precision": record.precision, "digits": record.design.digits}
    settings["picture_size"] = "x".join(map(str, record.design.shape))
    settings.pop("muon", None)  # format 2's way of naming that optimiser
    facts = {name: Fact(as_text(value), as_text(value)) for name, value in settings.items()}
    sources = [Path(path).name for path in (record.data or "MNIST", *record.own_data)]
    facts["data"] = Fact(_data(record), " + ".join(sources))
    if record.parent:
        name = Path(record.parent).parent.name or record.parent
        facts["start_from"] = Fact(record.parent_fingerprint or record.parent, name)
    return facts


def _data(record: Record) -> object:
    """The seed decides which pictures are held out, so only all of them together tell."""
    if not record.known_by:
        return record.data, *record.own_data
    if record.own_data:
        return record.known_by
    prints = sorted(f"{record.known_by} {record.held_out}".split())
    return tuple(prints[:SAMPLE])


def _test_part(record: Record) -> object:
    return record.held_out or (record.data and _data(record), record.tested if record.data else 0)


def _differing_layers(runs: list[Checkpoint]) -> list[list[str]]:
    """From the stored graphs. Of a layer that all runs have, only the steps that differ."""
    if share_one_graph(runs):
        return [[] for _ in runs]
    from mnist_cnn.networks.describing import steps_of_each_layer  # these need TensorFlow
    from mnist_cnn.storage.loading import load

    networks = [steps_of_each_layer(load(run).model) for run in runs]
    result: list[list[str]] = [[] for _ in runs]
    for name in dict.fromkeys(name for network in networks for name in network):
        versions = [network.get(name, []) for network in networks]
        if all(version == versions[0] for version in versions):
            continue
        shared = Counter(versions[0])
        for version in versions:
            shared &= Counter(version)
        is_reordered = all(Counter(version) == shared for version in versions)
        for version, said in zip(versions, result, strict=True):
            own = version if is_reordered else list((Counter(version) - shared).elements())
            if own:
                said.append(f"{name}: {' '.join(own)}")
    return result
