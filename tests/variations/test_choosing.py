"""Choosing variations, as plain data."""

from collections import Counter

import numpy as np
import pytest
from scenetally.addon.geometry.camera import Viewpoint, framing
from scenetally.addon.geometry.mesh import CUBE_CORNERS, Mesh
from scenetally.addon.geometry.transform import scaling, translation
from scenetally.addon.scenes.random_stream import RandomStream
from scenetally.addon.scenes.scene import Item, Lighting, Scene
from scenetally.addon.tasks.labelled import Labelled, Query
from scenetally.addon.variations.layout import choose_layout, doubts_of
from scenetally.addon.variations.obstacles import Obstacles
from scenetally.addon.variations.order import frame_at, seed_offset_at, share_at
from scenetally.addon.variations.presence import left_out, loads_of

QUADS = np.array([(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)])
TRIANGLES = np.concatenate([QUADS[:, :3], QUADS[:, [0, 2, 3]]])
CUBE = Mesh(
    CUBE_CORNERS - np.array((0.5, 0.5, 0)),
    TRIANGLES,
    np.zeros(12, int),
    Mesh.plain(CUBE_CORNERS, TRIANGLES).materials,
    True,
)


def box(name, place, size=(0.3, 0.3, 0.3), id=0):
    return Item(name, CUBE, translation(*place) @ scaling(*size), id=id, type="box" if id else "")


def row(count):
    return [box(f"Box {n}", (n % 3 - 1, n // 3 - 1, 0), id=n + 1) for n in range(count)]


def labelled(items, camera=None):
    camera = camera or framing(CUBE_CORNERS * (3, 3, 0.3) - (1.5, 1.5, 0), Viewpoint(0, 40, 55), 160, 120)
    return Labelled(Scene(tuple(items), camera, Lighting((), 1)), Query("custom.count", "single", {"type": "box"}))


def layouts(scene, count=20, share=None, moves_camera=True):
    return [choose_layout([scene], [share], RandomStream(seed), moves_camera=moves_camera) for seed in range(count)]


@pytest.mark.parametrize("frames", [range(1, 3), range(1, 25), range(-4, 250, 3)])
def test_no_frame_comes_twice_until_all_have(frames):
    assert sorted(frame_at(7, picture, frames) for picture in range(len(frames))) == list(frames)


def test_no_two_pictures_share_their_seeds():
    assert len({seed_offset_at(0, picture) for picture in range(20_000)}) == 20_000


def test_answers_spread_evenly():
    objects = row(9)
    loads = loads_of(labelled(objects).scene)
    answers = Counter(9 - len(left_out(objects, loads, share_at(3, n, 0), RandomStream(n))) for n in range(90))
    assert (sorted(answers), min(answers.values()) >= 8) == (list(range(1, 10)), True)


def test_nothing_is_left_floating():
    stack = [box(f"Box {n}", (0, 0, 0.3 * n), id=n + 1) for n in range(3)]
    beside, table = box("Beside", (0.3, 0, 0), id=4), box("Table", (1, 1, 0), id=5)
    scene = labelled(
        [*stack, beside, table, box("Vase", (1, 1, 0.3), (0.1, 0.1, 0.2)), box("Floor", (0, 0, -1), (9, 9, 1))]
    ).scene
    seen = {frozenset(left_out(scene.countable, loads_of(scene), n / 40, RandomStream(n))) for n in range(40)}
    assert set().union(*seen) == {"Box 0", "Box 1", "Box 2", "Beside"}
    assert all(f"Box {n + 1}" in gone for gone in seen for n in (0, 1) if f"Box {n}" in gone)


def test_a_segment_is_blocked_only_where_it_passes_through_a_face():
    walls = Obstacles([box("Room", (0, 0, 0), (2, 2, 2))])
    inside = np.array((0.1, 0.2, 1))
    assert not walls.block(inside, np.array((0.95, -0.9, 0.1)))
    assert walls.block(inside, np.array((0.95, -0.9, 0.1)), clearance=0.2)
    assert walls.block(inside, np.array((1.05, 0, 1)))
    assert walls.block(np.array((3.0, 0.1, 1)), inside)


@pytest.mark.parametrize("half_width", [1.7, 30])
def test_the_camera_stays_in_the_room_and_keeps_everything_in_view(half_width):
    items = [*row(9), box("Room", (0, 0, 0), (2 * half_width, 60, 30))]
    cameras = [layout.camera for layout in layouts(labelled(items))]
    across = np.array([camera.position[0] for camera in cameras])
    assert (np.abs(across).max() < half_width, np.ptp(across) > 2, np.abs(across).max() > 1.7) == (
        True,
        True,
        half_width > 2,
    )
    assert all(
        labelled(items, camera).result.answer == 9 and not doubts_of(labelled(items, camera)) for camera in cameras
    )


def test_the_camera_does_not_look_past_the_edge_of_the_set():
    items = [*row(9), box("Floor", (0, 0, -1), (9, 9, 1)), box("Wall", (0, 2.5, 0), (9, 0.1, 5))]
    assert (labelled(items).view.item_map >= 0).all()
    assert all((labelled(items, each.camera).view.item_map < 0).mean() < 0.01 for each in layouts(labelled(items)))


def test_an_object_in_doubt_is_left_out_if_it_may_be():
    scene = labelled([*row(6), box("Screen", (-1.1, -1.3, 0), (0.3, 0.05, 0.5))])
    assert doubts_of(scene) == {"visible": {"Box 0"}}
    assert layouts(scene, 1, share=0.99, moves_camera=False)[0].absent == [{"Box 0"}]
    assert layouts(scene, 1, moves_camera=False)[0].absent == [set()]
