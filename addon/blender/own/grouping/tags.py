"""Attributes that say, while the scene is read, where geometry came from.

Blender keeps no link from an object to what an Object Info node made of it, nor from a face to the instance or the
array copy that it was. So nodes and modifiers that store those links are added for a moment.
"""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

import bpy

from ...convert.nodes import link_into, relink, temporary_node, temporary_tree

SOURCE = "scenetally_source"
REALIZE = "GeometryNodeRealizeInstances"
SCATTERING = (REALIZE, "GeometryNodeInstanceOnPoints")
# Editing a tree that has one of these would discard what it has simulated or baked.
CACHING = ("GeometryNodeSimulationOutput", "GeometryNodeBake")
# Two scatters may number their instances alike, so an instance's position is stored too, as a single number.
POSITION_WEIGHTS = (1009.0, 617.0, 283.0)


@dataclass
class Tags:
    # The objects that other objects' nodes read, each with those others. SOURCE holds an index into it, from 1.
    sources: dict[Any, set[Any]] = field(default_factory=dict)
    # For each object: the attributes that number its copies from 1, the outermost first. Each comes with those that
    # tell apart copies of one number.
    copies: dict[Any, list[tuple[str, ...]]] = field(default_factory=dict)

    @property
    def attributes(self) -> list[str]:
        return [SOURCE, *sorted({name for found in self.copies.values() for names in found for name in names})]


@contextmanager
def tagged(members: set[Any], with_copies: set[Any]) -> Iterator[Tags]:
    """Tag the geometry of the members that nodes read, and the copies that `with_copies` make or that are of them."""
    tags = Tags(_readers(members))
    with ExitStack() as undo:
        for number, source in enumerate(tags.sources, 1):
            if source.type == "MESH":
                _add_modifier(undo, source, len(source.modifiers), SOURCE, lambda node, number=number: number)
        readers = {reader for source in with_copies for reader in tags.sources.get(source, ())}
        names: dict[Any, tuple[str, ...]] = {}
        for owner in sorted(with_copies | readers, key=lambda each: each.name_full):
            tags.copies[owner] = list(_tag_copies(undo, owner, names))
        yield tags


def nodes_of(obj: Any) -> list[Any]:
    """The nodes that an object's render runs, the later ones first."""
    return [node for modifier in _modifiers(obj) for node in _modifier_nodes(modifier)]


def scatters(obj: Any) -> bool:
    """Whether an object is set up to scatter, even if it happens to make no instance."""
    settings = (system.settings for system in obj.particle_systems)
    return (
        obj.instance_type in ("VERTS", "FACES")
        or any(each.render_type in ("OBJECT", "COLLECTION") for each in settings)
        or any(node.bl_idname in SCATTERING for node in nodes_of(obj))
    )


def arrays_of(obj: Any) -> list[Any]:
    return [each for each in _modifiers(obj) if each.type == "ARRAY"]


def _modifiers(obj: Any) -> list[Any]:
    return [each for each in reversed(obj.modifiers) if each.show_render]


def _modifier_nodes(modifier: Any) -> list[Any]:
    return list(_upstream(modifier.node_group)) if modifier.type == "NODES" and modifier.node_group else []


def _upstream(tree: Any) -> Iterator[Any]:
    """Yield the unmuted nodes that feed a tree's output, each before those that feed it."""
    feeding: dict[Any, list[Any]] = {}
    for link in tree.links:
        feeding.setdefault(link.to_node, []).append(link.from_node)
    waiting = [node for node in tree.nodes if node.type == "GROUP_OUTPUT" and node.is_active_output]
    seen = set(waiting)
    for node in waiting:
        if not node.mute:
            yield node
            if node.type == "GROUP" and node.node_tree:
                yield from _upstream(node.node_tree)
        waiting += [each for each in dict.fromkeys(feeding.get(node, ())) if each not in seen]
        seen.update(feeding.get(node, ()))


def _readers(members: set[Any]) -> dict[Any, set[Any]]:
    """Map each member that other objects' node modifiers can read to those objects."""
    data: Any = bpy.data
    with_nodes = {each for each in data.objects if any(modifier.type == "NODES" for modifier in each.modifiers)}
    if not with_nodes:
        return {}
    users = data.user_map(subset=[*members, *data.node_groups, *data.collections])
    known: dict[Any, set[Any]] = {}

    def readers(block: Any) -> set[Any]:
        if block not in known:
            through = (user for user in users[block] if isinstance(user, bpy.types.NodeTree | bpy.types.Collection))
            known[block] = with_nodes.intersection(users[block]).union(*map(readers, filter(users.get, through)))
        return known[block]

    ordered = sorted(members, key=lambda each: each.name_full)
    return {each: found for each in ordered if each.data and (found := readers(each) - {each})}


