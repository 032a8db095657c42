"""Runs in Blender: set up each screenshot of the docs. `make sidebar-pictures` runs it."""

import sys
from pathlib import Path

import bpy
from mathutils import Euler

sys.path.insert(0, str(Path(__file__).parent))
from hands import (
    click_below,
    fill_in,
    fill_the_window,
    here,
    key,
    new_file,
    perform,
    scene,
    screenshot,
    settle,
    until,
    view,
)
from readings import dataset_run, thumbnails_are_drawn
from still_life import build_still_life

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
# A thumbnail cannot be probed. It is this far below its menu, in pixels.
THUMBNAIL = -45


def call(operator, **properties):
    """Clicking is for the tests. A call is quicker, and shows the same."""
    with here():
        getattr(bpy.ops.scenetally, operator)(**properties)
    yield from settle()


def follow_the_first_finding():
    with here():
        next(each for each in scene().scenetally_findings if each.is_open).chosen = 0
    yield from settle()


def wall():
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    bpy.ops.wm.save_as_mainfile(filepath=str(Path("scenes.blend").absolute()))
    for name in ("bricks.csv", "twisted_wall.csv"):
        Path(name).write_bytes((EXAMPLES / name).read_bytes())
    yield from call("import_wall", filepath="//bricks.csv")
    mesh = scene().objects["Wall"].data
    places = {index: mesh.vertices[index].co.y for index in range(8 * 64, 8 * 65)}
    for index in places:
        mesh.vertices[index].co.y -= 0.3
    mesh.update()
    view().view_rotation = Euler((1.25, 0, 0.6)).to_quaternion()
    yield from call("check_wall", strict=False)
    yield from follow_the_first_finding()
    yield from screenshot("sidebar-wall")
    for index, y in places.items():
        mesh.vertices[index].co.y = y
    mesh.update()
    fill_in("scenetally_wall", buildable=True)
    yield from call("check_wall", strict=False, buildable=True)
    yield from follow_the_first_finding()
    view().view_distance *= 1.5
    yield from screenshot("sidebar-buildable")
    del scene()["scenetally_wall_report"]
    fill_in("scenetally_wall", color_by="course", laid=83, buildable=False)
    yield from call("import_wall", filepath="//twisted_wall.csv")
    yield from screenshot("sidebar-wall-view")
    fill_in("scenetally_wall", color_by="", laid=100)
    bpy.data.objects.remove(bpy.data.objects["Wall"])


def variants():
    yield from call("generate_scene", options="variant=washer_plate count=9", seed=3, size="1200x800")
    yield from until(thumbnails_are_drawn)
    yield from click_below(THUMBNAIL, "variant")
    yield from screenshot("sidebar-variants", rest=False)
    yield from key("ESC")


def edit():
    countable = sorted((each for each in scene().objects if "scenetally_id" in each), key=lambda each: each.name)
    bpy.data.objects.remove(countable[3])
    countable[5].location = countable[5].location.lerp(scene().camera.location, 0.1)
    yield from call("check_scene", strict=False)
    yield from screenshot("sidebar-edit")


def overview():
    yield from call("generate_scene", task="carousel.color_transfer", seed=7, size="1200x800")
    yield from call("check_scene")
    yield from until(thumbnails_are_drawn)
    yield from screenshot("sidebar")


def dataset():
    yield from call("generate_scene", task="carousel.color_pairs", options="count=3", seed=7, size="1200x800")
    fill_in("scenetally_dataset", directory="//dataset", engine="draft", samples=200)
    yield from call("generate_dataset", directory="//dataset", engine="draft", samples=200, workers=1)
    yield from until(lambda: dataset_run().status.progress.done > 20)
    yield from screenshot("sidebar-dataset")
    dataset_run().cancel()


def own_scene():
    yield from new_file()
    with here():
        build_still_life()
    yield from call("label_scene", collection="Monkeys", noun="monkey")
    fill_in("scenetally_label", collection="Rings", noun="ring")
    yield from call("label_scene", collection="Rings", noun="ring", add=True)
    yield from screenshot("sidebar-label")


perform({"wall": (fill_the_window, wall), "generated": (variants, edit, overview, dataset), "own": (own_scene,)})
