"""Materials to and from Blender."""

from dataclasses import replace
from typing import Any, cast

import bpy
import numpy as np

from ...geometry.surface.finishes import FINISHES
from ...geometry.surface.material import Lay, Material, hex_color
from .nodes import source_of
from .textures import COLOR_A, FACTOR_NAME, Images, add_patterns, is_pattern, read_paint

FINISH_KEY = "scenetally_finish"
LAY_KEY = "scenetally_lay"
UNPAINTED = Material("#E7E7E7", "matte")
# Below Blender's 0.5, since the even sky's reflection washes colours out.
SPECULAR = 0.25
ONE_COLOR_SHADERS = ("BSDF_DIFFUSE", "BSDF_GLOSSY", "BSDF_TOON", "BSDF_SHEEN", "EMISSION")


def write_material(
    material: Material, images: Images | None = None, *, vertex_colors: bool = False
) -> bpy.types.Material:
    """Make a Blender material. With `vertex_colors`, the mesh's colours multiply its own."""
    finish, color = FINISHES[material.finish], (*material.albedo().tolist(), 1)
    made: Any = bpy.data.materials.new(f"{material.finish.replace('_', ' ').title()} {hex_color(material.albedo())}")
    made[FINISH_KEY] = material.finish
    if finish.pattern:
        made[LAY_KEY] = [float(each) for each in material.lay]
    made.diffuse_color, made.roughness, made.metallic = color, finish.roughness, finish.metallic / 2
    tree = node_tree(made)
    shader = source_of(_output(made).inputs["Surface"])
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
    add_patterns(tree, shader, material, images or Images(), vertex_colors=vertex_colors)
    return cast(bpy.types.Material, made)


def read_material(material: Any) -> Material:
    """As near as plain data gets: one colour, and the finish where it is one of ours."""
    if material is None:
        return UNPAINTED
    output = _output(material)
    color = _shader_color(source_of(output.inputs["Surface"])) if output else material.diffuse_color
    if color is None:
        return UNPAINTED
    finish = material.get(FINISH_KEY)
    along, shift, zoom = material.get(LAY_KEY, Lay())
    return Material(hex_color(np.array(color[:3])), finish if finish in FINISHES else "paint").laid(
        int(along), shift, zoom
    )


def read_textured(material: Any, images: Images) -> tuple[Material, str | None]:
    """Read a material with its image texture. Also return the colour attribute that multiplies it, if one does.

    An empty name stands for the mesh's default attribute.
    """
    plain, output = read_material(material), _output(material) if material else None
    shader = source_of(output.inputs["Surface"]) if output else None
    paint = read_paint(shader, images) if shader and shader.type == "BSDF_PRINCIPLED" and not shader.mute else None
    if paint is None:
        return plain, None
    if plain is UNPAINTED and paint.colored:
        plain = Material("#FFFFFF")
    return replace(plain, texture=paint.texture), paint.attribute


def is_volume_only(material: Any) -> bool:
    """Such as fog: the mesh that wears it only bounds it, and has no surface."""
    output = _output(material) if material else None
    return bool(output and source_of(output.inputs["Volume"]) and not source_of(output.inputs["Surface"]))


def _output(material: Any) -> Any:
    uses_nodes = material.node_tree and (bpy.app.version >= (5, 0) or material.use_nodes)
    return material.node_tree.get_output_node("CYCLES") if uses_nodes else None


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
    source = source_of(socket)
    if source is None:
        return socket.default_value
    if source.type == "RGB":
        return source.outputs[0].default_value
    if source.name.startswith(FACTOR_NAME):
        return _plain_color(source.inputs[COLOR_A])
    return _plain_color(source.inputs["Color"]) if is_pattern(source) else None


def node_tree(owner: Any) -> Any:
    """The node tree of a new material or world. Blender 5 always has one, and warns if it is asked for."""
    if not owner.node_tree:
        owner.use_nodes = True
    return owner.node_tree
