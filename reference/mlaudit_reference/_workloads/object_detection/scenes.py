"""Generated scenes: real digits at random places, among noise and scraps of other digits."""

import numpy as np

from mlaudit_reference import Array, Arrays

from . import CANVAS, MOST_OBJECTS

_INK = 0.3
_SCRAPS, _SCRAP_SIZE = 4, 5


class Scenes:
    def __init__(self, images: Array, labels: Array) -> None:
        self._images, self._labels = images, labels
        self._glyphs = [_cropped(image) for image in images]

    def draw(self, rng: np.random.Generator, count: int) -> Arrays:
        """Images, and each object's box (x0, y0, x1, y1), class and mask. An empty place has class -1."""
        images = 0.25 * rng.random((count, CANVAS, CANVAS), np.float32)
        boxes = np.zeros((count, MOST_OBJECTS, 4), np.float32)
        classes = np.full((count, MOST_OBJECTS), -1, np.int64)
        masks = np.zeros((count, MOST_OBJECTS, CANVAS, CANVAS), bool)
        for scene, image in enumerate(images):
            self._scatter_scraps(rng, image)
            for place, digit in enumerate(rng.integers(len(self._glyphs), size=MOST_OBJECTS)):
                glyph = self._glyphs[digit]
                height, width = glyph.shape
                top, left = int(rng.integers(CANVAS - height + 1)), int(rng.integers(CANVAS - width + 1))
                area = np.s_[top : top + height, left : left + width]
                if masks[scene].any(0)[area].any():
                    continue
                np.maximum(image[area], glyph * rng.uniform(0.6, 1), out=image[area])
                boxes[scene, place] = left, top, left + width, top + height
                classes[scene, place] = self._labels[digit]
                masks[scene, place][area] = glyph > _INK
        return images, boxes, classes, masks

    def _scatter_scraps(self, rng: np.random.Generator, image: Array) -> None:
        limits = [len(self._images), 12, 12, CANVAS - _SCRAP_SIZE, CANVAS - _SCRAP_SIZE]
        for digit, row, column, top, left in rng.integers(limits, size=(_SCRAPS, len(limits))).tolist():
            scrap = self._images[digit, 6 + row :, 6 + column :][:_SCRAP_SIZE, :_SCRAP_SIZE]
            area = image[top : top + _SCRAP_SIZE, left : left + _SCRAP_SIZE]
            np.maximum(area, scrap, out=area)


def _cropped(image: Array) -> Array:
    rows, columns = np.nonzero(image > _INK)
    return image[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
