"""Natural finishes, environment maps and film: built in Blender, rendered by Cycles, saved and read back."""

import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from scenetally.addon.dataset.format.engine import Engine
from scenetally.addon.errors import InputError
from scenetally.addon.geometry.camera import Viewpoint, framing
from scenetally.addon.geometry.shapes import box, quad, sphere
from scenetally.addon.geometry.transform import rotation, translation
from scenetally.addon.raster.draft.image import draft_image
from scenetally.addon.raster.visibility.view import look_at
from scenetally.addon.scenes.environment import summarize
from scenetally.addon.scenes.look import materials as real
from scenetally.addon.scenes.look.light import bundled
from scenetally.addon.scenes.look.look import NaturalLook
from scenetally.addon.scenes.random_stream import RandomStream
from scenetally.addon.scenes.scene import Item, Lighting, Scene
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import find_question
from scenetally.addon.tasks.sampling import Origin, sample


def still_life(look=None):
    plank = box(0.2, 0.3, 0.03).of(real.OILED_WOOD.laid(1, shift=3, zoom=2))
    items = (
        Item("Plank", plank, translation(-0.12, 0.02) @ rotation(z=25), "#B9996F"),
        Item("Ball", sphere(0.08).of(real.GLAZE), translation(0.14, 0, 0.08), "#C0C0C0"),
        Item("Floor", quad(9, 9).of(real.MATTE), tint="#808080"),
    )
    subject = np.concatenate([item.world_vertices for item in items[:2]])
    scene = Scene(items, framing(subject, Viewpoint(10, 55, 35), 150, 100), Lighting((), 0))
    return (look or NaturalLook()).applied(scene, RandomStream(2), ground="#808080")


def in_both_engines(bpy, scene):
    from scenetally.addon.blender.convert.build_scene import build_scene
    from scenetally.addon.blender.render.image import render_png

    build_scene(scene, bpy.context.scene)
    cycles = np.asarray(Image.open(io.BytesIO(render_png(bpy.context.scene, Engine("cycles", "fast", "cpu")))))
    view = look_at(scene)
    return cycles.mean(axis=2), draft_image(view).mean(axis=2), view.item_map


def inner(mask):
    return np.all([np.roll(mask, step, axis) for step in (-2, 0, 2) for axis in (0, 1)], axis=0)


def test_the_draft_has_the_grain_and_the_exposure_of_cycles(bpy):
    cycles, draft, items = in_both_engines(bpy, still_life())
    top = inner(inner(items == 0))
    assert np.corrcoef(cycles[top], draft[top])[0, 1] > 0.8
    for item in range(3):
        assert draft[items == item].mean() == pytest.approx(cycles[items == item].mean(), rel=0.1)
    assert bpy.context.scene.view_settings.exposure == 0


@pytest.mark.parametrize("turn", [80, 250])
def test_a_users_map_lights_the_same_side_in_both_engines(bpy, tmp_path, turn):
    pixels = np.full((32, 64, 4), 0.02, np.float32)
    pixels[6:14, 22:34] = 3
    image = bpy.data.images.new("Window", 64, 32, float_buffer=True)
    image.pixels.foreach_set(pixels[::-1].ravel())
    image.file_format = "HDR"
    image.save(filepath=str(tmp_path / "window.hdr"))
    scene = still_life(NaturalLook([summarize("window", pixels, (tmp_path / "window.hdr").read_bytes())]))
    lighting = replace(scene.lighting, suns=(), sky=replace(scene.lighting.sky, turn=turn))
    cycles, draft, items = in_both_engines(bpy, replace(scene, lighting=lighting))
    ball = inner(items == 1)
    assert np.corrcoef(cycles[ball], draft[ball])[0, 1] > 0.9
    assert draft[ball].mean() == pytest.approx(cycles[ball].mean(), rel=0.15)


def test_the_stored_numbers_are_those_of_blenders_maps(bpy):
    from scenetally.addon.blender.convert.lights import bundled_map

    assert all(bundled_map(name).is_file() for name in bundled())
    image = bpy.data.images.load(str(bundled_map("interior")))
    pixels = np.empty((image.size[1], image.size[0], 4), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    assert summarize("interior", pixels[::-1]).matte == pytest.approx(bundled()["interior"].matte, abs=0.02)


def test_a_map_that_blender_lacks_is_named_before_the_scene_is_touched(bpy):
    from scenetally.addon.blender.convert.build_scene import build_scene

    build_scene(still_life(), bpy.context.scene)
    with pytest.raises(InputError, match=r"moon\.exr, which this Blender lacks"):
        build_scene(still_life(NaturalLook([replace(bundled()["city"], name="moon")])), bpy.context.scene)
    assert bpy.context.scene.world


@pytest.mark.parametrize("task", ["pile.count", "stack.count"])
def test_a_saved_scene_reopens_whole_passes_its_checks_and_draws_as_before(bpy, tmp_path, task):
    from scenetally.addon.blender.own.reading import read_labelled
    from scenetally.addon.blender.samples.relabel import looks_changed
    from scenetally.addon.blender.samples.sample_scene import check_sample, render_sample, stored_snapshot

    question, options = find_question(task), Options.parse({"look": "natural", "size": "400x300", "count": 8})
    made = sample(question, 3, options)
    render_sample(made, Origin.of(question, 3, options), Engine("draft"), tmp_path / "sample.blend")
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "sample.blend"))
    scene = bpy.data.scenes["Scene Tally"]
    assert all(image.packed_file and not image.filepath for image in bpy.data.images)
    assert not check_sample(scene).failed
    back = read_labelled(scene, stored_snapshot(scene))
    assert np.abs(draft_image(back.view).astype(int) - draft_image(made.view)).mean() < 1
    assert not looks_changed(scene)
    scene.world.node_tree.nodes["Turn"].inputs["Angle"].default_value += 1
    assert looks_changed(scene)


def test_building_again_leaves_no_images_or_node_groups_behind(bpy):
    from scenetally.addon.blender.convert.build_scene import build_scene, clear

    build_scene(still_life(), bpy.context.scene)
    assert len(bpy.data.node_groups) == 3
    clear(bpy.context.scene)
    assert not [*bpy.data.images, *bpy.data.node_groups]
