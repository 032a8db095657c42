"""What Cycles sees at each pixel's centre: the judge of our own z-buffer."""

import numpy as np

MARK, INSTANCE, ISLAND = range(3)


def surfaces_seen(bpy, folder, marks):
    """(height, width, 3): the mark of the object seen, and numbers that tell its instances and islands apart.

    `marks` maps objects to numbers from 1. This spoils the scene's render settings.
    """
    scene = bpy.context.scene
    for each in bpy.data.objects:
        each.color = (marks.get(each, 0) / 1024, 0, 0, 1)
        if each.type == "LIGHT":
            each.hide_render = True
    material = bpy.data.materials.new("Surfaces")
    if not material.node_tree:
        material.use_nodes = True
    material.cycles.emission_sampling = "NONE"
    nodes, link = material.node_tree.nodes, material.node_tree.links.new
    info, geometry, split, both, glow = (
        nodes.new(f"ShaderNode{kind}")
        for kind in ("ObjectInfo", "NewGeometry", "SeparateXYZ", "CombineXYZ", "Emission")
    )
    link(info.outputs["Color"], split.inputs[0])
    for channel, source in enumerate((split.outputs[0], info.outputs["Random"], geometry.outputs["Random Per Island"])):
        link(source, both.inputs[channel])
    link(both.outputs[0], glow.inputs[0])
    link(glow.outputs[0], material.node_tree.get_output_node("CYCLES").inputs[0])
    scene.view_layers[0].material_override = material
    scene.world = None
    scene.render.engine = "CYCLES"
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.filter_width = 1, False, 0.01
    scene.render.image_settings.file_format = "OPEN_EXR"
    scene.render.image_settings.color_depth = "32"
    bpy.ops.render.render()
    bpy.data.images["Render Result"].save_render(str(folder / "surfaces.exr"))
    image = bpy.data.images.load(str(folder / "surfaces.exr"))
    pixels = np.empty(len(image.pixels), np.float32)
    image.pixels.foreach_get(pixels)
    seen = pixels.reshape(image.size[1], image.size[0], 4)[::-1, :, :3].copy()
    bpy.data.images.remove(image)
    seen[..., MARK] = np.rint(seen[..., MARK] * 1024)
    return seen


def box_of(mask):
    columns, rows = np.flatnonzero(mask.any(axis=0)), np.flatnonzero(mask.any(axis=1))
    return [int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1]


def boxes_seen(seen, channel):
    """The box of each marked object, instance or island."""
    marked = seen[..., MARK] > 0
    return [box_of(marked & (seen[..., channel] == value)) for value in np.unique(seen[..., channel][marked])]


def worst_error(boxes, true_boxes):
    """How many pixels the worst box is from its nearest in the other list."""
    assert len(boxes) == len(true_boxes) > 0
    errors = np.abs(np.array(boxes)[:, None] - np.array(true_boxes)).max(axis=2)
    return max(errors.min(axis=0).max(), errors.min(axis=1).max())
