"""Lighting to and from Blender."""

import math
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ...geometry.material import hex_color, linear_rgb
from ...scenes.scene import Lighting, Sun
from .materials import node_tree


def bundled_map(name: str) -> Path:
    utils: Any = bpy.utils
    return Path(utils.system_resource("DATAFILES", path="studiolights/world"), f"{name}.exr")


def write_sun(name: str, sun: Sun, height: float) -> bpy.types.Object:
    light: Any = bpy.data.lights.new(name, "SUN")
    light.energy, light.angle = sun.strength * math.pi, math.radians(sun.softness)
    light.color = linear_rgb(sun.color).tolist()
    holder = bpy.data.objects.new(name, light)
    holder.rotation_euler = Vector(sun.toward_light).to_track_quat("Z", "Y").to_euler()
    holder.location = Vector(sun.toward_light) * height
    return holder


def write_sky(lighting: Lighting) -> bpy.types.World:
    world = bpy.data.worlds.new("Sky")
    world.color = (linear_rgb(lighting.sky_color) * lighting.sky_strength).tolist()
    node_tree(world)
    inputs = _background(world).inputs
    inputs["Color"].default_value = (*linear_rgb(lighting.sky_color).tolist(), 1)
    inputs["Strength"].default_value = lighting.sky_strength
    return world


def read_lighting(scene: bpy.types.Scene) -> Lighting:
    """The scene's suns and even sky. A scene lit in another way gets a plain light from beside the camera."""
    holders: list[Any] = [each for each in scene.objects if each.type == "LIGHT" and not each.hide_render]
    suns = [_read_sun(holder) for holder in holders if holder.data.type == "SUN"]
    background = _background(scene.world)
    if suns and len(suns) == len(holders) and background and not background.inputs["Color"].is_linked:
        color = hex_color(np.array(background.inputs["Color"].default_value[:3]))
        suns.sort(key=lambda sun: -sun.strength)
        return Lighting(tuple(suns), background.inputs["Strength"].default_value, color)
    toward = Vector((-0.4, 0.5, 0.77))
    if scene.camera:
        toward.rotate(scene.camera.matrix_world.to_quaternion())
    return Lighting((Sun((toward.x, toward.y, toward.z), 0.6),), 0.55)


def _read_sun(holder: Any) -> Sun:
    x, y, z = holder.matrix_world.col[2].xyz.normalized()
    light = holder.data
    return Sun((x, y, z), light.energy / math.pi, hex_color(np.array(light.color)), math.degrees(light.angle))


def _background(world: Any) -> Any:
    nodes = world.node_tree.nodes if world and world.node_tree else ()
    return next((node for node in nodes if node.type == "BACKGROUND"), None)
