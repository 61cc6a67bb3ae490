"""An anchor-free detector with a mask branch on RoIAlign features, after FCOS and Mask R-CNN."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from mlaudit_reference import Hyperparameters

from ..torch_layers import conv_norm
from . import CANVAS, CLASSES, MASK_SIZE

_STRIDE, _DETECTIONS = 4, 4
_CENTRE_RADIUS = 4.0
"""Cells this many pixels from an object's centre, or fewer, have to predict it."""


def _stage(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    return nn.Sequential(conv_norm(inputs, outputs, 3, stride), nn.ReLU())


def _ticks(count: int, device: torch.device) -> Tensor:
    return (torch.arange(count, device=device) + 0.5) / count


def _sample(maps: Tensor, xs: Tensor, ys: Tensor) -> Tensor:
    """Bilinear samples of each map on the grid of its xs and ys, which run from 0 to 1."""
    shape = (len(maps), ys.shape[1], xs.shape[1])
    grid = torch.stack([xs[:, None, :].expand(shape), ys[:, :, None].expand(shape)], 3)
    return functional.grid_sample(maps.float(), 2 * grid - 1, align_corners=False)


def _roi_align(maps: Tensor, boxes: Tensor) -> Tensor:
    start, end = (boxes[:, :, None] / CANVAS).chunk(2, 1)
    return _sample(maps, *(start + (end - start) * _ticks(MASK_SIZE, boxes.device)).unbind(1))


def _paste(masks: Tensor, boxes: Tensor) -> Tensor:
    start, end = (boxes[:, :, None] / CANVAS).chunk(2, 1)
    return _sample(masks, *((_ticks(CANVAS, boxes.device) - start) / (end - start + 1e-6)).unbind(1))


def _iou(first: Tensor, second: Tensor) -> Tensor:
    sides = torch.minimum(first[..., 2:], second[..., 2:]) - torch.maximum(first[..., :2], second[..., :2])
    overlap = sides.clamp(min=0).prod(-1)
    areas = (first[..., 2:] - first[..., :2]).prod(-1) + (second[..., 2:] - second[..., :2]).prod(-1)
    return overlap / (areas - overlap + 1e-6)


class Model(nn.Module):
    cells: Tensor

    def __init__(self, hyperparameters: Hyperparameters) -> None:
        super().__init__()
        width = hyperparameters["model_width"]
        self.stem = _stage(1, width // 2, 2)
        self.fine = _stage(width // 2, 2 * width, 2)
        self.coarse = nn.Sequential(_stage(2 * width, 3 * width, 2), _stage(3 * width, 2 * width))
        self.head = _stage(2 * width, 2 * width)
        self.outputs = nn.Conv2d(2 * width, CLASSES + 4, 1)
        self.mask_head = nn.Sequential(
            nn.Conv2d(width // 2 + 1, width // 2, 3, padding=1), nn.ReLU(), nn.Conv2d(width // 2, 1, 1)
        )
        assert self.outputs.bias is not None
        nn.init.constant_(self.outputs.bias[:CLASSES], -4)  # nearly every cell is background
        centres = CANVAS * _ticks(CANVAS // _STRIDE, torch.device("cpu"))
        self.register_buffer("cells", torch.cartesian_prod(centres, centres).flip(1))
        self.to(memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, images: Tensor) -> tuple[Tensor, ...]:
        """Boxes, classes, masks and scores of the best detections, after non-maximum suppression."""
        stem, logits, cell_boxes = self._detect(images)
        cell_scores, cell_classes = logits.sigmoid().max(2)
        scenes = torch.arange(len(images), device=images.device)
        detections = []
        for _ in range(_DETECTIONS):
            scores, best = cell_scores.max(1)
            boxes = cell_boxes[scenes, best]
            masks = _paste(self._masks(images, stem, boxes).sigmoid(), boxes)[:, 0] > 0.5
            detections.append((boxes, cell_classes[scenes, best], masks, scores))
            cell_scores = cell_scores * (_iou(cell_boxes, boxes[:, None]) < 0.3)
        return tuple(torch.stack(column, 1) for column in zip(*detections, strict=True))

    def loss(self, images: Tensor, boxes: Tensor, classes: Tensor, masks: Tensor) -> Tensor:
        stem, logits, cell_boxes = self._detect(images)
        centres = (boxes[..., :2] + boxes[..., 2:]) / 2
        distances = (self.cells[:, None] - centres[:, None]).abs().amax(3)
        distance, nearest = distances.masked_fill(classes[:, None] < 0, torch.inf).min(2)
        scene, cell = (distance <= _CENTRE_RADIUS).nonzero(as_tuple=True)
        owner = nearest[scene, cell]

        wanted = torch.zeros_like(logits)
        wanted[scene, cell, classes[scene, owner]] = 1
        entropy = functional.binary_cross_entropy_with_logits(logits, wanted, reduction="none")
        focal_loss = (entropy * (logits.sigmoid() - wanted).square()).sum() / len(scene)
        box_loss = 1 - _iou(cell_boxes[scene, cell], boxes[scene, owner]).mean()
        # One mask a scene is enough to learn from, and the first place is never empty.
        mask_loss = functional.binary_cross_entropy_with_logits(
            self._masks(images, stem, boxes[:, 0]), _roi_align(masks[:, :1], boxes[:, 0])
        )
        return focal_loss + 2 * box_loss + mask_loss

    def _detect(self, images: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Early features, and each cell's class logits and box."""
        stem = self.stem(images[:, None])
        fine = self.fine(stem)
        pyramid = fine + functional.interpolate(self.coarse(fine), scale_factor=2)
        logits, reach = self.outputs(self.head(pyramid)).float().flatten(2).mT.split([CLASSES, 4], 2)
        reach = 2 * _STRIDE * functional.softplus(reach)
        return stem, logits, torch.cat([self.cells - reach[..., :2], self.cells + reach[..., 2:]], 2)

    def _masks(self, images: Tensor, stem: Tensor, boxes: Tensor) -> Tensor:
        regions = torch.cat([_roi_align(images[:, None], boxes), _roi_align(stem, boxes)], 1)
        logits: Tensor = self.mask_head(regions).float()
        return logits
