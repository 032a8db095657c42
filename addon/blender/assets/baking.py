"""Bake the colours and cut-outs of a mesh's materials into one texture, with Cycles."""

from typing import Any, cast

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.arrays import Floats
from ...geometry.surface.material import srgb
from ...geometry.surface.texture import Texture
from ..convert.materials import node_tree
from ..convert.nodes import add_node, source_of
from .shaders import feed_of, output_of

SIDE = 512
MARGIN = 8


def bake(data: Any, matrix: Floats) -> tuple[Texture, str]:
    """Give the texture, and the name of the UV map that was added for it. Blender's failures raise RuntimeError."""
    scene: Any = bpy.context.scene
    obj: Any = bpy.data.objects.new("Baked", data)
    obj.matrix_world = Matrix(matrix.tolist())
    scene.collection.objects.link(obj)
    try:
        layer = _unwrap(obj)
        scene.render.engine = "CYCLES"
        scene.cycles.device, scene.cycles.samples, scene.cycles.use_denoising = "CPU", 1, False
        scene.cycles.shading_system = False
        materials = list(data.materials) or [None]
        color = srgb(_baked(obj, materials, "Base Color"))
        has_alpha = any((shader := _principled(each)) and shader.inputs["Alpha"].is_linked for each in materials)
        alpha = _baked(obj, materials, "Alpha")[..., :1].clip(0, 1) if has_alpha else np.ones((SIDE, SIDE, 1))
    finally:
        bpy.data.objects.remove(obj)
    pixels = np.rint(np.dstack([color, alpha]) * 255).astype(np.uint8)
    return Texture(pixels, cutout=bool(pixels[..., 3].min() < 128)), layer


def _unwrap(obj: Any) -> str:
    """Add a UV map without overlaps to bake into. Materials go on using the one that they had."""
    objects = cast(Any, bpy.context.view_layer).objects
    for other in objects:
        if other:
            other.select_set(False)
    obj.select_set(True)
    objects.active = obj
    obj.data.uv_layers.active = layer = obj.data.uv_layers.new(name="Baked")
    name = str(layer.name)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.reveal()
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.uv.smart_project(island_margin=0.01)
    bpy.ops.object.mode_set(mode="OBJECT")
    return name


def _principled(material: Any) -> Any:
    output = output_of(material)
    shader = source_of(output.inputs["Surface"]) if output else None
    return shader if shader and shader.type == "BSDF_PRINCIPLED" else None


def _baked(obj: Any, materials: list[Any], channel: str) -> Floats:
    """Bake one input of the materials' shaders, as (SIDE, SIDE, 3) linear values with the top row first."""
    image: Any = bpy.data.images.new("Baked", SIDE, SIDE, float_buffer=True)
    image.generated_color = 1, 1, 1, 1
    for slot, material in enumerate(materials):
        obj.data.materials[slot] = _showing(material, channel, image)
    try:
        bpy.ops.object.bake(
            type="DIFFUSE",
            pass_filter={"COLOR"},
            margin=MARGIN,
            margin_type="EXTEND",
            use_clear=False,
            use_selected_to_active=False,
            target="IMAGE_TEXTURES",
        )
    finally:
        for slot, material in enumerate(materials):
            obj.data.materials[slot] = material
    pixels = np.empty((SIDE, SIDE, 4), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    return pixels[::-1, :, :3]


def _showing(material: Any, channel: str, image: Any) -> Any:
    """Make a copy of a material whose diffuse colour is that channel, and which bakes into the image."""
    copy: Any = material.copy() if output_of(material) else bpy.data.materials.new("Plain")
    tree, shader = node_tree(copy), _principled(copy)
    if channel == "Alpha":
        value = feed_of(shader.inputs[channel]) if shader and shader.inputs[channel].is_linked else (1, 1, 1, 1)
    elif material and not output_of(material):
        value = material.diffuse_color
    else:
        # A shader that is not known keeps its own diffuse colour.
        value = feed_of(shader.inputs[channel]) if shader else None
    if value is not None:
        diffuse = add_node(tree, "BsdfDiffuse", {"Color": value})
        tree.links.new(diffuse.outputs[0], output_of(copy).inputs["Surface"])
    for node in tree.nodes:
        node.select = False
    tree.nodes.active = add_node(tree, "TexImage", {}, image=image, select=True)
    return copy
