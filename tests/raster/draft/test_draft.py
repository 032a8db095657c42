from dataclasses import replace

import numpy as np
import pytest
from scenetally.addon.geometry.camera import Camera
from scenetally.addon.geometry.material import Material
from scenetally.addon.geometry.shapes import box, quad, sphere
from scenetally.addon.geometry.transform import rotation, translation
from scenetally.addon.raster.draft.image import draft_image
from scenetally.addon.raster.visibility.view import look_at
from scenetally.addon.scenes.palette import COLORS, color_name
from scenetally.addon.scenes.scene import Item, Lighting, Scene, Sun

# Looks down on the origin at twenty pixels a metre. The sides are no multiples of the shadows' blocks.
CAMERA = Camera(200, 100, (20, 20), (100, 50), np.diag([1.0, -1, -1, 1]) @ translation(z=-10), orthographic=True)
LIGHTING = Lighting((Sun((-0.6, 0, 0.8), 0.6),), 0.52)


def floor(tint="#FFFFFF"):
    return Item("Floor", quad(50, 50).of(Material(None, "matte")), tint=tint)


def drawn(*items):
    return draft_image(look_at(Scene(items, CAMERA, LIGHTING))).astype(int)


@pytest.mark.parametrize("name", COLORS)
def test_a_lit_face_shows_its_named_colour(name):
    assert color_name("#" + bytes(drawn(floor(COLORS[name]))[50, 100].tolist()).hex()) == name


@pytest.mark.parametrize("angle", [4, 30, 60, 86])
def test_an_edge_at_any_angle_is_anti_aliased(angle):
    card = Item("Card", quad(40, 20).moved(y=10, z=0.001), rotation(z=angle), "#000000")
    image = drawn(floor("#C0C0C0"), card)[..., 1]
    light, dark = drawn(floor("#C0C0C0"))[..., 1], image.min()
    x, y = np.meshgrid(np.arange(200) - 99.5, 49.5 - np.arange(100))
    distance = y * np.cos(np.radians(angle)) - x * np.sin(np.radians(angle))
    error = (light - image) / (light - dark) - (distance + 0.5).clip(0, 1)
    # Without anti-aliasing this would be 0.25.
    assert np.abs(error[np.abs(distance) < 0.5]).mean() < 0.12


def test_a_block_casts_its_shadow_away_from_the_light():
    image, bare = drawn(floor(), Item("Block", box(1, 2, 2)))[..., 0], drawn(floor())[..., 0]
    shaded = np.flatnonzero(bare[50] - image[50] > 30)
    assert shaded.max() == pytest.approx(100 + 20 * (0.5 + 1.5), abs=3)
    assert (image[:, :85] == bare[:, :85]).all()


def test_a_coarse_sphere_is_shaded_smoothly():
    row = drawn(Item("Ball", sphere(2, 16).of(Material("#808080", "matte"))))[50, 70:115, 0]
    assert len(set(row.tolist())) > 10
    assert np.abs(np.diff(row)).max() <= 6


def test_a_bare_backdrop_is_not_flat():
    assert np.ptp(drawn(floor("#B0B0B0"))) >= 4


def test_nothing_at_all_is_the_sky():
    assert (drawn() == 191).all()


def test_two_sided_meshes_do_not_shade_themselves():
    items = floor(), Item("Ball", sphere(1.5).moved(z=1.5))
    two_sided = (replace(item, mesh=replace(item.mesh, two_sided=True)) for item in items)
    assert (np.abs(drawn(*two_sided) - drawn(*items)) > 20).mean() < 0.005
