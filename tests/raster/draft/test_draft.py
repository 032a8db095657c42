from dataclasses import replace

import numpy as np
import pytest
from made_up_scenes import BLUE, GREEN, RED, YELLOW, card, quarters
from scenetally import InputError
from scenetally.addon.geometry.camera import Camera
from scenetally.addon.geometry.shapes import box, quad, sphere
from scenetally.addon.geometry.surface.material import Material
from scenetally.addon.geometry.surface.texture import Texture
from scenetally.addon.geometry.transform import rotation, translation
from scenetally.addon.raster.draft.image import draft_image
from scenetally.addon.raster.visibility.labels import label
from scenetally.addon.raster.visibility.view import look_at
from scenetally.addon.scenes.palette import COLORS, color_name
from scenetally.addon.scenes.scene import Item, Lighting, Scene, Sun

pytestmark = pytest.mark.usefixtures("each_backend")

# Looks down on the origin at twenty pixels a metre. The sides are no multiples of the shadows' blocks.
CAMERA = Camera(200, 100, (20, 20), (100, 50), np.diag([1.0, -1, -1, 1]) @ translation(z=-10), orthographic=True)
LIGHTING = Lighting((Sun((-0.6, 0, 0.8), 0.6),), 0.52)


def floor(tint="#FFFFFF"):
    return Item("Floor", quad(50, 50).of(Material(None, "matte")), tint=tint)


def drawn(*items, lighting=LIGHTING, camera=CAMERA):
    return draft_image(look_at(Scene(items, camera, lighting))).astype(int)


@pytest.mark.parametrize("name", COLORS)
def test_a_lit_face_shows_its_named_colour(name):
    assert color_name("#" + bytes(drawn(floor(COLORS[name]))[50, 100].tolist()).hex()) == name


@pytest.mark.parametrize("angle", [4, 30, 60, 86])
def test_an_edge_at_any_angle_is_anti_aliased(angle):
    sheet = Item("Card", quad(40, 20).moved(y=10, z=0.001), rotation(z=angle), "#000000")
    image = drawn(floor("#C0C0C0"), sheet)[..., 1]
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
    assert np.abs(image - bare)[:, :85].max() <= 2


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


def test_a_shadow_is_softer_the_farther_it_falls():
    def steepest_step(height):
        plate = Item("Plate", box(3, 3, 0.02), translation(-0.75 * height - 0.5, 0, height))
        lighting = Lighting((Sun((-0.6, 0, 0.8), 0.6, softness=30),), 0.3)
        row = drawn(floor(), plate, lighting=lighting)[50, 113:160, 0]
        return np.diff(row).max()

    assert steepest_step(2) < 0.8 * steepest_step(0.6)


def test_a_corner_is_darker_than_open_floor_under_an_even_sky():
    wall = Item("Wall", box(0.2, 4, 0.4))
    row = drawn(floor("#C0C0C0"), wall, lighting=Lighting((), 1))[50, :, 0]
    assert row[103] < row[140] - 15


@pytest.mark.parametrize(("second_id", "has_seam"), [(2, True), (0, False)])
@pytest.mark.parametrize("angle", [0, 20, 90])
def test_two_touching_objects_of_one_colour_have_a_seam(angle, second_id, has_seam):
    one, other = (rotation(z=angle) @ translation(x=x) for x in (-1, 1))
    image = drawn(Item("A", box(2, 4, 1), one, id=1), Item("B", box(2, 4, 1), other, id=second_id))[35:65, 85:115, 0]
    darkest = image.min(axis=1 if angle < 45 else 0)
    assert (darkest < 0.85 * image.max()).all() if has_seam else (darkest > 0.95 * image.max()).all()


def test_bare_metal_mirrors_its_surroundings():
    def contrast(finish):
        ball = Item("Ball", sphere(2, 32).of(Material("#B0B0B0", finish)))
        return drawn(ball, lighting=Lighting((), 0.5))[50, 100:134, 0].std()

    assert contrast("steel") > 3 * contrast("matte")


def test_a_texture_lies_the_right_way_up():
    image = drawn(Item("Card", card(Material("#FFFFFF", "matte", texture=quarters()), 4)))
    assert np.abs(image[[30, 30, 70, 70], [80, 120, 80, 120]] - [RED, GREEN, BLUE, YELLOW]).max() < 12


def test_a_texture_finer_than_the_pixels_is_averaged():
    pixels = np.repeat(np.indices((256, 256)).sum(axis=0)[..., None] % 2 * 255, 4, axis=2).astype(np.uint8)
    assert np.ptp(drawn(Item("Card", card(Material(texture=Texture(pixels)), 3)))[30:70, 80:120, 0]) < 8


@pytest.mark.parametrize("cutout", [False, True])
def test_a_cutout_is_a_hole_in_the_picture_the_mask_and_the_shadow(cutout):
    holed = Item("Card", card(Material("#FFFFFF", texture=quarters(cutout=cutout)), 4), translation(z=4), id=1)
    view = look_at(Scene((floor(), holed), CAMERA, LIGHTING))
    image = draft_image(view)
    assert label(view).mask[30, 80] == (not cutout)
    assert (image[30, 80, 2] > 150) == cutout
    # The light through the hole falls three metres to the right of it, just past the card's edge.
    assert (image[30, 144, 0] > image[70, 144, 0] + 30) == cutout


def test_vertex_colours_and_authored_normals_are_used():
    mesh = quad(4, 4).of(Material("#FFFFFF", "matte"))
    right = mesh.vertices[mesh.triangles][..., :1] > 0
    colored = drawn(Item("Card", replace(mesh, colors=np.where(right, (1.0, 0, 0), (0, 0, 1.0)))))
    assert (colored[50, 62].argmax(), colored[50, 138].argmax()) == (2, 0)
    bent = replace(mesh, normals=np.where(right, (0.8, 0, 0.6), (-0.8, 0, 0.6)))
    for turned, brighter in ((bent, 62), (bent.turned(z=180), 62), (bent.scaled(x=-1), 62)):
        assert drawn(Item("Card", turned))[50, [brighter, 200 - brighter], 0] @ (1, -1) > 40


def test_an_image_wider_than_the_kernel_can_take_is_refused():
    with pytest.raises(InputError, match="pixels wide"):
        drawn(floor(), camera=replace(CAMERA, width=20_000, height=2))


def test_a_texture_must_be_rgba_bytes():
    with pytest.raises(ValueError, match="uint8"):
        Texture(np.zeros((4, 4, 3), np.uint8))
