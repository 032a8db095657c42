"""Give the counted objects their ids."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from ...geometry.arrays import rounded
from ...scenes.scene import MAX_OBJECTS, Item
from ..convert.read_scene import PIECE_MARK


def numbered(countable: list[Item], noun: str, before: Sequence[dict[str, Any]]) -> Iterator[Item]:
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
