"""Trace what other objects scatter back to the members that it came from."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np

from ....geometry.arrays import Bools
from ...convert.evaluated import Part
from ..queries import top_member
from .tags import SOURCE, Tags, scatters


@dataclass(frozen=True)
class Tracing:
    parts: Sequence[Part]
    members: set[Any]
    tags: Tags
    _sources: dict[Hashable, list[Any]] = field(default_factory=dict)

    def sources_in(self, part: Part) -> list[Any]:
        """The members whose geometry another object's nodes have put into this part."""
        key = part.owner, part.mesh
        if key not in self._sources:
            read = self._read_by.get(part.owner, {})
            tagged = set(np.unique(part.attributes.get(SOURCE, ())).tolist()) if read else set()
            # Only a mesh object can be tagged. The geometry of a curve or a text keeps its name.
            self._sources[key] = [
                source
                for number, source in read.items()
                if (number in tagged if source.type == "MESH" else source.data.name == part.geometry)
            ]
        return self._sources[key]

    def from_members(self, part: Part) -> Bools:
        """Which triangles of a part came from members."""
        return np.isin(part.attributes[SOURCE][:, 0], list(self._read_by[part.owner]))

    @cached_property
    def _read_by(self) -> dict[Any, dict[int, Any]]:
        """For each object whose nodes read members: those, by the number that they are tagged with."""
        found: dict[Any, dict[int, Any]] = {}
        for number, (source, readers) in enumerate(self.tags.sources.items(), 1):
            for reader in readers if source in self.members else ():
                found.setdefault(reader, {})[number] = source
        return found

    @cached_property
    def instances(self) -> Mapping[Part, tuple[Any, Hashable]]:
        """For each part that lies in an instance of a member: the top member, and a key for that instance."""
        found: dict[Part, tuple[Any, Hashable]] = {}
        repeats: Counter[Hashable] = Counter()
        turns: dict[Hashable, int] = {}
        has_levels = cache(scatters)
        for part in (part for part in self.parts if part.levels):
            owner = part.owner
            level = next((each for each in part.levels if top_member(each.source, self.members)), None)
            if level:
                key: Hashable = level.key
                if level is not part.levels[0] or owner.instance_type != "NONE":
                    # A member and its children come side by side in an instance of their collection.
                    siblings = owner, level.key[:-1], level.source
                    if (owner, level) not in turns:
                        repeats[siblings] += 1
                        turns[owner, level] = repeats[siblings]
                    key = level.key[:-1], turns[owner, level]
                found[part] = top_member(level.source, self.members), (owner, key)
            elif sources := self.sources_in(part):
                # The last level is the geometry itself. A source that scatters has more levels of its own.
                level = part.levels[0 if has_levels(sources[0]) else max(len(part.levels) - 2, 0)]
                found[part] = top_member(sources[0], self.members), (owner, level.key)
        return found
