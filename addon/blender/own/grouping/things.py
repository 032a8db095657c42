"""Group a scene's parts into the objects that count, in the way that `per` says."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import count
from typing import Any

import bpy
import numpy as np

from ....errors import InputError
from ....geometry.arrays import Floats, Ints
from ....scenes.scene import MAX_OBJECTS
from ....tasks.labelled import Query
from ...convert.evaluated import Part
from ...convert.read_scene import PIECE_MARK
from ..queries import MESH_TYPES, per_of, top_member
from .pieces import islands_of, pieces_of
from .tags import CACHING, REALIZE, Tags, nodes_of, scatters
from .touching import touching_groups
from .tracing import Tracing

# What is this many times as long as the largest other object is probably not one.
GROUND_SIZE = 2.5
# A part, and the object that it belongs to: None if it does not count, or else the Blender object that the counted
# one is named after, with None if that is the whole of it, or a key that tells it from its other pieces.
Assigned = tuple[Part, tuple[Any, Hashable] | None]


@dataclass(frozen=True)
class Grouped:
    # By name.
    things: dict[str, list[Part]]
    others: list[Part]


@dataclass(frozen=True)
class Grouping:
    """The parts of a scene, and what a query asks of them."""

    parts: Sequence[Part]
    members: set[Any]
    query: Query
    tags: Tags
    # The names of the objects that counted when the scene was last labelled.
    counted: Collection[str] = ()

    @cached_property
    def tracing(self) -> Tracing:
        return Tracing(self.parts, self.members, self.tags)

    def grouped(self) -> Grouped:
        groups: dict[tuple[Any, Hashable], list[Part]] = {}
        others: list[Part] = []
        for part, key in self.assigned():
            (groups.setdefault(key, []) if key else others).append(part)
        _refuse_too_many(len(groups))
        numbers, things = count(1), {}
        for (named, piece), group in sorted(groups.items(), key=lambda entry: entry[0][0].name_full):
            group.sort(key=lambda part: part.source != named)
            things[named.name_full + ("" if piece is None else f"{PIECE_MARK}{next(numbers)}")] = group
        return Grouped(things, others)

    def assigned(self) -> Iterable[Assigned]:
        ways: dict[str, Callable[[], Iterable[Assigned]]] = {
            "object": self._per_object if "collection" in self.query.operands else self._per_island,
            "child": self._per_child,
            "instance": self._per_instance,
            "connected": self._per_connected,
            "attribute": self._per_attribute,
        }
        return ways[per_of(self.query)]()

    def _per_object(self) -> Iterator[Assigned]:
        for part in self.parts:
            root = top_member(part.owner, self.members)
            yield part, (root, None) if root else self.tracing.instances.get(part)

    def _per_island(self) -> Iterator[Assigned]:
        yield from ((part, None) for part in self.parts if part.owner not in self.members)
        own = [part for part in self.parts if part.owner in self.members]
        yield from ((piece, (piece.owner, piece)) for piece in islands_of(own, _refuse_too_many))

    def _per_child(self) -> Iterator[Assigned]:
        children_in = cache(_children_in)
        for part in self.parts:
            root = top_member(part.owner, self.members)
            parent = self._parents.get(root)
            if root is None:
                yield part, self.tracing.instances.get(part)
            elif parent is None:
                yield part, (root, None)
            elif part.owner == parent and parent.instance_type == "COLLECTION":
                inner = children_in(parent.instance_collection).get(part.levels[0].source)
                yield part, (parent, inner) if inner else None
            else:
                child = _child_of(parent, part.owner)
                yield part, (child, None) if child else None

    @cached_property
    def _parents(self) -> dict[Any, Any]:
        """For each top member that has children: the object whose children count."""
        roots: dict[Any, set[Any]] = {}
        # Those that do not render are taken too, so that hiding an object changes no other's role.
        for each in filter(_has_shape, bpy.data.objects):
            if root := top_member(each, self.members):
                roots.setdefault(root, set()).add(each)
        return {root: parent for root, under in roots.items() if (parent := _branching(root, under, self.counted))}

    def _per_instance(self) -> Iterator[Assigned]:
        scattering = {part.owner for part in self.parts if part.levels}
        scattering |= {owner for owner in {part.owner for part in self.parts} if scatters(owner)}
        scattered = {level.source for part in self.parts for level in part.levels}
        scattered |= {source for part in self.parts for source in self.tracing.sources_in(part)}
        for part in self.parts:
            owner = part.owner
            if not top_member(owner, self.members):
                key = self.tracing.instances.get(part)
                yield from [(part, key)] if key else self._copies(part, of_members=True)
            elif owner.instance_type == "COLLECTION" or owner in scattered:
                yield part, (owner, None)
            elif part.levels:
                yield part, (part.levels[0].source or owner, (owner, part.levels[0].key))
            elif owner in scattering or self.tags.copies.get(owner):
                yield from self._copies(part, of_members=False)
            else:
                yield part, (owner, None)

    def _copies(self, part: Part, *, of_members: bool) -> Iterator[Assigned]:
        """Take a part apart into the instances that were realized in it, or the copies that an array made."""
        if of_members and not self.tracing.sources_in(part):
            yield part, None
            return
        kinds = {node.bl_idname for node in nodes_of(part.owner)}
        if REALIZE in kinds and kinds.intersection(CACHING):
            raise InputError(
                f"{part.owner.name} realizes instances in a tree that simulates or bakes, so they cannot be traced. "
                "Store their index as an attribute, and count per attribute."
            )
        group = self._copy_numbers(part)
        if of_members:
            group[~self.tracing.from_members(part)] = -1
        yield from self._split(part, group)

    @staticmethod
    def _split(part: Part, group: Ints) -> Iterator[Assigned]:
        """Make an object of each group of a part's triangles. Group -1 does not count."""
        numbers = np.unique(group)
        _refuse_too_many(int((numbers >= 0).sum()))
        for number, piece in zip(numbers.tolist(), pieces_of(part, group), strict=True):
            yield piece, (part.owner, piece) if number >= 0 else None

    def _copy_numbers(self, part: Part) -> Ints:
        """Number each triangle's copy, with -1 where it is part of none."""
        group = np.full(len(part.mesh.triangles), -1)
        for names in self.tags.copies.get(part.owner, ()):
            if all(name in part.attributes for name in names):
                values = np.stack([part.attributes[name][:, 0] for name in names], axis=1).astype(np.int64)
                free = (group < 0) & (values[:, 0] > 0)
                keys = values[free, 0] + (values[free, -1].astype(np.int64) << 32)
                group[free] = group.max() + 1 + np.unique(keys, return_inverse=True)[1]
        return group

    def _per_connected(self) -> Iterator[Assigned]:
        chosen = []
        for part in self.parts:
            for piece, key in (
                self._split(part, np.where(self.tracing.from_members(part), 0, -1))
                if self._is_mixed(part)
                else [(part, None)]
            ):
                if key or self._belongs(piece):
                    chosen.append(piece)
                else:
                    yield piece, None
        pieces = islands_of(chosen)
        groups: dict[int, list[Part]] = {}
        for piece, group in zip(pieces, touching_groups(pieces).tolist(), strict=True):
            groups.setdefault(group, []).append(piece)
        for group, found in groups.items():
            found.sort(key=lambda piece: -len(piece.mesh.triangles))
            yield from ((piece, (found[0].owner, group)) for piece in found)

    def _per_attribute(self) -> Iterator[Assigned]:
        name = self.query.operands["attribute"]
        chosen = [part for part in self.parts if self._belongs(part) or self._is_mixed(part)]
        having = {part for part in chosen if name in part.attributes}
        if chosen and not having:
            raise InputError(
                f"No mesh there has an attribute {name!r} with one number for each point, face or corner. "
                "For instances that are not realized, count per instance."
            )
        for part in self.parts:
            if part not in having:
                yield part, None
                continue
            corners = np.round(part.attributes[name].astype(float), 4)
            if (corners != corners[:, :1]).any():
                raise InputError(f"The attribute {name!r} of {part.owner.name} varies within a face.")
            values, copies = corners[:, 0], self._copy_numbers(part)
            # A surface that was joined to the instances gets 0, which the first instance may have too.
            left_out = (values < 0) | ((values == 0) & (copies < 0) & (copies.max() >= 0))
            if self._is_mixed(part):
                left_out |= ~self.tracing.from_members(part)
            if copies.max() < 0:
                _refuse_a_ground(part, np.where(left_out, -1, values), name)
            yield from self._split(part, np.where(left_out, -1, np.unique(values, return_inverse=True)[1]))

    def _belongs(self, part: Part) -> bool:
        return bool(top_member(part.owner, self.members)) or part in self.tracing.instances

    def _is_mixed(self, part: Part) -> bool:
        """Whether another object has realized members in this part, perhaps among other geometry."""
        return not self._belongs(part) and bool(self.tracing.sources_in(part))


