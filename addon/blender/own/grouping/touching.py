"""Find which parts touch."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from ....geometry.arrays import Floats, Ints
from ....geometry.boxtree import meeting_boxes
from ....geometry.islands import find_islands
from ....geometry.transform import transform
from ...convert.evaluated import Part
from ...convert.meshes import triangle_tree

# Surfaces touch if they come this near, as a share of the smaller part's size.
GAP = 1e-3
# A contact that is no wider than this many gaps is a single point.
POINT = 10


def touching_groups(parts: Sequence[Part]) -> Ints:
    """Number the groups of parts that touch. Parts that meet at a single point, as balls in a row do, stay apart."""
    points = [transform(part.matrix, part.mesh.vertices) for part in parts]
    low, high = (np.array([extreme(each, axis=0) for each in points]).reshape(-1, 3) for extreme in (np.min, np.max))
    gaps = GAP * np.linalg.norm(high - low, axis=1)

    @cache
    def tree(index: int) -> Any:
        # Faces that only lie against each other do not cross, until the parts have grown a little.
        middle = (low[index] + high[index]) / 2
        grown = middle + (points[index] - middle) * (1 + GAP / 2)
        return triangle_tree(grown, parts[index].mesh.triangles)

    def near(index: int, other: int, gap: float) -> Ints:
        """The vertices of one part that lie on another."""
        own = points[index]
        inside = np.flatnonzero(((own >= low[other] - gap) & (own <= high[other] + gap)).all(axis=1))
        # The other's tree has grown by a share of its own size.
        reach = gap + gaps[other] / 4
        return inside[[tree(other).find_nearest(point, reach)[0] is not None for point in own[inside].tolist()]]

    def touch(one: int, other: int) -> bool:
        gap = min(gaps[one], gaps[other])
        pair = (one, near(one, other, gap)), (other, near(other, one, gap))
        contact: Floats = np.concatenate([points[index][found] for index, found in pair])
        if len(contact) and np.ptp(contact, axis=0).max() > POINT * gap:
            return True
        crossing = np.array(tree(one).overlap(tree(other)), np.intp).reshape(-1, 2).T
        at_the_point = [
            np.isin(parts[index].mesh.triangles[faces], found).any(axis=1)
            for (index, found), faces in zip(pair, crossing, strict=True)
        ]
        return not np.any(at_the_point, axis=0).all()

    boxes = (low - gaps[:, None]).T, (high + gaps[:, None]).T
    pairs = (pair for batch in meeting_boxes(*boxes) for pair in np.transpose(batch).tolist())
    return find_islands(len(parts), np.array([pair for pair in pairs if touch(*pair)], np.intp).reshape(-1, 2))[0]
