"""Edit a generated scene: the checks say what no longer holds, and Relabel makes it true again."""

import json

import pytest


def move_camera(bench):
    bench.scene.camera.location.z += 0.01


def delete(bench):
    bench.bpy.data.objects.remove(bench.countable[1])


def slide(bench, widths):
    obj = bench.countable[0]
    obj.location += obj.matrix_world.col[0].xyz.normalized() * widths * obj.dimensions.x


def shrink(bench):
    bench.countable[0].scale *= 0.1


def push_together(bench):
    bench.countable[0].location = bench.countable[0].location.lerp(bench.countable[1].location, 0.99)


def lift(bench):
    obj = bench.countable[0]
    obj.location += obj.matrix_world.col[2].xyz.normalized() * obj.dimensions.x / 2


def reshape(bench):
    bench.scene.objects["Panel"].data.vertices[-1].co.z -= 0.01


@pytest.mark.parametrize(
    ("check", "edit"),
    [
        ("camera", move_camera),
        ("answer", delete),
        ("boxes", lambda bench: slide(bench, 0.2)),
        ("in_frame", lambda bench: slide(bench, 100)),
        ("visible", lambda bench: bench.cover(bench.countable[0])),
        ("size", shrink),
        ("overlap", push_together),
        ("supported", lift),
        ("contract", lambda bench: bench.bpy.data.objects.remove(bench.scene.objects["Panel"])),
        ("reproducible", reshape),
    ],
)
def test_each_check_fails_after_its_edit(bench, check, edit):
    bench.fixture()
    edit(bench)
    assert bench.failures()[check]["findings"]
    assert bench.stale == {"labels"}
    with pytest.raises(RuntimeError, match=check):
        bench.ops.check_scene()


def test_a_scene_without_a_camera_fails_and_cannot_be_relabelled(bench):
    bench.fixture()
    bench.bpy.data.objects.remove(bench.scene.camera)
    assert list(bench.failures()) == ["camera"]
    with pytest.raises(RuntimeError, match="no camera"):
        bench.ops.relabel()


def test_looking_about_is_no_edit(bench):
    bench.fixture()
    before = bench.snapshot
    bench.countable[0].select_set(True)
    bench.countable[1].hide_set(True)
    bench.bpy.ops.object.empty_add()
    assert not bench.stale
    bench.ops.relabel()
    assert bench.snapshot == before
    assert not bench.snapshot.origin.edited


def test_relabel_renumbers_after_deleting_and_duplicating(bench):
    bench.fixture(count=8)
    for obj in bench.countable[:2]:
        place = obj.location.copy()
        bench.bpy.data.objects.remove(obj)
    bench.countable[0].name = "My favourite"
    bench.duplicate(bench.countable[2]).location = place
    bench.ops.relabel()
    assert (bench.snapshot.answer, bench.snapshot.origin.edited) == (7, True)
    assert [obj["scenetally_id"] for obj in bench.countable] == [1, 2, 3, 4, 5, 6, 7]
    assert [obj.name for obj in bench.countable] == ["My favourite", *(f"Washer {n}" for n in range(2, 8))]
    assert not bench.failures()
    assert not bench.stale


def test_relabel_closes_and_cuts_holes(bench):
    def panel_is_at(place):
        panel = bench.scene.objects["Panel"]
        start = panel.matrix_world.inverted() @ place
        hit, where, *_ = panel.ray_cast((start.x + 1e-4, start.y, 1), (0, 0, -1))
        return hit and abs(where.z) < 1e-5

    bench.fixture("perforated_panel")
    place = bench.countable[1].location.copy()
    delete(bench)
    assert "contract" in bench.failures()
    assert not panel_is_at(place)
    bench.ops.relabel()
    assert (bench.snapshot.answer, panel_is_at(place), bench.failures()) == (5, True, {})
    bench.duplicate(bench.countable[0]).location = place
    bench.ops.relabel()
    assert (bench.snapshot.answer, panel_is_at(place), bench.failures()) == (6, False, {})


def test_holes_that_cannot_be_cut_are_refused_and_nothing_changes(bench):
    bench.fixture("perforated_panel")
    bench.duplicate(bench.countable[0])
    slide(bench, 0.1)
    before = bench.snapshot, bench.census()
    with pytest.raises(RuntimeError, match="ut-out"):
        bench.ops.relabel()
    assert (bench.snapshot, bench.census()) == before


