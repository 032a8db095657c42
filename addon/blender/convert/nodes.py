"""Make and follow shader nodes."""

from contextlib import ExitStack
from typing import Any

import bpy


def add_node(tree: Any, kind: str, inputs: dict[Any, Any], /, **properties: Any) -> Any:
    """Add a node; `kind` may leave out ShaderNode. Each of its `inputs` is a socket to link from, or a value."""
    node = tree.nodes.new(kind if "Node" in kind else f"ShaderNode{kind}")
    for name, value in properties.items():
        setattr(node, name, value)
    for name, value in inputs.items():
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, node.inputs[name])
        else:
            node.inputs[name].default_value = value
    return node


def arrange(node: Any) -> None:
    """Lay out everything that feeds a node, in columns to its left."""
    column, (x, y) = [node], node.location
    while column := list(dict.fromkeys(link.from_node for each in column for put in each.inputs for link in put.links)):
        x -= 280
        for place, each in enumerate(column):
            each.location = x, y - 300 * place


def link_into(socket: Any) -> Any:
    """Return the link that feeds a socket, past any reroutes, or None."""
    link = next((link for link in socket.links if not link.is_muted), None)
    return link_into(link.from_node.inputs[0]) if link and link.from_node.type == "REROUTE" else link


def source_of(socket: Any) -> Any:
    """Return the node that feeds a socket, past any reroutes, or None."""
    link = link_into(socket)
    return link.from_node if link else None


def temporary_tree(undo: ExitStack, kind: Any) -> Any:
    tree = bpy.data.node_groups.new("Scene Tally", kind)
    undo.callback(bpy.data.node_groups.remove, tree)
    return tree


def temporary_node(undo: ExitStack, tree: Any, kind: str, inputs: dict[Any, Any], /, **properties: Any) -> Any:
    """Add a node to a user's tree, until `undo` closes."""
    active = tree.nodes.active
    node = add_node(tree, kind, inputs, **properties)
    undo.callback(setattr, tree.nodes, "active", active)
    undo.callback(tree.nodes.remove, node)
    return node


def relink(undo: ExitStack, socket: Any, source: Any) -> None:
    """Feed a socket of a user's tree from another source, or from none, until `undo` closes."""

    def link(start: Any, muted: bool) -> None:
        for each in socket.links:
            socket.id_data.links.remove(each)
        if start:
            socket.id_data.links.new(start, socket).is_muted = muted

    undo.callback(link, *next(((each.from_socket, each.is_muted) for each in socket.links), (None, False)))
    link(source, False)
