"""Show a wall coloured by a column, or partly built, without a modifier on it.

A second object draws the wall's mesh through Geometry Nodes, while the wall itself shows only its bounds. That object
is a curve, so that the checks do not count it as another mesh, and it is never rendered.
"""

import colorsys
import json
from functools import partial
from typing import Any

import bpy
import numpy as np

from ...errors import InputError
from ...geometry.arrays import Ints
from ...wall.export.fit import islands_of_faces
from ...wall.schedule import Groups, group_bricks
from ..convert.nodes import add_node
from .columns import SHADE_ATTRIBUTE
from .design import PREVIEW_PROPERTY, read_design
from .material import BRICK_ATTRIBUTE
from .read import read_mesh

SHADES = 10
_DISPLAY_PROPERTY = "scenetally_wall_display"
_LEGEND_PROPERTY = "scenetally_legend"


def find_preview(scene: Any) -> Any:
    """Return the scene's preview object, or None. This is quick enough to call while drawing."""
    return next((each for each in scene.collection.objects if PREVIEW_PROPERTY in each), None)


def show_preview(scene: Any, wall: Any, column: str, share: float) -> None:
    """Show the first `share` of the bricks, coloured by the column if one is given."""
    preview = find_preview(scene)
    if preview and (preview[PREVIEW_PROPERTY] != wall or (not column and share >= 1)):
        remove_preview(scene)
        preview = None
    if wall is None or (not column and share >= 1):
        return
    shades = _shade_faces(scene, wall, column) if not preview or preview.get("column") != column else None
    preview = preview or _new_preview(scene, wall)
    nodes = preview.modifiers[0].node_group.nodes
    if shades is not None:
        preview["column"], preview[_LEGEND_PROPERTY] = column, json.dumps([label for label, _ in shades])
        for number in range(SHADES):
            node = nodes[f"Shade {number}"]
            node.mute = number >= len(shades)
            if not node.mute:
                _paint(node.inputs["Material"].default_value, shades[number][1])
    nodes["Laid"].inputs[1].default_value = laid_bricks(wall, share) - 0.5


def laid_bricks(wall: Any, share: float) -> int:
    """Count the rows that the slider shows. At its end, that is more than any wall has."""
    return round(share * (len(wall.data.polygons) // 6)) if share < 1 else 2**30


def legend(scene: Any) -> list[tuple[str, Any]]:
    """List each shade's label and material."""
    preview = find_preview(scene)
    if not (preview and preview.modifiers and preview.modifiers[0].node_group):
        return []
    return list(zip(json.loads(preview[_LEGEND_PROPERTY]), _materials(preview.modifiers[0].node_group), strict=False))


def remove_preview(scene: Any) -> None:
    if not (preview := find_preview(scene)):
        return
    if wall := preview[PREVIEW_PROPERTY]:
        wall.display_type = wall.pop(_DISPLAY_PROPERTY, wall.display_type)
        _remove_shades(wall)
    trees = [modifier.node_group for modifier in preview.modifiers if getattr(modifier, "node_group", None)]
    materials = {material for tree in trees for material in _materials(tree) if material}
    bpy.data.batch_remove([preview, preview.data, *trees, *materials])


def _remove_shades(wall: Any) -> None:
    if SHADE_ATTRIBUTE in wall.data.attributes:
        wall.data.attributes.remove(wall.data.attributes[SHADE_ATTRIBUTE])


def _shade_faces(scene: Any, wall: Any, column: str) -> list[tuple[str, tuple[float, ...]]]:
    """Number each face's shade in an attribute, and return the shades' labels and colours."""
    if not column:
        _remove_shades(wall)
        return []
    if wall.data.is_editmode:
        raise InputError("Switch to Object Mode to colour the wall.")
    groups = group_bricks(read_design(scene, wall.name), column)
    shade_of_group, labels = _shades(groups)
    shades = shade_of_group[groups.of_brick][islands_of_faces(read_mesh(wall.data))]
    _remove_shades(wall)
    wall.data.attributes.new(SHADE_ATTRIBUTE, "INT", "FACE").data.foreach_set("value", shades.astype(np.int32))
    wall.data.update()
    if groups.is_scale:
        steps = np.linspace(0, 1, len(labels))
        colors = [colorsys.hsv_to_rgb(0.72 - 0.58 * step, 0.92, 0.25 + 0.6 * step) for step in steps]
    else:
        colors = [colorsys.hsv_to_rgb(0.58 + 0.382 * step, 0.85, 0.8 - 0.4 * (step > 4)) for step in range(len(labels))]
    return list(zip(labels, colors, strict=True))


def _shades(groups: Groups) -> tuple[Ints, list[str]]:
    """Give each group a shade. Too many numbers share shades by rank, and too many texts share them in turn."""
    count = len(groups.names)
    of_group = np.arange(count) * SHADES // count if groups.is_scale and count > SHADES else np.arange(count) % SHADES
    labels = []
    for shade in range(min(count, SHADES)):
        first, *others = (groups.names[group] or "(empty)" for group in np.flatnonzero(of_group == shade))
        more = f" to {others[-1]}" if others and groups.is_scale else f" and {len(others):,} more" if others else ""
        labels.append(first + more)
    return of_group, labels


def _materials(tree: Any) -> list[Any]:
    return [tree.nodes[f"Shade {number}"].inputs["Material"].default_value for number in range(SHADES)]


def _paint(material: Any, color: tuple[float, ...]) -> None:
    material.diffuse_color = (*color, 1)
    for node in material.node_tree.nodes if material.node_tree else ():
        if node.type == "BSDF_PRINCIPLED":
            node.inputs["Base Color"].default_value = (*color, 1)


def _new_preview(scene: Any, wall: Any) -> Any:
    preview: Any = bpy.data.objects.new("Preview of the wall", bpy.data.curves.new("Preview of the wall", "CURVE"))
    preview[PREVIEW_PROPERTY], preview.hide_render, preview.hide_select = wall, True, True
    preview.modifiers.new("Preview", "NODES").node_group = _node_tree(wall)
    scene.collection.objects.link(preview)
    wall[_DISPLAY_PROPERTY], wall.display_type = wall.get(_DISPLAY_PROPERTY, wall.display_type), "BOUNDS"
    return preview


def _node_tree(wall: Any) -> Any:
    tree: Any = bpy.data.node_groups.new(".Wall preview", "GeometryNodeTree")  # type: ignore[arg-type]
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    node = partial(add_node, tree)

    def attribute(name: str) -> Any:
        return node("GeometryNodeInputNamedAttribute", {"Name": name}, data_type="INT").outputs["Attribute"]

    whole = node("GeometryNodeObjectInfo", {"Object": wall}, transform_space="RELATIVE").outputs["Geometry"]
    later = node("ShaderNodeMath", {0: attribute(BRICK_ATTRIBUTE)}, operation="GREATER_THAN", name="Laid").outputs[0]
    shown = node("GeometryNodeDeleteGeometry", {0: whole, "Selection": later}, domain="FACE").outputs[0]
    shade = attribute(SHADE_ATTRIBUTE)
    for number in range(SHADES):
        chosen = node("ShaderNodeMath", {0: shade, 1: number, 2: 0.1}, operation="COMPARE").outputs[0]
        inputs = {0: shown, "Selection": chosen, "Material": bpy.data.materials.new(".Wall shade")}
        shown = node("GeometryNodeSetMaterial", inputs, name=f"Shade {number}").outputs[0]
    node("NodeGroupOutput", {0: shown})
    return tree
