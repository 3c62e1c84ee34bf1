"""`explain`: one figure of what the network sees in a picture."""

from pathlib import Path

from mnist_cnn.cli.answers import line
from mnist_cnn.cli.console import CHECKPOINT, FIGURE, Console, note, output_path
from mnist_cnn.cli.startup import load_predictor
from mnist_cnn.errors import InputError, errors_in
from mnist_cnn.settings import PATH, SWITCH, Choices, Setting
from mnist_cnn.storage.finding import files_of

USAGE = "PICTURE"
OUTPUT = Setting("output", PATH, "where to save it: .png, .svg or .pdf", "NAME-explained.png")
LAYERS = Setting("layers", SWITCH, "draw only the layers and their shapes, in layers.png")
FLAGS = {"flags": [CHECKPOINT, OUTPUT, LAYERS]}


def main(flags: Choices, names: list[str], console: Console) -> None:
    if len(names) != (0 if flags.get("layers") else 1):
        raise InputError(f"name one picture, or --layers: {console.command('explain', '3.png')}")
    if names and not Path(names[0]).exists():
        raise InputError(f"{names[0]}: no such file")
    checkpoint = console.chosen_model(flags)
    name = flags.get("output", f"{Path(names[0]).stem}-explained.png" if names else "layers.png")
    output = output_path(name, FIGURE, [*map(Path, names), *files_of(checkpoint.prefix)])
    predictor = load_predictor(checkpoint)
    from mnist_cnn.figures.explanation import draw_explanation
    from mnist_cnn.figures.layers import draw_layers
    from mnist_cnn.finder.search import search
    from mnist_cnn.finder.views import load_picture

    if names:
        with errors_in(names[0]):
            found = search(load_picture(names[0])) if predictor.design.digits else None
            result = predictor.read_findings(found) if found else predictor.predict(names[0])
            print(line(names[0], result))
            if not result.digits:
                raise InputError("it holds only words, so the network saw nothing")
        draw_explanation(predictor, Path(names[0]), found, result, output)
    else:
        draw_layers(predictor.model, Path(predictor.design.network).name, output)
    note(f"Figure: {output}")