def _tag_copies(undo: ExitStack, owner: Any, names: dict[Any, tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    """Tag each step at which an object makes copies. `names` holds the attributes of the steps that are tagged."""
    arrays = arrays_of(owner) if owner.type == "MESH" else []
    caches = any(node.bl_idname in CACHING for node in nodes_of(owner))
    for modifier in _modifiers(owner):
        if modifier in arrays[:1]:
            names[modifier] = (f"scenetally_copy_{len(names)}",)
            _tag_arrays(undo, owner, arrays, *names[modifier])
            yield names[modifier]
        for node in () if caches else _modifier_nodes(modifier):
            if node.bl_idname == REALIZE and link_into(node.inputs[0]):
                if node not in names:
                    names[node] = f"scenetally_copy_{len(names)}", f"scenetally_place_{len(names)}"
                    _tag_instances(undo, node, *names[node])
                yield names[node]


def _tag_arrays(undo: ExitStack, owner: Any, arrays: list[Any], name: str) -> None:
    """Mark the first face before the arrays. After them, a running sum of the marks numbers the copies."""

    def is_first(node: Any) -> Any:
        return node("ShaderNodeMath", {0: node("GeometryNodeInputIndex", {}), 1: 1}, operation="LESS_THAN")

    def running_sum(node: Any) -> Any:
        marks = node("GeometryNodeInputNamedAttribute", {"Name": name}, data_type="INT")
        return node("GeometryNodeAccumulateField", {"Value": marks}, data_type="INT", domain="FACE")

    _add_modifier(undo, owner, owner.modifiers.find(arrays[0].name) + 1, name, running_sum)
    _add_modifier(undo, owner, owner.modifiers.find(arrays[-1].name), name, is_first)


def _tag_instances(undo: ExitStack, realize: Any, number: str, place: str) -> None:
    node = _node_maker(undo, realize.id_data)
    from_one = node("ShaderNodeMath", {0: node("GeometryNodeInputIndex", {}), 1: 1}, operation="ADD")
    weighted = {0: node("GeometryNodeInputPosition", {}), 1: POSITION_WEIGHTS}
    position = node("ShaderNodeVectorMath", weighted, operation="DOT_PRODUCT")
    geometry = link_into(realize.inputs[0]).from_socket
    for name, value in ((number, from_one), (place, position)):
        geometry = _store(node, geometry, name, value, "INSTANCE")
    relink(undo, realize.inputs[0], geometry)


def _add_modifier(undo: ExitStack, obj: Any, index: int, name: str, value: Any) -> None:
    """Add a modifier that stores an attribute on each face. `value` makes it, given a function that adds a node."""
    tree = temporary_tree(undo, "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    node = _node_maker(ExitStack(), tree)
    stored = _store(node, node("NodeGroupInput", {}), name, value(node), "FACE")
    tree.links.new(stored, tree.nodes.new("NodeGroupOutput").inputs[0])
    temporary_modifier(undo, obj, "NODES", index).node_group = tree


def temporary_modifier(undo: ExitStack, obj: Any, kind: str, index: int) -> Any:
    """Add a modifier that only renders run, until `undo` closes."""
    undo.callback(setattr, obj.modifiers, "active", obj.modifiers.active)
    modifier = obj.modifiers.new("Scene Tally", kind)
    undo.callback(obj.modifiers.remove, modifier)
    modifier.show_viewport = False
    if (now := obj.modifiers.find(modifier.name)) > index:
        obj.modifiers.move(now, index)
    return modifier


def _node_maker(undo: ExitStack, tree: Any) -> Any:
    """Return a function that adds a node, and returns its first output."""

    def node(kind: str, inputs: dict[Any, Any], **properties: Any) -> Any:
        outputs: Iterable[Any] = temporary_node(undo, tree, kind, inputs, **properties).outputs
        return next(each for each in outputs if each.enabled)

    return node


def _store(node: Any, geometry: Any, name: str, value: Any, domain: str) -> Any:
    inputs = {"Geometry": geometry, "Name": name, "Value": value}
    return node("GeometryNodeStoreNamedAttribute", inputs, data_type="INT", domain=domain)
