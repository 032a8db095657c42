"""Put objects of a generated scene back on their panel or belt, without moving them in the picture."""

from collections.abc import Collection
from typing import Any

from mathutils import Matrix, Vector

from ...errors import InputError
from ...tasks.seating import spell_length
from ..convert.read_scene import evaluated, find_object, read_scene
from .mask_ids import restore_ids
from .sample_scene import stored_snapshot

# Blender holds positions as float32, so an object that is this near its seat, in metres, is left alone.
SEATED = 1e-5


def seat_objects(scene: Any, chosen: Collection[Any] | None) -> tuple[list[str], list[str]]:
    """Seat the chosen objects, or with None all that are off their support.

    Return a sentence for each that has moved, and one for each that cannot be seated and so stays where it is.
    """
    stored = stored_snapshot(scene)
    seat = stored.query.question.family.seat
    if not seat:
        raise InputError("Only the objects of a fixture or a carousel can be seated.")
    restore_ids(scene)
    read = read_scene(scene, stored.stage)
    objects = {item: find_object(scene, item.name) for item in read.countable}
    if chosen is None:
        items = [item for item in objects if not read.places[item.id].support]
    elif not (items := [item for item, obj in objects.items() if obj in chosen]):
        raise InputError("Select the counted objects to seat.")
    moved, refused = [], []
    # A parent takes its children along, so it goes first.
    for item in sorted(items, key=lambda item: -len(objects[item].children_recursive)):
        try:
            place = Vector(seat(read, item).tolist())
        except InputError as error:
            refused.append(str(error))
            continue
        if (distance := (place - Vector(item.location.tolist())).length) < SEATED:
            continue
        obj = objects[item]
        before = obj.matrix_basis.copy()
        obj.matrix_world = Matrix.Translation(place - obj.matrix_world.translation) @ obj.matrix_world
        if (obj.evaluated_get(evaluated(scene)).matrix_world.translation - place).length > distance / 100 + SEATED:
            obj.matrix_basis = before
            refused.append(f"{item.name} is held in place, perhaps by a constraint")
        else:
            moved.append(f"{item.name} has moved {spell_length(distance)}")
    return moved, refused
