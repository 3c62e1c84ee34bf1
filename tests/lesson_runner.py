"""Run a lesson's code, and check the output and the pictures shown after each block.

After changing a lesson or the shipped model, write them anew, in both languages:

    python tests/lesson_runner.py --update lessons/2-convolution.md
"""

import contextlib
import io
import os
import re
import sys
from pathlib import Path

import numpy as np
from PIL import Image

BLOCK = re.compile(
    r"```python\n(?P<code>(?s:.*?))```\n(\n```text\n(?P<output>(?s:.*?))```\n)?"
    r"(?P<link>\n!\[.*\]\((?P<picture>.*)\)\n)?"
)
MEASURED = re.compile(r"(-?\d+\.\d*|\d+%)")


def same_output(shown, printed):
    """Words and whole numbers exactly; decimals and percentages as far as CPUs may differ."""
    a, b = MEASURED.split(shown), MEASURED.split(printed)
    if a[::2] != b[::2]:
        return False
    for x, y in zip(a[1::2], b[1::2], strict=True):
        room = 3 if "%" in x else 1.01 * 10 ** -max(1, len(x.partition(".")[2]))
        if abs(float(x.rstrip("%")) - float(y.rstrip("%"))) > room:
            return False
    return True


def same_picture(a, b):
    a, b = (np.asarray(Image.open(file).convert("L").resize((32, 16)), float) for file in (a, b))
    return np.abs(a - b).mean() < 4


def run(lesson, update):
    os.chdir(lesson.parent.parent)  # as if pasted into a file in the project's folder
    sys.path.insert(0, os.getcwd())
    from mnist_cnn.cli.startup import import_tensorflow

    import_tensorflow()
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    plt.rcParams.update({"figure.figsize": (6, 3.4), "figure.constrained_layout.use": True})
    plt.show = lambda: None
    names = {}

    def run_block(block):
        with contextlib.redirect_stdout(io.StringIO()) as captured:
            exec(block["code"], names)
        printed = re.sub(r" +\n", "\n", captured.getvalue())
        assert len(plt.get_fignums()) == bool(block["picture"]), f"picture?\n{block['code']}"
        if block["picture"]:
            picture = lesson.parent / block["picture"]
            plt.savefig(drawn := picture if update else io.BytesIO(), dpi=90)
            plt.close()
            assert same_picture(drawn, picture), f"{block['picture']} is out of date"
        assert update or same_output(block["output"] or "", printed), f"{block[0]}\n{printed}"
        output = f"\n```text\n{printed}```\n" if printed else ""
        return f"```python\n{block['code']}```\n{output}{block['link'] or ''}"

    text, count = BLOCK.subn(run_block, lesson.read_text(encoding="utf-8"))
    assert count
    if update:
        lesson.write_text(text, encoding="utf-8", newline="\n")
        chinese = lesson.parent / "zh-CN" / lesson.name
        if chinese.exists():
            text = with_blocks_of(text, chinese.read_text(encoding="utf-8"))
            chinese.write_text(text, encoding="utf-8", newline="\n")


def with_blocks_of(english, chinese):
    """The Chinese lesson, with the English one's code, outputs and pictures."""
    blocks = BLOCK.finditer(english)

    def copied(own):
        block = next(blocks)
        link = re.sub(r"\]\(.*", f"](../{block['picture']})", own["link"] or "")
        return block[0].removesuffix(block["link"] or "") + link

    return BLOCK.sub(copied, chinese)


if __name__ == "__main__":
    for path in [Path(name).resolve() for name in sys.argv[1:] if name != "--update"]:
        run(path, "--update" in sys.argv)
