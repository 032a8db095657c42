"""Reduce a user's material to one Principled shader, and find how its images lie on the mesh."""

from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np
from mathutils import Euler, Matrix

from ...geometry.arrays import Floats
from ..convert.nodes import add_node, link_into, source_of
from ..convert.textures import COLOR_A, COLOR_B, COLOR_RESULT

# The name of a UV map, empty for the one that renders, and a 4×4 matrix that is applied to it.
Placement = tuple[str, Floats]
MISSING_COLOR = (0.6, 0.6, 0.6, 1.0)


class Unfollowed(Exception):
    """The nodes do something that plain data cannot say."""


def output_of(material: Any) -> Any:
    uses_nodes = material and material.node_tree and (bpy.app.version >= (5, 0) or material.use_nodes)
    return material.node_tree.get_output_node("CYCLES") if uses_nodes else None


def nodes_of(tree: Any) -> Iterator[tuple[Any, Any]]:
    """Yield each node that feeds another, with its tree, also from within groups."""
    for node in list(tree.nodes):
        if any(output.is_linked for output in node.outputs):
            yield tree, node
            if node.type == "GROUP" and node.node_tree:
                yield from nodes_of(node.node_tree)


def drop_missing_images(tree: Any) -> Iterator[str]:
    """Put a plain grey in place of each image that cannot be read, and yield its file's name."""
    for owner, node in nodes_of(tree):
        if node.type == "TEX_IMAGE" and not (node.image and all(node.image.size)):
            for link in [link for output in node.outputs for link in output.links]:
                socket, is_alpha = link.to_socket, link.from_socket.name == "Alpha"
                owner.links.remove(link)
                if socket.type == "RGBA":
                    socket.default_value = MISSING_COLOR
                elif socket.type == "VALUE" and (is_alpha or socket.name == "Alpha"):
                    socket.default_value = 1
            yield bpy.path.basename(node.image.filepath) or node.image.name if node.image else node.label or node.name


def as_principled(tree: Any, output: Any) -> Any:
    """Give a Principled shader with the colour and the alpha of the material's surface, or raise Unfollowed."""
    shader = source_of(output.inputs["Surface"])
    if shader and shader.type == "BSDF_PRINCIPLED" and not _only_glows(shader):
        return shader
    color, alpha = _color_and_alpha(tree, shader)
    if color is None:
        raise Unfollowed
    shader = add_node(tree, "BsdfPrincipled", {"Base Color": color, "Alpha": alpha})
    tree.links.new(shader.outputs[0], output.inputs["Surface"])
    return shader


def feed_of(socket: Any) -> Any:
    """Give the socket that feeds an input, or else its value."""
    link = link_into(socket)
    return link.from_socket if link else socket.default_value


def upstream(*sockets: Any) -> list[Any]:
    """List the nodes that feed these inputs, however indirectly."""
    found: dict[Any, None] = {}
    waiting = list(sockets)
    while waiting:
        if (node := source_of(waiting.pop())) and node not in found:
            found[node] = None
            waiting += node.inputs
    return list(found)


def placement_of(socket: Any) -> Placement:
    """Follow an image's Vector input back to a UV map, or raise Unfollowed."""
    link = link_into(socket)
    if link is None:
        return "", np.eye(4)
    node = link.from_node
    if node.type in ("UVMAP", "TEX_COORD") and link.from_socket.name == "UV":
        return getattr(node, "uv_map", ""), np.eye(4)
    is_fixed = node.type == "MAPPING" and not node.mute and not any(each.is_linked for each in node.inputs[1:])
    if not (is_fixed and node.vector_type in ("POINT", "TEXTURE") and node.inputs[0].is_linked):
        raise Unfollowed
    location, rotation, scale = (each.default_value for each in node.inputs[1:4])
    matrix = Matrix.LocRotScale(location, Euler(rotation), scale)
    name, before = placement_of(node.inputs[0])
    return name, np.array(matrix if node.vector_type == "POINT" else matrix.inverted_safe()) @ before


def _only_glows(shader: Any) -> bool:
    """Scans often come black, with their texture given off as light."""
    base, glow, strength = (shader.inputs[name] for name in ("Base Color", "Emission Color", "Emission Strength"))
    is_black = not base.is_linked and max(base.default_value[:3]) < 0.01
    return bool(is_black and strength.default_value > 0 and (glow.is_linked or max(glow.default_value[:3]) > 0))


def _color_and_alpha(tree: Any, shader: Any) -> tuple[Any, Any]:
    """Give each as a socket or a value. The colour is None where the shader is clear."""
    if shader is None or shader.type == "BSDF_TRANSPARENT":
        return None, 0.0
    if shader.type == "BSDF_PRINCIPLED":
        color = shader.inputs["Emission Color" if _only_glows(shader) else "Base Color"]
        return feed_of(color), feed_of(shader.inputs["Alpha"])
    if shader.type == "ADD_SHADER":
        return _color_and_alpha(tree, source_of(shader.inputs[0]) or source_of(shader.inputs[1]))
    if shader.type != "MIX_SHADER":
        if shader.type == "GROUP" or "Color" not in shader.inputs:
            raise Unfollowed
        return feed_of(shader.inputs["Color"]), 1.0
    (one, one_alpha), (other, other_alpha) = (_color_and_alpha(tree, source_of(each)) for each in shader.inputs[1:])
    factor, kinds = feed_of(shader.inputs[0]), {node.type for node in upstream(shader.inputs[0])}
    # An unlit material shows its second shader to the camera. A coat shows its first, except at a glancing angle.
    if "LIGHT_PATH" in kinds:
        return (other, other_alpha) if other is not None else (one, one_alpha)
    if kinds & {"FRESNEL", "LAYER_WEIGHT"}:
        return (one, one_alpha) if one is not None else (other, other_alpha)
    if (one_alpha, other_alpha) == (0, 1):
        alpha = factor
    elif one_alpha == other_alpha:
        alpha = one_alpha
    else:
        alpha = add_node(tree, "Mix", {0: factor, 2: one_alpha, 3: other_alpha}).outputs[0]
    if one is None or other is None:
        return other if one is None else one, alpha
    mix = add_node(tree, "Mix", {0: factor, COLOR_A: one, COLOR_B: other}, data_type="RGBA")
    return mix.outputs[COLOR_RESULT], alpha
