"""Materials to and from Blender."""

from typing import Any, cast

import bpy
import numpy as np

from ..geometry.material import FINISHES, Finish, Material, hex_color

FINISH_KEY = "scenetally_finish"
UNPAINTED = Material("#E7E7E7", "matte")
# Below Blender's 0.5, since the even sky's reflection washes colours out.
SPECULAR = 0.25


def write_material(material: Material) -> bpy.types.Material:
    finish, color = FINISHES[material.finish], (*material.albedo().tolist(), 1)
    made: Any = bpy.data.materials.new(f"{material.finish.title()} {hex_color(material.albedo())}")
    made[FINISH_KEY] = material.finish
    made.diffuse_color, made.roughness, made.metallic = color, finish.roughness, finish.metallic / 2
    tree = node_tree(made)
    shader = _principled(made)
    values = {
        "Base Color": color,
        "Roughness": finish.roughness,
        "Metallic": finish.metallic,
        "Specular IOR Level": SPECULAR * (1.2 - finish.roughness),
        "Emission Color": color,
        "Emission Strength": finish.glow / 2,
    }
    for name, value in values.items():
        shader.inputs[name].default_value = value
    # A glowing part only has to look lit; sampling it as a lamp would add noise everywhere.
    if hasattr(made, "cycles"):
        made.cycles.emission_sampling = "NONE"
    if finish.grain:
        _add_grain(tree, shader, finish, color)
    return cast(bpy.types.Material, made)


def read_material(material: Any) -> Material:
    """As near as plain data gets: one colour, and the finish where it is one of ours."""
    if material is None:
        return UNPAINTED
    uses_nodes = bpy.app.version >= (5, 0) or material.use_nodes
    shader = _principled(material) if uses_nodes else None
    color = _plain_color(shader.inputs["Base Color"]) if shader else material.diffuse_color
    if color is None:
        return UNPAINTED
    finish = material.get(FINISH_KEY)
    return Material(hex_color(np.array(color[:3])), finish if finish in FINISHES else "paint")


def _plain_color(socket: Any) -> Any:
    """None for a texture or the like. A linked socket still holds its old value, which no render shows."""
    if not socket.is_linked:
        return socket.default_value
    source = socket.links[0].from_node
    if source.type == "RGB":
        return source.outputs[0].default_value
    if source.type == "HUE_SAT":
        hue, saturation = source.inputs["Hue"], source.inputs["Saturation"]
        if not (hue.is_linked or saturation.is_linked) and (hue.default_value, saturation.default_value) == (0.5, 1):
            return _plain_color(source.inputs["Color"])
    return None


def node_tree(owner: Any) -> Any:
    """The node tree of a new material or world. Blender 5 always has one, and warns if it is asked for."""
    if not owner.node_tree:
        owner.use_nodes = True
    return owner.node_tree


def _principled(material: Any) -> Any:
    nodes = material.node_tree.nodes if material.node_tree else ()
    return next((node for node in nodes if node.type == "BSDF_PRINCIPLED"), None)


def _add_grain(tree: Any, shader: Any, finish: Finish, color: tuple[float, ...]) -> None:
    """Mottle the colour's brightness with noise. A bump map would look little better, at twice the cost."""
    kinds = ("NewGeometry", "Mapping", "TexNoise", "MapRange", "HueSaturation")
    geometry, mapping, noise, spread, tone = nodes = [tree.nodes.new(f"ShaderNode{kind}") for kind in kinds]
    for step, node in enumerate(nodes):
        node.location = 200 * (step - len(nodes)) - 100, 300
    mapping.inputs["Scale"].default_value = finish.grain_scale
    noise.inputs["Scale"].default_value = 1
    noise.inputs["Detail"].default_value = 2
    spread.inputs["To Min"].default_value = 1 - 2 * finish.grain
    spread.inputs["To Max"].default_value = 1 + 2 * finish.grain
    tone.inputs["Color"].default_value = color
    tree.links.new(geometry.outputs["Position"], mapping.inputs["Vector"])
    tree.links.new(mapping.outputs[0], noise.inputs["Vector"])
    tree.links.new(noise.outputs[0], spread.inputs["Value"])
    tree.links.new(spread.outputs[0], tone.inputs["Value"])
    tree.links.new(tone.outputs[0], shader.inputs["Base Color"])
