"""Fired clay, in which no two bricks are quite the same."""

from typing import Any, cast

import bpy

from ..wall.colors import CLAY, read_colors

MARK = "scenetally_brick_material"
BRICK_ATTRIBUTE = "brick"
COLOR_ATTRIBUTE = "color"
_FIRINGS = ((0.0, "#6E3529"), (0.2, "#94432F"), (0.65, CLAY), (1.0, "#C27E57"))


def brick_material(*, colored: bool) -> bpy.types.Material:
    """The file's brick material, made on first use. A `colored` one shows the table's colours."""
    kind = "colored" if colored else "clay"
    for existing in bpy.data.materials:
        if cast(Any, existing).get(MARK) == kind:
            return existing
    material: Any = bpy.data.materials.new("Colored Brick" if colored else "Brick")
    material[MARK] = kind
    material.diffuse_color, material.roughness = _linear(CLAY), 0.85
    if material.node_tree is None:
        material.use_nodes = True
    _add_nodes(material.node_tree, colored)
    return cast(bpy.types.Material, material)


def _linear(color: str) -> Any:
    return read_colors([color])[:, 0].tolist()


def _add_nodes(tree: Any, colored: bool) -> None:
    def node(kind: str, column: int, row: int, inputs: dict[Any, Any], **settings: Any) -> Any:
        made = tree.nodes.new(f"ShaderNode{kind}")
        made.location = (300 * column, -300 * row)
        for name, value in settings.items():
            setattr(made, name, value)
        for socket, value in inputs.items():
            if isinstance(value, bpy.types.NodeSocket):
                tree.links.new(value, made.inputs[socket])
            else:
                made.inputs[socket].default_value = value
        return made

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
