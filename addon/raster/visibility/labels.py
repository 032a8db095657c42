"""Masks, boxes, points and visibility, read off a view."""

from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Ints
from .measures import BOX, HIDDEN, HIDER, PIXELS, POINT, WHOLE_BOX, measure
from .screen import NOTHING
from .view import View

Box = tuple[int, int, int, int]


@dataclass(frozen=True)
class Label:
    """What the picture shows of one item. Boxes are on pixel edges; all are None where there is no pixel."""

    pixels: int
    bbox: Box | None
    unoccluded_bbox: Box | None
    visible_fraction: float
    point: tuple[int, int] | None
    in_frame: bool
    # The name of the item that hides the most of this one.
    hidden_by: str | None

    @property
    def center(self) -> tuple[float, float]:
        x0, y0, x1, y1 = self.bbox or (0, 0, 0, 0)
        return (x0 + x1) / 2, (y0 + y1) / 2

    @property
    def length(self) -> int:
        x0, y0, x1, y1 = self.bbox or (0, 0, 0, 0)
        return max(x1 - x0, y1 - y0)


@dataclass(frozen=True)
class Labels:
    """The labels of a whole picture."""

    # By item name, for objects and signs.
    items: dict[str, Label]
    # (height, width) uint16: the id of the object at each pixel's centre, else 0.
    mask: Ints


def label(view: View) -> Labels:
    items = view.scene.items
    mask, table = measure(view)
    labels, in_frame, labelled = {}, view.in_frame.tolist(), np.flatnonzero(view.labelled)
    for index, row in zip(labelled.tolist(), table[labelled].tolist(), strict=True):
        pixels, unoccluded = row[PIXELS], row[PIXELS] + row[HIDDEN]
        labels[items[index].name] = Label(
            pixels,
            tuple(row[BOX : BOX + 4]) if pixels else None,
            tuple(row[WHOLE_BOX : WHOLE_BOX + 4]) if unoccluded else None,
            pixels / max(unoccluded, 1),
            tuple(row[POINT : POINT + 2]) if pixels else None,
            in_frame[index],
            None if row[HIDER] == NOTHING else items[row[HIDER]].name,
        )
    return Labels(labels, mask)
