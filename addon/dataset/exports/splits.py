"""Divide records between training and validation. Those of one pair, or of one picture, stay together."""

import hashlib
from collections import defaultdict

from ..format.facts import difficulty_of, image_hash, pair_id, picture_id
from ..format.types import Record

SPLITS = ("train", "val")
METHODS = ("hash", "stratified")


def split_of(instance_id: str, val_fraction: float) -> str:
    """Choose a record's split from its id alone, so that extending moves none. Users rely on it: never change it."""
    return "val" if _draw(instance_id) < val_fraction * 2**64 else "train"


class Splitter:
    """Takes every record in order, and then gives their splits. A group of records goes where its first one goes."""

    def __init__(self) -> None:
        self._ids: list[str] = []
        self._strata: list[int] = []
        self._stratum_numbers: dict[tuple[str, int | None], int] = {}
        # For each record, an earlier one of its group, or itself.
        self._links: list[int] = []
        self._first_with: dict[tuple[str, str], int] = {}

    def add(self, record: Record) -> None:
        place, stratum = len(self._ids), (record["task"], difficulty_of(record)["level"])
        self._ids.append(record["instance_id"])
        self._strata.append(self._stratum_numbers.setdefault(stratum, len(self._stratum_numbers)))
        self._links.append(place)
        for kind, key in (("pair", pair_id(record)), ("picture", picture_id(record)), ("image", image_hash(record))):
            if key is not None:
                first, later = sorted(map(self._first, (place, self._first_with.setdefault((kind, key), place))))
                self._links[later] = first

    def splits(self, method: str, val_fraction: float) -> list[str]:
        firsts = [self._first(place) for place in range(len(self._ids))]
        if method == "hash":
            return [split_of(self._ids[first], val_fraction) for first in firsts]
        strata, held_out = defaultdict(list), set()
        for first in dict.fromkeys(firsts):
            strata[self._strata[first]].append(first)
        for groups in strata.values():
            count = round(len(groups) * val_fraction)
            if 0 < val_fraction < 1 and len(groups) > 1:
                count = min(max(count, 1), len(groups) - 1)
            held_out.update(sorted(groups, key=lambda first: _draw(self._ids[first]))[:count])
        return ["val" if first in held_out else "train" for first in firsts]

    def _first(self, place: int) -> int:
        while self._links[place] != place:
            place = self._links[place]
        return place


def _draw(instance_id: str) -> int:
    return int.from_bytes(hashlib.sha256(instance_id.encode()).digest()[:8], "big")
