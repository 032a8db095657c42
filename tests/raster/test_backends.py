"""The numba kernels against the numpy reference."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up_scenes import LIGHTING, card, from_above, random_scene
from scenetally import make_sample
from scenetally.addon.compiled import BACKENDS, backend
from scenetally.addon.geometry import normals
from scenetally.addon.geometry.mesh import join
from scenetally.addon.geometry.shapes import box, torus
from scenetally.addon.geometry.surface.material import Material
from scenetally.addon.geometry.surface.texture import Texture
from scenetally.addon.geometry.transform import translation
from scenetally.addon.raster.draft import image
from scenetally.addon.raster.draft.image import draft_image
from scenetally.addon.raster.layers import amodal_masks, depth_map
from scenetally.addon.raster.visibility.labels import label
from scenetally.addon.raster.visibility.view import look_at
from scenetally.addon.scenes.scene import Item, Scene

pytest.importorskip("numba")


def on_both(work, *arguments):
    results = []
    for name in BACKENDS:
        with backend(name):
            results.append(work(*arguments))
    return results


def assert_same_labels(scene):
    one, other = on_both(look_at, scene)
    assert (one.compiled, other.compiled) == (True, False)
    assert label(one).items == label(other).items
    ids = [obj.id for obj in scene.countable]
    for read in (
        lambda v: label(v).mask,
        lambda v: v.item_map,
        lambda v: v.face_map,
        lambda v: amodal_masks(v, ids),
        depth_map,
    ):
        assert np.array_equal(read(one), read(other))


def assert_nearly_the_same(one, other):
    difference = np.abs(one.astype(int) - other)
    assert difference.mean() < 0.3
    assert (difference > 6).mean() < 0.003


@settings(max_examples=150)
@given(st.integers(0, 10**6))
def test_labels_and_layers_are_identical(seed):
    assert_same_labels(random_scene(seed))


def test_more_spans_than_the_kernel_first_makes_room_for():
    stripes = np.full((1, 128, 4), 255, np.uint8)
    stripes[:, ::2, 3] = 0
    mesh = card(Material(texture=Texture(stripes, cutout=True)), 2.4)
    items = tuple(Item(f"Card {n}", mesh, translation(0.003 * n, 0, 0.1 * n), id=n) for n in range(1, 13))
    assert_same_labels(Scene(items, from_above(), LIGHTING))


@given(st.integers(0, 10**6))
def test_pictures_are_nearly_identical(seed):
    assert_nearly_the_same(*map(draft_image, on_both(look_at, random_scene(seed))))


@pytest.mark.parametrize("task", ["fixture.count", "carousel.between"])
def test_a_sample_is_the_same(task):
    one, other = on_both(make_sample, task, 3, (512, 384))
    assert one.record == other.record
    assert_nearly_the_same(one.image, other.image)


def test_smooth_normals_are_the_same(monkeypatch):
    monkeypatch.setattr(normals, "MANY", 0)
    mesh = join(box(1, 1, 1), torus(1, 0.3))
    one, other = on_both(lambda: normals.corner_normals(mesh.vertices, mesh.triangles, smooth=True))
    assert np.allclose(one, other, atol=1e-6)


def test_a_picture_depends_neither_on_its_bands_nor_on_the_one_before(each_backend, monkeypatch):
    view = look_at(random_scene(4))
    whole = draft_image(view)
    draft_image(look_at(random_scene(5)))
    monkeypatch.setattr(image, "BAND_PIXELS", 1)
    assert np.array_equal(draft_image(view), whole)
