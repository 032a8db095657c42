"""Take counted objects out of a scene, be they Blender objects, instances or islands of a mesh."""

from collections.abc import Iterator, Sequence
from typing import Any

import bpy
import numpy as np

from ...geometry.arrays import Floats
from ...geometry.split import triangle_islands
from ...geometry.transform import transform
from ..convert.evaluated import Part
from ..convert.nodes import add_node
from ..own.grouping.things import Grouped

NAME = "Scene Tally Presence"
GONE = "scenetally_gone"


def remove_things(grouped: Grouped, names: set[str]) -> None:
    """Hide each object of which nothing stays, and give the others a modifier that deletes what goes."""
    gone = {part for name in names for part in grouped.things.get(name, ())}
    parts: dict[Any, list[Part]] = {part.owner: [] for part in gone}
    for group in (*grouped.things.values(), grouped.others):
        for part in group:
            if part.owner in parts:
                parts[part.owner].append(part)
    for owner in sorted(parts, key=lambda each: each.name_full):
        if gone.issuperset(parts[owner]):
            _hide(owner)
        elif modifier := owner.type != "EMPTY" and owner.modifiers.new(NAME, "NODES"):
            instances = [(part.matrix[:3, 3], part in gone) for part in parts[owner] if part.levels]
            pieces = [(mean, part in gone) for part in parts[owner] if not part.levels for mean in _island_means(part)]
            modifier.node_group = _deleting_tree(_marks(instances), _marks(pieces))


def _hide(obj: Any) -> None:
    if obj.animation_data:
        # A keyframe or a driver would show it again.
        obj.driver_remove("hide_render")
        obj.driver_add("hide_render").driver.expression = "1"
    obj.hide_render = True


def _island_means(part: Part) -> Iterator[Floats]:
    """Yield the mean of each island's vertices, in the world."""
    mesh = part.mesh
    used, first_corner = np.unique(mesh.triangles, return_index=True)
    island = triangle_islands(mesh)[first_corner // 3]
    sums = np.stack([np.bincount(island, axis) for axis in mesh.vertices[used].T], axis=1)
    yield from transform(part.matrix, sums / np.bincount(island)[:, None])


def _marks(places: Sequence[tuple[Floats, bool]]) -> Any:
    """Make an object with a vertex at each place in the world, which says whether what is there goes."""
    mesh: Any = bpy.data.meshes.new(NAME)
    if places:
        points, gone = zip(*places, strict=True)
        mesh.from_pydata(np.array(points).tolist(), (), ())
        mesh.attributes.new(GONE, "BOOLEAN", "POINT").data.foreach_set("value", gone)
    return bpy.data.objects.new(NAME, mesh)


def _deleting_tree(instance_marks: Any, island_marks: Any) -> Any:
    """Make the nodes that delete each instance and each island whose nearest mark says so."""
    groups: Any = bpy.data.node_groups
    tree = groups.new(NAME, "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")

    def node(kind: str, inputs: dict[Any, Any], **properties: Any) -> Any:
        return add_node(tree, kind if "Node" in kind else f"GeometryNode{kind}", inputs, **properties).outputs

    def deleted(geometry: Any, domain: str, marks: Any, place: Any) -> Any:
        points = node("ObjectInfo", {"Object": marks}, transform_space="RELATIVE")["Geometry"]
        nearest = node("SampleNearest", {"Geometry": points, "Sample Position": place})[0]
        flag = node("InputNamedAttribute", {"Name": GONE}, data_type="BOOLEAN")[0]
        gone = node("SampleIndex", {"Geometry": points, "Value": flag, "Index": nearest}, data_type="BOOLEAN")[0]
        return node("DeleteGeometry", {"Geometry": geometry, "Selection": gone}, domain=domain)[0]

    position, island = node("InputPosition", {})[0], node("InputMeshIsland", {})["Island Index"]
    total, count = (
        node("AccumulateField", {"Value": value, "Group ID": island}, data_type="FLOAT_VECTOR")["Total"]
        for value in (position, (1, 1, 1))
    )
    mean = node("ShaderNodeVectorMath", {0: total, 1: count}, operation="DIVIDE")[0]
    joined = add_node(tree, "GeometryNodeJoinGeometry", {})
    for component in node("SeparateComponents", {"Geometry": node("NodeGroupInput", {})[0]}):
        if component.identifier == "Mesh":
            component = deleted(component, "POINT", island_marks, mean)
        elif component.identifier == "Instances":
            component = deleted(component, "INSTANCE", instance_marks, position)
        tree.links.new(component, joined.inputs[0])
    node("NodeGroupOutput", {0: joined.outputs[0]})
    return tree
