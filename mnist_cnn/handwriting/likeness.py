"""Whether a prepared character looks like one of a few remembered ones.

A network names a class for anything, often firmly. So a model keeps thumbnails of the drawings
that it was taught, and is sure of a new shape only if that looks like one of them.
"""

import numpy as np
from scipy import ndimage

Thumbnails = dict[str, list[str]]  # each is 14x14 grey levels, written as hexadecimal digits
MOST_REMEMBERED = 40  # of each class
BLUR = 1.3  # pixels, so that strokes need not coincide
ALIKE = 0.85  # the correlation of two thumbnails


def with_thumbnails(taught: Thumbnails, names: list[str], images: np.ndarray) -> Thumbnails:
    """Add some images of [28, 28, 1], each under the name of its class. The newest come first."""
    result, labels = dict(taught), np.array(names)
    for name in dict.fromkeys(names):
        newest = images[labels == name][-MOST_REMEMBERED:]
        thumbnails = [_as_thumbnail(image) for image in newest] + taught.get(name, [])
        without_repeats = list(dict.fromkeys(thumbnails))
        result[name] = without_repeats[:MOST_REMEMBERED]
    return result


def looks_like(image: np.ndarray, thumbnails: list[str]) -> bool:
    if not thumbnails:
        return False
    remembered = [[int(level, 16) for level in thumbnail] for thumbnail in thumbnails]
    correlations = np.corrcoef(_blurred(image), remembered)[0, 1:]  # with each thumbnail
    return bool(correlations.max() > ALIKE)


def _as_thumbnail(image: np.ndarray) -> str:
    return "".join(f"{int(level) // 16:x}" for level in _blurred(image))


def _blurred(image: np.ndarray) -> np.ndarray:
    blurred = ndimage.gaussian_filter(image[..., 0].astype(float), BLUR)
    return blurred[::2, ::2].ravel()  # [14 * 14]