def worn_by(groups: Iterable[Grouped]) -> set[Any]:
    """The materials of all counted objects."""
    parts = (part for grouped in groups for parts in grouped.things.values() for part in parts)
    return {material for part in parts for material in part.materials}


def _has_shape(obj: Any) -> bool:
    return obj.type in MESH_TYPES or obj.instance_type == "COLLECTION"


def _children_in(collection: Any) -> dict[Any, Any]:
    """Map each object of an instanced collection to its top parent there, or to a child of the only one."""
    inside = set(collection.all_objects)
    tops = {each: top_member(each, inside) for each in inside if _has_shape(each)}
    roots = set(tops.values())
    parent = _branching(roots.pop(), set(tops), ()) if len(roots) == 1 else None
    return {each: _child_of(parent, each) for each in tops} if parent else tops


def _branching(root: Any, owners: set[Any], counted: Collection[str]) -> Any:
    """Find the object whose children count: `root`, or what it wraps, as importers put empties within empties.

    `owners` are the objects under `root` that have a shape. Return None if `root` has no children among them.
    An object that has `counted` is no wrapper, even if its siblings have since been deleted.
    """
    parent = root
    while True:
        children = {child for owner in owners if (child := _child_of(parent, owner))}
        if not children:
            return parent if parent.instance_type == "COLLECTION" else None
        only = children.pop()
        is_whole = only.name_full in counted or (only in owners and only.instance_type != "COLLECTION")
        if children or parent in owners or is_whole:
            return parent
        parent = only


def _child_of(parent: Any, descendant: Any) -> Any:
    while descendant and descendant.parent != parent:
        descendant = descendant.parent
    return descendant


def _refuse_a_ground(part: Part, values: Floats, name: str) -> None:
    """Faces that were given no value have 0, which may also be the number of an object."""
    if (values == 0).any() and (values > 0).any():
        zero, *others = (
            np.linalg.norm(np.ptp(piece.mesh.bounds, axis=0))
            for value, piece in zip(np.unique(values), pieces_of(part, values), strict=True)
            if value >= 0
        )
        if zero > GROUND_SIZE * max(others):
            raise InputError(
                f"In {part.owner.name}, the faces whose {name!r} is 0 are far larger than any other object, as a "
                "ground is. Give a negative value to what does not count, or, if they are one object, a value above 0."
            )


def _refuse_too_many(countable: int) -> None:
    if countable > MAX_OBJECTS:
        raise InputError(f"There are {countable:,} objects to count, and a mask holds at most {MAX_OBJECTS:,}.")
