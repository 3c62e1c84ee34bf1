"""What differs between some runs: in their settings, their data and their layers."""

from collections.abc import Hashable
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from mnist_cnn.data.splitting import REMEMBERED
from mnist_cnn.settings import LAYER_DEFAULTS, as_text
from mnist_cnn.storage.finding import Checkpoint
from mnist_cnn.storage.record import Record
from mnist_cnn.training.recipes import Recipe

Differences = dict[str, list[str]]  # for each run, by its name


class Value(NamedTuple):
    """Two data sets may share a name, and two layers may differ in what their summaries omit."""

    text: str
    identity: Hashable


NONE = Value("none", None)


def differing_settings(records: dict[str, Record]) -> Differences:
    """Each run's value of every setting that is not the same in all of them."""
    settings = {run: _settings_of(record) for run, record in records.items() if record.recipe}
    return {run: [] for run in records} | _differing(settings, joint="=")


def differing_layers(checkpoints: dict[str, Checkpoint]) -> Differences:
    """From the stored graphs, so an edit to a network's file shows too."""
    from mnist_cnn.networks.describing import steps_of_each_layer, summary_of_each_layer
    from mnist_cnn.storage.loading import load  # these need TensorFlow

    networks = {}
    for run, checkpoint in checkpoints.items():
        model = load(checkpoint).model
        summaries, layers = summary_of_each_layer(model), steps_of_each_layer(model)
        networks[run] = {
            name: Value(summaries[name] or "arithmetic", tuple(steps))
            for name, steps in layers.items()
        }
    differences = _differing(networks, joint=": ")
    for run, texts in differences.items():  # the other run names the layers that this one lacks
        differences[run] = [text for text in texts if not text.endswith(f": {NONE.text}")]
    return differences


def differing_starts(records: dict[str, Record]) -> Differences:
    """For runs with the same layers: what a stored graph leaves out may still differ."""
    codes = list(dict.fromkeys(record.code for record in records.values()))
    starts = {(record.parent, record.settings.get("he_init")) for record in records.values()}
    graphs = {record.graph for record in records.values()}
    if len(codes) == 1 or None in codes or len(starts) > 1 or len(graphs) > 1:
        return {}
    differences = {}
    for run, record in records.items():
        version = codes.index(record.code) + 1
        differences[run] = [f"initial weights or regularisers (version {version})"]
    return differences


def identity_of_data(record: Record) -> str:
    """The seed decides which pictures are held out, so only all of them together tell."""
    if not record.known_by or record.own_data:
        return record.known_by or repr([record.data, *record.own_data])
    fingerprints = f"{record.known_by} {record.held_out}".split()
    return " ".join(sorted(fingerprints)[:REMEMBERED])


def _differing(runs: dict[str, dict[str, Value]], joint: str) -> Differences:
    """Each run has some values, by their names. Those that all runs share are left out."""
    names = dict.fromkeys(name for values in runs.values() for name in values)
    differences: Differences = {run: [] for run in runs}
    for name in names:
        values = {run: runs[run].get(name, NONE) for run in runs}
        identities = list(dict.fromkeys(value.identity for value in values.values()))
        if len(identities) == 1:
            continue
        texts = {value.text for value in values.values()}
        for run, value in values.items():
            text = f"{name}{joint}{value.text}"
            if len(texts) < len(identities):  # the texts alone do not tell them apart
                text += f" (version {identities.index(value.identity) + 1})"
            differences[run].append(text)
    return differences


def _settings_of(record: Record) -> dict[str, Value]:
    design = record.design
    plain = {
        "recipe": record.recipe,
        **asdict(Recipe()),
        **record.settings,
        "examples": record.settings.get("examples") or "all",
        **LAYER_DEFAULTS,
        **design.options,
        "model": Path(design.network).name,
        "seed": record.seed,
        "precision": record.precision,
        "digits": design.digits,
        "picture_size": "x".join(map(str, design.shape)),
    }
    settings = {name: Value(as_text(value), as_text(value)) for name, value in plain.items()}
    sources = [Path(path).name for path in (record.data or "MNIST", *record.own_data)]
    settings["data"] = Value(" + ".join(sources), identity_of_data(record))
    if record.parent:
        name = Path(record.parent).parent.name or record.parent
        settings["start_from"] = Value(name, record.parent_fingerprint or record.parent)
    return settings
