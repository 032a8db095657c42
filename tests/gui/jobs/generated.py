"""Runs in Blender: generate scenes, edit them, check them and save them."""

import json
from pathlib import Path

import bpy
import numpy as np
from hands import (
    FOLDER,
    REDO_KEY,
    choose_job,
    click,
    fill_in,
    find,
    here,
    key,
    module,
    new_file,
    region,
    scene,
    screenshot,
    scroll,
    until,
    view,
)
from readings import (
    assert_no_button_is_doubled,
    assert_whole_report_in_view,
    countable,
    on_screen,
    pixels_in,
    report,
    snapshot,
    stale,
)


def undoes_the_first_generation():
    yield from choose_job("generated")
    yield from click("generate_scene")
    assert scene().name == "Scene Tally"
    yield from key("Z", ctrl=True)
    assert bpy.data.scenes.keys() == ["Scene"]


def generates_a_fixture_and_shows_its_boxes():
    fill_in("scenetally", variant="washer_plate", use_count=True, count=7, seed=4)
    yield from click("generate_scene")
    assert (snapshot().answer, snapshot().stage.variant) == (7, "washer_plate")
    assert view().view_perspective == "CAMERA"
    camera, main = scene().camera, region("WINDOW")
    frame = np.array([on_screen(camera.matrix_world @ corner) for corner in camera.data.view_frame(scene=scene())])
    frame += main.x, main.y
    boxes = np.array([obj["bbox"] for obj in snapshot().objects]) / np.tile(
        (snapshot().camera["width"], snapshot().camera["height"]), 2
    )
    (FOLDER / "boxes.json").write_text(json.dumps({"frame": frame.tolist(), "boxes": boxes.tolist()}))
    yield from screenshot("boxes")


def steps_the_seed_and_adjusts_the_last_operation():
    yield from click("generate_scene", "next", across=0.745)
    assert snapshot().origin.seed == scene().scenetally.seed == 5
    with here():
        bpy.context.active_operator.properties.options = "count=9 variant=washer_plate"
    yield from key(REDO_KEY)
    assert (snapshot().origin.seed, snapshot().answer, scene().scenetally.count) == (5, 9, 9)
    assert len(countable()) == 9
    yield from key("Z", ctrl=True)
    assert (snapshot().origin.seed, len(countable())) == (4, 7)


def edits_and_relabels():
    countable()[2].select_set(True)
    yield from key("DEL")
    yield from until(lambda: "labels" in stale())
    assert (yield from pixels_in("STALE_COLOR")) > 500
    yield from assert_no_button_is_doubled("generate_scene", "check_scene", "relabel")
    yield from click("check_scene")
    assert report("scene")["answer"].message == "The answer is now 6, not 7"
    yield from click("chosen")
    yield from click("relabel", across=0.7)
    assert (snapshot().answer, snapshot().origin.edited, report("scene").passed) == (6, True, True)
    assert not stale()
    yield from key("Z", ctrl=True)
    assert snapshot().answer == 7
    yield from until(lambda: "labels" in stale())
    yield from click("relabel", across=0.7)


def seats_an_object_from_its_finding():
    lifted = countable()[0]
    lifted.location = lifted.location.lerp(scene().camera.location, 0.05)
    yield from click("check_scene")
    assert " above it" in report("scene")["supported"].findings[0].message
    yield from click("seat_objects")
    assert report("scene")["supported"].status == "pass"


def saves_the_sample_and_opens_it_again():
    fill_in("scenetally_dataset", directory=str(FOLDER / "saved"), engine="draft")
    yield from scroll(20)
    yield from click("save_sample")
    for _ in range(2):
        yield from click("open_sample")
    assert (scene().name, snapshot().answer, len(bpy.data.scenes)) == ("Scene Tally Sample", 6, 3)
    assert not stale()
    yield from scroll(-20)


def generates_carousels_with_each_kind_of_annotation():
    for task in ("carousel.type_arithmetic", "carousel.color_pairs"):
        fill_in("scenetally", family="carousel", task=task, use_count=True, count=2)
        yield from click("generate_scene")
        assert (snapshot().query.task, snapshot().answer) == (task, 2)
    yield from until(lambda: module("addon.blender.ui.thumbnails").icon("carousel", "variant", "auto"))


def sees_every_failed_check_beside_the_scene():
    first, second, third, *_ = countable()
    bpy.data.objects.remove(first)
    second.location.z += 0.14
    third.scale *= 0.05
    scene().camera.location.z += 0.02
    yield from click("check_scene")
    assert [check.id for check in report("scene").failed] == ["camera", "boxes", "size", "supported", "reproducible"]
    yield from screenshot("failures")
    yield from find("seat_objects")
    yield from assert_whole_report_in_view("scene")


def shows_and_generates_a_family_from_a_plug_in():
    with here():
        bpy.ops.scenetally.load_plugin(filepath=str(Path(__file__).parents[2] / "support/toy_family.py"))
    fill_in("scenetally", variant="oak_shelf", use_radius=True, radius=0.3)
    yield from until(lambda: module("addon.blender.ui.thumbnails").icon("shelf", "variant", "oak_shelf"))
    yield from click("generate_scene", "shelf.count")
    assert (snapshot().stage.variant, snapshot().stage.radius, snapshot().answer) == ("oak_shelf", 0.3, 2)
    yield from screenshot("plug-in")


def goes_back_to_the_users_scene():
    yield from click("leave_sample", across=0.6)
    assert scene().name == "Scene"


STEPS = (
    new_file,
    undoes_the_first_generation,
    generates_a_fixture_and_shows_its_boxes,
    steps_the_seed_and_adjusts_the_last_operation,
    edits_and_relabels,
    seats_an_object_from_its_finding,
    saves_the_sample_and_opens_it_again,
    generates_carousels_with_each_kind_of_annotation,
    sees_every_failed_check_beside_the_scene,
    shows_and_generates_a_family_from_a_plug_in,
    goes_back_to_the_users_scene,
)
