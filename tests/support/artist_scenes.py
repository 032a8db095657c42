"""Scenes as an artist would build them, to be varied."""

import math


def painted(bpy, obj, color):
    material = bpy.data.materials.new(obj.name)
    if not material.node_tree:
        material.use_nodes = True
    material.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (*color, 1)
    obj.data.materials.append(material)
    return obj


def add(bpy, shape, name, color, collection=None, scale=(1, 1, 1), **settings):
    getattr(bpy.ops.mesh, f"primitive_{shape}_add")(**settings)
    obj = bpy.context.object
    obj.name, obj.scale = name, scale
    if collection:
        if collection not in bpy.data.collections:
            bpy.context.scene.collection.children.link(bpy.data.collections.new(collection))
        obj.users_collection[0].objects.unlink(obj)
        bpy.data.collections[collection].objects.link(obj)
    return painted(bpy, obj, color)


def room(bpy, half_width=6.0, size=(256, 256)):
    """A closed room with a lamp, and a camera that looks down at the middle of its floor."""
    scene = bpy.context.scene
    add(bpy, "cube", "Room", (0.55, 0.52, 0.48), scale=(half_width, 8, 4), location=(0, 0, 4))
    bpy.ops.object.camera_add(location=(0, -6, 5), rotation=(math.radians(50), 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.lens = 42
    bpy.ops.object.light_add(type="AREA", location=(1.5, -1, 5), rotation=(0.2, 0.3, 0))
    bpy.context.object.data.energy = 260
    scene.render.resolution_x, scene.render.resolution_y = size
    return scene


def scatter(bpy, *, realize=False):
    """A mat, on which Geometry Nodes scatter cones. The seed is an input of the modifier."""
    mat = add(bpy, "plane", "Mat", (0.08, 0.2, 0.1), size=3.4, location=(0, 0, 0.01))
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    tree.interface.new_socket("Seed", socket_type="NodeSocketInt")
    kinds = "DistributePointsOnFaces", "MeshCone", "SetMaterial", "InstanceOnPoints", "RealizeInstances", "JoinGeometry"
    points, cone, paint, instances, real, join = (tree.nodes.new(f"GeometryNode{kind}") for kind in kinds)
    given, made = tree.nodes.new("NodeGroupInput"), tree.nodes.new("NodeGroupOutput")
    points.distribute_method, real.mute = "POISSON", not realize
    points.inputs["Distance Min"].default_value, points.inputs["Density Max"].default_value = 0.7, 4
    for name, value in {"Vertices": 12, "Radius Bottom": 0.2, "Depth": 0.45}.items():
        cone.inputs[name].default_value = value
    spare = add(bpy, "plane", "Orange", (0.9, 0.25, 0.02))
    paint.inputs["Material"].default_value = spare.data.materials[0]
    bpy.data.objects.remove(spare)
    for start, end in (
        (given.outputs[0], points.inputs["Mesh"]),
        (given.outputs["Seed"], points.inputs["Seed"]),
        (points.outputs["Points"], instances.inputs["Points"]),
        (cone.outputs["Mesh"], paint.inputs["Geometry"]),
        (paint.outputs[0], instances.inputs["Instance"]),
        (instances.outputs[0], real.inputs[0]),
        (real.outputs[0], join.inputs[0]),
        (given.outputs[0], join.inputs[0]),
        (join.outputs[0], made.inputs[0]),
    ):
        tree.links.new(start, end)
    mat.modifiers.new("Scatter", "NODES").node_group = tree
    return mat


def crates(bpy):
    """Two crates on the floor, and a third on top of the first."""
    places = (-2.3, 0.8, 0.25), (2.3, 0.8, 0.25), (-2.3, 0.8, 0.75)
    return [
        add(bpy, "cube", f"Crate {number}", (0.05, 0.15, 0.7), "Crates", size=0.5, location=place)
        for number, place in enumerate(places)
    ]


def workshop(bpy, path, **settings):
    """Save a labelled scene with two classes: scattered cones, and crates of which one slides."""
    scene = room(bpy, **settings)
    scatter(bpy)
    sliding = crates(bpy)[1]
    for frame, y in ((1, 0.8), (24, -0.6)):
        sliding.location.y = y
        sliding.keyframe_insert("location", frame=frame)
    scene.frame_end = 24
    bpy.ops.scenetally.label_scene(object="Mat", per="instance", noun="cone")
    bpy.ops.scenetally.label_scene(collection="Crates", noun="crate", add=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(path))
    return path
