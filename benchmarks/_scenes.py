"""Scenes that strain the rasterizer. They use only what release 0.1 has too, so both can be timed on them."""

import numpy as np
from scenetally.addon.geometry.camera import Viewpoint, framing
from scenetally.addon.geometry.mesh import Mesh
from scenetally.addon.geometry.shapes import box, quad
from scenetally.addon.geometry.surface.material import Material
from scenetally.addon.geometry.transform import rotation, translation
from scenetally.addon.scenes.scene import Item, Lighting, Scene, Sun

LIGHTING = Lighting((Sun((-0.45, -0.4, 0.8), 0.62), Sun((0.6, -0.68, 0.42), 0.14, softness=40)), 0.45)


def ring(around, across, material):
    """A ribbed ring of 2 · around · across triangles, a metre wide."""
    turn, roll = np.meshgrid(*(np.arange(steps) * 2 * np.pi / steps for steps in (around, across)), indexing="ij")
    tube = 0.13 + 0.015 * np.cos(10 * turn)
    radius = 0.36 + tube * np.cos(roll)
    vertices = np.stack([radius * np.cos(turn), radius * np.sin(turn), tube * np.sin(roll)], axis=2).reshape(-1, 3)
    a = np.arange(around * across).reshape(around, across)
    b, c, d = np.roll(a, -1, 0), np.roll(a, (-1, -1), (0, 1)), np.roll(a, -1, 1)
    return Mesh.plain(vertices, np.stack([a, b, c, a, c, d], axis=2).reshape(-1, 3)).of(material)


def on_a_floor(mesh, matrices, tint):
    objects = [Item(f"Object {number}", mesh, matrix, tint, number) for number, matrix in enumerate(matrices, 1)]
    floor = Item("Floor", quad(200, 200).of(Material("#9A9890", "concrete")))
    subject = np.concatenate([mesh.corners @ matrix[:3, :3].T + matrix[:3, 3] for matrix in matrices])
    return Scene((floor, *objects), framing(subject, Viewpoint(32, 38, 40), 1200, 800), LIGHTING)


def large_meshes():
    """Eleven copies of a mesh of 50,000 triangles."""
    places = [translation(1.3 * (step % 4), 1.3 * (step // 4), 0.35) @ rotation(30, 0, 50 * step) for step in range(11)]
    return on_a_floor(ring(250, 100, Material(None, "plastic")), places, "#2D75E6")


def heap():
    """500 objects of 2,000 triangles, three deep."""
    rng = np.random.RandomState(0)
    places = [
        translation(*rng.uniform(-5.5, 5.5, 2), 0.2 + step / 700) @ rotation(*rng.uniform(-25, 25, 3))
        for step in range(500)
    ]
    return on_a_floor(ring(50, 20, Material(None, "metal")), places, "#C4C8CE")


def stack():
    """About 2,000 boxes of one colour, face to face."""
    heights = np.random.RandomState(0).randint(0, 3, (16, 14)) + np.arange(14) // 2 + 5
    cells = [(x, y, z) for (x, y), height in np.ndenumerate(heights) for z in range(height)]
    places = [translation(0.4 * x, 0.3 * y, 0.2 * z) for x, y, z in cells]
    return on_a_floor(box(0.4, 0.3, 0.2).of(Material(None, "matte")), places, "#B8704E")
