"""The z-buffer and its labels, against a ray caster that tests every triangle at every pixel."""

from dataclasses import dataclass

import numpy as np
import pytest
from cycles_truth import box_of
from hypothesis import given
from hypothesis import strategies as st
from scenetally.addon.geometry.camera import Camera
from scenetally.addon.geometry.mesh import Mesh
from scenetally.addon.geometry.shapes import box, quad, torus
from scenetally.addon.geometry.transform import translation
from scenetally.addon.raster.visibility import zbuffer
from scenetally.addon.raster.visibility.labels import label
from scenetally.addon.raster.visibility.view import look_at
from scenetally.addon.scenes.scene import Item, Lighting, Place, Scene

pytestmark = pytest.mark.usefixtures("each_backend")

WIDTH, HEIGHT = 64, 48
# Looks down from z = 10, at ten pixels a metre, with the world's origin at the image's top left corner.
FROM_ABOVE = Camera(WIDTH, HEIGHT, (10, 10), (0, 0), np.diag([1.0, -1, -1, 1]) @ translation(z=-10), orthographic=True)


@dataclass
class Table:
    """A stage on which every thing rests on the item named Support."""

    def places(self, scene):
        return {obj.id: Place("Support") for obj in scene.countable}


def labels_of(items, camera=FROM_ABOVE, stage=None):
    return label(look_at(Scene(tuple(items), camera, Lighting((), 1), stage)))


def patch(name, left, top, right, bottom, z=0, number=0):
    mesh = quad((right - left) / 10, (bottom - top) / 10)
    return Item(name, mesh, translation((left + right) / 20, -(top + bottom) / 20, z), id=number)


def cast_rays(item, camera):
    """The item's depth at each pixel's centre."""
    x, y = np.meshgrid(np.arange(WIDTH) + 0.5, np.arange(HEIGHT) + 0.5)
    rays = np.stack([x, y, np.ones_like(x)], axis=-1) @ np.linalg.inv(camera.intrinsics).T
    depth = np.full((HEIGHT, WIDTH), np.inf)
    for corners in item.world_vertices[item.mesh.triangles]:
        weights = rays @ np.linalg.inv(corners)
        hit = 1 / weights.sum(axis=-1)
        inside = (weights >= 0).all(axis=-1) & (hit >= camera.near) & (hit <= camera.far)
        depth = np.where(inside, np.minimum(depth, hit), depth)
    return depth


@given(st.integers(0, 10**6), st.booleans())
def test_triangles_that_cross_each_other_and_the_clipping_planes(seed, in_small_bands):
    random = np.random.RandomState(seed)
    camera = Camera(WIDTH, HEIGHT, (40, 44), (30, 25), np.eye(4), near=0.7, far=5)
    items = [
        Item(
            "Support" if number == 0 else f"Thing {number}",
            Mesh(
                random.uniform((-2, -2, -0.5), (2, 2, 6), (9, 3)),
                np.arange(9).reshape(3, 3),
                np.zeros(3, int),
                (),
                True,
            ),
            id=number,
        )
        for number in range(6)
    ]
    with pytest.MonkeyPatch.context() as patched:
        if in_small_bands:
            patched.setattr(zbuffer, "BAND_SPANS", 40)
        labels = labels_of(items, camera, Table())

    depths = np.array([cast_rays(item, camera) for item in items])
    expected = np.where(np.isfinite(depths.min(axis=0)), depths.argmin(axis=0), 0)
    # Vertices snap to a fine grid, which may move a pixel that is right on an edge.
    assert (labels.mask != expected).sum() <= 2
    for item in items[1:]:
        seen, own = labels.items[item.name], labels.mask == item.id
        assert seen.pixels == own.sum()
        if seen.pixels:
            assert list(seen.bbox) == box_of(own)
            assert own[seen.point[1], seen.point[0]]
            assert seen.pixels / seen.visible_fraction == pytest.approx((depths[item.id] < depths[0]).sum(), abs=2.01)


def test_one_pixel_has_a_box_on_its_edges():
    seen = labels_of([patch("Dot", 5, 7, 6, 8, number=1)]).items["Dot"]
    assert (seen.bbox, seen.center, seen.point, seen.pixels) == ((5, 7, 6, 8), (5.5, 7.5), (5, 7), 1)


def test_a_hidden_part_is_measured_and_blamed():
    seen = labels_of([patch("Card", 10, 10, 30, 20, number=1), patch("Lid", 25, 0, 40, 40, z=1)]).items["Card"]
    assert (seen.bbox, seen.unoccluded_bbox) == ((10, 10, 25, 20), (10, 10, 30, 20))
    assert (seen.visible_fraction, seen.hidden_by) == (0.75, "Lid")


def test_its_own_support_hides_nothing_even_behind_something_else():
    items = [
        patch("Card", 10, 10, 30, 20, number=1),
        patch("Support", 20, 0, 40, 40, z=1),
        patch("Lid", 15, 0, 25, 40, z=2),
    ]
    seen = labels_of(items, stage=Table()).items["Card"]
    assert (seen.visible_fraction, seen.unoccluded_bbox) == (0.5, (10, 10, 20, 20))


def test_the_point_of_a_ring_is_on_the_ring():
    labels = labels_of([Item("Ring", torus(1.5, 0.5), translation(3, -2.4), id=9)])
    x, y = labels.items["Ring"].point
    assert labels.mask[24, 30] == 0
    assert (labels.mask[y - 2 : y + 3, x - 2 : x + 3] == 9).all()


def test_a_thing_over_the_edge_is_not_in_frame():
    labels = labels_of([patch("In", 1, 1, 5, 5, number=1), patch("Over", 60, 1, 65, 5, number=2)])
    assert (labels.items["In"].in_frame, labels.items["Over"].in_frame) == (True, False)


@pytest.mark.parametrize("items", [[], [Item("Far away", box(1, 1, 1), translation(x=99), id=1)]])
def test_an_empty_view_has_an_empty_mask(items):
    assert not labels_of(items).mask.any()


def test_the_maps_name_the_item_and_the_face_at_each_pixel():
    items = patch("Lid", 40, 0, 50, 10), patch("Card", 10, 10, 30, 20, number=1)
    view = look_at(Scene(items, FROM_ABOVE, Lighting((), 1)))
    assert (view.item_map[5, 45], view.item_map[15, 20], view.item_map[0, 0], view.face_map[0, 0]) == (0, 1, -1, -1)
    assert set(view.face_map[view.item_map == 1].tolist()) == {0, 1}
