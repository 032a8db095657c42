"""The scene checks that keep a pile fair and possible."""

from collections.abc import Iterator

import numpy as np

from ...geometry.arrays import Bools
from ...report import Finding
from ...scenes.nouns import singular
from ...tasks.fairness import IN_FRAME, VISIBLE, contract, finding_about
from ...tasks.family import SceneCheck
from ...tasks.labelled import Labelled
from ...tasks.seating import spell_length
from .drop.contacts import GAP, OTHER, could_hold
from .drop.settle import SLACK
from .features import feature_of
from .regions import largest_region, least_region
from .survey import Body, solid_for, survey

# How far an object may go into another, as a share of the thinner one's thickness.
DEEPEST = 0.05


def _seen(labelled: Labelled) -> Iterator[tuple[Body, tuple[slice, slice], Bools]]:
    """Each object that shows, with its box and its mask within that."""
    for body in survey(labelled.scene).bodies:
        if box := labelled.labels.items[body.item.name].bbox:
            window = slice(box[1], box[3]), slice(box[0], box[2])
            yield body, window, labelled.labels.mask[window] == body.item.id


def _pixels_per_metre(labelled: Labelled, body: Body) -> float:
    """How large the catalogue's mesh is in the image, at the object's centre."""
    camera = labelled.scene.camera
    depth = 1.0 if camera.orthographic else max(float(camera.world_to_camera[2] @ body.matrix[:, 3]), camera.near)
    return min(camera.focal) / depth * float(np.sqrt((body.matrix[:3, :3] ** 2).sum() / 3))


def _too_small(labelled: Labelled) -> Iterator[Finding]:
    for body in survey(labelled.scene).bodies:
        shape = body.solid.shape
        length = shape.length * _pixels_per_metre(labelled, body)
        if length < shape.min_length_px:
            yield finding_about(body.item.name, f"is {int(length)} px long; {shape.min_length_px:g} px are needed")


def _cut_up(labelled: Labelled) -> Iterator[Finding]:
    least = least_region(labelled.query.min_visible)
    for body, _, mask in _seen(labelled):
        seen = labelled.labels.items[body.item.name]
        if seen.visible_fraction == 1:
            continue
        share = seen.visible_fraction * largest_region(mask) / seen.pixels
        if share < least:
            sentence = f"shows only {int(100 * share)}% of itself in one region; {least:.0%} is needed"
            yield finding_about(body.item.name, sentence, seen.hidden_by)


def _undecided(labelled: Labelled) -> Iterator[Finding]:
    operands = labelled.query.operands
    pair = [operands[key] for key in ("type", "look_alike", "first", "second") if key in operands]
    for body, window, mask in _seen(labelled):
        obj, has_look_alike = body.item, len(pair) == 2 and body.item.type in pair
        shape = None if obj.asset else feature_of(obj.type, has_look_alike)
        if not shape or not body.is_intact:
            continue
        pixels = np.bincount(labelled.view.face_map[window][mask], minlength=len(shape.mesh.triangles))
        share = shape.deciding_share(pixels, _pixels_per_metre(labelled, body))
        if share < shape.min_deciding_share:
            part = f"what tells it from a {singular(pair[1 - pair.index(obj.type)])}" if has_look_alike else "its head"
            sentence = f"shows {int(100 * share)}% of {part}; {shape.min_deciding_share:.0%} is needed"
            yield finding_about(obj.name, sentence, labelled.labels.items[obj.name].hidden_by)


def _passing_through(labelled: Labelled) -> Iterator[Finding]:
    found = survey(labelled.scene)
    for index, body in enumerate(found.bodies):
        if body.contacts[:, GAP].min(initial=0) >= 0 or not found.holder.is_over_floor(body.centre[None])[0]:
            continue
        depths: dict[int, float] = {}
        for gap, other in body.contacts[body.contacts[:, GAP] < 0][:, (GAP, OTHER)].tolist():
            key = max(int(other), -1)
            depths[key] = max(depths.get(key, 0), -gap)
        for other, depth in depths.items():
            thickness = min(body.solid.thickness, found.bodies[other if other >= 0 else index].solid.thickness)
            if other < index and depth > DEEPEST * thickness:
                name = found.bodies[other].item.name if other >= 0 else found.holder.name
                yield finding_about(body.item.name, f"goes into {name}", name)


def _floating(labelled: Labelled) -> Iterator[Finding]:
    found = survey(labelled.scene)
    inside = found.holder.is_over_floor(np.array([body.centre for body in found.bodies]).reshape(-1, 3))
    for body, is_inside in zip(found.bodies, inside, strict=True):
        if not is_inside:
            yield finding_about(body.item.name, f"is outside {found.holder.name}", found.holder.name)
        elif not len(body.contacts):
            height = spell_length(abs(float(body.item.world_vertices[:, 2].min())))
            yield finding_about(body.item.name, f"floats, {height} from the floor")
        elif not could_hold(body.contacts, body.centre, body.solid.length, 2 * SLACK * body.solid.cell):
            yield finding_about(body.item.name, "would fall or tip: what it touches cannot hold it")


def _altered(labelled: Labelled) -> Iterator[Finding]:
    """The other checks judge an object by the catalogue's shape, and a changed one might pass for its look-alike."""
    for obj in labelled.scene.countable:
        if not solid_for(obj, labelled.scene):
            yield finding_about(obj.name, "is of no type that can lie in a pile")
    for body in survey(labelled.scene).bodies:
        if not body.is_intact and not body.item.reshaped:
            yield finding_about(body.item.name, f"no longer has the shape and size of a {singular(body.item.type)}")


CHECKS = (
    IN_FRAME,
    VISIBLE,
    SceneCheck(
        "size", _too_small, "Every object is large enough", "Objects too small", "Raise the size or lower count"
    ),
    SceneCheck(
        "distinct", _cut_up, "Every object shows enough in one region", "Objects cut into scraps", "Lower occlusion"
    ),
    SceneCheck(
        "readable",
        _undecided,
        "Every object shows the part that tells it",
        "Objects that cannot be told",
        "Lower occlusion",
    ),
    SceneCheck("overlap", _passing_through, "No object passes through another", "Objects that pass through"),
    SceneCheck("supported", _floating, "Every object is held by what it touches", "Objects that nothing holds"),
    contract(_altered),
)
