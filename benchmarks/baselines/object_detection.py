"""Connected components of ink as proposals, and a kernel classifier that names or rejects each."""

from collections.abc import Callable

import numpy as np
from image_classification import deskewed, gradient_histograms
from scipy import ndimage
from sklearn.kernel_ridge import KernelRidge
from training_data import draw_epochs

from mlaudit_reference import Array, Arrays, Predict, Task
from mlaudit_reference._workloads.object_detection import CLASSES

FEWEST_PIXELS = 15
MOST_DETECTIONS = 8


def components(ink: Array) -> list[Array]:
    numbers, count = ndimage.label(ink, np.ones((3, 3)))
    masks = (numbers == number for number in range(1, count + 1))
    return [mask for mask in masks if mask.sum() >= FEWEST_PIXELS]


def box(mask: Array) -> tuple[int, int, int, int]:
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def overlaps(mask: Array, others: Array) -> Array:
    return (mask & others).sum((1, 2)) / (mask | others).sum((1, 2))


def proposals(images: Array, ink: Array) -> tuple[list[tuple[int, Array]], Array]:
    """The scene and mask of each component, and the features of its ink, centred like an MNIST digit."""
    found = [(scene, mask) for scene in range(len(images)) for mask in components(ink[scene])]
    glyphs = [deskewed(images[scene] * mask / images[scene][mask].max()) for scene, mask in found]
    return found, gradient_histograms(np.stack(glyphs)[:, 10:-10, 10:-10])


def detector(find_ink: Callable[[Array], Array], images: Array, classes: Array, masks: Array) -> Predict:
    found, features = proposals(images, find_ink(images))
    # The target is the overlap with a digit of each class, so that well cut proposals rank first.
    targets = [
        overlaps(mask, masks[scene]) @ (classes[scene, :, None] == np.arange(CLASSES))
        for scene, mask in found
    ]
    gamma = 1 / features.var(0).sum()  # scikit-learn's default for an SVM
    model = KernelRidge(alpha=0.1, kernel="rbf", gamma=gamma).fit(features, np.float32(targets))

    def predict(images: Array) -> Arrays:
        found, features = proposals(images, find_ink(images))
        shape = len(images), max(np.bincount([scene for scene, _ in found]))
        boxes, classes, scores = np.zeros((*shape, 4)), np.full(shape, -1), np.zeros(shape)
        masks = np.zeros((*shape, *images.shape[1:]), bool)
        for (scene, mask), by_class in zip(found, model.predict(features), strict=True):
            at = scene, (classes[scene] >= 0).sum()
            boxes[at], classes[at], masks[at], scores[at] = box(mask), by_class.argmax(), mask, by_class.max()
        return boxes, classes, masks, scores

    return predict


def threshold(task: Task) -> Predict:
    images, _, classes, masks = draw_epochs(task, 3)
    level = max(np.arange(0.1, 0.6, 0.01), key=lambda level: np.mean((images > level) == masks.any(1)))
    return detector(lambda images: images > level, images, classes, masks)


METHODS = {"threshold, connected components, kernel ridge on HOG": threshold}
