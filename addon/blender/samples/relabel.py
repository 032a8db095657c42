"""Accept a scene as it now stands: renumber its objects, repair its stage, and label it again."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from ...errors import InputError
from ...report import Report
from ...scenes.nouns import object_name
from ...scenes.scene import Item, Scene
from ...tasks.checks import LABEL_CHECKS, check_scene
from ...tasks.labelled import Labelled
from ...tasks.snapshot import Snapshot
from ..convert.build_scene import ID_KEY, MADE_KEY, replace_mesh
from ..convert.read_scene import find_object
from ..own.classes import label_classes
from ..own.reading import read_labelled
from .fingerprint import scene_fingerprint
from .mask_ids import restore_ids
from .sample_scene import LABELLED_KEY, store_snapshot, stored_snapshot


def relabel(scene: Any) -> tuple[bool, Report]:
    """Label the scene again, and return whether anything had changed and the checks of the result.

    If the scene is refused, it is left unchanged.
    """
    stored = stored_snapshot(scene)
    restore_ids(scene)
    if not stored.stage:
        snapshot, report = label_classes(scene, [(each.query, each.objects) for each in stored.classes])
        store_snapshot(scene, snapshot)
        return snapshot.dumps() != stored.dumps(), report
    labelled = read_labelled(scene, stored)
    report = check_scene(labelled, stored)
    if not out_of_date(labelled, report) and not looks_changed(scene):
        return False, report
    labelled = _tidied(scene, labelled, stored)
    snapshot = Snapshot.of(labelled, replace(stored.origin, edited=True))
    store_snapshot(scene, snapshot)
    return True, check_scene(labelled, snapshot)


def out_of_date(labelled: Labelled, report: Report) -> str | None:
    """Say why the stored labels, which `report` checked, are no longer true. Return None if they still are."""
    for check in report.failed:
        if check.id in LABEL_CHECKS:
            return check.message
    scene = labelled.scene
    for marker, obj in _marked(labelled).items():
        if (
            not obj.id
            == marker.marks
            == labelled.query.operands[labelled.query.question.family.marker_operands[marker.sign]]
        ):
            return f"{marker.name} points at another object"
    repaired = scene.stage.repaired(scene) if scene.stage else []
    return f"{repaired[0].name} no longer matches the objects on it" if repaired else None


def looks_changed(scene: Any) -> bool:
    """Whether anything in the scene has changed since it was labelled, even a light."""
    return LABELLED_KEY in scene and scene[LABELLED_KEY] != scene_fingerprint(scene)


def _tidied(scene: Any, labelled: Labelled, stored: Snapshot) -> Labelled:
    before = labelled.scene
    repaired = labelled.query.question.family.refit(before)
    marked = _marked(labelled)
    in_order = sorted(before.countable, key=lambda obj: obj.id)
    ids = {obj: number for number, obj in enumerate(in_order, 1)}
    objects = {item: find_object(scene, item.name) for item in (*in_order, *marked, *repaired)}

    for item in repaired:
        replace_mesh(objects[item], item)
    for marker, obj in marked.items():
        _attach(objects[marker], objects[obj])
    _renumber(scene, {objects[obj]: obj.type for obj in in_order})
    operands = {labelled.query.question.family.marker_operands[marker.sign]: ids[obj] for marker, obj in marked.items()}
    query = replace(stored.query, operands=stored.query.operands | operands)
    return read_labelled(scene, replace(stored, query=query))


def _marked(labelled: Labelled) -> dict[Item, Item]:
    """Map each marker that the question names to the object that it appears to point at."""
    marked = {}
    for letter, operand in labelled.query.question.family.marker_operands.items():
        if operand in labelled.query.operands:
            markers = [item for item in labelled.scene.items if item.sign == letter]
            if len(markers) != 1:
                raise InputError(f"The question needs one marker {letter}, and the scene has {len(markers)}.")
            marked[markers[0]] = _under(markers[0], labelled.scene)
    return marked


def _under(marker: Item, scene: Scene) -> Item:
    def distance(obj: Item) -> float:
        return float(np.hypot(*(obj.location - marker.location)[:2]))

    nearest = min(scene.countable, key=lambda obj: (round(distance(obj), 4), obj.id != marker.marks), default=None)
    if nearest is None or distance(nearest) > nearest.dimensions.max() / 2:
        raise InputError(f"{marker.name} points at no object. Move it over one.")
    return nearest


def _attach(marker: Any, obj: Any) -> None:
    if marker.parent != obj:
        where = marker.matrix_world.copy()
        marker.parent, marker.matrix_parent_inverse = obj, obj.matrix_world.inverted_safe()
        marker.matrix_basis = where


def _renumber(scene: Any, types: dict[Any, str]) -> None:
    """Number the objects from 1 in the order given, and then those that are not rendered.

    Each object is renamed to match its number, unless the user chose its name.
    """
    unrendered = [each for each in scene.objects if ID_KEY in each and each not in types]
    names = {}
    for number, obj in enumerate([*types, *unrendered], 1):
        if not obj.library:
            obj[ID_KEY] = number
        usual = re.escape(object_name(types.get(obj, ""), 0)[:-1]) + r"\d+(\.\d+)?"
        if MADE_KEY in obj and re.fullmatch(usual, obj.name):
            names[obj] = object_name(types[obj], number)
    # Rename in two passes, because another object may still have the wanted name.
    for obj, name in names.items():
        obj.name = f"{name}~"
    for obj, name in names.items():
        obj.name = name
