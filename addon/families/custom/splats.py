"""Turn what a renderer saw into geometry: one tiny triangle, a splat, at the centre of each pixel.

The z-buffer then treats it like any other surface, so masks, hidden pixels and every layer follow as usual.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Bools, Floats, Ints, expand, unit
from ...geometry.camera import Camera
from ...geometry.mesh import Mesh
from ...geometry.surface.material import Material
from ...geometry.transform import transform
from ...raster.visibility.cutouts import find_cutouts
from ...raster.visibility.instances import gather
from ...raster.visibility.projection import project
from ...raster.visibility.screen import Lens
from ...raster.visibility.zbuffer import bands
from ...scenes.scene import Item

# A splat's corners, in pixels from the centre.
CORNERS = np.array([(-0.03, -0.02), (0.03, -0.02), (0, 0.04)])
# A renderer's depths are float32. A splat comes this share nearer, to win against the surface that it lies on.
BIAS = 1e-5
# A surface that is seen more nearly edge-on than this cosine is turned toward the camera.
GRAZING = 0.02


@dataclass(frozen=True)
class Samples:
    """Points of surfaces at pixel centres, with their depth along the camera's axis and their normal in the world."""

    x: Ints
    y: Ints
    depth: Floats
    normals: Floats

    def __getitem__(self, which: Ints | Bools) -> "Samples":
        return Samples(self.x[which], self.y[which], self.depth[which], self.normals[which])


def points_at(camera: Camera, x: Floats | Ints, y: Floats | Ints, depth: Floats) -> Floats:
    """The points in the world that lie at these depths behind the centres of these pixels."""
    spread = 1 if camera.orthographic else depth
    across = (
        (values + 0.5 - camera.principal[axis]) / camera.focal[axis] * spread for axis, values in enumerate((x, y))
    )
    return transform(camera.camera_to_world, np.stack([*across, depth], axis=1))


def rays_at(camera: Camera, x: Floats | Ints, y: Floats | Ints) -> tuple[Floats, Floats]:
    """Where the rays through pixel centres start, and how far they go for each metre of depth."""
    start = points_at(camera, x, y, np.zeros(len(x)))
    return start, points_at(camera, x, y, np.ones(len(x))) - start


def splats(camera: Camera, samples: Samples) -> Mesh:
    """Make the mesh, in the world's axes, that covers exactly the samples' pixels."""
    start, ray = rays_at(camera, samples.x, samples.y)
    centre, normal = start + ray * samples.depth[:, None] * (1 - BIAS), unit(samples.normals)
    cosine = (normal * unit(ray)).sum(axis=1, keepdims=True)
    normal = np.where(np.abs(cosine) < GRAZING, normal + unit(ray) * (np.copysign(GRAZING, cosine) - cosine), normal)
    corners = []
    for across, down in CORNERS:
        start, ray = rays_at(camera, samples.x + across, samples.y + down)
        corners.append(start + ray * (((centre - start) * normal).sum(axis=1) / (ray * normal).sum(axis=1))[:, None])
    # A surface that reaches the image's edge goes on past it. A loose vertex out there tells the z-buffer so.
    on_edge = samples[(samples.x % (camera.width - 1 or 1) == 0) | (samples.y % (camera.height - 1 or 1) == 0)]
    x, y = on_edge.x[:1], on_edge.y[:1]
    beyond = points_at(camera, x + np.where(x, 0.6, -0.6), y + np.where(y, 0.6, -0.6), on_edge.depth[:1])
    vertices = np.concatenate([np.stack(corners, axis=1).reshape(-1, 3), beyond])
    triangles = np.arange(3 * len(centre)).reshape(-1, 3)
    return Mesh(vertices, triangles, np.zeros(len(centre), np.intp), (Material(),), two_sided=True, smooth=False)


def samples_behind(items: Sequence[Item], camera: Camera, depth: Floats, own: Ints) -> tuple[Samples, Ints]:
    """Sample the items' surfaces where they lie behind a depth map, and say whose each sample is.

    Items that share an id are one object. It gets one sample a pixel, and none where the map `own` holds its id.
    """
    instances, lens = gather(items), Lens.of(camera)
    matrices = instances.matrices(camera.world_to_camera)
    screen = project(instances, matrices, lens, 1)[0]
    ids, depth, own = np.array([item.id for item in items], np.int64)[screen.item], depth.ravel(), own.ravel()
    found = []
    for band in bands(screen, find_cutouts(instances, matrices, lens, screen), lens, 1):
        span, pixel = expand(band.spans.start, band.spans.end - band.spans.start)
        nearness, whose = band.spans.nearness(span, pixel), ids[band.spans.triangle[span]]
        distance = lens.far - nearness if lens.orthographic else 1 / nearness
        kept = np.flatnonzero((distance > depth[pixel] * (1 + 100 * BIAS)) & (own[pixel] != whose))
        kept = kept[np.unique(whose[kept] * depth.size + pixel[kept], return_index=True)[1]]
        found.append((pixel[kept], distance[kept], whose[kept]))
    pixel, distance, whose = (np.concatenate(each) for each in zip(*found, strict=True))
    y, x = np.divmod(pixel, camera.width)
    return Samples(x, y, distance, np.broadcast_to(camera.world_to_camera[2, :3], (len(x), 3))), whose
