"""Group a scene's parts into the objects that count, in the way that `per` says."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from ...errors import InputError
from ...geometry.arrays import Ints
from ...geometry.mesh import Mesh
from ...geometry.split import subset, triangle_islands
from ...geometry.transform import translation
from ...scenes.scene import MAX_OBJECTS
from ...tasks.labelled import Query
from ..convert.evaluated import MAX_PARTS, Part, refuse_past
from ..convert.read_scene import PIECE_MARK
from .queries import per_of, top_member
from .tags import CACHING, REALIZE, SOURCE, Tags, nodes_of
from .touching import touching_groups

SCATTERING = (REALIZE, "GeometryNodeInstanceOnPoints", "GeometryNodeDuplicateElements")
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
            yield part, (root, None) if root else self._instances_of_members.get(part)

    def _per_island(self) -> Iterator[Assigned]:
        yield from ((part, None) for part in self.parts if part.owner not in self.members)
        own = [part for part in self.parts if part.owner in self.members]
        yield from ((piece, (piece.owner, piece)) for piece in islands_of(own, _refuse_too_many))

    def _per_child(self) -> Iterator[Assigned]:
        for part in self.parts:
            root = top_member(part.owner, self.members)
            parent = self._parents.get(root)
            if root is None:
                yield part, self._instances_of_members.get(part)
            elif parent is None:
                yield part, (root, None)
            elif part.owner == parent and parent.instance_type == "COLLECTION":
                inner = self._child_in(parent.instance_collection, part)
                yield part, (parent, inner) if inner else None
            else:
                child = _child_of(parent, part.owner)
                yield part, (child, None) if child else None

    @cached_property
    def _parents(self) -> dict[Any, Any]:
        """For each top member that has children: the object whose children count."""
        roots: dict[Any, set[Any]] = {}
        for owner in {part.owner for part in self.parts}:
            if root := top_member(owner, self.members):
                roots.setdefault(root, set()).add(owner)
        return {root: parent for root, owners in roots.items() if (parent := branching(root, owners))}

    @staticmethod
    def _child_in(collection: Any, part: Part) -> Any:
        """The object of an instanced collection that a part belongs to. Under a single root, it is its child."""
        inside = set(collection.all_objects)
        source = part.levels[0].source
        roots = {top_member(each, inside) for each in inside if each.type not in ("LIGHT", "CAMERA")}
        parent = branching(roots.pop(), {each for each in inside if each.data}) if len(roots) == 1 else None
        return _child_of(parent, source) if parent else top_member(source, inside)

    def _per_instance(self) -> Iterator[Assigned]:
        scattering = {part.owner for part in self.parts if part.levels}
        scattering |= {owner for owner in {part.owner for part in self.parts} if _scatters(owner)}
        scattered = {level.source for part in self.parts for level in part.levels} | {
            self._source_of(part) for part in self.parts if part.levels
        }
        scattered |= {source for part in self.parts for source in self.realized_sources(part)}
        for part in self.parts:
            owner = part.owner
            if not top_member(owner, self.members):
                key = self._instances_of_members.get(part)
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
        if of_members and not self.realized_sources(part):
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
            group[~np.isin(part.attributes[SOURCE][:, 0], self._source_numbers(part.owner))] = -1
        yield from ((piece, (part.owner, piece) if counts else None) for piece, counts in _split(part, group))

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
        yield from ((part, None) for part in self.parts if not self.belongs(part))
        pieces = islands_of([part for part in self.parts if self.belongs(part)])
        groups: dict[int, list[Part]] = {}
        for piece, group in zip(pieces, touching_groups(pieces).tolist(), strict=True):
            groups.setdefault(group, []).append(piece)
        for group, found in groups.items():
            found.sort(key=lambda piece: -len(piece.mesh.triangles))
            yield from ((piece, (found[0].owner, group)) for piece in found)

    def _per_attribute(self) -> Iterator[Assigned]:
        name = self.query.operands["attribute"]
        chosen = [part for part in self.parts if self.belongs(part) or self.realized_sources(part)]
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
            group = np.where(left_out, -1, np.unique(values, return_inverse=True)[1])
            yield from ((piece, (part.owner, piece) if counts else None) for piece, counts in _split(part, group))

    def belongs(self, part: Part) -> bool:
        return bool(top_member(part.owner, self.members)) or part in self._instances_of_members

    def realized_sources(self, part: Part) -> list[Any]:
        """The members whose geometry another object's nodes have put into this part."""
        if SOURCE not in part.attributes or not (numbers := self._source_numbers(part.owner)):
            return []
        sources = list(self.tags.sources)
        return [sources[number - 1] for number in np.intersect1d(part.attributes[SOURCE][:, 0], numbers)]

    def _source_numbers(self, reader: Any) -> list[int]:
        return [
            number
            for number, (source, readers) in enumerate(self.tags.sources.items(), 1)
            if reader in readers and source in self.members
        ]

    def _source_of(self, part: Part) -> Any:
        """The member that an instance of bare geometry came from, or None."""
        key = part.owner, part.mesh
        if key not in self._known_sources:
            read = (each for each, readers in self.tags.sources.items() if part.owner in readers)
            # Only a mesh object can be tagged. The geometry of a curve or a text keeps its name.
            by_name = (each for each in read if each.type != "MESH" and each.data.name == part.geometry)
            found = self.realized_sources(part) or [each for each in by_name if each in self.members]
            self._known_sources[key] = found[0] if found else None
        return self._known_sources[key]

    @cached_property
    def _known_sources(self) -> dict[tuple[Any, Mesh], Any]:
        return {}

    @cached_property
    def _instances_of_members(self) -> Mapping[Part, tuple[Any, Hashable]]:
        """Assign the parts that lie in an instance of a member, with all that this instances in turn."""
        found: dict[Part, tuple[Any, Hashable]] = {}
        repeats: Counter[Hashable] = Counter()
        turns: dict[Hashable, int] = {}
        for part in (part for part in self.parts if part.levels):
            owner = part.owner
            depth = next((n for n, each in enumerate(part.levels) if top_member(each.source, self.members)), None)
            if depth is not None:
                key: Hashable = part.levels[depth].key
                source, above = part.levels[depth].source, part.levels[depth].key[:-1]
                root = top_member(source, self.members)
                if depth or owner.instance_type != "NONE":
                    # A member and its children come side by side in an instance of their collection.
                    if (owner, key, source) not in turns:
                        repeats[owner, above, source] += 1
                        turns[owner, key, source] = repeats[owner, above, source]
                    key = above, turns[owner, key, source]
                found[part] = root, (owner, key)
            elif source := self._source_of(part):
                # The last level is the geometry itself. A source that scatters has more levels of its own.
                level = part.levels[0 if _scatters(source) else max(len(part.levels) - 2, 0)]
                found[part] = top_member(source, self.members), (owner, level.key)
        return found


