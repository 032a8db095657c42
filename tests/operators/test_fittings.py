"""A brick's mortar and a locker's carcass go with it. Blender's own ray casts are the judge."""

import pytest

CASES = [(variant, look) for variant in ("brick_wall", "locker_bank") for look in ("plain", "natural")]


def depth_at(obj, x, y):
    """How far the mesh stands out at a point of the panel."""
    hit, where, *_ = obj.ray_cast((x, y, 5), (0, 0, -1))
    return where.z if hit else 0


def cell_of(bench, obj):
    x, y, _ = bench.scene.objects["Panel"].matrix_world.inverted() @ obj.location
    return min(bench.snapshot.stage.cells, key=lambda cell: abs(cell[0] - x) + abs(cell[1] - y))[:4]


def depths(bench, cell):
    """At a cell's middle, just under it, and just beside it."""
    x, y, width, height = cell
    bench.bpy.context.view_layer.update()
    places = ((x, y), (x, y - height / 2 - 0.002), (x - width / 2 - 0.002, y), (x + width / 2 + 0.002, y))
    return [round(depth_at(bench.scene.objects["Panel"], *place), 4) for place in places]


@pytest.mark.parametrize(("variant", "look"), CASES)
def test_fittings_go_and_come_with_their_element(bench, variant, look):
    bench.fixture(variant, count=5, size="320x256", options=f"look={look}")
    first, *others, last = bench.countable
    cells = [cell_of(bench, obj) for obj in bench.countable]
    before, place = depths(bench, cells[0]), first.matrix_world.copy()
    kept = depths(bench, cells[-1])[:2]
    assert max(before[:2]) > 0.0015

    for obj in (first, *others):
        bench.bpy.data.objects.remove(obj)
    bench.ops.relabel()
    assert depths(bench, cells[0])[0] <= 0.001
    assert depths(bench, cells[-1])[:2] == kept
    assert bench.save()["answer_gt"]["value"] == 1

    last.matrix_world = place
    bench.ops.relabel()
    assert depths(bench, cells[0])[:2] == pytest.approx(before[:2], abs=0.001)
    assert depths(bench, cells[-1])[0] <= 0.001

    bench.bpy.data.objects.remove(last)
    bench.ops.relabel()
    foot = min(y - height / 2 for _, y, _, height, *_ in bench.snapshot.stage.cells)
    standing_out = [each.co for each in bench.scene.objects["Panel"].data.vertices if each.co.z > 0.00101]
    assert not [co for co in standing_out if co.y > foot - 0.001]


def test_a_deleted_brick_takes_the_joints_on_both_sides(bench):
    bench.fixture("brick_wall", count=14, size="320x256")
    cells = {obj: cell_of(bench, obj) for obj in bench.countable}
    brick, cell = next((obj, cell) for obj, cell in cells.items() if min(depths(bench, cell)[1:]) > 0.05)
    bench.bpy.data.objects.remove(brick)
    bench.ops.relabel()
    assert depths(bench, cell) == [0, 0, 0, 0]


def test_the_rain_streak_of_a_deleted_mailbox_goes(bench):
    bench.fixture("mailbox_bank", count=3, size="320x256", options="look=natural")
    x, y, _, height = cell_of(bench, bench.countable[0])
    stains = bench.scene.objects["Stains"]
    assert depth_at(stains, x, y - height / 2 + 0.005)
    faces = len(stains.data.polygons)
    bench.bpy.data.objects.remove(bench.countable[0])
    bench.ops.relabel()
    assert 0.5 * faces < len(stains.data.polygons) < faces
    assert not [each for each in stains.data.vertices if abs(each.co.x - x) < 0.05 and abs(each.co.y - y) < height / 2]
