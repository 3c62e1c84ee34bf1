"""The confusion matrix, beside the mistakes that the model was surest of."""

from collections import Counter
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from mnist_cnn.figures.style import ORANGE, saved_figure, shorten, show_picture
from mnist_cnn.reading.answers import percent
from mnist_cnn.reading.scoring import WORST, Score

MOST_LABELS = 20


def draw_mistakes(score: Score, path: Path) -> None:
    with saved_figure(path, 13, 6.4) as figure:
        figure.suptitle(f"{score.accuracy:.2%} of {score.count:,} pictures right", fontsize=16)
        score = score.characters or score
        left, right = figure.subfigures(1, 2, squeeze=False).flat
        _draw_matrix(left.subplots(), score)
        right.suptitle("The surest mistakes: truth → answer" if score.worst else "No mistakes")
        places = right.add_gridspec(4, WORST // 4)
        for number, (confidence, truth, answer, image) in enumerate(score.worst):
            gap = " " if len(truth + answer) < 8 else "\n"
            title = f"{shorten(truth, 11)} →{gap}{shorten(answer, 11)}\n{percent(confidence)}"
            show_picture(right.add_subplot(places[number]), image, title, vmin=0, vmax=255)


def _draw_matrix(axes: Axes, score: Score) -> None:
    trouble: Counter[str] = Counter()
    for (truth, answer), count in score.confusion.items():
        trouble.update(dict.fromkeys((truth, answer), count * (truth != answer)))
    names = sorted(name for name, _ in trouble.most_common(MOST_LABELS))
    counts = np.array([[score.confusion[truth, answer] for answer in names] for truth in names])
    axes.imshow(np.sqrt(counts), cmap="Blues", vmin=0, vmax=2 * np.sqrt(counts.max()))
    for row, column in np.argwhere(counts):
        colour, size = "black" if row == column else ORANGE, 10 if len(names) < 14 else 7
        axes.text(column, row, counts[row, column], c=colour, size=size, ha="center", va="center")
    labels = [shorten(name) for name in names]
    axes.set_xticks(range(len(names)), labels, rotation=90 * (max(map(len, names)) > 3))
    axes.set_yticks(range(len(names)), labels)
    part = f" (the {MOST_LABELS} hardest labels)" if len(trouble) > MOST_LABELS else ""
    axes.set(title=f"Confusion matrix{part}", xlabel="answer", ylabel="truth")