def worn_by(groups: Iterable[Grouped]) -> set[Any]:
    """The materials of all counted objects."""
    parts = (part for grouped in groups for parts in grouped.things.values() for part in parts)
    return {material for part in parts for material in part.materials}


def branching(root: Any, owners: set[Any]) -> Any:
    """Find the object whose children count: `root`, or what it wraps, as importers put empties within empties.

    `owners` are the objects under `root` that render. Return None if `root` has no children among them.
    """
    parent = root
    while True:
        children = {child for owner in owners if (child := _child_of(parent, owner))}
        if not children:
            return parent if parent.instance_type == "COLLECTION" else None
        only = children.pop()
        if children or parent in owners or (only in owners and only.instance_type != "COLLECTION"):
            return parent
        parent = only


def _child_of(parent: Any, descendant: Any) -> Any:
    while descendant and descendant.parent != parent:
        descendant = descendant.parent
    return descendant


def _scatters(obj: Any) -> bool:
    """Whether an object is set up to scatter, even if it happens to make no instance."""
    settings = (system.settings for system in obj.particle_systems)
    return any(each.render_type in ("OBJECT", "COLLECTION") for each in settings) or any(
        node.bl_idname in SCATTERING for node in nodes_of(obj)
    )


def islands_of(parts: Sequence[Part], refuse: Callable[[int], None] = lambda count: None) -> list[Part]:
    """Take parts apart into their islands. `refuse` is first told how many there are."""
    islands = {mesh: triangle_islands(mesh) for mesh in {part.mesh for part in parts}}
    total = sum(int(islands[part.mesh].max()) + 1 for part in parts)
    refuse(total)
    refuse_past(total, MAX_PARTS, "islands to count")
    pieces = {mesh: _pieces(mesh, group) for mesh, group in islands.items()}
    return [_piece(part, *each) for part in parts for each in pieces[part.mesh]]


def _split(part: Part, group: Ints) -> Iterator[tuple[Part, bool]]:
    """Yield a piece for each group of triangles, and whether it counts. Group -1 does not."""
    numbers = np.unique(group)
    _refuse_too_many(int((numbers >= 0).sum()))
    for number, each in zip(numbers.tolist(), _pieces(part.mesh, group), strict=True):
        yield _piece(part, *each), number >= 0


def _pieces(mesh: Mesh, group: Ints) -> list[tuple[Mesh, Any]]:
    """Return a mesh for each group of triangles, centred on its own origin, and where that origin lies."""
    order = np.argsort(group, kind="stable")
    meshes = (subset(mesh, each) for each in np.split(order, np.flatnonzero(np.diff(group[order])) + 1))
    return [(each.moved(*-(middle := each.bounds.mean(axis=0))), middle) for each in meshes]


def _piece(part: Part, mesh: Mesh, middle: Any) -> Part:
    return replace(part, mesh=mesh, matrix=part.matrix @ translation(*middle), attributes={})


def _refuse_too_many(countable: int) -> None:
    if countable > MAX_OBJECTS:
        raise InputError(f"There are {countable:,} objects to count, and a mask holds at most {MAX_OBJECTS:,}.")
