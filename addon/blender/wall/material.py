"""The brick material: fired clay, with a slightly different shade for each brick."""

import re
from typing import Any, cast

import bpy

from ...wall.colors import CLAY, read_colors
from ..convert.materials import node_tree
from ..convert.nodes import add_node

MARK = "scenetally_brick_material"
BRICK_ATTRIBUTE = "brick"
COLOR_ATTRIBUTE = "color"
_KINDS = {False: "clay", True: "colored"}
_NAMES = {False: "Brick", True: "Colored Brick"}
_NOT_THE_LOOK = re.compile(r"name|tag|select|location.*|width|height|hide|show_expanded|use_nodes|use_extra_user|bl_.*")
_FIRINGS = ((0.0, "#6E3529"), (0.2, "#94432F"), (0.65, CLAY), (1.0, "#C27E57"))


def brick_material(*, colored: bool) -> bpy.types.Material:
    """Return the file's unedited brick material, creating it if need be. A `colored` one shows the table's colours."""
    for existing in list(bpy.data.materials):
        if is_stock(existing, colored=colored):
            return existing
    return _new_material(colored)


def is_stock(material: Any, *, colored: bool) -> bool:
    """Whether a material is just as `brick_material` made it. Once renamed or edited, it is the user's."""
    if material is None or material.get(MARK) != _KINDS[colored]:
        return False
    if re.sub(r"\.\d+$", "", material.name) != _NAMES[colored]:
        return False
    fresh = _new_material(colored)
    try:
        return _look(material) == _look(fresh)
    finally:
        bpy.data.materials.remove(fresh)


def shows_colors(material: Any) -> bool:
    nodes = material.node_tree.nodes if material and material.node_tree else ()
    return any(
        getattr(node, "attribute_name", None) == COLOR_ATTRIBUTE or node.type == "VERTEX_COLOR" for node in nodes
    )


def _look(material: Any) -> list[object]:
    tree = material.node_tree
    if tree is None:
        return []
    parts = [material]
    for node in tree.nodes:
        parts += [node, *node.inputs]
        if node.type == "VALTORGB":
            parts += [node.color_ramp, *node.color_ramp.elements]
    links = {
        (link.from_node.name, link.from_socket.identifier, link.to_node.name, link.to_socket.identifier, link.is_muted)
        for link in tree.links
    }
    return [links, bool(material.animation_data or tree.animation_data), *map(_settings, parts)]


def _settings(part: Any) -> dict[str, object]:
    return {
        item.identifier: tuple(value) if getattr(item, "is_array", False) else value
        for item in part.bl_rna.properties
        if not (item.is_readonly or item.type in ("POINTER", "COLLECTION") or _NOT_THE_LOOK.fullmatch(item.identifier))
        for value in [getattr(part, item.identifier)]
    }


def _new_material(colored: bool) -> bpy.types.Material:
    material: Any = bpy.data.materials.new(_NAMES[colored])
    material[MARK] = _KINDS[colored]
    material.diffuse_color, material.roughness = _linear(CLAY), 0.85
    _add_nodes(node_tree(material), colored)
    return cast(bpy.types.Material, material)


def _linear(color: str) -> Any:
    return read_colors([color])[:, 0].tolist()


def _add_nodes(tree: Any, colored: bool) -> None:
    def node(kind: str, column: int, row: int, inputs: dict[Any, Any], **settings: Any) -> Any:
        return add_node(tree, kind, inputs, location=(300 * column, -300 * row), **settings)

    tree.nodes.clear()
    if colored:
        base = node("Attribute", 2, 0, {}, attribute_name=COLOR_ATTRIBUTE)
    else:
        brick = node("Attribute", 0, 0, {}, attribute_name=BRICK_ATTRIBUTE)
        chance = node("TexWhiteNoise", 1, 0, {"W": brick.outputs[2]}, noise_dimensions="1D")
        base = node("ValToRGB", 2, 0, {0: chance.outputs["Value"]})
        stops = base.color_ramp.elements
        for position, _ in _FIRINGS[1:-1]:
            stops.new(position)
        for stop, (_, color) in zip(stops, _FIRINGS, strict=True):
            stop.color = _linear(color)

    place = node("TexCoord", 0, 1, {}).outputs["Object"]
    grain = node("TexNoise", 1, 1, {"Vector": place, "Scale": 30.0, "Detail": 5.0, "Roughness": 0.75}).outputs[0]
    shade = node("MapRange", 2, 1, {0: grain, 3: 0.6, 4: 1.4}).outputs[0]
    color = node("HueSaturation", 3, 0, {"Color": base.outputs["Color"], "Value": shade}).outputs[0]
    normal = node("Bump", 3, 1, {"Height": grain, "Strength": 0.5, "Distance": 0.004}).outputs[0]
    surface = {"Base Color": color, "Roughness": 0.85, "Specular IOR Level": 0.2, "Normal": normal}
    node("OutputMaterial", 5, 0, {"Surface": node("BsdfPrincipled", 4, 0, surface).outputs[0]})
