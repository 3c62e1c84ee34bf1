"""All that can be settled before TensorFlow starts: the folder, the data and the recipe."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

import msgspec

from mnist_cnn.data.dataset import Dataset
from mnist_cnn.data.harder import harder_part
from mnist_cnn.data.sources import load_data, names_picture_files
from mnist_cnn.data.splitting import with_only, with_validation
from mnist_cnn.errors import InputError
from mnist_cnn.files import without_home
from mnist_cnn.networks.design import Design
from mnist_cnn.settings import (
    DEFAULTS,
    IMAGE_SIZES,
    LAYER_DEFAULTS,
    NETWORKS,
    Choices,
    as_text,
    checked,
)
from mnist_cnn.storage import finding
from mnist_cnn.storage.record import Record
from mnist_cnn.storage.training_data import all_data
from mnist_cnn.training.parents import check_parent, child_of
from mnist_cnn.training.recipes import Recipe, make_recipe


@dataclass(frozen=True)
class Plan:
    folder: Path
    data: Dataset
    recipe: Recipe
    record: Record
    settings: Choices  # the user's choices, and the defaults for the rest
    resumed: finding.Checkpoint | None = None
    parent: finding.Checkpoint | None = None


def make_plan(choices: Choices, root: Path = Path("checkpoints")) -> Plan:
    """Check everything, and write nothing. `root` is where runs go unless a folder is named."""
    choices = checked(choices)
    if choices.get("checkpoint") == finding.SHIPPED:
        raise InputError("the included model is never replaced; to go on from it, use `start_from`")
    resume = choices.get("resume", False)
    folder = finding.folder_of(Path(choices.get("checkpoint") or folder_for(choices, root, resume)))
    plan = _resumed_plan(choices, folder) if resume else _new_plan(choices, folder, root)
    if plan.recipe.mirror and plan.record.design.digits:
        raise InputError("`mirror` would turn digits into other things; leave it out")
    return replace(plan, data=_to_learn_from(plan.data, plan.recipe, plan.record))


def _to_learn_from(data: Dataset, recipe: Recipe, record: Record) -> Dataset:
    """Set the validation part aside, and then leave out what the recipe has no use for."""
    data = with_validation(data, recipe.validation, record.seed)
    if recipe.examples:
        return with_only(recipe.examples, data, record.seed)
    if record.data:  # the user's own, whose labels may be wrong
        return data
    there_is_time_for = recipe.steps * recipe.batch_size / len(data.train)
    share = max(recipe.hardest, there_is_time_for)
    return replace(data, train=harder_part(data.train, share))


def folder_for(choices: Choices, root: Path, is_saved: bool) -> Path:
    """An experiment gets a folder of its own, such as activation-tanh_learning_rate-0.01.

    `is_saved` means that we are looking for an earlier run, and not starting one.
    """
    words, network = [], choices.get("model", "lecture")
    if network != "lecture":
        words.append(network if network in NETWORKS else f"model-{Path(network).stem}")
    if "start_from" in choices:
        parent = finding.folder_of(Path(choices["start_from"])).resolve().name
        words.append(f"from-{'main' if parent == 'checkpoints' else parent[-60:]}")
    if "data" in choices:
        words.append(f"data-{Path(choices['data']).resolve().stem}")
    without_flags = root / "_".join(words)

    optimizer = {"optimizer": choices.get("optimizer", "adam")}
    recipe = make_recipe(choices.get("recipe", "full"), "digits", optimizer)
    usual = {"learning_rate": recipe.learning_rate, "batch_size": recipe.batch_size}
    experimental = {*LAYER_DEFAULTS, *asdict(recipe)} - {"steps"}
    for name in sorted(experimental & set(choices)):
        value = choices[name]
        if value != usual.get(name):
            text = as_text(value).lower().replace(",", "-")
            words.append(name if value is True else f"{name}-{text}")
    if not words and choices.get("recipe") == "plain":  # the baseline of the experiments
        words.append("plain")
    folder = root / "_".join(words)
    if is_saved and not folder.exists():  # they may spell out its defaults
        folder = without_flags
    for_seed = folder_for_seed(folder, choices.get("seed", 0))
    if is_saved and not for_seed.exists():
        return folder
    return for_seed


def folder_for_seed(folder: Path, seed: int) -> Path:
    """Seed 0 has the experiment's own folder, and each other seed has one inside that."""
    return folder / f"seed-{seed}" if seed else folder


