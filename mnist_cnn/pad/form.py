"""The settings that "Watch it learn" offers, and reading them as people type them."""

import re
import unicodedata

from mnist_cnn.errors import InputError
from mnist_cnn.settings import NETWORKS, Choices, checked
from mnist_cnn.training.recipes import RECIPES

LIMITS = {"steps": 20_000, "batch_size": 500, "learning_rate": 10}
THOUSANDS = re.compile(r"[1-9]\d{0,2}([,. ']\d{3})+")


def recipe_defaults() -> dict[str, Choices]:
    recipes = RECIPES["digits"]
    return {name: {key: getattr(recipes[name], key) for key in LIMITS} for name in recipes}


def choices_from(form: dict[str, str]) -> Choices:
    """Only what differs from the recipe, so that the command that the page shows stays short."""
    if not set(form) <= {"model", "recipe", *LIMITS} or form.get("model") not in NETWORKS:
        raise InputError("the pad trains only the listed networks, with the listed settings")
    choices = checked({name: _plain(name, text) for name, text in form.items()})
    for name, most in LIMITS.items():
        if choices.get(name, 0) > most:
            raise InputError(f"on the pad, `{name}` is at most {most:,}")
    usual = recipe_defaults()[choices.get("recipe", "full")]
    return {name: value for name, value in choices.items() if value != usual.get(name)}


def _plain(name: str, text: str) -> str:
    text = unicodedata.normalize("NFKC", text).strip()
    if name != "learning_rate":
        return re.sub(r"\D", "", text) if THOUSANDS.fullmatch(text) else text
    if "," in text and THOUSANDS.fullmatch(text):
        raise InputError(f"{text} could mean two numbers; write `learning_rate` like 0.01")
    return text.replace(",", ".")
