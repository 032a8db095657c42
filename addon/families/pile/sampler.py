"""From a plan (which objects, and how large) to a pile scene."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...geometry.arrays import Floats, rounded
from ...geometry.camera import Camera, Viewpoint, framing
from ...geometry.outlines import rectangle
from ...geometry.shapes import at_height
from ...scenes.assets.asset import Asset
from ...scenes.lighting import random_lighting
from ...scenes.look.look import NaturalLook
from ...scenes.nouns import object_name
from ...scenes.random_stream import RandomStream
from ...scenes.scene import Item, Scene
from ...tasks.sampling import NoFairScene
from .drop.exact import dot, moved, snapped, turned
from .drop.heap import Aim, Load, Site, floor_needed, pour
from .drop.lens import Lens, on_screen
from .natural.dressing import dressed, natural_viewpoint
from .stage import Holder
from .variants.surfaces import ENDLESS
from .variants.variant import Form, PileVariant, Room

POURS = 30
# The pour at which the camera has eased as far as it can.
EASIEST_POUR = 6
# Pixels that stay free of objects along the image's border, and along a wall that could hide them.
BORDER = 3
# Hardware comes in sizes up to this many times the catalogue's.
LARGEST_SCALE = 4


@dataclass(frozen=True)
class PlannedObject:
    type: str
    tint: str
    load: Load
    asset: Asset | None = None
    # Whether its asset takes the tint, or else keeps its own materials.
    is_painted: bool = False

    @property
    def seen_color(self) -> str:
        """The colour from which the surroundings must stand out."""
        return self.asset.measures.mean if self.asset and not self.is_painted else self.tint

    def item(self, matrix: Floats, number: int) -> Item:
        mesh = self.asset.loose_painted if self.asset and self.is_painted else self.load.solid.shape.mesh
        asset = self.asset.name if self.asset else ""
        return Item(object_name(self.type, number), mesh, matrix, self.tint, number, self.type, asset=asset)


@dataclass(frozen=True)
class PilePlan:
    variant: PileVariant
    objects: Sequence[PlannedObject]
    aim: Aim
    # Pixels a millimetre in the middle of the image.
    scale: float
    # The cameras, in degrees above the floor, from which the types can be told apart.
    elevations: tuple[float, float]
    # Whether the objects are made in larger sizes too.
    can_be_enlarged: bool
    look: NaturalLook | None = None

    def build(self, size: tuple[int, int], rng: RandomStream, ease: float) -> Scene:
        """Pour the pile. Ids follow the order of the drop, which is random."""
        for attempt in range(POURS):
            own = rng.stream("pour", attempt)
            viewpoint = self._viewpoint(size, own.stream("camera"), min(ease + attempt / EASIEST_POUR, 1))
            width, depth, camera = self._room(size, viewpoint)
            form = self.variant.form(width, depth)
            holder = self._holder(form, max(width, depth))
            site = Site(_lens(camera, holder), holder.planes, min(holder.heights), (width / 2, depth / 2))
            objects = own.stream("order").shuffled(self.objects)
            poses = pour([each.load for each in objects], site, self.aim, own.stream("drop"))
            if poses is not None:
                break
        else:
            advice = "Change occlusion, or lower min_visible" if self.aim.strict else "Raise the size or lower count"
            raise NoFairScene(f"No pile of {len(self.objects)} objects came out fair in {POURS} pours. {advice}.")

        tints = sorted({each.seen_color for each in objects})
        parts = self.variant.furnish(Room(width, depth, form, holder.scale, tints, rng.stream("look")))
        items = [
            Item(name, replace(mesh, vertices=mesh.vertices * holder.metres), tint=tint) for name, mesh, tint in parts
        ]
        holder = replace(holder, name=items[0].name, dimensions=rounded(items[0].dimensions))
        for number, (each, pose) in enumerate(zip(objects, poses, strict=True), 1):
            matrix = np.eye(4)
            matrix[:3] = pose * (holder.scale, holder.scale, holder.scale, holder.metres)
            items.append(each.item(matrix, number))
        in_metres = camera.world_to_camera.copy()
        in_metres[:3, 3] *= holder.metres
        lighting = random_lighting(rng.stream("light"), viewpoint.azimuth, upright=False)
        scene = Scene(tuple(items), replace(camera, world_to_camera=in_metres), lighting, holder)
        return dressed(scene, self.look, rng) if self.look else scene

    def _viewpoint(self, size: tuple[int, int], rng: RandomStream, ease: float) -> Viewpoint:
        """Easing lowers the camera where much is to be hidden, and raises it otherwise."""
        low, high = self.elevations
        low, high = max(low, min(self.variant.elevations[0], high)), min(high, self.variant.elevations[1])
        footprints = math.fsum(each.load.solid.footprint for each in self.objects)
        share = footprints * floor_needed(self.aim.occlusion) * self.scale * self.scale / (size[0] * size[1])
        if self.aim.occlusion > 0.2:
            high = low + 0.5 * (high - low)
        easiest = self.elevations[0] if self.aim.strict and self.aim.occlusion > 0.15 else high
        elevation = rng.uniform(low, high) * (1 - ease) + easiest * ease
        # A crowded pile is seen through a longer lens, and closer up, so that what holds it may be cut off.
        field_of_view = rng.uniform(30, 42) - 10 * min(share / 0.5, 1)
        needed = math.sqrt(share * (1.05 + 0.5 * ease) / self.variant.usable)
        fill = max(rng.uniform(0.84, 0.96) - self.variant.margin, needed)
        viewpoint = Viewpoint(rng.around(7), elevation, field_of_view, fill=fill)
        return natural_viewpoint(viewpoint, rng, ease, needed) if self.look else viewpoint

    def _room(self, size: tuple[int, int], viewpoint: Viewpoint) -> tuple[float, float, Camera]:
        """The room's width and depth, which suit the image's shape, and the camera, all in millimetres."""
        depth = round(size[1] / size[0] / math.sin(math.radians(viewpoint.elevation)) * 0.94, 4)
        form = self.variant.form(1000, 1000 * depth)
        rim = Holder("", "", form.outline.tolist(), form.heights.tolist(), form.flare).rim
        camera = framing(np.concatenate([at_height(form.outline, 0), rim]), viewpoint, *size)
        matrix, focal = snapped(camera.world_to_camera, 24), float(snapped(camera.focal[0], 8))
        matrix[:3, 3] = snapped(matrix[:3, 3], 8)
        width = focal / self.scale / float(matrix[2, 3]) * 1000
        matrix[:3, 3] *= width / 1000
        return width, width * depth, replace(camera, focal=(focal, focal), world_to_camera=matrix)

    def _holder(self, form: Form, span: float) -> Holder:
        outline = rectangle(ENDLESS * span, ENDLESS * span) if self.variant.endless else form.outline
        scale = round(min(max(self.variant.usual_width / span, 1), LARGEST_SCALE), 1) if self.can_be_enlarged else 1.0
        corners, heights = snapped(outline, 12).tolist(), snapped(form.heights, 12).tolist()
        return Holder(self.variant.name, "", corners, heights, form.flare, float(scale))


def _lens(camera: Camera, holder: Holder) -> Lens:
    """The camera as the drop takes it. Objects keep within the image, on the floor, and clear of walls that hide."""
    matrix, focal = camera.world_to_camera[:3], camera.focal[0]
    right, bottom = camera.width - 1, camera.height - 1
    depth = matrix[2] / focal
    projection = np.array([matrix[0] + depth * (right / 2), matrix[1] + depth * (bottom / 2), depth])
    eye = -np.array(turned(matrix[:, :3].T, matrix[:, 3]))
    borders = np.array([(1.0, 0, 0), (0, 1, 0), (-1, 0, right), (0, -1, bottom)])
    column, row, scale = on_screen(moved(projection, holder.rim.T))
    # An endless floor runs on behind the camera.
    if scale.min() > 0:
        a, b = np.roll(row, -1) - row, column - np.roll(column, -1)
        edges = np.column_stack([a, b, -(a * column + b * row)]) / np.sqrt(a * a + b * b)[:, None]
        hiding = dot(holder.sides.T, eye) + holder.sides[:, 3] < 0
        borders = np.vstack([borders, edges[hiding | (not any(holder.heights))]])
    return Lens(camera.width, camera.height, projection, eye, borders - (0, 0, BORDER))
