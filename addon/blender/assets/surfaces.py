"""Turn users' materials into plain data: exactly where their nodes can be followed, and otherwise by baking."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...geometry.mesh import Mesh
from ...geometry.surface.material import Material, hex_color
from ..convert.materials import UNPAINTED
from ..convert.meshes import read_array, read_mesh
from ..convert.nodes import source_of
from ..convert.textures import Images, read_paint
from .baking import bake
from .shaders import Placement, Unfollowed, as_principled, drop_missing_images, output_of, placement_of, upstream

# An image is shrunk to this many pixels a side before it is read.
LARGEST_IMAGE = 4096
# The roughness below which a surface gets each finish.
FINISHES_BY_ROUGHNESS = {"glass": 0.2, "plastic": 0.4, "paint": 0.7, "matte": np.inf}


@dataclass(frozen=True)
class Surface:
    """One material as plain data."""

    material: Material
    # The colour attribute that multiplies it, if one does. An empty name is the mesh's default.
    attribute: str | None = None
    placement: Placement = field(default_factory=lambda: ("", np.eye(4)))
    # Whether only baking can give its colours, and whether that is so wherever its UVs leave the image.
    is_unfollowed: bool = False
    ends_at_edge: bool = False


class Surfaces:
    """Reads meshes with their materials, each material once. `warn` is told of what does not come through."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._images = Images()
        self._known: dict[Any, Surface] = {}

    def needs_baking(self, data: Any) -> bool:
        surfaces = self._of(data)
        if any(each.ends_at_edge for each in surfaces):
            mesh = self.read(data)
            for slot, each in enumerate(surfaces):
                if (
                    each.ends_at_edge
                    and mesh.uvs is not None
                    and (abs(mesh.uvs[mesh.slots == slot] - 0.5) > 0.501).any()
                ):
                    return True
        return any(each.is_unfollowed for each in surfaces)

    def read(self, data: Any) -> Mesh:
        surfaces = self._of(data)
        mesh = read_mesh(data, tuple(each.material for each in surfaces), [each.attribute for each in surfaces])
        if not any(each.material.texture for each in surfaces):
            return mesh
        loops, uvs = read_array(data.loop_triangles, "loops", np.int32, 3), np.zeros((*mesh.triangles.shape, 2), "f4")
        for slot, each in enumerate(surfaces):
            (name, matrix), own = each.placement, mesh.slots == slot
            if not (each.material.texture and own.any()):
                continue
            if layer := data.uv_layers.get(name) or next((uv for uv in data.uv_layers if uv.active_render), None):
                uvs[own] = read_array(layer.uv, "vector", np.float32, 2)[loops[own]] @ matrix[:2, :2].T + matrix[:2, 3]
            elif each.material.texture.pixels.shape[:2] != (1, 1):
                self._warn(f"The material {data.materials[slot].name} has a texture, and its mesh has no UV map.")
        return replace(mesh, uvs=np.nan_to_num(uvs))

    def baked(self, data: Any, matrix: Any) -> Mesh:
        """Read a mesh with all its colours baked into one texture."""
        surfaces = self._of(data)
        names = ", ".join(dict.fromkeys(each.name for each in data.materials if each))
        try:
            texture, layer = bake(data, matrix)
        except RuntimeError as error:
            self._warn(f"The nodes of {names} could not be followed or baked ({str(error).strip()}).")
            return self.read(data)
        mesh = read_mesh(data, tuple(Material("#FFFFFF", each.material.finish, texture=texture) for each in surfaces))
        loops = read_array(data.loop_triangles, "loops", np.int32, 3)
        return replace(mesh, uvs=read_array(data.uv_layers[layer].uv, "vector", np.float32, 2)[loops])

    def _of(self, data: Any) -> list[Surface]:
        # A scan without a material has its colours on its vertices.
        bare = Surface(Material("#FFFFFF"), data.color_attributes[0].name) if data.color_attributes else None
        for material in filter(None, data.materials):
            if material not in self._known:
                self._known[material] = self._surface(material)
        return [self._known[each] if each else bare or Surface(UNPAINTED) for each in list(data.materials) or [None]]

    def _surface(self, material: Any) -> Surface:
        if not (output := output_of(material)):
            return Surface(_plain(material.diffuse_color, material.roughness, material.metallic))
        for name in drop_missing_images(material.node_tree):
            self._warn(f"The texture {name} is missing or unreadable, so it is left out.")
        try:
            shader = as_principled(material.node_tree, output)
        except Unfollowed:
            return Surface(UNPAINTED, is_unfollowed=True)
        color, alpha, clearness = (shader.inputs[name] for name in ("Base Color", "Alpha", "Transmission Weight"))
        if (not alpha.is_linked and alpha.default_value < 0.95) or clearness.default_value > 0.05:
            self._warn(f"The material {material.name} lets light through, and is drawn opaque.")
        roughness, metallic = (
            usual if shader.inputs[name].is_linked else shader.inputs[name].default_value
            for name, usual in (("Roughness", 0.5), ("Metallic", 0.0))
        )
        source = source_of(color)
        is_plain = source is None or source.type == "RGB"
        plain = _plain(
            (source.outputs[0] if source else color).default_value if is_plain else (1, 1, 1), roughness, metallic
        )
        try:
            return self._followed(material.node_tree, shader, plain, is_plain)
        except Unfollowed:
            return Surface(plain, is_unfollowed=True)

    def _followed(self, tree: Any, shader: Any, plain: Material, is_plain: bool) -> Surface:
        alpha = shader.inputs["Alpha"]
        nodes = [node for node in upstream(shader.inputs["Base Color"], alpha) if node.type == "TEX_IMAGE"]
        placement, *others = [placement_of(node.inputs["Vector"]) for node in nodes] or [("", np.eye(4))]
        if any(name != placement[0] or not np.allclose(matrix, placement[1]) for name, matrix in others):
            raise Unfollowed
        # The nodes are read as if they lay on by plain UVs, and then put back for the sake of baking.
        before = [(node, node.extension, [link.from_socket for link in node.inputs[0].links]) for node in nodes]
        for node in nodes:
            if max(node.image.size) > LARGEST_IMAGE:
                node.image.scale(*(min(side, LARGEST_IMAGE) for side in node.image.size))
            node.extension = "REPEAT"
            for link in node.inputs[0].links:
                tree.links.remove(link)
        paint = read_paint(shader, self._images)
        for node, extension, sockets in before:
            node.extension = extension
            for socket in sockets:
                tree.links.new(socket, node.inputs[0])
        alpha_images = [node.image for node in upstream(alpha) if node.type == "TEX_IMAGE"]
        texture = paint.texture if paint else None
        has_holes = bool(texture and texture.cutout)
        if not (is_plain or (paint and paint.colored)) or (
            alpha.is_linked and not has_holes and _may_cut(alpha, alpha_images)
        ):
            raise Unfollowed
        ends = any(node.extension != "REPEAT" for node in nodes)
        return Surface(
            replace(plain, texture=texture), paint.attribute if paint else None, placement, ends_at_edge=ends
        )


def _may_cut(alpha: Any, images: list[Any]) -> bool:
    """Whether an alpha that was not read as a cut-out might be one. Importers link that of opaque images too."""
    nodes = upstream(alpha)
    if any(node.type not in ("TEX_IMAGE", "VERTEX_COLOR", "MATH", "MAPPING", "UVMAP", "TEX_COORD") for node in nodes):
        return True
    by_color = any(
        link.to_socket.type == "VALUE" and (link.to_socket == alpha or link.to_node in nodes)
        for node in nodes
        if node.type == "TEX_IMAGE"
        for link in node.outputs["Color"].links
    )
    return by_color or any(_least_alpha(image) < 0.5 for image in images)


def _least_alpha(image: Any) -> float:
    pixels = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(pixels)
    return float(pixels[3::4].min()) if image.channels == 4 and image.alpha_mode != "NONE" else 1.0


def _plain(color: Any, roughness: float, metallic: float) -> Material:
    finish = next(name for name, limit in FINISHES_BY_ROUGHNESS.items() if roughness < limit)
    return Material(hex_color(np.array(color[:3])), "metal" if metallic > 0.5 else finish)
