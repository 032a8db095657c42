"""What the user asks to count, and the Blender objects that this names."""

from typing import Any

import bpy

from ...errors import InputError, unknown_name
from ...families.custom.grouping import DEFAULT_PER, PER
from ...families.custom.questions import CUSTOM_COUNT
from ...scenes.nouns import seems_plural
from ...tasks.labelled import Query

MAX_NOUN_LENGTH = 60
MESH_TYPES = ("MESH", "CURVE", "SURFACE", "FONT", "META")


def ask_about(
    collection: str, mesh_object: str, noun: str, plural: str = "", per: str = DEFAULT_PER, attribute: str = ""
) -> Query:
    """Make the query that counts what a collection or an object holds."""
    if bool(collection) == bool(mesh_object):
        raise InputError("Choose either a collection, to count its objects, or an object, to count its islands.")
    noun, plural = (" ".join(words.split()) for words in (noun, plural))
    if not noun or max(len(noun), len(plural)) > MAX_NOUN_LENGTH:
        raise InputError(f"The noun names one counted object, such as chair, in 1 to {MAX_NOUN_LENGTH} characters.")
    if not plural and seems_plural(noun):
        raise InputError(f"The noun names one object, and {noun!r} seems to name several. If not, give its plural too.")
    if per not in PER:
        raise unknown_name("value of per", per, PER)
    if per == "attribute" and not attribute:
        raise InputError("Name the attribute whose values tell the objects apart.")
    if attribute and per != "attribute":
        raise InputError(f"The attribute {attribute!r} is read only when counting per attribute, not per {per}.")
    operands = {"type": noun, "plural": plural, "collection": collection, "object": mesh_object}
    operands |= {"per": "" if per == DEFAULT_PER else per, "attribute": attribute}
    return Query(CUSTOM_COUNT.name, "single", {key: value for key, value in operands.items() if value})


def per_of(query: Query) -> str:
    return str(query.operands.get("per", DEFAULT_PER))


def chosen_by(scene: Any, query: Query) -> Any:
    """Find the collection or the object that a query names."""
    if name := query.operands.get("collection"):
        found = bpy.data.collections.get(name) or (scene.collection if name == scene.collection.name else None)
        if found is None:
            raise unknown_name("collection", name, bpy.data.collections.keys())
        return found
    name = query.operands["object"]
    if name not in scene.objects:
        raise unknown_name("object", name, scene.objects.keys())
    found = scene.objects[name]
    if per_of(query) == DEFAULT_PER and found.type not in MESH_TYPES:
        advice = " To count its children, count per child." if found.children else ""
        raise InputError(f"{name} has no mesh, so it has no islands to count.{advice}")
    return found


def members_of(scene: Any, query: Query) -> set[Any]:
    """The objects that a query names. Their children belong to them."""
    chosen = chosen_by(scene, query)
    return set(chosen.all_objects) if "collection" in query.operands else {chosen}


def top_member(start: Any, members: set[Any]) -> Any:
    """The highest member among an object and its parents, or None."""
    top = None
    while start:
        top, start = start if start in members else top, start.parent
    return top
