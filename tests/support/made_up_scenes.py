"""Small scenes for testing the rasterizer: seeded random ones, and a textured one."""

from dataclasses import dataclass, replace

import numpy as np
from scenetally.addon.geometry.camera import Camera, Viewpoint, framing
from scenetally.addon.geometry.mesh import Mesh
from scenetally.addon.geometry.shapes import box, quad, sphere, torus
from scenetally.addon.geometry.surface.finishes import FINISHES
from scenetally.addon.geometry.surface.material import Material
from scenetally.addon.geometry.surface.texture import Texture
from scenetally.addon.geometry.transform import rotation, scaling, translation
from scenetally.addon.scenes.scene import Item, Lighting, Place, Scene, Sun

LIGHTING = Lighting((Sun((-0.6, 0, 0.8), 0.6), Sun((0, -0.8, 0.6), 0.1, softness=40)), 0.5)
RED, GREEN, BLUE, YELLOW = (200, 40, 40), (40, 170, 60), (40, 70, 200), (220, 200, 40)


@dataclass
class OnTheOneBefore:
    """A stage on which each object rests on the item before it."""

    def places(self, scene):
        return {item.id: Place(before.name) for before, item in zip(scene.items, scene.items[1:], strict=False)}


def card(material, side=2.0):
    """A square whose UVs run from 0 to 1 along X and Y."""
    mesh = quad(side, side).of(material)
    return replace(mesh, uvs=mesh.vertices[mesh.triangles][..., :2] / side + 0.5)


def quarters(*, cutout=False):
    """Red and green above blue and yellow, with a transparent disc in the red quarter."""
    pixels = np.full((64, 64, 4), 255, np.uint8)
    pixels[..., :3] = np.array([[RED, GREEN], [BLUE, YELLOW]]).repeat(32, axis=0).repeat(32, axis=1)
    pixels[np.hypot(*(np.indices((64, 64)) - 15.5)) < 8, 3] = 0
    return Texture(pixels, cutout)


def from_above(width=96, height=96, pixels_a_metre=40):
    matrix = np.diag([1.0, -1, -1, 1]) @ translation(z=-10)
    return Camera(width, height, (pixels_a_metre,) * 2, (width / 2, height / 2), matrix, orthographic=True)


def random_scene(seed):
    """Shared, mirrored, doubled, textured and cut-out meshes that cross each other and the clipping planes."""
    rng = np.random.RandomState(seed)
    noise = Texture(rng.randint(0, 256, (5, 9, 4)).astype(np.uint8), cutout=True)
    shards = Mesh(rng.uniform(-1, 1, (12, 3)), np.arange(12).reshape(4, 3), np.zeros(4, int), (Material(),), True)
    solids = [
        shape.of(Material(None, rng.choice(list(FINISHES)))) for shape in (box(1, 1, 1), sphere(0.6), torus(0.7, 0.2))
    ]
    holed = replace(card(Material("#FFFFFF", texture=noise)), two_sided=True)
    meshes = [*solids, replace(shards, colors=rng.uniform(0, 1, (4, 3, 3))), holed]
    items = [Item("Floor", quad(60, 60).of(Material("#B09070", "wood")))]
    for number in range(1, rng.randint(2, 12)):
        matrix = translation(*rng.uniform((-2, -2, 0), (2, 2, 1))) @ rotation(*rng.choice([0, 0, 90, 31, 77], 3))
        mesh, matrix = meshes[rng.randint(len(meshes))], matrix @ scaling(rng.choice([1, 1, -1, 1.7]))
        if rng.rand() < 0.15 and number > 1:
            mesh, matrix = items[-1].mesh, items[-1].matrix
        items.append(Item(f"Object {number}", mesh, matrix, "#" + rng.bytes(3).hex().upper(), number))
    viewpoint = Viewpoint(rng.uniform(0, 360), rng.uniform(5, 90), 60, rng.uniform(-20, 20), fill=rng.uniform(0.7, 2))
    camera = framing(box(4, 4, 1).corners, viewpoint, rng.randint(40, 130), rng.randint(40, 100))
    if rng.rand() < 0.3:
        camera = replace(camera, focal=(20, 22), orthographic=True)
    if rng.rand() < 0.4:
        distance = np.linalg.norm(camera.position)
        camera = replace(camera, near=distance * 0.85, far=distance * 1.2)
    return Scene(tuple(items), camera, LIGHTING, OnTheOneBefore() if rng.rand() < 0.6 else None)
