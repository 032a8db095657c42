"""Lighting to and from Blender."""

import json
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Vector

from ...errors import InputError
from ...geometry.surface.material import hex_color, linear_rgb
from ...scenes.environment import HAZE, SATURATION, Environment, Sky
from ...scenes.scene import Lighting, Sun
from .materials import node_tree
from .nodes import add_node, arrange, source_of
from .textures import packed_image

# On a world: the numbers of its environment map, as JSON, from which the draft engine lights the scene.
SKY_KEY = "scenetally_sky"
TURN_NAME, MAP_NAME = "Turn", "Environment map"
# The width of the table by which Cycles aims at a map's bright parts. A larger one takes longer to build than it saves.
SAMPLING_WIDTH = 256


def bundled_map(name: str) -> Path:
    utils: Any = bpy.utils
    return Path(utils.system_resource("DATAFILES", path="studiolights/world"), f"{name}.exr")


def check_lighting(lighting: Lighting) -> None:
    """Refuse a map that has no file here."""
    environment = lighting.sky.environment if lighting.sky else None
    if environment and not (environment.file or bundled_map(environment.name).is_file()):
        raise InputError(f"The natural look needs {bundled_map(environment.name)}, which this Blender lacks.")


def write_sun(name: str, sun: Sun, height: float) -> bpy.types.Object:
    light: Any = bpy.data.lights.new(name, "SUN")
    light.energy, light.angle = sun.strength * math.pi, math.radians(sun.softness)
    light.color = linear_rgb(sun.color).tolist()
    holder = bpy.data.objects.new(name, light)
    holder.rotation_euler = Vector(sun.toward_light).to_track_quat("Z", "Y").to_euler()
    holder.location = Vector(sun.toward_light) * height
    return holder


def write_sky(lighting: Lighting, made: Callable[[Any], Any] = lambda image: image) -> bpy.types.World:
    """Make a world. `made` is told of its image, if it has one."""
    world = bpy.data.worlds.new("Sky")
    world.color = (linear_rgb(lighting.sky_color) * lighting.sky_strength).tolist()
    node_tree(world)
    inputs = _background(world).inputs
    inputs["Color"].default_value = (*linear_rgb(lighting.sky_color).tolist(), 1)
    inputs["Strength"].default_value = lighting.sky_strength
    if lighting.sky:
        _add_map(world, lighting.sky, made)
    return world


def _add_map(world: Any, sky: Sky, made: Callable[[Any], Any]) -> None:
    """Light a world by a map, which is packed so that the file opens with it anywhere."""
    environment, tree, background = sky.environment, world.node_tree, _background(world)
    image = made(packed_image(environment.name.title(), environment.file or bundled_map(environment.name).read_bytes()))

    def vector(operation: str, *inputs: Any) -> Any:
        return add_node(tree, "VectorMath", dict(enumerate(inputs)), operation=operation).outputs

    turn = {"Vector": add_node(tree, "TexCoord", {}).outputs["Generated"], "Angle": math.radians(sky.turn)}
    toward = add_node(tree, "VectorRotate", turn, name=TURN_NAME, rotation_type="Z_AXIS", invert=True).outputs[0]
    color = add_node(tree, "TexEnvironment", {"Vector": toward}, name=MAP_NAME, image=image).outputs["Color"]
    color = vector("ADD", vector("MINIMUM", color, [environment.ceiling] * 3)[0], [HAZE * environment.ceiling] * 3)[0]
    grey = vector("DOT_PRODUCT", color, [(1 - SATURATION) / 3] * 3)["Value"]
    color = vector("MULTIPLY", vector("MULTIPLY_ADD", color, [SATURATION] * 3, grey)[0], sky.gain)[0]
    tree.links.new(color, background.inputs["Color"])
    background.inputs["Strength"].default_value = 1
    arrange(background)
    if hasattr(world, "cycles"):
        world.cycles.sampling_method, world.cycles.sample_map_resolution = "MANUAL", SAMPLING_WIDTH
    stored = {"name": environment.name, "numbers": environment.numbers, "gain": sky.gain, "ground": sky.ground}
    world[SKY_KEY] = json.dumps(stored)


def _read_sky(world: Any) -> Sky | None:
    """Read the map that `write_sky` gave a world, with the turn and strength that it has now."""
    background = _background(world)
    if not (background and SKY_KEY in world and source_of(background.inputs["Color"])):
        return None
    turn, picture = (world.node_tree.nodes.get(name) for name in (TURN_NAME, MAP_NAME))
    if not (turn and picture and picture.image and picture.image.packed_file):
        return None
    stored = json.loads(world[SKY_KEY])
    environment = Environment(stored["name"], **stored["numbers"], file=picture.image.packed_file.data)
    red, green, blue = (each * background.inputs["Strength"].default_value for each in stored["gain"])
    angle = round(math.degrees(turn.inputs["Angle"].default_value), 2)
    return Sky(environment, angle, (red, green, blue), stored["ground"])


def read_lighting(scene: bpy.types.Scene) -> Lighting:
    """The scene's suns and sky. A scene lit in another way gets a plain light from beside the camera."""
    holders: list[Any] = [each for each in scene.objects if each.type == "LIGHT" and not each.hide_render]
    suns = [_read_sun(holder) for holder in holders if holder.data.type == "SUN"]
    background = _background(scene.world)
    suns.sort(key=lambda sun: -sun.strength)
    if len(suns) == len(holders) and (sky := _read_sky(scene.world)):
        return Lighting(tuple(suns), sky.strength, sky=sky)
    if suns and len(suns) == len(holders) and background and not background.inputs["Color"].is_linked:
        color = hex_color(np.array(background.inputs["Color"].default_value[:3]))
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
