"""An object that is dragged in the camera's view leaves its support. The finding says how far, and it can be seated."""

import pytest


def in_picture(bench, obj):
    from bpy_extras.object_utils import world_to_camera_view

    bench.bpy.context.view_layer.update()
    return world_to_camera_view(bench.scene, bench.scene.camera, obj.matrix_world.translation).xy[:]


def toward_camera(bench, obj, normal, metres):
    """Move an object along its line of sight until it is that far from where it was, along `normal`."""
    ray = bench.scene.camera.location - obj.location
    obj.location += ray * metres / ray.dot(normal)


def select(bench, *objects):
    for each in bench.scene.objects:
        each.select_set(each in objects)


def finding(bench):
    return bench.failures()["supported"]["findings"][0]["message"]


@pytest.mark.parametrize(("metres", "words"), [(0.14, "14 cm in front of it"), (-0.055, "5.5 cm behind it")])
def test_a_duplicate_goes_back_on_its_panel(bench, metres, words):
    bench.fixture("socket_bank", count=3)
    gone, copy = bench.countable[0], bench.duplicate(bench.countable[1])
    copy.location = place = gone.location.copy()
    bench.bpy.data.objects.remove(gone)
    toward_camera(bench, copy, bench.scene.objects["Panel"].matrix_world.col[2].xyz, metres)
    assert finding(bench) == f"{copy.name} does not rest on the panel: it is {words}"
    select(bench, copy)
    bench.ops.seat_objects()
    assert (copy.location - place).length < 1e-5
    bench.ops.relabel()
    assert bench.save()["answer_gt"]["value"] == 3


def test_objects_go_back_on_their_belts_and_keep_their_place_in_the_picture(bench):
    from scenetally.addon.blender.ui.reports import report_of

    bench.carousel(count=3)
    lifted = bench.countable[0], bench.countable[-1]
    for obj in lifted:
        obj.location.z += 0.06
    assert finding(bench).endswith(f"it is 6 cm above the {bench.snapshot.objects[0]['belt']} belt")
    before = [in_picture(bench, obj) for obj in lifted]
    bench.ops.seat_objects(unsupported=True)
    assert report_of(bench.scene, "scene")["supported"].status == "pass"
    assert [in_picture(bench, obj) for obj in lifted] == [pytest.approx(each, abs=1e-5) for each in before]


def test_what_cannot_be_seated_is_named_and_stays(bench):
    bench.fixture("socket_bank", count=3)
    beside, held, seated = bench.countable
    beside.location.x = bench.snapshot.stage.width / 2 + 2
    assert finding(bench).endswith("it is 2 m past the edge")
    held.constraints.new("LIMIT_LOCATION").use_max_y = True
    held.constraints[0].max_y = -0.05
    before = [obj.location[:] for obj in bench.countable]
    for chosen, reason in ((beside, "not over the panel"), (held, "held in place"), (bench.scene.camera, "Select")):
        select(bench, chosen)
        with pytest.raises(RuntimeError, match=reason):
            bench.ops.seat_objects()
    select(bench, seated)
    bench.ops.seat_objects()
    assert [obj.location[:] for obj in bench.countable] == before


def test_an_own_scene_has_no_support_to_seat_on(bench):
    bench.own_scene()
    bench.ops.label_scene(collection="Crates")
    with pytest.raises(RuntimeError, match="fixture or a carousel"):
        bench.ops.seat_objects(unsupported=True)
