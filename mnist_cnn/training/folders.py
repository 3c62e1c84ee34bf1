"""Which folder a run belongs in. Experiments get their own, so the main model stays as it is."""

from pathlib import Path

from mnist_cnn.settings import LAYER_DEFAULTS, LEARNING, NETWORKS, Choices, as_text
from mnist_cnn.storage.finding import folder_of
from mnist_cnn.training.recipes import make_recipe

EXPERIMENTS = sorted([*LAYER_DEFAULTS, "mirror", *(setting.name for setting in LEARNING)])


def new_folder(choices: Choices, root: Path) -> Path:
    """Such as checkpoints/lenet5, or checkpoints/activation-tanh_learning_rate-0.01."""
    words = _network_and_data(choices)
    for name in EXPERIMENTS:
        if name in choices and not _is_the_recipes_own(name, choices):
            value = as_text(choices[name]).lower().replace(",", "-")
            words.append(name if choices[name] is True else f"{name}-{value}")
    return root / "_".join(words)


def saved_folder(choices: Choices, root: Path) -> Path:
    """Where to look for a run with these settings. They may only spell out its defaults."""
    folder = new_folder(choices, root)
    return folder if folder.exists() else root / "_".join(_network_and_data(choices))


def _network_and_data(choices: Choices) -> list[str]:
    words, network = [], choices.get("model", "lecture")
    if network != "lecture":
        words.append(network if network in NETWORKS else f"model-{Path(network).stem}")
    if "start_from" in choices:
        parent = folder_of(Path(choices["start_from"])).resolve().name
        words.append(f"from-{'main' if parent == 'checkpoints' else parent[-60:]}")
    if "data" in choices:
        words.append(f"data-{Path(choices['data']).resolve().stem}")
    return words


def _is_the_recipes_own(name: str, choices: Choices) -> bool:
    if name not in ("learning_rate", "batch_size"):
        return False
    without = {other: value for other, value in choices.items() if other != name}
    return (
        getattr(make_recipe(choices.get("recipe", "full"), "digits", without), name)
        == choices[name]
    )
