"""Label a scene that the user made: the objects of a collection, or the islands of a mesh."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import bpy

from ...errors import InputError, unknown_name
from ...families.custom.questions import CUSTOM_COUNT
from ...geometry.arrays import rounded
from ...geometry.split import split, triangle_islands
from ...geometry.transform import translation
from ...scenes.nouns import seems_plural
from ...scenes.scene import MAX_OBJECTS, Item, Scene
from ...tasks.labelled import Labelled, Query
from ...tasks.snapshot import Snapshot
from ..convert.evaluated import Part, as_rendered
from ..convert.lights import read_lighting
from ..convert.read_scene import PIECE_MARK, as_item, read_scene

MAX_NOUN_LENGTH = 60


def ask_about(collection: str, mesh_object: str, noun: str, plural: str = "") -> Query:
    """Make the query that counts a collection's objects or a mesh object's islands."""
    if bool(collection) == bool(mesh_object):
        raise InputError("Choose either a collection, to count its objects, or an object, to count its islands.")
    noun, plural = (" ".join(words.split()) for words in (noun, plural))
    if not noun or max(len(noun), len(plural)) > MAX_NOUN_LENGTH:
        raise InputError(f"The noun names one counted object, such as chair, in 1 to {MAX_NOUN_LENGTH} characters.")
    if not plural and seems_plural(noun):
        raise InputError(f"The noun names one object, and {noun!r} seems to name several. If not, give its plural too.")
    operands = {"type": noun, "plural": plural, "collection": collection, "object": mesh_object}
    return Query(CUSTOM_COUNT.name, "single", {key: value for key, value in operands.items() if value})


def read_labelled(scene: bpy.types.Scene, stored: Snapshot) -> Labelled:
    """Read and label a scene as it now stands, whether it was generated or is the user's own."""
    if stored.stage:
        return Labelled(read_scene(scene, stored.stage), stored.query)
    return read_own(scene, stored.query, stored.objects)


def read_own(scene: bpy.types.Scene, query: Query, before: Sequence[dict[str, Any]] = ()) -> Labelled:
    """Read and label a scene that the user made, without writing anything on its objects.

    Objects that are listed in `before` keep their ids.
    """
    operands = query.operands
    chosen = (
        _collection(scene, operands["collection"]) if "collection" in operands else _object(scene, operands["object"])
    )
    camera, parts = as_rendered(scene)
    if isinstance(chosen, bpy.types.Collection):
        countable, others = _objects(parts, set(chosen.all_objects))
        if not countable and chosen not in (scene.collection, *scene.collection.children_recursive):
            raise InputError(f"The collection {chosen.name} is not in the scene {scene.name}, nor instanced there.")
    else:
        countable = _islands(chosen.name, [part for part in parts if part.owner == chosen and not part.blank])
        others = [part for part in parts if part.owner != chosen or part.blank]
    _refuse_too_many(len(countable))
    by_owner: dict[str, list[Part]] = {}
    for part in others:
        by_owner.setdefault(part.owner.name_full, []).append(part)
    items = [*_numbered(countable, operands["type"], before), *(as_item(*each) for each in by_owner.items())]
    return Labelled(Scene(tuple(items), camera, read_lighting(scene)), query)


def _collection(scene: bpy.types.Scene, name: str) -> bpy.types.Collection:
    found = bpy.data.collections.get(name) or (scene.collection if name == scene.collection.name else None)
    if found is None:
        raise unknown_name("collection", name, bpy.data.collections.keys())
    return found


def _object(scene: bpy.types.Scene, name: str) -> bpy.types.Object:
    if name not in scene.objects:
        raise unknown_name("object", name, scene.objects.keys())
    found = scene.objects[name]
    if found.type not in ("MESH", "CURVE", "SURFACE", "FONT", "META"):
        raise InputError(f"{name} has no mesh, so it has no islands to count.")
    return found


def _refuse_too_many(countable: int) -> None:
    if countable > MAX_OBJECTS:
        raise InputError(f"There are {countable:,} objects to count, and a mask holds at most {MAX_OBJECTS:,}.")


