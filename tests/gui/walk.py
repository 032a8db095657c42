"""Runs in Blender: every job of the sidebar, one after another, as a user would click through them."""

import json
import sys
from pathlib import Path

import bpy
import numpy as np
from bpy_extras.view3d_utils import location_3d_to_region_2d

sys.path.insert(0, str(Path(__file__).parent))
from hands import (
    FOLDER,
    REDO_KEY,
    click,
    drag,
    fill_in,
    find,
    here,
    key,
    module,
    perform,
    region,
    scene,
    screenshot,
    settle,
    toggle_wall_subpanels,
    until,
    view,
    window,
)

TABLE = FOLDER / "bricks.csv"
DATASET = FOLDER / "dataset"


def snapshot():
    return module("addon.blender.samples.sample_scene").stored_snapshot(scene())


def report(subject):
    return module("addon.blender.ui.reports").report_of(scene(), subject)


def stale():
    return module("addon.blender.ui.staleness").stale(scene())


def job():
    return module("operators.dataset").current_run


def countable():
    return sorted((each for each in scene().objects if "scenetally_id" in each), key=lambda each: each["scenetally_id"])


def on_screen(point):
    """Region pixels of a point, which must not lie behind the sidebar."""
    main = region("WINDOW")
    x, y = location_3d_to_region_2d(main, view(), point)
    assert 0 < x < region().x - main.x
    assert 0 < y < main.height
    return x, y


def imports_and_checks_a_wall():
    TABLE.write_text("x,y,z,rx,ry,rz,sx,sy,sz\n" + "".join(f"{20 + x},0,0,0,0,0,1,1,1\n" for x in range(5)))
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


def sees_that_the_moved_brick_has_no_support():
    yield from toggle_wall_subpanels(1)
    yield from click("buildable", across=0.48)
    yield from toggle_wall_subpanels(1)
    yield from click("check_wall", "buildable=True")
    assert [finding.line for finding in report("wall")["supported"].findings] == [None]
    fill_in("scenetally_wall", buildable=False)
    del scene()["scenetally_wall_report"]


def previews_and_schedules_the_wall():
    yield from toggle_wall_subpanels(3)
    x, y = yield from find("laid", across=0.7)
    yield from drag(x, y, -30)
    assert 0 < scene().scenetally_wall.laid < 100
    fill_in("scenetally_wall", color_by="x")
    yield from click("schedule_wall")
    yield from screenshot("schedule", rest=False)
    yield from key("ESC")
    assert (len(module("addon.blender.wall.preview").legend(scene())), scene().objects["Wall"].modifiers[:]) == (5, [])
    fill_in("scenetally_wall", color_by="", laid=100)
    yield from toggle_wall_subpanels(3)


def reloads_the_edited_wall_after_a_question():
    yield from toggle_wall_subpanels(0, 2)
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
    scene().objects["Wall"]["scenetally_wall_remarks"] = ""
    yield from toggle_wall_subpanels(0)
    yield from toggle_wall_subpanels(2)


def undoes_the_first_generation():
    yield from click("generate_scene")
    assert scene().name == "Scene Tally"
    yield from key("Z", ctrl=True)
    assert bpy.data.scenes.keys() == ["Scene"]
    assert "Wall" in scene().objects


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
    yield from click("check_scene", across=0.7)
    assert report("scene")["answer"].message == "The answer is now 6, not 7"
    yield from click("chosen")
    yield from click("relabel")
    assert (snapshot().answer, snapshot().origin.edited, report("scene").passed) == (6, True, True)
    assert not stale()
    yield from key("Z", ctrl=True)
    assert snapshot().answer == 7
    yield from until(lambda: "labels" in stale())
    yield from click("relabel")


def saves_the_sample_and_opens_it_again():
    fill_in("scenetally_dataset", directory=str(FOLDER / "saved"), engine="draft")
    yield from click("save_sample")
    for _ in range(2):
        yield from click("open_sample")
    assert (scene().name, snapshot().answer, len(bpy.data.scenes)) == ("Scene Tally Sample", 6, 3)
    assert not stale()


def generates_carousels_with_each_kind_of_annotation():
    for task in ("carousel.type_arithmetic", "carousel.color_pairs"):
        fill_in("scenetally", family="carousel", task=task, use_count=True, count=2)
        yield from click("generate_scene")
        assert (snapshot().query.task, snapshot().answer) == (task, 2)
    yield from until(lambda: module("addon.blender.ui.thumbnails").icon("carousel", "variant", "auto"))


def shows_and_generates_a_family_from_a_plug_in():
    with here():
        bpy.ops.scenetally.load_plugin(filepath=str(Path(__file__).parents[1] / "support/toy_family.py"))
    fill_in("scenetally", variant="oak_shelf", use_radius=True, radius=0.3)
    yield from until(lambda: module("addon.blender.ui.thumbnails").icon("shelf", "variant", "oak_shelf"))
    yield from click("generate_scene", "shelf.count")
    assert (snapshot().stage.variant, snapshot().stage.radius, snapshot().answer) == ("oak_shelf", 0.3, 2)
    yield from screenshot("plug-in")


def labels_the_users_own_scene():
    yield from click("leave_sample")
    assert scene().name == "Scene"
    with here():
        bpy.ops.scenetally.label_scene(collection="Collection", noun="box")
    yield from settle()
    assert snapshot().answer == 1


def start_a_dataset():
    fill_in("scenetally_dataset", directory=str(DATASET), engine="draft", samples=100_000, size="400x400", workers=1)
    yield from click("generate_dataset")
    assert job().is_running
    with (FOLDER / "processes.txt").open("a") as file:
        print(job().run._process.pid, file=file)


def starts_and_cancels_a_dataset():
    for name in ("scenetally_wall_report", "scenetally_scene_report"):
        scene().pop(name, None)
    yield from start_a_dataset()
    yield from until(lambda: job().status.progress.done)
    yield from click("cancel_dataset", across=0.75)
    yield from until(lambda: not job().is_running)
    assert job().status.state == "cancelled"
    assert (DATASET / "records.jsonl").stat().st_size


def resumes_it_until_another_file_is_opened():
    done = job().status.progress.done
    yield from start_a_dataset()
    yield from until(lambda: job().status.progress.done > done)
    run = job().run
    bpy.ops.wm.read_homefile(load_ui=False)
    yield from until(lambda: run.poll().state == "cancelled")
    assert not job().is_running


def quits_while_it_runs():
    yield from start_a_dataset()


STEPS = (
    imports_and_checks_a_wall,
    follows_a_finding_to_its_brick,
    sees_that_the_moved_brick_has_no_support,
    previews_and_schedules_the_wall,
    reloads_the_edited_wall_after_a_question,
    undoes_the_first_generation,
    generates_a_fixture_and_shows_its_boxes,
    steps_the_seed_and_adjusts_the_last_operation,
    edits_and_relabels,
    saves_the_sample_and_opens_it_again,
    generates_carousels_with_each_kind_of_annotation,
    shows_and_generates_a_family_from_a_plug_in,
    labels_the_users_own_scene,
    starts_and_cancels_a_dataset,
    resumes_it_until_another_file_is_opened,
    quits_while_it_runs,
)

# Software rendering is slow, and smooth edges would cost several passes a frame.
bpy.context.preferences.system.viewport_aa = "OFF"
perform(*STEPS)
