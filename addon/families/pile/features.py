"""The part of an object that must show, beyond its share of the whole."""

from dataclasses import replace
from functools import cache

from ...geometry.arrays import Bools
from ...scenes.objects import LOOSE_TYPES
from ...scenes.objects.loose_shape import Faces, LooseShape

# People count fasteners by their heads: a shank that shows on both sides of another might be one nail or two.
HEADED = ("screw", "bolt", "nail")
HEAD_SHARE = 0.18


def _head(faces: Faces) -> list[Bools]:
    """Fasteners are modelled with the underside of the head at z = 0."""
    return [faces.z > -0.5]


@cache
def feature_of(name: str, among_look_alikes: bool) -> LooseShape | None:
    """The type's shape, whose deciding parts are those that must show; or None if any part of it will do."""
    shape: LooseShape | None = LOOSE_TYPES[name].loose
    if among_look_alikes or not shape:
        return shape
    return replace(shape, deciding=_head, min_deciding_share=HEAD_SHARE) if name.endswith(HEADED) else None
