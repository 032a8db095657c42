"""A wall remembers its table, and reading that again loses nothing."""

import shutil
from pathlib import Path

import pytest
from wall_samples import EXAMPLES, HEADER

RELEASED = Path(__file__).parents[1] / "released/0.1"
ONE, TWO = (HEADER + "".join(f"\n{2 * x},0,0,0,0,0,1,1,1" for x in range(count)) for count in (1, 2))


def bricks_in(bpy):
    return len(bpy.data.objects["Wall"].data.polygons) // 6


def test_every_option_is_remembered(bpy, cli, tmp_path):
    table = tmp_path / "robot.txt"
    table.write_bytes("name;x;y;z;q1;q2;q3;q4\nŁ;1.200;0;0;0;0;0;1\nbroken\n#b;1.500;0;0;0;0;0;1".encode("cp1250"))
    flags = "--encoding cp1250 --decimal comma --rotation xyzw --skip-line 3 --keep-line 4 --length-unit mm"
    assert cli("wall", "build", table, "-o", tmp_path / "a.blend", *flags.split(), "--brick-size", "215x102x65")[0] == 0
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.scenetally.check_wall()
    bpy.ops.scenetally.reload_wall()
    bpy.ops.scenetally.check_wall(filepath=str(table))
    settings = bpy.context.scene.scenetally_wall
    assert (bricks_in(bpy), settings.filepath, settings.skip_lines, settings.rotation) == (
        2,
        "//robot.txt",
        "3",
        "xyzw",
    )
    settings.filepath = "//another.csv"
    assert (settings.skip_lines, settings.keep_lines) == ("", "")


def test_a_skipped_line_that_has_become_a_brick_is_not_dropped(bpy, tmp_path):
    (table := tmp_path / "wall.csv").write_text(f"{ONE}\n0,0")
    bpy.ops.scenetally.import_wall(filepath=str(table), skip_lines="3")
    table.write_text(TWO)
    for operator in (bpy.ops.scenetally.reload_wall, bpy.ops.scenetally.check_wall):
        with pytest.raises(RuntimeError, match="line 3 has changed"):
            operator()


@pytest.mark.parametrize("made_by", ["operator", "command", "release 0.1"])
def test_a_copied_project_reads_its_own_table(bpy, cli, tmp_path, made_by):
    (old := tmp_path / "old").mkdir()
    (old / "bricks.csv").write_text(ONE)
    if made_by == "command":
        cli("wall", "build", old / "bricks.csv", "-o", old / "scenes.blend")
    else:
        bpy.ops.wm.save_as_mainfile(filepath=str(old / "scenes.blend"))
        bpy.ops.scenetally.import_wall(filepath="//bricks.csv")
        if made_by == "release 0.1":
            released = {"path": str(old / "bricks.csv"), "length_unit": "auto", "angle_unit": "auto"}
            bpy.data.objects["Wall"]["scenetally_wall_source"] = released
        bpy.ops.wm.save_mainfile()
    new = shutil.copytree(old, tmp_path / "new")
    (new / "bricks.csv").write_text(TWO)
    bpy.ops.wm.open_mainfile(filepath=str(new / "scenes.blend"))
    with pytest.raises(RuntimeError, match="centers"):
        bpy.ops.scenetally.check_wall()
    bpy.ops.scenetally.reload_wall()
    assert bricks_in(bpy) == 2


def test_a_file_saved_elsewhere_says_which_table_it_reads(bpy, tmp_path):
    (tmp_path / "bricks.csv").write_text(ONE)
    (tmp_path / "away").mkdir()
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.ops.scenetally.import_wall(filepath="//bricks.csv")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "away/a.blend"))
    bpy.ops.scenetally.reload_wall()
    assert f"so {tmp_path / 'bricks.csv'} was read" in bpy.data.objects["Wall"]["scenetally_wall_remarks"]


def test_a_wall_of_release_0_1_reloads(bpy, tmp_path):
    bpy.ops.wm.open_mainfile(filepath=str(shutil.copytree(RELEASED, tmp_path / "copy") / "scenes.blend"), load_ui=False)
    for window in bpy.context.window_manager.windows:
        window.scene = bpy.data.scenes["Own wall"]
    bpy.ops.scenetally.check_wall(buildable=True)
    bpy.ops.scenetally.reload_wall()
    assert (bricks_in(bpy), bpy.data.objects["Wall"]["scenetally_wall_remarks"]) == (2, "")


@pytest.mark.parametrize("mode", ["OBJECT", "EDIT"])
def test_bricks_moved_by_hand_are_kept_with_a_warning(bpy, tmp_path, mode):
    (table := tmp_path / "wall.csv").write_text(ONE)
    bpy.ops.scenetally.import_wall(filepath=str(table))
    wall = bpy.data.objects["Wall"]
    wall.data.vertices[0].co.z = -7
    bpy.ops.object.mode_set(mode=mode)
    bpy.ops.scenetally.reload_wall()
    kept = bpy.data.meshes["Wall before reload"]
    assert (kept.use_fake_user, kept.vertices[0].co.z, wall.data.vertices[0].co.z) == (True, -7, -0.5)
    assert "edited by hand" in wall["scenetally_wall_remarks"]
    table.write_text(TWO)
    bpy.ops.scenetally.reload_wall()
    assert (len(bpy.data.meshes), wall["scenetally_wall_remarks"]) == (2, "")


def test_colours_painted_by_hand_are_kept_too(bpy):
    bpy.ops.scenetally.import_wall(filepath=str(RELEASED / "bricks.csv"))
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.scenetally.reload_wall()
    assert bpy.data.meshes.keys() == ["Wall"]
    bpy.data.meshes["Wall"].color_attributes["color"].data[0].color = (0, 0, 1, 1)
    bpy.ops.scenetally.reload_wall()
    assert "Wall before reload" in bpy.data.meshes


def test_the_wall_has_its_true_size_at_any_unit_scale(bpy, tmp_path):
    from scenetally.addon.blender.ui.reports import report_of

    scene, table = bpy.context.scene, EXAMPLES / "bricks.csv"
    scene.unit_settings.scale_length = 0.001
    bpy.ops.scenetally.import_wall(filepath=str(table))
    bpy.context.view_layer.update()
    assert bpy.data.objects["Wall"].dimensions.x == pytest.approx(2352.5)
    bpy.ops.scenetally.export_wall(filepath=str(tmp_path / "out.csv"))
    assert (tmp_path / "out.csv").read_text() == table.read_text()

    bpy.ops.scenetally.check_wall(buildable=True, strict=False)
    assert [check.id for check in report_of(scene, "wall").failed] == ["balanced"]
    scene.scenetally_findings["wall.balanced"].chosen = 0
    assert [each.index for each in bpy.data.objects["Wall"].data.vertices if each.select] == list(range(792, 800))
    scene.unit_settings.scale_length = 1
    with pytest.raises(RuntimeError, match="centers"):
        bpy.ops.scenetally.check_wall()
