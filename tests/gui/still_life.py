"""Runs in Blender: a scene as a user might build it, with an Array modifier that makes a suggestion due."""

import bpy
from mathutils import Euler


def _add(collection, add, color, **where):
    add(**where)
    obj = bpy.context.object
    obj.users_collection[0].objects.unlink(obj)
    collection.objects.link(obj)
    obj.data.materials.append(material := bpy.data.materials.new(obj.name))
    material.diffuse_color = (*color, 1)
    obj.select_set(False)
    return obj


def build_still_life():
    """Four monkeys from one Array modifier, and five rings, on a floor."""
    scene, mesh = bpy.context.scene, bpy.ops.mesh
    bpy.data.objects.remove(scene.objects["Cube"])
    monkeys, rings = map(bpy.data.collections.new, ("Monkeys", "Rings"))
    for collection in (monkeys, rings):
        scene.collection.children.link(collection)
    _add(scene.collection, mesh.primitive_plane_add, (0.2, 0.23, 0.28), size=80)
    monkey = _add(monkeys, mesh.primitive_monkey_add, (0.8, 0.45, 0.2), location=(-4.9, 2, 1))
    monkey.data.shade_smooth()
    array = monkey.modifiers.new("Array", "ARRAY")
    array.count, array.relative_offset_displace = 4, (1.2, 0, 0)
    for x, y in ((-4, -1.6), (-1.9, -3.9), (0, -1.2), (2.1, -3.7), (4.1, -1.5)):
        size = {"major_radius": 0.7, "minor_radius": 0.25, "major_segments": 32}
        _add(rings, mesh.primitive_torus_add, (0.15, 0.45, 0.8), location=(x, y, 0.25), **size).data.shade_smooth()
    scene.camera.location, scene.camera.rotation_euler = (0, -17, 10.5), Euler((1.01, 0, 0))
    scene.objects["Light"].hide_viewport = True
    scene.render.resolution_x, scene.render.resolution_y = 480, 320
