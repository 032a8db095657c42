"""Write small models with bpy, as users' files really come. As a script, it fills the folder that it is given."""

import os
import sys
from pathlib import Path

import numpy as np

RED, GREEN, BLUE, WHITE = (1, 0, 0, 1), (0, 1, 0, 1), (0, 0, 1, 1), (1, 1, 1, 1)
EXPORTERS = {
    "gltf": ("export_scene", "gltf", {"export_format": "GLTF_SEPARATE", "export_apply": True}),
    "glb": ("export_scene", "gltf", {"export_apply": True}),
    "obj": ("wm", "obj_export", {}),
    "stl": ("wm", "stl_export", {}),
    "ply": ("wm", "ply_export", {}),
    "fbx": ("export_scene", "fbx", {"path_mode": "ABSOLUTE"}),
    "usdc": ("wm", "usd_export", {}),
    "blend": ("wm", "save_as_mainfile", {"copy": True}),
}


def image(bpy, lower, upper, path=None):
    """An image with a lower and an upper half. Without a path it is packed."""
    made = bpy.data.images.new("Halves", 16, 16, alpha=True)
    made.pixels.foreach_set(np.repeat(np.array([lower, upper], np.float32), 128, axis=0).ravel())
    if path:
        made.filepath_raw, made.file_format = str(path), "PNG"
        made.save()
    else:
        made.pack()
    return made


def block(bpy, size=(1, 1, 1), location=(0, 0, 0)):
    """A box whose V runs from its foot to its top, with a material. Gives the object, its nodes and its shader."""
    bpy.ops.mesh.primitive_cube_add(size=1, location=location)
    obj = bpy.context.object
    obj.scale = size
    for loop, uv in zip(obj.data.loops, obj.data.uv_layers[0].uv, strict=True):
        x, y, z = obj.data.vertices[loop.vertex_index].co
        uv.vector = 0.5 + 0.3 * x + 0.1 * y, 0.5 + 0.8 * z
    material = bpy.data.materials.new("Skin")
    if not material.node_tree:
        material.use_nodes = True
    obj.data.materials.append(material)
    return obj, material.node_tree, material.node_tree.nodes["Principled BSDF"]


def node(tree, kind, inputs=(), **properties):
    return add_node(tree, f"ShaderNode{kind}", inputs, **properties)


def add_node(tree, kind, inputs=(), **properties):
    made = tree.nodes.new(kind)
    for name, value in properties.items():
        setattr(made, name, value)
    for name, value in dict(inputs).items():
        if hasattr(value, "is_linked"):
            tree.links.new(value, made.inputs[name])
        else:
            made.inputs[name].default_value = value
    return made


