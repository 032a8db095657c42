"""Read and label a scene as it now stands. Nothing that this does to the user's data outlasts it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import bpy

from ...errors import InputError
from ...scenes.scene import Scene
from ...tasks.labelled import Labelled, Query
from ...tasks.snapshot import Snapshot
from ..convert.evaluated import Evaluated, as_rendered
from ..convert.lights import read_lighting
from ..convert.read_scene import read_scene
from .grouping.suggesting import suggest
from .grouping.tags import tagged
from .grouping.things import Grouped, Grouping, worn_by
from .numbering import numbered
from .queries import chosen_by, members_of, per_of, top_member
from .visibility.disagreements import Comparison
from .visibility.id_pass import render_ids
from .visibility.rules import Rules, own_materials_for
from .visibility.surfaces import Surfaces

# A query, and the trace's objects from when it was last labelled. Those that are still there keep their ids.
Request = tuple[Query, Sequence[dict[str, Any]]]


def read_labelled(scene: bpy.types.Scene, stored: Snapshot) -> Labelled:
    """Read and label a scene for its first class, whether it was generated or is the user's own."""
    return read_classes(scene, stored)[0]


def read_classes(scene: bpy.types.Scene, stored: Snapshot, engine: str | None = None) -> tuple[Labelled, ...]:
    """Read and label a scene for each of its classes, as an engine shows it."""
    if stored.stage:
        return (Labelled(read_scene(scene, stored.stage), stored.query),)
    return read_own(scene, [(each.query, each.objects) for each in stored.classes], engine)


def read_own(scene: bpy.types.Scene, requests: Sequence[Request], engine: str | None = None) -> tuple[Labelled, ...]:
    """Label a scene that the user made. Only the engines that run shaders may need a render for it."""
    rules = Rules(scene, engine)
    with own_materials_for(scene, engine):
        evaluated, groupings = _read(scene, requests, rules)
        groups = [_grouped(scene, each, evaluated) for each in groupings]
        counted = worn_by(groups)
        shaded = any(map(rules.is_shaded, {material for part in evaluated.parts for material in part.materials}))
        seen = render_ids(scene, evaluated, rules, counted) if shaded else None
    surfaces, lighting, classes = Surfaces(evaluated.camera, rules, counted, seen), read_lighting(scene), []
    for (query, before), grouping, grouped in zip(requests, groupings, groups, strict=True):
        things, others, estimated = surfaces.items(grouped)
        items = *numbered(things, query.operands["type"], before), *others
        suggestion = suggest(grouping, grouped)
        labelled = Labelled(Scene(items, evaluated.camera, lighting), query, None, (), suggestion, estimated)
        found = Comparison(labelled, grouped, evaluated.unread, surfaces).disagreements()
        classes.append(labelled.with_disagreements(found))
    return tuple(classes)


def read_things(scene: bpy.types.Scene, queries: Sequence[Query]) -> list[Grouped]:
    """For each query, give the parts of each counted object by its name. This never renders."""
    evaluated, groupings = _read(scene, [(query, ()) for query in queries], Rules(scene, None))
    return [_grouped(scene, each, evaluated) for each in groupings]


def _read(scene: Any, requests: Sequence[Request], rules: Rules) -> tuple[Evaluated, list[Grouping]]:
    queries = [query for query, _ in requests]
    members = [members_of(scene, query) for query in queries]
    by_copies = (
        each for each, query in zip(members, queries, strict=True) if per_of(query) in ("instance", "attribute")
    )
    with tagged(set().union(*members), _with_children(set().union(*by_copies))) as tags:
        named = [query.operands["attribute"] for query in queries if "attribute" in query.operands]
        evaluated = as_rendered(scene, [*tags.attributes, *named])
    shown = [part for part in evaluated.parts if not rules.is_blank(part)]
    return evaluated, [
        Grouping(shown, own, query, tags, {obj["name"] for obj in before})
        for own, (query, before) in zip(members, requests, strict=True)
    ]


def _with_children(members: set[Any]) -> set[Any]:
    """`children_recursive` would search all objects once for each member."""
    return {each for each in bpy.data.objects if top_member(each, members)} if members else set()


def _grouped(scene: Any, grouping: Grouping, evaluated: Evaluated) -> Grouped:
    grouped, chosen = grouping.grouped(), chosen_by(scene, grouping.query)
    outside = isinstance(chosen, bpy.types.Collection) and not grouped.things
    outside = outside and chosen not in (scene.collection, *scene.collection.children_recursive)
    if outside and not any(grouping.tags.sources.get(each) for each in grouping.members):
        raise InputError(f"The collection {chosen.name} is not in the scene {scene.name}, nor instanced there.")
    shown = set(grouping.parts)
    return replace(grouped, others=[*grouped.others, *(part for part in evaluated.parts if part not in shown)])
