"""Notice when the user is likely to mean another `per`."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ....families.custom.grouping import DEFAULT_PER
from ....geometry.split import triangle_islands
from ....tasks.labelled import Suggestion
from ...convert.evaluated import Part
from ..queries import per_of, top_member
from .pieces import islands_of
from .tags import REALIZE, arrays_of, nodes_of
from .things import Grouped, Grouping
from .touching import touching_groups

# Looking for islands that touch takes too long for a mere suggestion beyond these.
MAX_ISLANDS, MAX_TRIANGLES, MAX_MESHES = 500, 300_000, 20


def suggest(grouping: Grouping, grouped: Grouped) -> Suggestion | None:
    per = per_of(grouping.query)
    looks = [_instances, _children, _connected, _loose_parts] if per == DEFAULT_PER else []
    # Counted in these ways, a whole scatter comes out as one object, or as none.
    if per in ("child", "connected") and len(grouped.things) <= 1:
        looks = [_instances]
    return next((each for look in looks for each in look(grouping, grouped)), None)


def _instances(grouping: Grouping, grouped: Grouped) -> Iterator[Suggestion]:
    instances: dict[object, set[object]] = {}
    for part in grouping.parts:
        if top_member(part.owner, grouping.members):
            instances.setdefault(part.owner, set()).update(level.key for level in part.levels[:1])
        elif not part.levels and (sources := grouping.tracing.sources_in(part)) and _realizes(part):
            yield Suggestion("instance", f"{part.owner.name} realizes its instances of {sources[0].name}")
    alone = len(instances) == 1
    for part in {part.owner: part for part in grouping.parts if part.owner in instances}.values():
        owner, made = part.owner, len(instances[part.owner])
        if made > 1 and owner.instance_type != "COLLECTION":
            yield Suggestion("instance", f"{owner.name} makes {made:,} instances")
        if arrays_of(owner):
            yield Suggestion("instance", f"{owner.name} has an Array modifier")
        if _realizes(part) and (alone or _spread_on_a_surface(part)):
            yield Suggestion("instance", f"{owner.name} realizes instances")


def _realizes(part: Part) -> bool:
    return any(node.bl_idname == REALIZE for node in nodes_of(part.owner))


def _spread_on_a_surface(part: Part) -> bool:
    return any(node.bl_idname == "GeometryNodeDistributePointsOnFaces" for node in nodes_of(part.owner))


def _children(grouping: Grouping, grouped: Grouped) -> Iterator[Suggestion]:
    if "collection" not in grouping.query.operands:
        return
    by_child = replace(grouping, query=replace(grouping.query, operands={**grouping.query.operands, "per": "child"}))
    child_of = {part: key for part, key in by_child.assigned() if key}
    for name, parts in grouped.things.items():
        sizes: dict[object, int] = {}
        for part in parts:
            sizes[child_of.get(part)] = sizes.get(child_of.get(part), 0) + len(part.mesh.triangles)
        # A parent with a shape of its own, such as a seat on four legs, is most likely one object.
        if len(sizes) > 1 and None not in sizes and (len(grouped.things) == 1 or len(set(sizes.values())) == 1):
            yield Suggestion("child", f"{name} counts as one, together with its {len(sizes):,} children")


def _connected(grouping: Grouping, grouped: Grouped) -> Iterator[Suggestion]:
    if "collection" not in grouping.query.operands:
        islands = [part for parts in grouped.things.values() for part in parts]
        # Bricks touch, but they are all alike.
        unlike = len({len(each.mesh.triangles) for each in islands}) > 1
        seamed = any(_is_open(each) for each in islands[:MAX_ISLANDS])
        if (unlike or seamed) and _is_light(islands) and (groups := touching_groups(islands).max() + 1) < len(islands):
            yield Suggestion("connected", f"The {len(islands):,} islands touch in groups, of which there are {groups}")
        return
    single = {parts[0].mesh: (name, parts) for name, parts in grouped.things.items() if len(parts) == 1}
    for name, parts in list(single.values())[:MAX_MESHES]:
        if _is_light(parts) and 0 < triangle_islands(parts[0].mesh).max() < MAX_ISLANDS:
            islands, sizes = islands_of(parts), dict[int, int]()
            for island, group in zip(islands, touching_groups(islands).tolist(), strict=True):
                sizes[group] = sizes.get(group, 0) + len(island.mesh.triangles)
            if len(sizes) > 1 and (len(grouped.things) == 1 or len(set(sizes.values())) == 1):
                yield Suggestion("connected", f"{name} counts as one, but is {len(sizes)} shapes that do not touch")


def _loose_parts(grouping: Grouping, grouped: Grouped) -> Iterator[Suggestion]:
    """Unlike objects that touch in like groups are most likely the parts of a model that is there several times."""
    parts = [part for parts in grouped.things.values() for part in parts]
    kinds = Counter(len(part.mesh.triangles) for part in parts)
    if len(parts) == len(grouped.things) and len(kinds) > 1 and math.gcd(*kinds.values()) > 1 and _is_light(parts):
        sizes = np.bincount(touching_groups(parts), [len(part.mesh.triangles) for part in parts])
        if len(sizes) > 1 and len(set(sizes)) == 1:
            yield Suggestion("connected", f"The {len(parts):,} objects touch in {len(sizes)} groups that are alike")


def _is_open(part: Part) -> bool:
    """Whether an island has a border. A closed surface without handles has twice its vertices less four faces."""
    return len(part.mesh.triangles) < 2 * len(part.mesh.vertices) - 4


def _is_light(parts: list[Part]) -> bool:
    return len(parts) <= MAX_ISLANDS and sum(len(part.mesh.triangles) for part in parts) <= MAX_TRIANGLES
