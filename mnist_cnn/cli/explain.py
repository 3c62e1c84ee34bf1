"""`explain`: one figure of what the network sees in a picture."""

from pathlib import Path

from mnist_cnn.cli.answers import line
from mnist_cnn.cli.console import Console, note
from mnist_cnn.cli.options import CHECKPOINT, figure_path, parse, protect
from mnist_cnn.cli.startup import load_predictor
from mnist_cnn.errors import InputError
from mnist_cnn.settings import PATH, SWITCH, Choices, Setting
from mnist_cnn.storage.finding import choose_checkpoint, files_of

OUTPUT_HELP = "where to save it: .png, .svg or .pdf (default for 3.png: 3-explained.png)"
LAYERS = Setting("layers", SWITCH, "draw only the layers and their shapes, in layers.png")
FLAGS = {"flags": [CHECKPOINT, Setting("output", PATH, OUTPUT_HELP), LAYERS]}


def main(arguments: list[str], console: Console) -> int:
    given, names = parse(arguments, console, "PICTURE", FLAGS)
    if given.get("layers"):
        return _draw_layers(given, names, console)
    if len(names) != 1:
        raise InputError(f"name one picture: {console.command('explain', '3.png')}")
    picture = Path(names[0])
    if not picture.exists():
        raise InputError(f"{picture}: no such file")
    output = figure_path(given.get("output", f"{picture.stem}-explained.png"))
    checkpoint = choose_checkpoint(given.get("checkpoint"), console.checkpoints)
    protect([picture, *files_of(checkpoint.prefix)], output)
    predictor = load_predictor(checkpoint)
    from mnist_cnn.figures.explanation import draw_explanation

    try:
        result = predictor.predict(picture)
    except InputError as error:
        raise InputError(f"{picture}: {error}") from error
    print(line(names[0], result))
    if not result.digits:
        raise InputError(f"{picture}: it holds only words, so the network saw nothing")
    draw_explanation(predictor, picture, result, output)
    note(f"Figure: {output}")
    return 0


def _draw_layers(given: Choices, names: list[str], console: Console) -> int:
    if names:
        raise InputError("--layers takes no picture; name the model with --checkpoint")
    output = figure_path(given.get("output", "layers.png"))
    checkpoint = choose_checkpoint(given.get("checkpoint"), console.checkpoints)
    protect(files_of(checkpoint.prefix), output)
    predictor = load_predictor(checkpoint)
    from mnist_cnn.figures.layers import draw_layers

    draw_layers(predictor.model, Path(predictor.design.network).name, output)
    note(f"Figure: {output}")
    return 0
