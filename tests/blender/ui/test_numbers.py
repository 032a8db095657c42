"""Where the viewport's overlay puts its numbers."""

import numpy as np
import pytest
from scenetally.addon.blender.ui.marks import marks_of
from scenetally.addon.blender.ui.numbers import spread
from scenetally.addon.tasks.snapshot import Snapshot


@pytest.mark.parametrize(
    ("count", "side", "least_placed"), [(0, 1, 0), (500, 1200, 500), (500, 300, 200), (9000, 800, 700)]
)
def test_numbers_stay_near_their_points_and_never_cover_each_other(count, side, least_placed):
    rng = np.random.default_rng(count)
    points, sizes = rng.uniform(0, side, (count, 2)), np.stack([rng.choice([9, 15, 21], count), np.full(count, 12)], 1)
    centres = spread(points, sizes)
    placed = ~np.isnan(centres[:, 0])
    low, high = (centres - sizes / 2)[placed], (centres + sizes / 2)[placed]
    assert ((low[:, None] < high) & (high[:, None] > low)).all(axis=2).sum() == placed.sum() >= least_placed
    assert (np.abs(centres - points) <= 1.5 * sizes + 2)[placed].all()


def test_a_number_with_room_sits_on_its_point():
    points = np.array([(10.0, 10), (12, 10), (60, 10)])
    assert spread(points, np.full((3, 2), 10.0)).tolist() == [[10, 10], [12, -1], [60, 10]]


def test_a_crowd_is_numbered_at_its_points(bpy):
    bpy.ops.scenetally.generate_scene(task="fixture.count", seed=1, options="count=60")
    stored = bpy.context.scene["scenetally_sample"]
    marks, snapshot = marks_of(stored), Snapshot.loads(stored)
    points = {obj["id"]: obj["point"] for obj in snapshot.objects}
    assert (marks.groups[0].anchors - 0.5).tolist() == [points[each] for each in snapshot.target_ids]
    assert 0 < marks.strength < 1
