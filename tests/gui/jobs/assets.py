"""Runs in Blender: add a model to a library, and count it."""

import bpy
from hands import FOLDER, click, click_below, fill_in, here, new_file, scene, screenshot, scroll, until, window
from readings import countable, snapshot, thumbnails_are_drawn

# How far below Open Gallery the header is, in pixels.
ASSETS_HEADER = 61


def adds_the_selected_object():
    with here():
        bpy.ops.mesh.primitive_monkey_add()
    fill_in("scenetally", assets=str(FOLDER / "library"), asset_noun="monkey", size="400x300")
    yield from scroll(20)
    yield from click_below(ASSETS_HEADER, "open_gallery")
    yield from scroll(20)
    yield from click("add_assets")
    assert [asset.noun for asset in scene().scenetally.library.assets] == ["monkey"]
    yield from until(thumbnails_are_drawn)


def chooses_it_and_counts_it():
    yield from scroll(20)
    yield from click("choose_asset", across=0.2)
    yield from screenshot("assets")
    yield from scroll(-30)
    yield from click("generate_scene", "library")
    assert {obj["type"] for obj in snapshot().objects} == {"monkey"}


def counts_a_mesh_that_was_put_on_a_generated_object():
    obj = countable()[0]
    obj.data = bpy.data.meshes["Cube"]
    window().view_layer.objects.active = obj
    fill_in("scenetally", asset_noun="crate")
    yield from click("count_mesh")
    assert {obj["type"] for obj in snapshot().objects} == {"crate"}
    assert len(scene().scenetally.library.assets) == 2


STEPS = (
    new_file,
    adds_the_selected_object,
    chooses_it_and_counts_it,
    counts_a_mesh_that_was_put_on_a_generated_object,
)
