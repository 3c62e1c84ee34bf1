"""How well each generated scene in tests/scenes.py is read.

Tune on the default, which writes with MNIST's training digits. `--test` only reports.
"""

import argparse
import runpy
import sys
from itertools import chain
from pathlib import Path

from mnist_cnn.cli.startup import load_predictor
from mnist_cnn.cli.tables import cell_text
from mnist_cnn.data.mnist import load_mnist
from mnist_cnn.errors import InputError
from mnist_cnn.storage.finding import PRETRAINED, find_checkpoint

TESTS = Path(__file__).parent.parent / "tests"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("--test", action="store_true", help="test digits, and other seeds")
    flags = parser.parse_args()
    sys.path.insert(0, str(TESTS))
    scenes = runpy.run_path(str(TESTS / "scenes.py"))
    predictor, mnist = load_predictor(find_checkpoint(PRETRAINED)), load_mnist()
    examples, first_seed = (mnist.test, 10_000) if flags.test else (mnist.train, 0)

    for name in scenes["SCENES"]:
        pictures, texts = zip(
            *scenes["variations"](name, examples, flags.count, first_seed), strict=True
        )
        right = sure = wrongly_sure = 0
        for result, text in zip(predictor.predict_many(pictures), texts, strict=True):
            if not isinstance(result, InputError):
                right += result.text == text if text else not result.sure
                sure += result.sure
                wrongly_sure += result.sure and result.text != text
            else:
                right += not text
        shares = f"right {right / flags.count:4.0%}, sure {sure / flags.count:4.0%}"
        print(f"{name:24}{shares}, sure but wrong {wrongly_sure}", flush=True)

    for name, make_table in scenes["TABLES"].items():
        shapes = cells = right = unmarked = 0
        for seed in range(first_seed, first_seed + flags.count):
            picture, truth = make_table(scenes["Writer"](examples, [99, seed]))
            read = [[cell_text(cell) for cell in row] for row in predictor.read_table(picture)]
            cells += sum(map(len, truth))
            if list(map(len, read)) == list(map(len, truth)):
                shapes += 1
                for text, wanted in zip(chain(*read), chain(*truth), strict=True):
                    right += wanted in (text, text.removesuffix("?"))
                    unmarked += text != wanted and not text.endswith("?")
        print(
            f"{name:24}rows and columns right {shapes / flags.count:4.0%}, cells right"
            f" {right / cells:.1%}, wrong without a ? {unmarked / cells:.2%}"
        )


if __name__ == "__main__":
    main()
