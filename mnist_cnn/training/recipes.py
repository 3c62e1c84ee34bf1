"""How a network is trained. A recipe never changes the network itself."""

from dataclasses import dataclass, fields, replace
from typing import Any

from mnist_cnn.settings import DEFAULTS, Choices


@dataclass(frozen=True)
class Recipe:
    """The defaults are the lecture's settings."""

    steps: int = 20_000
    batch_size: int = 50
    learning_rate: float = 1e-4
    optimizer: str = "adam"
    keep_prob: float = 0.5
    he_init: bool = False
    warm_up: float = 0.0  # share of the steps in which the rate climbs; 0 keeps it constant
    beta1: float = 0.9  # how long Adam remembers past gradients,
    beta2: float = 0.999  # and their size
    muon: float = 0.0  # above 0, kernels follow muon.py, at this many times the rate
    paced: bool = False  # each layer has a rate to suit its size
    weight_decay: float = 0.0  # at each step, weights lose this share times the rate
    label_smoothing: float = 0.0
    styles: bool = False
    non_digits: float = 0.0  # extra pictures that teach doubt, for each one in the batch
    distortion: float = 0.0
    photo_distortion: bool = False
    mirror: bool = False
    validation: float = 0.0  # share of the training pictures that is held out, for calibration
    eased_to: float = 0.5  # share of the distortion that is left near the end

    def rate_at(self, step: int) -> float:
        """Up in a straight line during the warm-up, then down in a straight line to zero."""
        if not self.warm_up:
            return self.learning_rate
        done = (step + 0.5) / self.steps
        return self.learning_rate * min(done / self.warm_up, (1 - done) / (1 - self.warm_up))

    def distortion_at(self, step: int) -> float:
        """Eased near the end, so that the network settles on digits as they really are."""
        return self.distortion if step < 0.85 * self.steps else self.distortion * self.eased_to


_TUNED = Recipe(
    he_init=True, warm_up=0.05, beta2=0.99, paced=True, label_smoothing=0.1, styles=True
)
RECIPES = {
    "full": replace(
        _TUNED,
        learning_rate=1e-3,
        keep_prob=0.8,
        weight_decay=0.2,
        distortion=1.0,
        eased_to=0.25,
        non_digits=0.28,
    ),
    "lecture": Recipe(),
    # For a model that is already good: small steps, so that it forgets nothing.
    "tune": replace(_TUNED, steps=120, warm_up=0.2, distortion=0.6),
    "quick": replace(
        _TUNED, steps=680, learning_rate=2e-3, warm_up=0.1, keep_prob=1.0, distortion=0.3
    ),
}
# On the lecture's network, with digits, quick gets as far on a third fewer pictures with Muon.
WITH_MUON: dict[str, Any] = {
    "steps": 280,
    "batch_size": 80,
    "learning_rate": 3.5e-3,
    "muon": 28.0,
    "beta1": 0.85,
    "warm_up": 0.2,
    "weight_decay": 1.0,
}

# What each network and optimiser needs in order to train well, whatever the recipe.
# Full's values are tuned for the lecture's network.
_SMALL = {"weight_decay": 0.0, "eased_to": 0.5, "non_digits": 0.0}
_PLAIN = {"styles": False, "non_digits": 0.0, "distortion": 0.0, "label_smoothing": 0.0}
FOR_NETWORK: dict[str, dict[str, Any]] = {
    "lenet5": _SMALL | {"learning_rate": 3e-3, "paced": False, "label_smoothing": 0.0},
    "lenet5_modern": _SMALL | {"learning_rate": 2e-3, "distortion": 0.5},
    "dense": _SMALL | {"learning_rate": 1e-3, "paced": False},
    "photos": _SMALL | {"learning_rate": 4e-3, "paced": False, "batch_size": 32, "keep_prob": 1.0},
    # One linear layer cannot learn to see through distortions; they only confuse it.
    "softmax": _SMALL | _PLAIN | {"learning_rate": 3e-3},
}
FOR_OPTIMIZER: dict[str, dict[str, Any]] = {
    "adam": {},
    # At these high rates, a weight decay that suits Adam would wipe the weights out.
    "sgd": {"learning_rate": 0.05, "paced": False, "weight_decay": 0.0},
    "momentum": {"learning_rate": 0.01, "paced": False, "weight_decay": 0.0},
}
# Styles and those distortions are made for handwriting.
FOR_OTHER_DATA: dict[str, Any] = _PLAIN | {"weight_decay": 0.0, "validation": 0.12}
FOR_PHOTOS: dict[str, Any] = {"photo_distortion": True, "label_smoothing": 0.1}
TUNING_RATES = {True: 2e-4, False: 1e-3}  # for digits, and for other pictures
# How often each photo is seen, and the fewest and the most steps.
PHOTO_LENGTHS = {"quick": (100, 300, 1000), "full": (300, 600, 20_000)}


def make_recipe(
    choices: Choices, digits: bool, photos: int = 0, overrides: dict[str, Any] | None = None
) -> Recipe:
    """Later settings win: the recipe's, the network's, the optimiser's, the data's, the user's.

    `photos` is how many there are, if the data is a folder of them.
    """
    settings = DEFAULTS | choices
    recipe = RECIPES[settings["recipe"]]
    is_lecture_on_digits = settings["model"] == "lecture" and digits
    if settings["recipe"] == "quick" and is_lecture_on_digits and "optimizer" not in choices:
        recipe = replace(recipe, **WITH_MUON)
    recipe = replace(recipe, **FOR_NETWORK.get(settings["model"], {}))
    recipe = replace(recipe, **FOR_OPTIMIZER[settings["optimizer"]])
    if settings["recipe"] == "tune":  # every network's own rate is for starting afresh
        recipe = replace(recipe, learning_rate=TUNING_RATES[digits])
    if not digits:
        recipe = replace(recipe, **FOR_OTHER_DATA)
    if photos and settings["recipe"] in PHOTO_LENGTHS:
        epochs, fewest, most = PHOTO_LENGTHS[settings["recipe"]]
        steps = round(epochs * photos / choices.get("batch_size", recipe.batch_size), -1)
        recipe = replace(recipe, **FOR_PHOTOS, steps=int(min(max(steps, fewest), most)))
    recipe = replace(recipe, **overrides or {})
    names = [field.name for field in fields(Recipe)]
    return replace(recipe, **{name: choices[name] for name in names if name in choices})
