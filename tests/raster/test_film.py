"""A camera's faults, and the natural look in both back ends."""

from dataclasses import replace

import numpy as np
import pytest
from made_up_scenes import card, quarters
from scenetally.addon.compiled import backend
from scenetally.addon.geometry.camera import Film, Viewpoint, framing
from scenetally.addon.geometry.shapes import quad
from scenetally.addon.geometry.surface.material import Material
from scenetally.addon.geometry.transform import translation
from scenetally.addon.raster.draft.image import draft_image
from scenetally.addon.raster.film import develop
from scenetally.addon.raster.visibility.view import look_at
from scenetally.addon.scenes.look.camera import random_film
from scenetally.addon.scenes.look.look import NaturalLook
from scenetally.addon.scenes.random_stream import RandomStream
from scenetally.addon.scenes.scene import Item, Lighting, Scene
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import find_question
from scenetally.addon.tasks.sampling import sample

FAULTLESS = Film((1, 1, 1), saturation=1, contrast=0, vignette=0, vignette_center=(0, 0), blur=0, noise=0, seed=0)


def test_a_film_without_faults_only_makes_up_for_the_headroom():
    image = np.array([[[0] * 3, [92] * 3, [137] * 3, [188] * 3, [230] * 3]], np.uint8)
    # These are the sRGB of 0, 0.107, 0.25, 0.5 and 0.8: twice as much light, with the last two rolled off.
    assert develop(image, FAULTLESS)[0, :, 0].tolist() == pytest.approx([0, 127, 188, 239, 255], abs=1)


def test_no_fault_moves_a_pixel():
    image = np.zeros((41, 61, 3), np.uint8)
    image[7, 52] = 150
    for seed in range(8):
        spread = develop(image, replace(random_film(RandomStream(seed)), noise=0)).sum(axis=2, dtype=float)
        y, x = np.indices(spread.shape)
        assert (np.average(y, weights=spread), np.average(x, weights=spread)) == pytest.approx((7, 52), abs=0.02)
        assert np.count_nonzero(spread) <= 9


def test_noise_and_vignette_are_as_strong_as_the_film_says():
    grey = np.full((200, 300, 3), 80, np.uint8)
    assert develop(grey, replace(FAULTLESS, noise=2)).std() == pytest.approx(2, abs=0.15)
    shaded = develop(grey, replace(FAULTLESS, vignette=0.2)).astype(float)
    assert shaded[0, 0, 0] / shaded[100, 150, 0] == pytest.approx(0.8, abs=0.03)


def test_both_back_ends_develop_alike_and_draw_nearly_alike():
    pytest.importorskip("numba")
    scene = sample(find_question("stack.count"), 3, Options.parse({"look": "natural", "size": "400x300"})).scene
    speckled, results = np.random.RandomState(0).randint(256, size=(70, 33, 3)).astype(np.uint8), []
    for name in ("numba", "numpy"):
        with backend(name):
            results.append((develop(speckled, scene.camera.film), draft_image(look_at(scene)).astype(int)))
    assert np.array_equal(results[0][0], results[1][0])
    assert (np.abs(results[0][1] - results[1][1]) > 3).mean() < 0.002


def test_textures_and_vertex_colours_look_much_the_same_multiplied_after_shading(monkeypatch):
    sheet = quad(2, 0.3).of(Material("#FFFFFF", "matte"))
    fading = replace(sheet, colors=np.where(sheet.vertices[sheet.triangles][..., :1] > 0, (0.8, 0.1, 0.1), 0.3))
    items = Item("Card", card(Material(None, "matte", texture=quarters()))), Item("Strip", fading, translation(z=0.01))
    camera = framing(items[0].world_vertices, Viewpoint(20, 50, 40), 120, 90)
    view = look_at(NaturalLook().applied(Scene(items, camera, Lighting((), 0)), RandomStream(1)))
    quick = draft_image(view).astype(int)
    monkeypatch.setattr("scenetally.addon.raster.draft.image.overprint_of", lambda *_: None)
    assert 0 < np.abs(quick - draft_image(view))[view.item_map >= 0].mean() < 6
