"""Look-alike sets, their nouns, and when a picture tells their members apart."""

import numpy as np
import pytest
from scenetally.addon.geometry.camera import Camera
from scenetally.addon.geometry.shapes import box
from scenetally.addon.geometry.transform import rotation, translation
from scenetally.addon.raster.visibility.view import look_at
from scenetally.addon.scenes.nouns import plural, singular
from scenetally.addon.scenes.objects import LOOK_ALIKE_SETS, LOOSE_TYPES, TYPE_LOOK_ALIKES
from scenetally.addon.scenes.scene import Item, Lighting, Scene

MEMBERS = [name for each in LOOK_ALIKE_SETS for name in each.types]
DRIVES = "slotted_screw", "cross_head_screw"


def readable(name, matrix=None, elevation=90, zoom=1.5, cover=None):
    """Whether the type is readable at `zoom` times its least size. `cover` is the (x, width) of a bar over it."""
    loose = LOOSE_TYPES[name].loose
    scale = zoom * loose.min_length_px / loose.length
    items = [Item(name, loose.mesh, loose.poses[0].rotation if matrix is None else matrix, id=1)]
    if cover:
        x, width = np.array(cover) * loose.length
        items.append(Item("Bar", box(width, 1, 0.001), translation(x, 0, loose.length)))
    to_camera = translation(z=1) @ rotation(x=-90 - elevation).T
    camera = Camera(128, 128, (scale, scale), (64, 64), to_camera)
    view = look_at(Scene(tuple(items), camera, Lighting((), 1)))
    pixels = np.bincount(view.face_map[view.item_map == 0], minlength=len(loose.mesh.triangles))
    return loose.is_readable(pixels, scale)


def readable_share(name, elevation):
    """How often a lone object is readable, over its poses and twelve headings."""
    return sum(
        pose.weight * readable(name, rotation(z=heading) @ pose.rotation, elevation) / 12
        for pose in LOOSE_TYPES[name].loose.poses
        for heading in range(7, 360, 30)
    )


def test_there_are_enough_types_and_sets():
    assert len(LOOSE_TYPES) >= 24
    assert len(LOOK_ALIKE_SETS) >= 8
    assert len(set(MEMBERS)) == len(MEMBERS)
    assert {each.types for each in LOOK_ALIKE_SETS} <= set(TYPE_LOOK_ALIKES)


@pytest.mark.parametrize("look_alikes", LOOK_ALIKE_SETS, ids=lambda each: each.types[0])
def test_neither_tint_nor_finish_gives_a_member_away(look_alikes):
    kinds = [LOOSE_TYPES[name] for name in look_alikes.types]
    assert len({(kind.natural_colors, kind.colors, kind.loose.mesh.materials[0]) for kind in kinds}) == 1


@pytest.mark.parametrize("noun", ["bolt", "nail"])
def test_long_is_about_twice_short_and_no_thicker(noun):
    long, short = (LOOSE_TYPES[f"{length}_{noun}"].loose for length in ("long", "short"))
    assert 1.9 < long.length / short.length < 2.2
    assert long.thickness == pytest.approx(short.thickness)


@pytest.mark.parametrize("name", LOOSE_TYPES)
def test_a_lone_object_is_mostly_readable(name):
    # The head of a lying screw faces away from the camera half of the time.
    assert readable_share(name, 60) > (0.3 if name in DRIVES else 0.8)


@pytest.mark.parametrize("look_alikes", LOOK_ALIKE_SETS, ids=lambda each: each.types[0])
def test_a_set_is_readable_at_both_of_its_elevations(look_alikes):
    for name in look_alikes.types:
        assert min(readable_share(name, elevation) for elevation in look_alikes.elevations) > 0.25


@pytest.mark.parametrize("name", MEMBERS)
def test_a_small_or_hidden_object_is_not_readable(name):
    matrix = np.eye(4) if name in DRIVES else None
    assert readable(name, matrix, zoom=1.05)
    assert not readable(name, matrix, zoom=0.95)
    assert not readable(name, matrix, cover=(0, 0.9))


@pytest.mark.parametrize("name", ["long_nail", "short_nail", "long_bolt", "short_bolt"])
def test_a_length_needs_both_ends_but_not_the_middle(name):
    along_x = rotation(y=90)
    assert readable(name, along_x, cover=(-0.1, 0.15))
    assert not readable(name, along_x, cover=(0.6, 0.8))
    assert not readable(name, along_x, cover=(-0.7, 0.8))
    assert not readable(name, rotation(y=15))


@pytest.mark.parametrize("name", ["hex_nut", "square_nut", "holed_coin", "scored_tablet", "slotted_screw"])
def test_a_deciding_face_seen_edge_on_is_not_readable(name):
    assert not readable(name, rotation(x=90))


def test_a_coin_needs_its_middle():
    assert readable("plain_coin", cover=(0.5, 0.55))
    assert not readable("plain_coin", cover=(0, 0.3))


def test_a_square_brick_with_one_edge_hidden_could_be_an_oblong_one():
    assert not readable("four_stud_brick", cover=(0.5, 0.25))


@pytest.mark.parametrize(
    ("name", "one", "many"),
    [
        ("cross_head_screw", "cross-head screw", "cross-head screws"),
        ("slotted_screw", "slotted screw", "slotted screws"),
        ("two_hole_button", "two-hole button", "two-hole buttons"),
        ("six_stud_brick", "six-stud toy brick", "six-stud toy bricks"),
        ("clothes_peg", "clothes peg", "clothes pegs"),
    ],
)
def test_nouns_read_naturally(name, one, many):
    assert (singular(name), plural(name)) == (one, many)


@pytest.mark.parametrize("name", DRIVES)
def test_a_screw_must_turn_all_of_its_head_to_the_camera(name):
    assert readable(name, rotation(x=60))
    assert not readable(name, rotation(x=70))
    assert not readable(name, np.eye(4), cover=(0.25, 0.5))
