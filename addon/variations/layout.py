"""Choose one picture's camera, and the objects that it leaves out, so that the rest can fairly be counted."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..geometry.arrays import Floats
from ..geometry.camera import Camera
from ..scenes.random_stream import RandomStream
from ..scenes.scene import Item
from ..tasks.labelled import Labelled
from .camera import moved_camera, subject_of
from .obstacles import Obstacles, corners_of
from .presence import left_out, loads_of, removable

# How far each attempt may move the camera. The last only zooms, so it is never blocked.
REACHES = (1, 1, 1, 1, 1, 0.7, 0.7, 0.4, 0.4, 0.2, 0)
# The checks that can doubt a single object.
CHECKS = ("in_frame", "visible", "size")
# If the user's view has less than this share of empty background, a camera that shows more looks past the set.
FILLED = 0.01


@dataclass(frozen=True)
class Layout:
    camera: Camera
    # For each class: the names of the objects that are left out.
    absent: list[set[str]]
    # The middle of the counted objects, if there are any.
    pivot: Floats | None


def doubts_of(labelled: Labelled) -> dict[str, set[str]]:
    """Name the objects that each check doubts. One that is wholly outside the frame is plainly not there to count."""
    seen = labelled.labels.items
    checks = (check for check in labelled.query.question.family.checks if check.id in CHECKS)
    found = {check.id: {finding.objects[0] for finding in check.findings(labelled)} for check in checks}
    inside = {check: {name for name in names if seen[name].unoccluded_bbox} for check, names in found.items()}
    return {check: names for check, names in inside.items() if names}


def choose_layout(
    classes: Sequence[Labelled], shares: Sequence[float | None], rng: RandomStream, *, moves_camera: bool
) -> Layout:
    """`shares` says how much of each class stays, or None if all of it must."""
    camera = classes[0].scene.camera
    subject = [obj for each in classes for obj in subject_of(each.scene.countable, camera)]
    subject = subject or [obj for each in classes for obj in each.scene.countable]
    if not subject:
        return Layout(camera, [set() for _ in classes], None)
    # The absent objects are framed too, or the zoom would give the answer away.
    points = np.concatenate([corners_of(obj) for obj in subject])
    loads = [None if share is None else loads_of(each.scene) for each, share in zip(classes, shares, strict=True)]
    absent = [
        set() if share is None or own is None else left_out(each.scene.countable, own, share, rng.stream(number))
        for number, (each, share, own) in enumerate(zip(classes, shares, loads, strict=True))
    ]
    thinned = _without(classes, absent)
    cameras = _cameras(classes[0], points, rng.stream("camera")) if moves_camera else [camera]
    camera, doubted = _best_view(thinned, cameras, is_filled=_background(classes[0]) < FILLED)
    for each, own, gone, names in zip(thinned, loads, absent, doubted, strict=True):
        objects = each.scene.countable
        # Where most are in doubt, as the bricks of a wall are, that is how the user's scene is meant to look.
        if own is not None and 2 * len(names) <= len(objects):
            gone.update(removable((obj for obj in objects if obj.name in names), own, gone))
    return Layout(camera, absent, (points.min(axis=0) + points.max(axis=0)) / 2)


def _without(classes: Sequence[Labelled], absent: Sequence[set[str]]) -> list[Labelled]:
    """Take the absent objects out of every class's scene. In another's, they are parts of the surroundings."""
    gone = {
        _identity(piece)
        for each, names in zip(classes, absent, strict=True)
        for obj in each.scene.countable
        if obj.name in names
        for piece in (obj, *obj.parts)
    }

    def remaining(item: Item) -> Iterator[Item]:
        if pieces := [piece for piece in (item, *item.parts) if _identity(piece) not in gone]:
            yield replace(item, mesh=pieces[0].mesh, matrix=pieces[0].matrix, parts=tuple(pieces[1:]))

    scenes = (
        replace(each.scene, items=tuple(left for item in each.scene.items for left in remaining(item)))
        for each in classes
    )
    return [Labelled(scene, each.query) for scene, each in zip(scenes, classes, strict=True)] if gone else list(classes)


def _identity(piece: Item) -> tuple[int, bytes, bytes]:
    return len(piece.mesh.triangles), piece.mesh.bounds.tobytes(), piece.matrix.tobytes()


def _cameras(labelled: Labelled, subject: Floats, rng: RandomStream) -> Iterator[Camera]:
    """Yield cameras that the user's could reach in a straight line, and that are therefore in the same room."""
    own, obstacles = labelled.scene.camera, Obstacles(labelled.scene.items)
    for attempt, reach in enumerate(REACHES):
        camera = moved_camera(own, subject, rng.stream(attempt), reach)
        if not reach or not obstacles.block(own.position, camera.position, clearance=2 * own.near):
            yield camera


def _best_view(
    classes: Sequence[Labelled], cameras: Iterable[Camera], *, is_filled: bool
) -> tuple[Camera, list[set[str]]]:
    """Give the first camera that leaves no object in doubt, or else the best, with each class's doubted objects."""
    views = []
    for camera in cameras:
        seen = [Labelled(replace(each.scene, camera=camera), each.query) for each in classes]
        doubted = [set().union(*doubts_of(each).values()) for each in seen]
        faults = is_filled and _background(seen[0]) >= FILLED, sum(map(len, doubted))
        views.append((faults, camera, doubted))
        if not any(faults):
            break
    return min(views, key=lambda view: view[0])[1:]


def _background(labelled: Labelled) -> float:
    _, lengths, items = labelled.view.item_runs()
    return float(lengths[items < 0].sum() / lengths.sum())
