"""How a network is trained. A recipe means the same for every network, and never changes it."""

from dataclasses import dataclass, fields, replace

from mnist_cnn.schedule import rate_at
from mnist_cnn.settings import Choices

EASED_FROM = 0.85  # share of the steps


@dataclass(frozen=True)
class Recipe:
    """The defaults are the lecture's settings."""

    steps: int = 20_000
    batch_size: int = 50
    learning_rate: float = 1e-4
    optimizer: str = "adam"
    keep_prob: float = 0.5
    he_init: bool = False  # He initialisation, in place of the lecture's
    warm_up: float = 0.0  # share of the steps in which the rate climbs; 0 keeps it constant
    beta1: float = 0.9  # how long Adam remembers past gradients,
    beta2: float = 0.999  # and their size
    muon_factor: float = 20.0  # Muon's steps are short, so its rate is this many times higher
    muon_momentum: float = 0.85
    paced: bool = False  # Adam gives each layer a rate to suit its size
    weight_decay: float = 0.0  # at each step, weights lose this share times Adam's rate
    label_smoothing: float = 0.0
    styles: bool = False  # ways of writing that MNIST lacks
    distortion: float = 0.0  # its strength
    photo_distortion: bool = False  # it is the kind that suits photos, and not digits
    eased_to: float = 0.5  # share of the distortion that is left near the end
    mirror: bool = False
    validation: float = 0.0  # share of the training pictures that is held out, at most 2,000
    examples: int | None = None  # train on only so many of the rest
    hardest: float = 1.0  # a short run on MNIST may see only this share of it: see data/harder.py

    def rate_at(self, step: int) -> float:
        return rate_at(step, self.steps, self.learning_rate, self.warm_up)

    def distortion_at(self, step: int) -> float:
        """Eased near the end, so that the network settles on digits as they really are."""
        is_near_the_end = step >= EASED_FROM * self.steps
        return self.distortion * self.eased_to if is_near_the_end else self.distortion


LECTURE = Recipe(validation=0.12)
# Only what the lessons teach, so that an experiment shows what a textbook says it will.
PLAIN = replace(LECTURE, steps=1000, learning_rate=3e-3, he_init=True, warm_up=0.05, keep_prob=1.0)
# What all the other recipes change from the lecture's.
OURS = replace(LECTURE, he_init=True, warm_up=0.05, beta2=0.99, paced=True, keep_prob=1.0)
FOR_DIGITS = replace(OURS, label_smoothing=0.1, styles=True)
FOR_PHOTOS = replace(OURS, label_smoothing=0.1, batch_size=32, distortion=1.0, eased_to=1.0)

# For each kind of data, the recipes by their names. Tune is for a model that is already good.
RECIPES = {
    "digits": {
        "lecture": LECTURE,
        "plain": PLAIN,
        "full": replace(
            FOR_DIGITS,
            steps=20_000,
            learning_rate=1e-3,
            keep_prob=0.8,
            weight_decay=0.2,
            distortion=1.0,
            eased_to=0.25,
        ),
        "quick": replace(
            FOR_DIGITS,
            steps=180,
            batch_size=80,
            optimizer="muon",
            muon_factor=25.0,
            muon_momentum=0.65,
            learning_rate=4.5e-3,
            beta1=0.75,
            beta2=0.87,
            warm_up=0.1,
            weight_decay=0.5,
            label_smoothing=0.15,
            distortion=0.45,
            hardest=0.5,
        ),
        "tune": replace(FOR_DIGITS, steps=120, learning_rate=2e-4, warm_up=0.2, distortion=0.6),
    },
    "photos": {  # full and quick get more steps if there are many photos: see EPOCHS
        "lecture": LECTURE,
        "plain": PLAIN,
        "full": replace(FOR_PHOTOS, steps=600, learning_rate=2e-3),
        "quick": replace(FOR_PHOTOS, steps=300, learning_rate=2e-3, warm_up=0.1),
        "tune": replace(FOR_PHOTOS, steps=120, learning_rate=1e-3, warm_up=0.2),
    },
    "other": {  # arrays, such as Fashion-MNIST
        "lecture": LECTURE,
        "plain": PLAIN,
        "full": replace(OURS, steps=20_000, learning_rate=1e-3, keep_prob=0.8),
        "quick": replace(OURS, steps=680, learning_rate=2e-3, warm_up=0.1),
        "tune": replace(OURS, steps=120, learning_rate=1e-3, warm_up=0.2),
    },
}
EPOCHS = {"quick": (100, 1000), "full": (300, 20_000)}  # times each photo is seen; the most steps
# These two follow the gradient as it is, so they need far higher rates than Adam and Muon do.
PLAIN_RATES = {"sgd": 0.2, "momentum": 0.05}


def make_recipe(name: str, kind: str, choices: Choices, pictures: int = 0) -> Recipe:
    """The recipe from the table, with whatever the user has chosen in its place."""
    recipe = replace(RECIPES[kind][name], photo_distortion=kind != "digits")
    if kind == "photos" and name in EPOCHS:
        epochs, most_steps = EPOCHS[name]
        steps = int(round(epochs * pictures / recipe.batch_size, -1))
        recipe = replace(recipe, steps=min(max(steps, recipe.steps), most_steps))
    if choices.get("optimizer") in PLAIN_RATES:
        recipe = replace(recipe, learning_rate=PLAIN_RATES[choices["optimizer"]])
    chosen = {field.name: choices[field.name] for field in fields(Recipe) if field.name in choices}
    return replace(recipe, **chosen)