def check_same(choices: Choices, record: Record) -> None:
    """A saved run already knows its settings, so other ones would have to be ignored."""
    for name, saved in record.choices().items():
        given = choices.get(name, saved)
        is_a_path = name == "data" or (name == "model" and not {given, saved} & set(NETWORKS))
        if given != saved and not is_a_path:  # files may have moved
            shown = "run's" if saved is None else as_text(saved)
            raise InputError(f"`{name}` differs from the saved {shown}; leave it out")


def _new_plan(choices: Choices, folder: Path, root: Path) -> Plan:
    parent, inherited = None, {}
    if "start_from" in choices:
        parent = finding.find_checkpoint(choices["start_from"], root)
        check_parent(parent, choices, folder)
        inherited = {"mirror": parent.record.settings.get("mirror", False)}
    record, data = child_of(parent, choices) if parent else _from_scratch(choices)
    name = choices.get("recipe", "tune" if parent else "full")
    recipe = make_recipe(name, _kind_of(data), inherited | choices, len(data.train))
    record = replace(record, held_out=data.held_out, known_by=data.known_by)
    record = replace(record, recipe=name, settings=asdict(recipe))
    if data.digits:
        record = _remembering_drawings(record, data)
    return Plan(folder, data, recipe, record, DEFAULTS | choices, parent=parent)


def _remembering_drawings(record: Record, data: Dataset) -> Record:
    for drawings in (data.train, data.own):
        if drawings and drawings.files is not None:  # what came as arrays is not the user's
            from mnist_cnn.handwriting.likeness import with_thumbnails  # SciPy loads slowly

            names = [drawings.classes[label] for label in drawings.labels]
            record = replace(record, taught=with_thumbnails(record.taught, names, drawings.images))
    return record


def _from_scratch(choices: Choices) -> tuple[Record, Dataset]:
    settings = DEFAULTS | choices
    options = {name: choices[name] for name in LAYER_DEFAULTS if name in choices}
    source, network, size = settings["data"], settings["model"], choices.get("image_size")
    if settings["recipe"] == "tune":
        raise InputError("the tune recipe improves a finished model; name one with `start_from`")
    if choices.get("digits") is False and not source:
        raise InputError("`digits` cannot be switched off for MNIST")
    if size and (settings["digits"] or not source):
        raise InputError("`image_size` applies only to a `data` folder of pictures, not to digits")
    if network not in NETWORKS and not Path(network).is_file():
        raise InputError(f"{network}: no such file")

    if source and not settings["digits"] and names_picture_files(Path(source)):
        size = size or IMAGE_SIZES.get(network)
        if "model" not in choices:
            network = "photos"
        if network == "photos" and options:
            cure = "to train that on these photos, give `model`=lecture too"
            raise InputError(f"`{min(options)}` applies only to the lecture's network; {cure}")
    data = load_data(source, settings["digits"], size, settings["seed"])
    network = network if network in NETWORKS else without_home(network)
    design = Design(network, options, data.train.shape, data.train.classes, data.digits)
    source = source and without_home(source)
    return Record(design, data=source, image_size=size, seed=settings["seed"]), data


def _kind_of(data: Dataset) -> str:
    if data.digits:
        return "digits"
    return "other" if data.train.files is None else "photos"


def _resumed_plan(choices: Choices, folder: Path) -> Plan:
    """The folder's unfinished run or, if it has none, the last one that was set aside."""
    places = list(finding.numbered(folder, "stopped-").values())
    if not finding.finished(folder):
        places.append(folder)
    saves = [prefix for place in places for prefix in finding.saves(place)]
    if not saves:
        raise InputError(f"{folder}: no unfinished run to resume")
    saved = finding.find_checkpoint(saves[-1])
    record = saved.record
    try:
        recipe = msgspec.convert(record.settings, Recipe)
        checked({name: value for name, value in record.settings.items() if name in DEFAULTS})
    except (InputError, msgspec.ValidationError) as error:
        raise InputError(f"{saved.prefix}.json: cannot read this record: {error}") from error
    check_same(choices, record)

    record = record.with_paths_from(choices)
    data = all_data(record)
    known = set(record.known_by.split())
    has_none_of_them = known and known.isdisjoint(data.known_by.split())
    if has_none_of_them or data.train.classes != record.design.classes:
        raise InputError("these are not the pictures that this run was trained on; see `data`")
    record = replace(record, held_out=data.held_out)
    return Plan(folder, data, recipe, record, DEFAULTS | record.choices() | choices, saved)
