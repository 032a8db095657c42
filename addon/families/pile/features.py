"""The part of an object that must show, beyond its share of the whole."""

from dataclasses import replace
from functools import cache, partial

from ...geometry.arrays import Bools
from ...scenes.objects import LOOSE_TYPES
from ...scenes.objects.loose_shape import Faces, LooseShape

# People count fasteners by their heads: a shank that shows on both sides of another might be one nail or two.
HEADED = ("screw", "bolt", "nail")
HEAD_SHARE = 0.18
# Half of a crossed head looks like half of a slotted one, so these must show some of each quarter of it.
SLOTTED = ("slotted_screw", "cross_head_screw")
QUARTER_SHARE = 0.28


def _head(faces: Faces) -> list[Bools]:
    """Fasteners are modelled with the underside of the head at z = 0."""
    return [faces.z > -0.5]


def _quarters(shape: LooseShape, faces: Faces) -> list[Bools]:
    (crown,) = shape.deciding(faces)
    return [crown & ((faces.x > 1e-6) == right) & ((faces.y > 1e-6) == far) for right in (0, 1) for far in (0, 1)]


@cache
def feature_of(name: str, among_look_alikes: bool) -> LooseShape | None:
    """The type's shape, whose deciding parts are those that must show; or None if any part of it will do."""
    shape: LooseShape | None = LOOSE_TYPES[name].loose
    if among_look_alikes and shape and name in SLOTTED:
        return replace(shape, deciding=partial(_quarters, shape), min_deciding_share=QUARTER_SHARE)
    if among_look_alikes or not shape:
        return shape
    return replace(shape, deciding=_head, min_deciding_share=HEAD_SHARE) if name.endswith(HEADED) else None
