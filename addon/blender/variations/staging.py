"""Put the camera and the lights where a variation has them."""

import math
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...geometry.arrays import Floats
from ...geometry.camera import Camera
from ...variations.lights import Relighting
from ...variations.obstacles import Obstacles
from ..convert.cameras import FLIP
from ..convert.nodes import add_node, link_into

# How far a lamp tries to move, until nothing is in its way.
LAMP_REACHES = (1, 0.5, 0.2)


def move_camera(scene: Any, before: Camera, after: Camera, pivot: Floats) -> None:
    """Give the scene a copy of its camera, so that no rig, keyframe or marker can move it back."""
    own = scene.camera
    lens, zoom = own.data.copy(), after.focal[0] / before.focal[0]
    lens.animation_data_clear()
    lens.lens, lens.ortho_scale, lens.clip_end = lens.lens * zoom, lens.ortho_scale / zoom, after.far
    lens.dof.focus_distance *= np.linalg.norm(after.position - pivot) / np.linalg.norm(before.position - pivot)
    scene.camera = bpy.data.objects.new(f"{own.name} Varied", lens)
    scene.camera.matrix_world = Matrix((after.camera_to_world @ FLIP).tolist())
    scene.collection.objects.link(scene.camera)
    for marker in scene.timeline_markers:
        marker.camera = None


def relight(scene: Any, change: Relighting, pivot: Floats | None, obstacles: Obstacles) -> None:
    for holder in sorted((each for each in scene.objects if each.type == "LIGHT"), key=lambda each: each.name_full):
        light = holder.data = holder.data.copy()
        light.animation_data_clear()
        light.energy *= change.strength(holder.name)
        light.color = change.tinted(holder.name, np.array(light.color)).tolist()
        # A lamp that is parented to something, or carries something, is part of a fitting.
        if light.type == "SUN" or not (holder.parent or holder.children or pivot is None):
            _turn(holder, change, pivot, obstacles)
    if scene.world:
        _relight_world(scene.world, change)
    # Workbench has lights of its own.
    toward = np.array(scene.display.light_direction)
    scene.display.light_direction = (change.rotation(toward) @ toward).tolist()


def _turn(holder: Any, change: Relighting, pivot: Floats | None, obstacles: Obstacles) -> None:
    """Turn a sun, or swing a lamp about the counted objects."""
    # Blender works out no world matrix for what is disabled in viewports.
    matrix = np.array(holder.matrix_world if holder.visible_get() else holder.matrix_basis)
    if holder.data.type == "SUN" or pivot is None:
        matrix[:3, :3] = change.rotation(matrix[:3, 2]) @ matrix[:3, :3]
    else:
        outward = matrix[:3, 3] - pivot
        turns = (change.rotation(outward, reach) for reach in LAMP_REACHES)
        turn = next((each for each in turns if not obstacles.block(pivot + outward, pivot + each @ outward)), np.eye(3))
        matrix[:3, :3], matrix[:3, 3] = turn @ matrix[:3, :3], pivot + turn @ outward
    holder.animation_data_clear()
    holder.constraints.clear()
    holder.matrix_world = Matrix(matrix.tolist())


def _relight_world(world: Any, change: Relighting) -> None:
    strength, tree = change.strength(""), world.node_tree
    world.color = [each * strength for each in world.color]
    if tree:
        tree.animation_data_clear()
    for node in list(tree.nodes) if tree else ():
        if node.type == "BACKGROUND":
            socket = node.inputs["Strength"]
            inputs = {0: link.from_socket if (link := link_into(socket)) else socket.default_value, 1: strength}
            tree.links.new(add_node(tree, "Math", inputs, operation="MULTIPLY").outputs[0], socket)
        elif node.type == "TEX_ENVIRONMENT":
            link = link_into(node.inputs["Vector"])
            toward = link.from_socket if link else add_node(tree, "TexCoord", {}).outputs["Generated"]
            turn = {"Vector": toward, "Angle": math.radians(change.turn)}
            turned = add_node(tree, "VectorRotate", turn, rotation_type="Z_AXIS", invert=True)
            tree.links.new(turned.outputs[0], node.inputs["Vector"])
        elif node.type == "TEX_SKY":
            # It runs clockwise.
            node.sun_rotation -= math.radians(change.turn)
