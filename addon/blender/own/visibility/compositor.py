"""Find the compositor's nodes that move the pixels of a render."""

from collections.abc import Iterator
from typing import Any

import bpy

DISTORTING = {
    f"CompositorNode{kind}"
    for kind in (
        *("CornerPin", "Crop", "Displace", "Flip", "Lensdist", "MapUV", "MovieDistortion", "PlaneTrackDeform"),
        *("Rotate", "Scale", "Stabilize", "Transform", "Translate"),
    )
}


def distorting_nodes(scene: Any) -> list[str]:
    tree = scene.compositing_node_group if bpy.app.version >= (5, 0) else scene.use_nodes and scene.node_tree
    return sorted(set(_downstream(tree))) if tree and scene.render.use_compositing else []


def _downstream(tree: Any) -> Iterator[str]:
    waiting = [node for node in tree.nodes if node.type in ("R_LAYERS", "GROUP_INPUT")]
    for node in waiting:
        following = [link.to_node for socket in node.outputs for link in socket.links if not link.is_muted]
        waiting += [each for each in dict.fromkeys(following) if each not in waiting]
        if following and not node.mute:
            if node.bl_idname in DISTORTING:
                yield node.name
            elif node.type == "GROUP" and node.node_tree:
                yield from _downstream(node.node_tree)