def test_an_object_dragged_to_the_other_belt_counts_there(bench):
    bench.carousel(belt="outer", count=2, options="other_count=2")
    belts = {obj["id"]: obj["belt"] for obj in bench.snapshot.objects}
    outer = [obj for obj in bench.countable if belts[obj["scenetally_id"]] == "outer"]
    dragged = next(obj for obj in bench.countable if obj not in outer)
    belt = next(each for each in bench.snapshot.stage.belts if each.key == "outer")
    spots = belt.at([belt.length * step / 12 for step in range(12)])[0]
    dragged.location.xy = max(spots, key=lambda spot: min(sum((spot - each.location.xy) ** 2) for each in outer))
    dragged.location.z = outer[0].location.z
    assert bench.failures()["answer"]["findings"][0]["objects"] == [dragged.name]
    bench.ops.relabel()
    assert bench.snapshot.answer == 3
    assert dragged["scenetally_id"] in bench.snapshot.target_ids


def test_markers_stay_true(bench):
    bench.carousel(task="carousel.between", belt="outer", count=3, size="600x400")
    marker = bench.scene.objects["Marker A"]
    first, second, third = (bench.countable[each - 1] for each in bench.snapshot.target_ids)
    bench.bpy.data.objects.remove(bench.countable[0])
    bench.bpy.data.objects.remove(second)
    bench.ops.relabel()
    assert bench.snapshot.answer == 2
    assert bench.snapshot.query.operands["start_id"] == marker.parent["scenetally_id"]

    marker.location.xy += first.location.xy - marker.parent.location.xy
    with pytest.raises(RuntimeError, match="Marker A points at another object"):
        bench.save()
    bench.ops.relabel()
    assert (marker.parent, bench.snapshot.target_ids) == (first, [third["scenetally_id"]])

    marker.location.x += 50
    with pytest.raises(RuntimeError, match="Marker A points at no object"):
        bench.ops.relabel()
    bench.bpy.data.objects.remove(marker)
    with pytest.raises(RuntimeError, match="needs one marker A"):
        bench.ops.relabel()


def test_a_finding_selects_its_objects(bench):
    bench.fixture()
    push_together(bench)
    bench.failures()
    bench.scene.scenetally_findings["scene.overlap"].chosen = 0
    assert set(bench.bpy.context.selected_objects) == set(bench.countable[:2])


def test_a_missing_brick_is_shown_where_it_should_be(bench):
    from scenetally.addon.blender.ui.reports import followed_finding

    table, rows = bench.folder / "bricks.csv", [f"{x},0,0,0,0,0,1,1,1" for x in range(3)]
    table.write_text("\n".join(["x,y,z,rx,ry,rz,sx,sy,sz", *rows[:2]]))
    bench.ops.import_wall(filepath=str(table))
    table.write_text("\n".join(["x,y,z,rx,ry,rz,sx,sy,sz", *rows]))
    bench.ops.check_wall(strict=False)
    bench.scene.scenetally_findings["wall.centers"].chosen = 0
    (cuboid,) = followed_finding(bench.scene).cuboids
    assert (min(cuboid), max(cuboid)) == ((1.5, -0.5, -0.5), (2.5, 0.5, 0.5))
    assert not any(vertex.select for vertex in bench.scene.objects["Wall"].data.vertices)


def test_a_report_survives_reloading_and_knows_when_it_is_stale(bench):
    bench.fixture()
    delete(bench)
    failures = bench.failures()
    path = str(bench.folder / "work.blend")
    bench.bpy.ops.wm.save_as_mainfile(filepath=path)
    bench.bpy.ops.wm.open_mainfile(filepath=path)
    bench.ops.save_report(filepath="//again.json", subject="scene")
    checks = json.loads((bench.folder / "again.json").read_text())["checks"]
    assert failures["answer"] in checks
    assert bench.stale == {"labels"}
    move_camera(bench)
    assert bench.stale == {"labels", "scene"}

    bench.fixture()
    with pytest.raises(RuntimeError, match="no scene report"):
        bench.ops.save_report(filepath="//again.json", subject="scene")
