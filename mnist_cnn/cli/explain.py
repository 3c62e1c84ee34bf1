"""`explain`: one figure of what the network sees in a picture."""

from pathlib import Path

from mnist_cnn.cli.answers import line
from mnist_cnn.cli.console import Console, note
from mnist_cnn.cli.options import CHECKPOINT, figure_path, parse, protect
from mnist_cnn.cli.startup import load_predictor
from mnist_cnn.errors import InputError
from mnist_cnn.settings import PATH, Setting
from mnist_cnn.storage.finding import choose_checkpoint, files_of

OUTPUT_HELP = "where to save it: .png, .svg or .pdf (default for 3.png: 3-explained.png)"
FLAGS = {"flags": [CHECKPOINT, Setting("output", PATH, OUTPUT_HELP)]}


def main(arguments: list[str], console: Console) -> int:
    given, names = parse(arguments, console, "PICTURE", FLAGS)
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
    draw_explanation(predictor, picture, result, output)
    note(f"Figure: {output}")
    return 0
