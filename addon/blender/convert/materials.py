"""Materials to and from Blender."""

from typing import Any, cast

import bpy
import numpy as np

from ...geometry.material import FINISHES, Finish, Material, hex_color

FINISH_KEY = "scenetally_finish"
UNPAINTED = Material("#E7E7E7", "matte")
# Below Blender's 0.5, since the even sky's reflection washes colours out.
SPECULAR = 0.25
ONE_COLOR_SHADERS = ("BSDF_DIFFUSE", "BSDF_GLOSSY", "BSDF_TOON", "BSDF_SHEEN", "EMISSION")


def write_material(material: Material) -> bpy.types.Material:
    finish, color = FINISHES[material.finish], (*material.albedo().tolist(), 1)
    made: Any = bpy.data.materials.new(f"{material.finish.title()} {hex_color(material.albedo())}")
    made[FINISH_KEY] = material.finish
    made.diffuse_color, made.roughness, made.metallic = color, finish.roughness, finish.metallic / 2
    tree = node_tree(made)
    shader = _source(_output(made).inputs["Surface"])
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
    output = _output(material)
    color = _shader_color(_source(output.inputs["Surface"])) if output else material.diffuse_color
    if color is None:
        return UNPAINTED
    finish = material.get(FINISH_KEY)
    return Material(hex_color(np.array(color[:3])), finish if finish in FINISHES else "paint")


def is_volume_only(material: Any) -> bool:
    """Such as fog: the mesh that wears it only bounds it, and has no surface."""
    output = _output(material) if material else None
    return bool(output and _source(output.inputs["Volume"]) and not _source(output.inputs["Surface"]))


def _output(material: Any) -> Any:
    uses_nodes = material.node_tree and (bpy.app.version >= (5, 0) or material.use_nodes)
    return material.node_tree.get_output_node("CYCLES") if uses_nodes else None


def _source(socket: Any) -> Any:
    """The node that feeds a socket, past any reroutes; or None."""
    node = next((link.from_node for link in socket.links if not link.is_muted), None)
    return _source(node.inputs[0]) if node and node.type == "REROUTE" else node


def _shader_color(shader: Any) -> Any:
    """None where no one colour can be told, as for a mix of shaders."""
    if shader is None or shader.mute:
        return None
    if shader.type != "BSDF_PRINCIPLED":
        return _plain_color(shader.inputs["Color"]) if shader.type in ONE_COLOR_SHADERS else None
    base, glow, strength = (
        _plain_color(shader.inputs[name]) for name in ("Base Color", "Emission Color", "Emission Strength")
    )
    if base is None or strength == 0:
        return base
    if glow is None or not isinstance(strength, float):
        return None
    return base if glow[:] == base[:] else np.add(base, np.multiply(glow, strength))


def _plain_color(socket: Any) -> Any:
    """None for a texture or the like. A linked socket still holds its old value, which no render shows."""
    source = _source(socket)
    if source is None:
        return socket.default_value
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
