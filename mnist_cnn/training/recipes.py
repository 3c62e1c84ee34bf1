"""How a network is trained. A recipe means the same for every network, and never changes it."""

from dataclasses import dataclass, fields, replace

from mnist_cnn.settings import Choices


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
    paced: bool = False  # each layer has a rate to suit its size
    weight_decay: float = 0.0  # at each step, weights lose this share times the rate
    label_smoothing: float = 0.0
    styles: bool = False  # ways of writing that MNIST lacks
    distortion: float = 0.0
    photo_distortion: bool = False
    mirror: bool = False
    hardest: float = 1.0  # a short run may be shown only this share of the pictures
    validation: float = 0.0  # share of the training pictures that is held out, at most 2,000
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


# What all of our own recipes change from the lecture's.
OURS = Recipe(he_init=True, warm_up=0.05, beta2=0.99, paced=True, keep_prob=1.0, validation=0.12)
FOR_DIGITS = replace(OURS, label_smoothing=0.1, styles=True)
FOR_PHOTOS = replace(OURS, label_smoothing=0.1, photo_distortion=True)

# For each kind of data, the recipes by their names. Tune is for a model that is already good.
RECIPES = {
    "digits": {
        "lecture": Recipe(validation=0.12),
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
            hardest=0.5,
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
        ),
        "tune": replace(FOR_DIGITS, steps=120, learning_rate=2e-4, warm_up=0.2, distortion=0.6),
    },
    "photos": {  # full and quick get more steps if there are many photos: see EPOCHS
        "lecture": Recipe(validation=0.12),
        "full": replace(FOR_PHOTOS, steps=600, batch_size=32, learning_rate=2e-3),
        "quick": replace(FOR_PHOTOS, steps=300, batch_size=32, learning_rate=2e-3, warm_up=0.1),
        "tune": replace(FOR_PHOTOS, steps=120, batch_size=32, learning_rate=1e-3, warm_up=0.2),
    },
    "other": {  # arrays, such as Fashion-MNIST
        "lecture": Recipe(validation=0.12),
        "full": replace(OURS, steps=20_000, learning_rate=1e-3, keep_prob=0.8),
        "quick": replace(OURS, steps=680, learning_rate=2e-3, warm_up=0.1),
        "tune": replace(OURS, steps=120, learning_rate=1e-3, warm_up=0.2),
    },
}
EPOCHS = {"quick": (100, 1000), "full": (300, 20_000)}  # times each photo is seen; the most steps
# These two follow the gradient as it is, so they need far higher rates than Adam and Muon do.
PLAIN_RATES = {"sgd": 0.05, "momentum": 0.01}


def make_recipe(name: str, kind: str, choices: Choices, pictures: int = 0) -> Recipe:
    """The recipe from the table, with whatever the user has chosen in its place."""
    recipe = RECIPES[kind][name]
    if kind == "photos" and name in EPOCHS:
        epochs, most = EPOCHS[name]
        steps = round(epochs * pictures / choices.get("batch_size", recipe.batch_size), -1)
        recipe = replace(recipe, steps=int(min(max(steps, recipe.steps), most)))
    if rate := PLAIN_RATES.get(choices.get("optimizer", "")):
        # At such a rate, a weight decay that suits Adam would wipe the weights out.
        recipe = replace(recipe, learning_rate=rate, paced=False, weight_decay=0.0)
    chosen = {field.name: choices[field.name] for field in fields(Recipe) if field.name in choices}
    return replace(recipe, **chosen)
