"""Support vector machines on digits, with the C = 10 that is usual for MNIST."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import ndimage
from skimage.feature import hog
from skimage.measure import moments_central
from sklearn.svm import SVC

from mlaudit_reference import Array, Predict, Task
from mlaudit_reference._workloads.mnist import load_digits


def deskewed(image: Array) -> Array:
    """Sheared so that the ink stands upright, with its centre of mass in the middle."""
    moments = moments_central(image, order=2)
    shear = np.array([[1, 0], [moments[1, 1] / moments[2, 0], 1]])
    offset = ndimage.center_of_mass(image) - shear @ (np.array(image.shape) - 1) / 2
    return ndimage.affine_transform(image, shear, offset, order=1)


def pixels(images: Array) -> Array:
    return images.reshape(len(images), -1)


def gradient_histograms(images: Array) -> Array:
    return np.stack([hog(image, pixels_per_cell=(4, 4), cells_per_block=(2, 2)) for image in images])


def virtual_svm(features: Callable[[Array], Array], task: Task) -> Predict:
    """Fitted again on its support vectors, each shifted by a pixel (DeCoste and Schölkopf, 2002)."""
    (images, labels), _ = load_digits()  # an epoch has only copies that are shifted at random
    images = np.stack([deskewed(image) for image in images])
    support = SVC(C=10).fit(features(images), labels).support_
    shifts = [(0, 0), (0, 1), (0, -1), (1, 0), (-1, 0)]
    shifted = np.concatenate([np.roll(images[support], shift, (1, 2)) for shift in shifts])
    svm = SVC(C=10).fit(features(shifted), np.tile(labels[support], len(shifts)))
    return lambda images: (svm.decision_function(features(np.stack([deskewed(image) for image in images]))),)


METHODS = {
    "RBF SVM on deskewed pixels, with shifted copies": partial(virtual_svm, pixels),
    "RBF SVM on HOG of deskewed images, with shifted copies": partial(virtual_svm, gradient_histograms),
}
