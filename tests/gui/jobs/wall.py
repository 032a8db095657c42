"""Runs in Blender: import a wall, check it, and mend it."""

import bpy
from hands import (
    FOLDER,
    choose_job,
    click,
    click_below,
    drag,
    fill_in,
    find,
    here,
    key,
    module,
    new_file,
    scene,
    screenshot,
    until,
    window,
)
from readings import assert_whole_report_in_view, on_screen, pixels_in, report, stale

TABLE = FOLDER / "bricks.csv"
# How far below Reload these headers are, in pixels.
TABLE_OPTIONS, EXPORT_OPTIONS = 59, 85


def imports_and_checks_a_wall():
    TABLE.write_text("x,y,z,rx,ry,rz,sx,sy,sz\n" + "".join(f"{20 + x},0,0,0,0,0,1,1,1\n" for x in range(5)))
    yield from choose_job("wall")
    fill_in("scenetally_wall", filepath=str(TABLE))
    yield from click("import_wall")
    on_screen((19.5, 0, 0))
    on_screen((24.5, 0, 0))
    yield from click("check_wall")
    assert report("wall").passed
    assert not stale()


def follows_a_finding_to_its_brick():
    mesh = scene().objects["Wall"].data
    for vertex in mesh.vertices[16:24]:
        vertex.co.z += 3
    mesh.update()
    yield from until(lambda: "wall" in stale())
    yield from click("check_wall")
    assert not stale()
    yield from click("chosen")
    assert [vertex.index for vertex in mesh.vertices if vertex.select] == list(range(16, 24))
    on_screen((22, 0, 0))
    on_screen((22, 0, 3))


def sees_the_outline_go_with_the_fix():
    yield from key("TAB")
    assert (yield from pixels_in("FOUND_COLOR")) > 100
    with here():
        bpy.ops.transform.translate(value=(0, 0, -3))
    yield from until(lambda: "finding" in stale())
    assert (yield from pixels_in("FOUND_COLOR")) == 0
    yield from click("chosen")
    yield from until(lambda: "finding" not in stale())
    with here():
        bpy.ops.mesh.select_all(action="DESELECT")
    yield from key("TAB")


def sees_every_failed_check_beside_the_wall():
    wall = scene().objects["Wall"]
    for vertex in wall.data.vertices[16:24]:
        vertex.co.z += 3
    for vertex in wall.data.vertices[:8]:
        vertex.co.x += 0.5
    wall.data.update()
    yield from click("buildable", across=0.44)
    yield from click("check_wall", "buildable=True")
    assert [finding.line for finding in report("wall")["supported"].findings] == [None]
    yield from assert_whole_report_in_view("wall")
    yield from screenshot("wall")
    fill_in("scenetally_wall", buildable=False)
    del scene()["scenetally_wall_report"]


def previews_and_schedules_the_wall():
    x, y = yield from find("laid", across=0.7)
    yield from drag(x, y, -30)
    assert 0 < scene().scenetally_wall.laid < 100
    fill_in("scenetally_wall", color_by="x")
    yield from click("schedule_wall")
    yield from screenshot("schedule", rest=False)
    yield from key("ESC")
    assert (len(module("addon.blender.wall.preview").legend(scene())), scene().objects["Wall"].modifiers[:]) == (5, [])
    fill_in("scenetally_wall", color_by="", laid=100)


def reloads_the_edited_wall_after_a_question():
    for pixels in (EXPORT_OPTIONS, TABLE_OPTIONS):
        yield from click_below(pixels, "reload_wall")
    yield from find("skip_lines", "scenetally_wall", across=0.6)
    yield from find("export_length_unit", across=0.6)
    fill_in("scenetally_wall", skip_lines="6")
    yield from find("export_wall", across=0.7)
    yield from screenshot("options")
    yield from click("reload_wall", "skip_lines=")
    yield from screenshot("question", rest=False)
    assert len(scene().objects["Wall"].data.polygons) == 30
    window().event_simulate("RET", "PRESS")
    window().event_simulate("RET", "RELEASE")
    yield from until(lambda: len(scene().objects["Wall"].data.polygons) == 24)
    assert "Wall before reload" in bpy.data.meshes


STEPS = (
    new_file,
    imports_and_checks_a_wall,
    follows_a_finding_to_its_brick,
    sees_the_outline_go_with_the_fix,
    sees_every_failed_check_beside_the_wall,
    previews_and_schedules_the_wall,
    reloads_the_edited_wall_after_a_question,
)
