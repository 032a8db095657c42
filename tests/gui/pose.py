"""Runs in Blender: set up each screenshot of the docs. `make sidebar-pictures` runs it."""

import sys
from pathlib import Path

import bpy
from mathutils import Euler

sys.path.insert(0, str(Path(__file__).parent))
from hands import (
    click,
    fill_in,
    find,
    here,
    key,
    module,
    perform,
    press,
    region,
    scene,
    screenshot,
    toggle_wall_subpanels,
    until,
    view,
)

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/bricks.csv"
# These cannot be probed, so they are found by how far above a button they are, in pixels.
SCENE_HEADER = 31
CLOSED_SCENE_HEADER = 63
LABEL_HEADER = 62
THUMBNAIL = 50


def click_above(pixels, *words, **where):
    x, y = yield from find(*words, **where)
    yield from press("LEFTMOUSE", x, y + pixels)


def toggle_wall_panel():
    yield from press("LEFTMOUSE", region().x + 80, region().y + region().height - 15)


def thumbnails():
    yield from until(lambda: not module("addon.blender.ui.thumbnails")._waiting)


def wall():
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("wall.blend").absolute()))
    Path("bricks.csv").write_bytes(EXAMPLE.read_bytes())
    fill_in("scenetally_wall", filepath="//bricks.csv")
    yield from click("import_wall")
    mesh = scene().objects["Wall"].data
    places = {index: mesh.vertices[index].co.y for index in range(8 * 64, 8 * 65)}
    for index in places:
        mesh.vertices[index].co.y -= 0.3
    mesh.update()
    yield from click_above(SCENE_HEADER, "family")
    view().view_rotation = Euler((1.25, 0, 0.6)).to_quaternion()
    yield from click("check_wall")
    yield from click("chosen")
    yield from screenshot("sidebar-wall")
    for index, y in places.items():
        mesh.vertices[index].co.y = y
    mesh.update()
    fill_in("scenetally_wall", buildable=True)
    yield from click("check_wall")
    yield from click("chosen")
    view().view_distance *= 1.5
    yield from screenshot("sidebar-buildable")
    del scene()["scenetally_wall_report"]
    Path("twisted_wall.csv").write_bytes(EXAMPLE.with_name("twisted_wall.csv").read_bytes())
    fill_in("scenetally_wall", filepath="//twisted_wall.csv", color_by="course", laid=83)
    yield from click("import_wall")
    yield from toggle_wall_subpanels(3)
    yield from screenshot("sidebar-wall-view")
    yield from toggle_wall_subpanels(3)
    fill_in("scenetally_wall", filepath="//bricks.csv", color_by="", laid=100, buildable=False)
    yield from click("import_wall")
    yield from toggle_wall_panel()
    yield from click_above(CLOSED_SCENE_HEADER, "check_wall")


def variants():
    fill_in("scenetally", variant="washer_plate", use_count=True, count=9, seed=3, size="1200x800")
    yield from click("generate_scene")
    yield from thumbnails()
    yield from click_above(THUMBNAIL, "variant")
    yield from screenshot("sidebar-variants", rest=False)
    yield from key("ESC")


def edit():
    countable = sorted((each for each in scene().objects if "scenetally_id" in each), key=lambda each: each.name)
    bpy.data.objects.remove(countable[3])
    countable[5].location = countable[5].location.lerp(countable[6].location, 0.8)
    yield from click("check_scene", across=0.7)
    yield from screenshot("sidebar-edit")


def overview():
    fill_in("scenetally", family="carousel", task="carousel.color_transfer", use_count=False, seed=7)
    yield from click("generate_scene")
    yield from click("check_scene", across=0.7)
    yield from thumbnails()
    yield from screenshot("sidebar")


def dataset():
    fill_in("scenetally", task="carousel.color_pairs", use_count=True, count=3)
    yield from click("generate_scene")
    fill_in("scenetally_dataset", directory="//dataset", engine="draft", samples=200, workers=1)
    yield from click("generate_dataset")
    job = module("operators.dataset").current_run
    yield from until(lambda: job.status.progress.done > 20)
    yield from screenshot("sidebar-dataset")
    job.cancel()


def own_scene():
    yield from click("leave_sample")
    with here():
        scene().objects["Wall"].select_set(True)
        scene().camera.location, scene().camera.rotation_euler = (0, -8, 1), (1.5, 0, -0.08)
        bpy.ops.view3d.camera_to_view_selected()
        bpy.ops.object.select_all(action="DESELECT")
    scene().camera.data.lens *= 0.9
    yield from click_above(LABEL_HEADER, "check_wall")
    fill_in("scenetally_label", source="object", object="Wall", noun="brick")
    yield from click("label_scene")
    yield from click("view_sample", across=0.82)
    yield from screenshot("sidebar-label")


perform(wall, variants, edit, overview, dataset, own_scene)
