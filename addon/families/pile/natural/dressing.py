"""Give a pile the natural look: its place, its camera, what its objects are made of, and what lies beside it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from ....geometry.arrays import Vector
from ....geometry.camera import Camera, Viewpoint
from ....geometry.mesh import Mesh
from ....geometry.surface.material import hex_color, linear_rgb
from ....geometry.transform import transform
from ....scenes.lighting import direction
from ....scenes.look.camera import hand_held
from ....scenes.look.look import NaturalLook
from ....scenes.look.materials import natural_mesh
from ....scenes.look.strewing import Floor
from ....scenes.palette import color_name
from ....scenes.props import furniture, tools
from ....scenes.random_stream import RandomStream
from ....scenes.scene import Item, Scene
from .. import pools
from ..variants import PILE_VARIANTS
from ..variants.variant import PileVariant
from . import containers, surfaces

_CHANGES: dict[str, dict[str, object]] = {
    "table": {"furnish": surfaces.table},
    "mat": {"furnish": surfaces.mat},
    "ground": {"furnish": surfaces.ground},
    "pallet": {"furnish": surfaces.pallet},
    "tray": {"furnish": containers.tray, "form": containers.tray_form, "usual_width": 200},
    "dish": {"furnish": containers.dish, "form": containers.dish_form, "usable": 0.38},
    "bin": {"furnish": containers.parts_bin, "usual_width": 200},
    "drawer": {"furnish": containers.drawer, "usual_width": 340},
    "carton": {"furnish": containers.carton, "usual_width": 220},
}
WOODEN = ("dowel", "clothes_peg")
# None of these looks like a type that lies in a pile, at its size.
_ANYWHERE = tools.pencil, tools.rule, tools.rag, tools.tape_measure, furniture.mug
_WORKSHOP = tools.spanner, tools.screwdriver, tools.pliers, tools.caliper, tools.hammer, tools.chisel, tools.tin
# Bare metal mirrors only a part of the light that paint of its colour scatters, so its tint is raised to this power.
METAL_POWER = 0.72
MIDDLE_GREY = 0.22
# The cosine of the angle between the key light and the direction that level metal mirrors.
GLEAM = 0.79


def natural_variant(variant: PileVariant) -> PileVariant:
    return replace(variant, **_CHANGES.get(variant.name, {}))  # type: ignore[arg-type]


def natural_viewpoint(viewpoint: Viewpoint, rng: RandomStream, ease: float, least_fill: float) -> Viewpoint:
    """Stand back to show the bench, or go so near that the holder is cropped, and turn further from square."""
    free = (1 - ease) * min(max(2.2 - 2 * least_fill, 0), 1)
    held = hand_held(viewpoint, rng, 1 - free)
    fill = viewpoint.fill * (1 + free * rng.uniform(-0.24, 0.2))
    return replace(held, azimuth=held.azimuth + free * rng.around(18), fill=max(fill, least_fill))


def dressed(scene: Scene, look: NaturalLook, rng: RandomStream) -> Scene:
    """Finish a pile that has its natural surroundings, of which the first holds it and the last carries the props."""
    assert scene.stage
    variant, parts = PILE_VARIANTS[scene.stage.variant], [item for item in scene.items if not item.id]
    objects = [obj if obj.asset else _in_true_material(obj) for obj in scene.countable]
    if variant.endless and objects:
        subject = np.concatenate([transform(obj.matrix, obj.mesh.corners) for obj in objects])
    else:
        subject = np.concatenate([part.mesh.vertices for part in parts[: 2 if variant.name == "pallet" else 1]])
    floor = Floor(scene.camera, float(parts[-1].mesh.bounds[1, 2]), subject, rng.stream("props"))
    if variant.name == "bin":
        floor.reserve(parts[1].mesh.corners)
    if variant.name == "drawer":
        # Only the worktop behind it can carry anything.
        floor.reserve(np.array([(x, y, 0) for x in (-99, 99) for y in (-99, parts[-1].mesh.bounds[0, 1])]))
    gap = 0.12 * float(np.linalg.norm(scene.camera.position)) * scene.camera.width / scene.camera.focal[0]
    is_indoors = any(obj.type in pools.INDOORS for obj in objects)
    props: list[Callable[[], Mesh]] = [*_ANYWHERE, *(() if is_indoors else _WORKSHOP * 2)]
    for prop in list(dict.fromkeys(floor.rng.shuffled(props)))[:5]:
        floor.put(prop.__name__.replace("_", " ").capitalize(), prop(), gap)
    scene = replace(scene, items=(*parts, *floor.items, *objects))
    outdoors, holder = variant.name == "ground" or rng.chance(0.12), parts[0]
    ground = holder.materials[holder.mesh.slots[0]].color or holder.tint
    if not all(obj.mesh.materials[0].finish == "bare_metal" for obj in objects):
        return look.applied(scene, rng, outdoors=outdoors, ground=ground, exposure=1.05)
    # A camera opens up for a dark floor, and bare metal has no pale colour that would then wash out.
    brightness = float(linear_rgb(ground).mean() + linear_rgb(parts[-1].tint).mean()) / 2
    exposure = min(max(MIDDLE_GREY / brightness, 1) ** 0.45, 1.9)
    key = _backlight(scene.camera, rng.stream("key"))
    return look.applied(scene, rng, outdoors=outdoors, ground=ground, key=key, exposure=exposure)


def _backlight(camera: Camera, rng: RandomStream) -> Vector:
    """Choose a direction near the one that level metal mirrors, so that it gleams but does not glare."""
    mirrored = camera.world_to_camera[2, :3] * (1, 1, -1)
    candidates = [direction(rng.around(180), rng.uniform(38, 62)) for _ in range(12)]
    return min(candidates, key=lambda toward: abs(float(mirrored @ toward) - GLEAM))


def _in_true_material(obj: Item) -> Item:
    """Metal is bare unless it has a named colour, which a mirror would not show."""
    if obj.type in WOODEN:
        return replace(obj, mesh=_wooden(obj.mesh))
    if obj.color or obj.mesh.materials[0].finish != "metal":
        return obj
    return replace(obj, mesh=natural_mesh(obj.mesh, metal="bare_metal"), tint=_polished(obj.tint))


@cache
def _wooden(mesh: Mesh) -> Mesh:
    along, natural = int(np.ptp(mesh.bounds, axis=0).argmax()), natural_mesh(mesh, matte="oiled_wood")
    return replace(natural, materials=tuple(each.laid(along, zoom=0.3) for each in natural.materials))


@cache
def _polished(tint: str) -> str:
    brighter = hex_color(linear_rgb(tint) ** METAL_POWER)
    return tint if color_name(brighter) else brighter
