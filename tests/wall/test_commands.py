"""`scenetally wall …`, and the opening and saving behind it."""

import gzip
import json
import signal

import pytest
from wall_samples import EXAMPLES, HEADER

TABLE = EXAMPLES / "bricks.csv"
pytestmark = pytest.mark.usefixtures("in_one_process")


@pytest.fixture
def blend(bpy, cli, tmp_path):
    assert cli("wall", "build", TABLE, "-o", tmp_path / "wall.blend")[0] == 0
    return tmp_path / "wall.blend"


def statuses(output):
    return {check["id"]: check["status"] for check in json.loads(output)["checks"]}


def test_build_check_and_export_come_full_circle(cli, blend, tmp_path):
    status, output, errors = cli("wall", "check", blend, TABLE, "--json", "--literal")
    assert (status, list(statuses(output).values()), errors) == (0, ["pass"] * 11, "")
    assert cli("wall", "export", blend, "-o", tmp_path / "out.csv")[0] == 0
    assert (tmp_path / "out.csv").read_text() == TABLE.read_text()


def test_another_table_fails_with_status_1(cli, blend):
    status, output, _ = cli("wall", "check", blend, EXAMPLES / "twisted_wall.csv")
    assert status == 1
    assert "FAIL  centers" in output


def test_units_name_and_notes(bpy, cli, tmp_path):
    (table := tmp_path / "mm.csv").write_text("1000,0,0,0,0,90,200,100,50")
    options = ("--name", "South", "--length-unit", "mm", "--angle-unit", "deg")
    assert "Note: There is no header" in cli("wall", "build", table, "-o", tmp_path / "a.blend", *options)[2]
    status, output, _ = cli("wall", "check", tmp_path / "a.blend", table, "--json", *options)
    assert (status, json.loads(output)["passed"]) == (0, True)
    assert tuple(bpy.data.objects["South"].dimensions) == pytest.approx((0.1, 0.2, 0.05), abs=1e-6)


def test_a_template_is_kept_and_not_changed(bpy, cli, tmp_path):
    bpy.ops.object.camera_add()
    bpy.ops.wm.save_as_mainfile(filepath=str(template := tmp_path / "studio.blend"), compress=True)
    before = template.read_bytes()
    assert cli("wall", "build", TABLE, "-o", tmp_path / "new" / "out.blend", "--template", template)[0] == 0
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "new" / "out.blend"))
    assert (sorted(bpy.context.scene.objects.keys()), template.read_bytes()) == (["Camera", "Wall"], before)


def test_bad_input_leaves_the_output_as_it_was(cli, blend, tmp_path):
    before = blend.read_bytes()
    (table := tmp_path / "bad.csv").write_text(f"{HEADER}\n0,0,0,0,0,0,1,1,x")
    for arguments, message in (
        (("build", table, "-o", blend), "line 2, column sz"),
        (("build", TABLE, "-o", table), "ends in .blend"),
        (("build", TABLE, "-o", blend, "--template", table), "not a .blend file"),
        (("export", blend, "-o", blend), "ends in .csv"),
        (("export", blend, "-o", tmp_path / "new.XLSX"), "ends in .csv"),
        (("export", blend, "-o", table, "--name", "Fence"), "no object named 'Fence' (its meshes: 'Wall')"),
        (("check", blend, TABLE, "--tolerance", "0"), "tolerance"),
    ):
        status, output, errors = cli("wall", *arguments)
        assert (status, output) == (2, "")
        assert message in errors
    assert (blend.read_bytes(), table.read_text()[-1]) == (before, "x")


def test_the_earlier_blend_is_kept_as_blend1(cli, blend):
    backup = blend.with_suffix(".blend1")
    assert not backup.exists()
    for table in (EXAMPLES / "twisted_wall.csv", TABLE):
        before = blend.read_bytes()
        assert f"kept as {backup}" in cli("wall", "build", table, "-o", blend)[2]
        assert backup.read_bytes() == before != blend.read_bytes()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{HEADER},Colour,load\n0,0,0,0,0,0,1,1,1,red,2", "would lose the columns 'Colour', 'load'"),
        ("PK\x03\x04 a workbook under another name", "no brick table"),
    ],
)
def test_export_keeps_a_file_that_holds_more(cli, blend, tmp_path, content, message):
    (table := tmp_path / "rich.csv").write_text(content)
    status, _, errors = cli("wall", "export", blend, "-o", table)
    assert (status, message in errors, table.read_text()) == (2, True, content)
    table.write_text(f"{HEADER}\n0,0,0,0,0,0,1,1,1")
    assert cli("wall", "export", blend, "-o", table)[0] == 0