def _objects(parts: list[Part], members: set[bpy.types.Object]) -> tuple[list[Item], list[Part]]:
    """Group the parts into countable objects, and return these and the parts that are left over.

    A member of the collection is one object, together with its children and all that it instances. Each instance of a
    member is one more object.
    """
    groups: dict[tuple[str, Hashable], list[Part]] = {}
    repeats: Counter[Hashable] = Counter()
    others = []
    for part in _with_true_sources(parts, members):
        if part.blank:
            others.append(part)
        elif root := _top_member(part.owner, members):
            groups.setdefault((root.name_full, None), []).append(part)
        elif root := _top_member(part.source, members):
            place = part.owner, part.nesting
            repeats[place, part.source] += 1
            groups.setdefault((root.name_full, (place, repeats[place, part.source])), []).append(part)
        else:
            others.append(part)
    _refuse_too_many(len(groups))
    numbers = count(1)
    countable = []
    for (name, instance), group in sorted(groups.items(), key=lambda entry: entry[0][0]):
        group.sort(key=lambda part: part.source.name_full != name)
        countable.append(as_item(f"{name}{PIECE_MARK}{next(numbers)}" if instance else name, group))
    return countable, others


def _with_true_sources(parts: list[Part], members: set[Any]) -> list[Part]:
    """Trace geometry that came through an Object Info node back to the member that it came from.

    Without As Instance, that node passes on only the member's geometry, so the geometry's name is the only link.
    """
    names = {part.geometry for part in parts}
    sources_by_name = sorted(
        (each for each in members if each.data and each.data.name in names), key=lambda each: each.name
    )
    if not sources_by_name:
        return parts
    data: Any = bpy.data
    users = data.user_map(subset=[*sources_by_name, *data.node_groups])

    def referrers(block: Any) -> Iterator[Any]:
        for user in users[block]:
            yield from referrers(user) if user in users and isinstance(user, bpy.types.NodeTree) else (user,)

    sources = {(referrer, each.data.name): each for each in sources_by_name for referrer in referrers(each)}
    return [replace(part, source=sources.get((part.owner, part.geometry), part.source)) for part in parts]


def _top_member(start: bpy.types.Object | None, members: set[bpy.types.Object]) -> bpy.types.Object | None:
    top = None
    while start:
        top, start = start if start in members else top, start.parent
    return top


def _islands(name: str, parts: list[Part]) -> list[Item]:
    if not parts:
        return []
    whole = as_item(name, parts)
    island = triangle_islands(whole.mesh)
    _refuse_too_many(int(island.max()) + 1)
    countable = []
    for number, mesh in enumerate(split(whole.mesh, island), 1):
        middle = mesh.bounds.mean(axis=0)
        tint = mesh.materials[mesh.slots[0]].color or whole.tint
        countable.append(
            Item(f"{name}{PIECE_MARK}{number}", mesh.moved(*-middle), whole.matrix @ translation(*middle), tint)
        )
    return countable


def _numbered(countable: list[Item], noun: str, before: Sequence[dict[str, Any]]) -> Iterator[Item]:
    """Give each object an id, keeping the one that it had `before` where it can be recognised.

    A Blender object is recognised by its name. Edits renumber islands and instances, so those go by position.
    """
    unclaimed = list(before) if len(countable) + len(before) <= MAX_OBJECTS else []
    taken = {obj["id"] for obj in unclaimed}
    places = [_place(rounded(obj.location)) for obj in countable]
    ids: dict[int, int] = {}
    # Name and position together are tried first, since several islands or instances can share a centre.
    for identity in (_name_and_place, _name_or_place):
        known = {identity(obj["name"], _place(obj["location"])): obj["id"] for obj in unclaimed}
        for index, obj in enumerate(countable):
            if index not in ids and (kept := known.pop(identity(obj.name, places[index]), None)):
                ids[index] = kept
        claimed = set(ids.values())
        unclaimed = [obj for obj in unclaimed if obj["id"] not in claimed]
    free = (number for number in count(1) if number not in taken)
    for index, obj in enumerate(countable):
        yield replace(obj, id=ids.get(index) or next(free), type=noun)


def _place(location: Any) -> tuple[float, ...]:
    return tuple(round(float(axis), 3) for axis in location)


def _name_and_place(name: str, place: Hashable) -> Hashable:
    return name, place


def _name_or_place(name: str, place: Hashable) -> Hashable:
    return place if PIECE_MARK in name else name
