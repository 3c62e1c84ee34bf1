"""The checks of the exercises that need no TensorFlow."""

import numpy as np
from scipy import ndimage, signal, special

from checking.expect import Answer, expect, require
from checking.language import say


def convolve(answer: Answer, rng: np.random.Generator) -> None:
    for side, size, stride in ((4, 2, 1), (6, 3, 2), (7, 3, 2), (9, 2, 3)):
        picture, kernel = rng.normal(size=(side, side)).round(1), rng.integers(-2, 3, (size, size))
        everywhere = signal.correlate2d(picture, kernel, "valid")
        wanted = everywhere[::stride, ::stride]
        slips = {
            "Move `stride` cells at a time.": everywhere,
            "The last place is missing: there are (h - f) // s + 1 each way.": wanted[:-1, :-1],
            "Do not turn the kernel round.": signal.convolve2d(picture, kernel, "valid")[
                ::stride, ::stride
            ],
            "Rows and columns are swapped.": wanted.T,
            "Your result holds only whole numbers.": np.trunc(wanted),
        }
        case = say(
            "a {side}x{side} picture, a {size}x{size} kernel and stride {stride}",
            side=side,
            size=size,
            stride=stride,
        )
        expect(case, answer(picture.copy(), kernel, stride), wanted, slips)


def max_pool(answer: Answer, rng: np.random.Generator) -> None:
    for side in (4, 3, 6, 5, 1, 8):
        picture = rng.permutation(side**2).reshape(side, side) - side**2.0
        picture = picture / 2 if side % 2 else -picture
        half = (side + 1) // 2
        windows = np.pad(picture, (0, side % 2), constant_values=np.nan).reshape(half, 2, half, 2)
        wanted = np.nanmax(windows, axis=(1, 3))
        slips = {
            "Take the largest of each window, not the mean.": np.nanmean(windows, axis=(1, 3)),
            "Cells beyond the edge are not zeros: ignore them.": np.nan_to_num(windows).max((1, 3)),
            "The last window hangs over the edge, and still counts.": wanted[:-1, :-1],
        }
        expect(f"\n{picture}\n", answer(picture.copy()), wanted, slips)


def cross_entropy(answer: Answer, rng: np.random.Generator) -> None:
    usual = [rng.uniform(-3, 3, count).round(2).tolist() for count in (3, 4)]
    for scores in (*usual, [1000.0, 0.0, 0.0], [-900.0, -902.0]):
        for label in (0, 1):
            with np.errstate(all="ignore"):
                got = answer(np.array(scores), label)
            require(
                got is None or np.isfinite(got).all(),
                "it breaks for {scores}. Subtract the largest score, and use"
                " log(a/b) = log a - log b.",
                scores=scores,
            )
            wanted = -special.log_softmax(scores)[label]
            slips = {
                "The minus sign is missing.": -wanted,
                "That is the probability. Take minus its logarithm.": np.exp(-wanted),
                "Use the natural logarithm, np.log.": wanted / np.log(10),
            }
            case = say("scores {scores} and label {label}", scores=scores, label=label)
            expect(case, got, wanted, slips)


def count_parameters(answer: Answer, rng: np.random.Generator) -> None:
    for sizes in ((5, 32, 64, 1024), *rng.integers(2, 40, (2, 4)).tolist()):
        size, first, second, hidden = sizes
        convolutions = size * size * (first + first * second)
        biases, output = first + second + hidden + 10, hidden * 10
        wanted = convolutions + 7 * 7 * second * hidden + output + biases
        slips = {
            "Every filter and every unit has a bias too.": wanted - biases,
            "The ten output units have biases too.": wanted - 10,
            "The output layer is missing.": wanted - output - 10,
            "The second layer's kernels have a layer for each of the first one's maps.": (
                wanted - size * size * (first - 1) * second
            ),
            "There are two poolings, so the maps are 7x7.": wanted
            + (14**2 - 7**2) * second * hidden,
        }
        expect(str(sizes), answer(*sizes), wanted, slips)


def dropout(answer: Answer, rng: np.random.Generator) -> None:
    for keep_prob, shape in ((0.8, (40_000,)), (0.25, (200, 200)), (1.0, (3, 4))):
        given = rng.uniform(1, 2, shape)
        got, again = answer(given.copy(), keep_prob), answer(given.copy(), keep_prob)
        require(got is not None, "your function returned nothing. Is a `return` missing?")
        require(np.shape(got) == shape, "the shape has changed. Set activations to 0; remove none.")
        kept = np.asarray(got) != 0
        require(
            abs(kept.mean() - keep_prob) < 0.02,
            "at keep_prob {keep_prob}, {share:.0%} of the activations were kept.",
            keep_prob=keep_prob,
            share=kept.mean(),
        )
        slips = {"Divide those that are kept by keep_prob.": given * kept}
        expect(f"keep_prob {keep_prob}", got, given * kept / keep_prob, slips)
        if keep_prob < 1:
            same = np.mean(kept == (np.asarray(again) != 0))
            require(same < 0.9, "the same ones are dropped every time. Choose them at random.")
            beside = np.corrcoef(kept.flat[1:], kept.flat[:-1])[0, 1]
            below = np.corrcoef(kept.flat[200:], kept.flat[:-200])[0, 1]
            require(max(beside, below) < 0.1, "choose for each activation by itself.")


def centre_of_mass(answer: Answer, rng: np.random.Generator) -> None:
    for ink in (
        [[0, 0, 1.0], [0, 0, 0]],
        [[1.0, 0, 0], [0, 0.5, 0.25]],
        rng.integers(1, 9, (3, 4)) / 4,
    ):
        wanted = np.array(ndimage.center_of_mass(np.array(ink)))
        slips = {
            "The row comes first, then the column.": wanted[::-1],
            "Grey pixels weigh less than white ones.": ndimage.center_of_mass(np.array(ink) > 0),
            "Divide by the total ink.": wanted * np.sum(ink),
            "Rows and columns count from 0.": wanted + 1,
        }
        expect(f"\n{np.array(ink)}\n", answer(np.array(ink)), wanted, slips)