def write_all(folder):
    """Write every model, in the formats that this Blender can write."""
    import bpy

    def fresh():
        bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)

    def save(name, suffix="blend"):
        module, operator, settings = EXPORTERS[suffix]
        getattr(getattr(bpy.ops, module), operator)(filepath=str(folder / f"{name}.{suffix}"), **settings)

    # A tower, red below and blue above, far from the origin under a scaled parent. One foot is the other's mirror.
    fresh()
    tower, tree, shader = block(bpy, (1, 1, 3))
    picture = node(tree, "TexImage", image=image(bpy, RED, BLUE, folder / "halves.png"))
    tree.links.new(picture.outputs["Color"], shader.inputs["Base Color"])
    parent = bpy.data.objects.new("Parent", None)
    bpy.context.scene.collection.objects.link(parent)
    tower.parent, parent.location, parent.scale = parent, (30, -20, 5), (0.1, 0.1, 0.1)
    for side in (1, -1):
        foot, _, paint = block(bpy, (0.5 * side, 1, 0.4), (0.7 * side, 0, -1.3))
        foot.parent, paint.inputs["Base Color"].default_value = parent, RED
    formats = [suffix for suffix, (module, name, _) in EXPORTERS.items() if name in dir(getattr(bpy.ops, module))]
    for suffix in formats:
        save(f"tower_{suffix}", suffix)

    # Half the brightness of a packed image, upside down by a Mapping node on a second UV map.
    fresh()
    obj, tree, shader = block(bpy)
    obj.data.uv_layers.new(name="Second")
    obj.data.uv_layers[0].uv.foreach_set("vector", np.zeros(48, np.float32))
    uvs = node(tree, "UVMap", uv_map="Second").outputs[0]
    flipped = node(tree, "Mapping", {0: uvs, "Location": (0, 1, 0), "Scale": (1, -1, 1)}).outputs[0]
    picture = node(tree, "TexImage", {0: flipped}, image=image(bpy, RED, BLUE)).outputs[0]
    dimmed = node(tree, "Mix", {0: 1, 6: picture, 7: (0.5, 0.5, 0.5, 1)}, data_type="RGBA", blend_type="MULTIPLY")
    tree.links.new(dimmed.outputs[2], shader.inputs["Base Color"])
    save("mapped")
    save("mapped_glb", "glb")

    # Colours from a procedure, which only baking can follow.
    fresh()
    obj, tree, shader = block(bpy)
    height = node(tree, "SeparateXYZ", {0: node(tree, "TexCoord").outputs["Object"]}).outputs["Z"]
    upper = node(tree, "Math", {0: height, 1: 0}, operation="GREATER_THAN").outputs[0]
    tree.links.new(
        node(tree, "Mix", {0: upper, 6: GREEN, 7: BLUE}, data_type="RGBA").outputs[2], shader.inputs["Base Color"]
    )
    shader.inputs["Metallic"].default_value = 1
    save("procedural")

    fresh()
    obj, tree, shader = block(bpy)
    picture = node(tree, "TexImage", image=image(bpy, GREEN, (0, 1, 0, 0)))
    for output, name in (("Color", "Base Color"), ("Alpha", "Alpha")):
        tree.links.new(picture.outputs[output], shader.inputs[name])
    save("cut_out", "glb")

    # A scan: dense, in millimetres, with colours on its vertices.
    fresh()
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=5, radius=40)
    data = bpy.context.object.data
    colors = [BLUE if vertex.co.z > 0 else RED for vertex in data.vertices]
    data.color_attributes.new("Scan", "FLOAT_COLOR", "POINT").data.foreach_set("color", np.ravel(colors).astype("f4"))
    data.color_attributes.active_color_index = data.color_attributes.render_color_index = 0
    save("ball", "ply")

    fresh()
    bpy.ops.mesh.primitive_cylinder_add(radius=0.04, depth=0.1)
    save("can", "stl")

    # What a render shows: a modifier that the viewport lacks, and not the hidden object. Its scripts must not run.
    fresh()
    obj, tree, shader = block(bpy)
    shader.inputs["Base Color"].default_value = 0.03, 0.48, 0.07, 1
    obj.modifiers.new("Twice", "ARRAY").show_viewport = False
    block(bpy, location=(0, 9, 0))[0].hide_render = True
    code = f"open({str(folder / 'ran')!r}, 'w').close()"
    script = bpy.data.texts.new("start.py")
    script.write(code)
    script.use_module = True
    obj.driver_add("location", 0).driver.expression = f"{code} or 0"
    save("scripted")

    fresh()
    for x, name in ((0, "Left"), (5, "Right")):
        obj = block(bpy, (1, 1, 1 + x), (x, 0, 0))[0]
        obj.name = name
        obj.asset_mark()
    save("marked")
    save("apart", "obj")

    sky = bpy.data.images.new("Sky", 32, 16, float_buffer=True)
    sky.generated_color = 1, 0.9, 0.8, 1
    sky.filepath_raw, sky.file_format = str(folder / "sky.exr"), "OPEN_EXR"
    sky.save()
    (folder / "ran").unlink(missing_ok=True)


if __name__ == "__main__":
    write_all(Path(sys.argv[-1]))
    # The bpy 4.2 wheel crashes at exit once it has written glTF.
    os._exit(0)