def test_a_full_disk_leaves_the_old_files_whole(cli, blend, tmp_path):
    resource = pytest.importorskip("resource")
    (table := tmp_path / "out.csv").write_text("old")
    (backup := blend.with_suffix(".blend1")).write_text("older")
    # Room for the new file, but not for a copy of this one.
    room_for_one = blend.stat().st_size + 50_000
    (large := tmp_path / "large.blend").write_bytes(project := bytes(2 * room_for_one))
    before, limits = blend.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    try:
        results = []
        for room, arguments in (
            (2000, ("export", blend, "-o", table)),
            (2000, ("build", TABLE, "-o", blend)),
            (len(before) - 100, ("build", TABLE, "-o", blend)),
            (room_for_one, ("build", TABLE, "-o", large)),
        ):
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
            results.append(cli("wall", *arguments))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert [(status, "Cannot write" in errors) for status, _, errors in results] == [(2, True)] * 4
    assert (blend.read_bytes(), table.read_text()) == (before, "old")
    assert (backup.read_text(), large.read_bytes()) == ("older", project)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["large.blend", "out.csv", "wall.blend", "wall.blend1"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: None, "No such file"),
        (lambda content: b"", "it is empty"),
        (lambda content: b"x,y,z", "not a .blend file"),
        (lambda content: gzip.compress(b"x,y,z"), "not a .blend file"),
        (lambda content: content[: len(content) // 2], "damaged (cut short)"),
        (lambda content: content[:17] + bytes(2000) + content[-32:], "damaged"),
        (lambda content: b"BLENDER17-09v0901" + content[-32:], "saved by Blender 9.1, which is newer"),
        (lambda content: gzip.compress(b"BLENDER17-09v0901" + content[-32:]), "saved by Blender 9.1"),
    ],
)
def test_a_file_that_does_not_open_gets_a_true_message(cli, blend, damage, message):
    content = damage(blend.read_bytes())
    blend.unlink() if content is None else blend.write_bytes(content)
    status, output, _ = cli("wall", "check", blend, TABLE, "--json")
    assert (status, list(statuses(output).values())) == (1, ["fail", *["skip"] * 10])
    assert message in json.loads(output)["checks"][0]["message"]


def test_a_compressed_file_cut_short_is_called_damaged(bpy, cli, blend):
    bpy.ops.wm.save_as_mainfile(filepath=str(blend), compress=True)
    blend.write_bytes(blend.read_bytes()[:-3000])
    assert "damaged" in cli("wall", "check", blend, TABLE)[1]


def test_a_constraint_in_a_saved_file_is_seen(bpy, cli, blend):
    limit = bpy.data.objects["Wall"].constraints.new("LIMIT_LOCATION")
    limit.use_min_z, limit.min_z = True, 0.001
    bpy.ops.wm.save_as_mainfile(filepath=str(blend))
    assert statuses(cli("wall", "check", blend, TABLE, "--json")[1])["transform"] == "fail"


def test_scripts_in_a_file_never_run(bpy, cli, blend, tmp_path, monkeypatch):
    script = bpy.data.texts.new("startup.py")
    script.write(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    script.use_module = True
    bpy.ops.wm.save_as_mainfile(filepath=str(blend))
    monkeypatch.setattr(bpy.context.preferences.filepaths, "use_scripts_auto_execute", True)
    assert cli("wall", "check", blend, TABLE)[0] == 0
    assert not (tmp_path / "ran").exists()


def test_buildable_adds_four_checks(cli, blend, tmp_path):
    status, output, _ = cli("wall", "check", blend, TABLE, "--json", "--buildable")
    assert (status, [*statuses(output).values()][10:]) == (1, ["pass", "pass", "pass", "fail", "pass"])
    assert len(statuses(cli("wall", "check", tmp_path / "none.blend", TABLE, "--json", "--buildable")[1])) == 15
