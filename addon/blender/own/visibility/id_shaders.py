"""Turn a user's materials, for one render, into ones that say which object a ray has met.

Such a material keeps its displacement and the nodes that decide its holes. Each of its shaders becomes either wholly
transparent or a glow whose colour names the object, and each mix picks one side, so one ray a pixel is enough.
"""

from contextlib import ExitStack
from typing import Any

import bpy

from ...convert.nodes import add_node, link_into, relink, temporary_node, temporary_tree
from ...render.image import temporarily
from .optics import DARK, GLASS_SHADERS, Groups, clearer_input, follow, is_clear_glass, output_of

OUTPUT_INPUTS = ("Surface", "Displacement")


def id_group(undo: ExitStack) -> Any:
    """Make the shader that glows with its object's session id, its instance's random number and its alpha."""
    tree = temporary_tree(undo, "ShaderNodeTree")
    for name, default in (("Alpha", 1), ("Transmission", 0), ("Culled", 0)):
        tree.interface.new_socket(name, socket_type="NodeSocketFloat").default_value = default
    tree.interface.new_socket("Shader", in_out="OUTPUT", socket_type="NodeSocketShader")

    def node(kind: str, *inputs: Any, **properties: Any) -> Any:
        return add_node(tree, kind, dict(enumerate(inputs)), **properties).outputs

    def math(operation: str, one: Any, other: Any) -> Any:
        return node("Math", one, other, operation=operation)[0]

    given, geometry = node("NodeGroupInput"), node("NewGeometry")
    # An evaluated object's own session id is 0.
    session_id = node("Attribute", attribute_type="OBJECT", attribute_name="original.session_uid")[2]
    glow = node("Emission", node("CombineXYZ", session_id, node("ObjectInfo")["Random"], given["Alpha"])[0])[0]
    # The normal pass holds the normal of a shader that reflects.
    flat = add_node(tree, "BsdfDiffuse", {"Normal": geometry["True Normal"]}).outputs[0]
    clear = math("MAXIMUM", math("LESS_THAN", given["Alpha"], 0.5), math("GREATER_THAN", given["Transmission"], 0.5))
    clear = math("MAXIMUM", clear, math("MULTIPLY", given["Culled"], geometry["Backfacing"]))
    node("NodeGroupOutput", node("MixShader", clear, node("AddShader", glow, flat)[0], node("BsdfTransparent")[0])[0])
    return tree


def make_transparent(undo: ExitStack, material: Any) -> None:
    if output := output_of(material, "CYCLES"):
        transparent = temporary_node(undo, material.node_tree, "BsdfTransparent", {}).outputs[0]
        for name, source in (("Surface", transparent), ("Volume", None), ("Displacement", None)):
            relink(undo, output.inputs[name], source)


def make_id_material(undo: ExitStack, material: Any, group: Any, target: str, *, glass: bool, culled: bool) -> None:
    """Convert what the engine `target` shows of a material. With `glass`, clear glass is a hole in it."""
    tree, shown = material.node_tree, output_of(material, target)
    _copy_groups(undo, tree)
    output = output_of(material, "CYCLES") or temporary_node(undo, tree, "OutputMaterial", {}, target="CYCLES")
    for name in OUTPUT_INPUTS if output != shown else ():
        link = link_into(shown.inputs[name])
        relink(undo, output.inputs[name], link.from_socket if link else None)
    relink(undo, output.inputs["Volume"], None)
    undo.enter_context(temporarily(material, {"cycles.emission_sampling": "NONE"}))
    converted = set()

    def convert(socket: Any, groups: Groups) -> None:
        source, socket, groups = follow(socket, groups)
        node = source.node if source else None
        if node in converted or any(each in converted for each in groups):
            return
        if node and node.type == "ADD_SHADER":
            link = link_into(clearer_input(node, groups))
            relink(undo, socket, link.from_socket if link else None)
            convert(socket, groups)
        elif node and node.type == "MIX_SHADER":
            converted.add(node)
            rounded = temporary_node(undo, node.id_data, "Math", {0: _fed(node.inputs[0])}, operation="GREATER_THAN")
            relink(undo, node.inputs[0], rounded.outputs[0])
            for each in node.inputs[1:]:
                convert(each, groups)
        else:
            inputs = {"Culled": float(culled), **(_holes(undo, node, groups, glass=glass) if node else {})}
            made = temporary_node(undo, socket.id_data, "Group", inputs, node_tree=group)
            converted.add(made)
            relink(undo, socket, made.outputs[0])

    convert(output.inputs["Surface"], ())


def _holes(undo: ExitStack, shader: Any, groups: Groups, *, glass: bool) -> dict[str, Any]:
    """The inputs that give the id shader the holes of another."""
    if shader.type == "BSDF_TRANSPARENT":
        color = shader.inputs["Color"]
        light = _fed(color) if link_into(color) else sum(color.default_value[:3]) / 3
        dark = temporary_node(undo, shader.id_data, "Math", {0: light, 1: DARK}, operation="LESS_THAN")
        return {"Alpha": dark.outputs[0]}
    if shader.type == "BSDF_PRINCIPLED":
        holes = {"Alpha": _fed(shader.inputs["Alpha"])}
        if glass and is_clear_glass(shader, groups):
            metal = {0: _fed(shader.inputs["Transmission Weight"]), 1: _fed(shader.inputs["Metallic"])}
            holes["Transmission"] = temporary_node(undo, shader.id_data, "Math", metal, operation="SUBTRACT").outputs[0]
        return holes
    return {"Transmission": float(glass and shader.type in GLASS_SHADERS and is_clear_glass(shader, groups))}


def _fed(socket: Any) -> Any:
    """What gives an input its value: another socket, or its own number."""
    link = link_into(socket)
    return link.from_socket if link else socket.default_value


def _copy_groups(undo: ExitStack, tree: Any) -> None:
    """Give each group node that makes a shader a tree of its own, as another material may need it otherwise."""
    for node in tree.nodes:
        if node.type == "GROUP" and node.node_tree and any(each.type == "SHADER" for each in node.outputs):
            copy = node.node_tree.copy()
            undo.callback(bpy.data.node_groups.remove, copy)
            undo.enter_context(temporarily(node, {"node_tree": copy}))
            _copy_groups(undo, copy)
