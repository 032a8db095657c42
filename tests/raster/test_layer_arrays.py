"""Depth, normals and amodal masks, as arrays."""

from dataclasses import replace

import numpy as np
import pytest
from cycles_truth import box_of
from made_up_scenes import LIGHTING, from_above, random_scene
from scenetally.addon.geometry.shapes import quad
from scenetally.addon.geometry.transform import rotation, translation
from scenetally.addon.raster.layers import amodal_crops, amodal_masks, depth_map, normal_map
from scenetally.addon.raster.visibility.labels import label
from scenetally.addon.raster.visibility.view import look_at
from scenetally.addon.scenes.scene import Item, Scene

pytestmark = pytest.mark.usefixtures("each_backend")


@pytest.mark.parametrize("turn", [30, 210])
def test_a_tilted_square_has_its_depth_and_a_normal_toward_the_camera(turn):
    square = Item("Square", replace(quad(1, 1), two_sided=True), translation(z=2) @ rotation(y=turn))
    view = look_at(Scene((square,), from_above(), LIGHTING))
    depth, normal = depth_map(view), normal_map(view)
    assert (depth.dtype, normal.dtype) == (np.float32, np.float32)
    assert depth[48, 58] == pytest.approx(8 + 10.5 / 40 * np.tan(np.radians(30)), abs=1e-4)
    assert normal[48, 58] == pytest.approx((0.5, 0, -(0.75**0.5)), abs=1e-6)
    assert (depth[0, 0], *normal[0, 0]) == (0, 0, 0, 0)


@pytest.mark.parametrize("seed", range(12))
def test_an_amodal_mask_is_what_shows_with_only_the_support_present(seed):
    scene = random_scene(seed)
    view, ids = look_at(scene), [obj.id for obj in scene.countable]
    labels = label(view)
    for obj, mask, (x, y, crop) in zip(scene.countable, amodal_masks(view, ids), amodal_crops(view, ids), strict=True):
        support, seen = scene.find(scene.places[obj.id].support), labels.items[obj.name]
        # A copy in the very place of its support ties with it, and then only the order of the items decides.
        if not (support and np.array_equal(support.matrix, obj.matrix)):
            alone = replace(scene, items=(support, obj) if support else (obj,), stage=None)
            assert (mask != (label(look_at(alone)).mask == obj.id)).sum() <= 0.01 * mask.sum()
        assert seen.visible_fraction == seen.pixels / max(mask.sum(), 1)
        if mask.any():
            assert box_of(mask) == list(seen.unoccluded_bbox) == [x, y, x + crop.shape[1], y + crop.shape[0]]
