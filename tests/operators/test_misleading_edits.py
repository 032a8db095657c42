"""Edits after which a viewer would answer otherwise than the labels. Each is followed, or else refused."""

import io
import math

import numpy as np
import pytest
from PIL import Image


def assert_unsure(bench, words):
    bench.ops.relabel()
    assert any(words in finding["message"] for finding in bench.failures()["contract"]["findings"])
    with pytest.raises(RuntimeError, match="no sure answer"):
        bench.save()


def test_an_arrow_that_is_turned_round(bench):
    bench.carousel(task="carousel.between")
    bench.scene.objects["Outer belt arrow 1"].rotation_euler.z += math.pi
    assert_unsure(bench, "Outer belt arrow 1 points against its belt")


def test_an_object_of_the_users_on_a_belt(bench):
    bench.carousel(belt="inner", count=4)
    obj = bench.countable[bench.snapshot.target_ids[0] - 1]
    x, y, z = obj.location
    bench.bpy.data.objects.remove(obj)
    bench.box((x, y, z + 0.1), 0.2)
    assert_unsure(bench, "Cube is on the inner belt")


@pytest.mark.parametrize("turn", [math.pi / 2, math.pi])
def test_a_camera_that_is_rolled_over(bench, turn):
    bench.fixture("mailbox_bank", count=2, task="fixture.line_color_count")
    bench.scene.camera.rotation_euler.rotate_axis("Z", turn)
    assert_unsure(bench, "numbers no longer run")


def test_a_first_line_that_is_deleted(bench):
    bench.fixture("mailbox_bank", count=2, task="fixture.line_color_count")
    line = "row" if "row" in bench.snapshot.query.operands else "column"
    for obj, described in zip(bench.countable, bench.snapshot.objects, strict=True):
        if described[line] == 1:
            bench.bpy.data.objects.remove(obj)
    assert_unsure(bench, f"{line.title()} 1 is empty")


def test_two_things_that_are_joined(bench):
    bench.fixture()
    pair = bench.countable[:2]
    pair[0].data = pair[0].data.copy()
    with bench.bpy.context.temp_override(active_object=pair[0], selected_editable_objects=pair):
        bench.bpy.ops.object.join()
    assert_unsure(bench, "Washer 1 no longer has the shape of one washer")


def test_a_thing_that_is_given_the_users_own_mesh(bench):
    bench.fixture()
    bench.countable[0].data = bench.box((0, 0, -5), 0.01).data
    assert_unsure(bench, "Washer 1 no longer has the shape")


def test_a_thing_that_is_only_smoothed_or_stretched_keeps_its_type(bench):
    bench.fixture()
    bench.countable[0].modifiers.new("Smooth", "SUBSURF")
    bench.countable[1].scale.x *= 0.7
    bench.ops.relabel()
    assert bench.save()["answer_gt"]["value"] == 6


def test_a_thing_takes_the_type_of_a_mesh_that_is_linked_to_it(bench):
    bench.carousel(task="carousel.type_count", count=3)
    before = bench.snapshot
    other = next(each for each in before.objects if each["type"] != before.query.operands["type"])
    bench.countable[before.target_ids[0] - 1].data = bench.countable[other["id"] - 1].data
    bench.ops.relabel()
    assert bench.snapshot.answer == 2


def test_workbench_shows_a_colour_that_was_changed_in_the_nodes(bench):
    from scenetally.addon.blender.render.engines import check_engine
    from scenetally.addon.blender.render.image import render_png
    from scenetally.addon.dataset.format.engine import Engine
    from scenetally.addon.errors import InputError

    try:
        check_engine(Engine("workbench"))
    except InputError as error:
        pytest.skip(str(error))
    bench.fixture()
    paint = bench.countable[0].data.materials[0]
    paint.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = (0, 0.5, 0, 1)
    paint.diffuse_color = (0.5, 0, 0, 1)
    x, y = bench.snapshot.objects[0]["point"]
    red, green, _ = np.asarray(Image.open(io.BytesIO(render_png(bench.scene, Engine("workbench")))), int)[y, x]
    assert green > red + 50
    assert paint.diffuse_color[:] == (0.5, 0, 0, 1)
