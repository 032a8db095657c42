"""Make the ids in a saved .blend match the mask, so that any tool can compare the two.

In the saved file, exactly the objects that appear in the mask have an id.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ...tasks.labelled import Labelled
from ..convert.build_scene import ID_KEY
from ..convert.read_scene import PIECE_MARK, find_object

# Where a saved .blend gives an object the mask's id, this key keeps the object's own id, or 0 if it had none.
OWN_ID_KEY = "scenetally_own_id"


@contextmanager
def ids_as_in_the_mask(scene: Any, labelled: Labelled) -> Iterator[None]:
    """Give the objects their ids from the mask while the scene is written, then restore their own.

    Islands and instances cannot carry an id.
    """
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
    """Give the objects their own ids back.

    Call this before reading a scene: it may come from a saved .blend, and a hidden object may since have come into
    view.
    """
    for each in scene.objects:
        if OWN_ID_KEY in each and not each.library:
            _set_id(each, each.pop(OWN_ID_KEY))


def _set_id(obj: Any, value: int | None) -> None:
    if value:
        obj[ID_KEY] = value
    else:
        obj.pop(ID_KEY, None)
