"""In a saved .blend, exactly the things in the mask have an id, so that any tool can hold one against the other."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ...tasks.labelled import Labelled
from ..convert.build_scene import ID_KEY
from ..convert.read_scene import PIECE_MARK, find_object

# In a saved .blend, an object's own id, or 0 for none, where its id there is the mask's instead.
OWN_ID_KEY = "scenetally_own_id"


@contextmanager
def ids_as_in_the_mask(scene: Any, labelled: Labelled) -> Iterator[None]:
    """While the scene is written. Islands and instances cannot carry an id."""
    shown = {obj["id"] for obj in labelled.objects.members}
    wanted: dict[Any, int] = {}
    for obj in labelled.scene.countable:
        if obj.id in shown and PIECE_MARK not in obj.name and (found := find_object(scene, obj.name)):
            wanted |= dict.fromkeys([found, *([] if labelled.scene.stage else found.children_recursive)], obj.id)
    differing = (each for each in scene.objects if each.get(ID_KEY) != wanted.get(each) and not each.library)
    before = {each: each.get(ID_KEY) for each in differing}
    try:
        for each, own in before.items():
            each[OWN_ID_KEY] = own or 0
            _set_id(each, wanted.get(each))
        yield
    finally:
        restore_ids(scene)


def restore_ids(scene: Any) -> None:
    """Before a scene is read: it may be that of a saved .blend, in which a hidden thing has since come into view."""
    for each in scene.objects:
        if OWN_ID_KEY in each and not each.library:
            _set_id(each, each.pop(OWN_ID_KEY))


def _set_id(obj: Any, value: int | None) -> None:
    if value:
        obj[ID_KEY] = value
    else:
        obj.pop(ID_KEY, None)
