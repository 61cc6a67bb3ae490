"""COCO's average precision over IoU 0.50 to 0.95, for boxes and for masks."""

import contextlib
import io
from typing import Any

import numpy as np
from pycocotools import mask as coco_mask
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from mlaudit_reference import Array, Arrays, Hyperparameters, Metrics, Predict

from ..common import DATA_SEED
from ..mnist import load_digits
from . import CANVAS, CLASSES
from .scenes import Scenes


def _coco(boxes: Array, classes: Array, masks: Array, scores: Array) -> Any:
    objects = [(int(scene), int(place)) for scene, place in np.argwhere(classes >= 0)]
    coco = COCO()
    coco.dataset = {
        "images": [{"id": scene, "height": CANVAS, "width": CANVAS} for scene in range(len(boxes))],
        "categories": [{"id": digit} for digit in range(CLASSES)],
        "annotations": [
            {
                "id": number,
                "image_id": at[0],
                "category_id": int(classes[at]),
                "bbox": [*boxes[at][:2].tolist(), *(boxes[at][2:] - boxes[at][:2]).tolist()],
                "segmentation": coco_mask.encode(np.asfortranarray(masks[at], np.uint8)),
                "area": int(masks[at].sum()),
                "score": float(scores[at]),
                "iscrowd": 0,
            }
            for number, at in enumerate(objects, start=1)
        ],
    }
    coco.createIndex()
    return coco


def _average_precision(truth: Any, found: Any, kind: str) -> float:
    evaluation = COCOeval(truth, found, kind)
    evaluation.params.areaRng, evaluation.params.maxDets = evaluation.params.areaRng[:1], [100]  # all sizes
    evaluation.evaluate()
    evaluation.accumulate()
    return float(evaluation.eval["precision"].mean())


class Task:
    train_samples, eval_samples = 1024, 150

    def __init__(self, hyperparameters: Hyperparameters) -> None:
        training, held_out = load_digits()
        self._scenes = Scenes(*training)
        images, boxes, classes, masks = Scenes(*held_out).draw(
            np.random.default_rng(DATA_SEED), self.eval_samples
        )
        self.eval_inputs: Arrays = (images,)
        self._objects = boxes, classes, masks
        with contextlib.redirect_stdout(io.StringIO()):  # pycocotools narrates
            self._truth = _coco(*self._objects, np.ones(classes.shape))

    def epoch(self, rng: np.random.Generator, predict: Predict) -> Arrays:
        return self._scenes.draw(rng, self.train_samples)

    def evaluate(self, predict: Predict) -> Metrics:
        detections = predict(*self.eval_inputs)
        with contextlib.redirect_stdout(io.StringIO()):
            found = _coco(*detections)
            return {
                "BBOX": _average_precision(self._truth, found, "bbox"),
                "SEGM": _average_precision(self._truth, found, "segm"),
            }
