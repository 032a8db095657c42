"""Assets in the sidebar: adding objects, and checking, saving and reopening scenes of them."""

import shutil

import made_up_models as models
import numpy as np
import pytest
from made_up_assets import write_library
from scenetally.addon.scenes.assets.library import open_library

SMALL = "480x360"


@pytest.fixture
def library(tmp_path):
    return write_library(tmp_path / "library")


def statuses(bench):
    from scenetally.addon.blender.samples.sample_scene import check_sample

    return {check.id: check.status for check in check_sample(bench.scene).checks}


def test_adding_the_selection_changes_nothing_in_the_file(bench, tmp_path):
    bpy = bench.bpy
    lid = models.block(bpy, (1, 1, 0.2), (0, 0, 0.6))[0]
    models.block(bpy, location=(9, 0, 0))
    box, tree, shader = models.block(bpy)
    box.name, lid.parent = "Gift Box", box
    box.modifiers.new("Round", "BEVEL")
    # Painted, and neither saved nor packed.
    image = bpy.data.images.new("Painted", 4, 4)
    image.pixels.foreach_set(np.tile(np.array(models.BLUE, np.float32), 16))
    tree.links.new(models.node(tree, "TexImage", image=image).outputs[0], shader.inputs["Base Color"])
    before = bench.census(), [obj.use_fake_user for obj in bpy.data.objects], bpy.context.selected_objects

    bench.ops.add_assets(directory=str(tmp_path / "new"), noun="present")
    assert (bench.census(), [obj.use_fake_user for obj in bpy.data.objects], bpy.context.selected_objects) == before
    assert image.is_dirty
    (asset,) = open_library(tmp_path / "new").assets
    assert (asset.name, asset.noun, asset.size) == ("gift_box", "present", 1.2)
    assert len(asset.mesh.triangles) > 24
    (texture,) = (each.texture for each in asset.mesh.materials if each.texture)
    assert (texture.pixels == (0, 0, 255, 255)).all()
    settings = bench.scene.scenetally
    bench.ops.choose_asset(name="gift_box")
    assert (settings.family, settings.object_type) == ("carousel", "gift_box")


@pytest.mark.parametrize(
    ("task", "options"),
    [
        ("carousel.color_count", "object_type=berry"),
        ("pile.type_count", "object_type=tin count=3 distractors=2"),
        ("stack.count", "object_type=flat_tin count=8"),
    ],
)
def test_a_scene_of_assets_checks_saves_and_reopens_without_its_library(bench, library, task, options):
    bench.ops.generate_scene(task=task, size=SMALL, options=options, assets=str(library))
    assert set(statuses(bench).values()) == {"pass"}
    shutil.rmtree(library)
    record = bench.save()
    bench.bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bench.open(0)
    assert "fail" not in statuses(bench).values()
    assert [obj.get("asset") for obj in bench.snapshot.objects] == [obj["asset"] for obj in record["trace"]["objects"]]


def test_recolouring_an_asset_changes_its_colour(bench, library):
    bench.ops.generate_scene(
        task="carousel.color_count", size=SMALL, options="object_type=berry count=2", assets=str(library)
    )
    berry = next(obj for obj in bench.countable if obj["scenetally_id"] in bench.snapshot.target_ids)
    berry.data = berry.data.copy()
    berry.data.materials[0] = green = berry.data.materials[0].copy()
    green.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = 0.03, 0.48, 0.07, 1
    bench.ops.relabel()
    assert bench.snapshot.answer == 1


def test_a_look_alike_that_is_brought_in_breaks_the_contract(bench, library):
    with (library / "assets.toml").open("a") as file:
        file.write('\n[[look_alikes]]\nnouns = ["tin", "parcel"]\n')
    bench.ops.generate_scene(task="carousel.type_count", size=SMALL, options="object_type=tin", assets=str(library))
    next(obj for obj in bench.countable if obj["scenetally_type"] != "tin").data["scenetally_type"] = "parcel"
    assert "could be taken for tin" in bench.failures()["contract"]["findings"][0]["message"]


def test_a_mesh_that_was_swapped_in_becomes_an_asset(bench, tmp_path):
    bench.bpy.ops.mesh.primitive_monkey_add()
    mesh = bench.bpy.context.object.data
    bench.carousel(count=3)
    obj = bench.bpy.context.view_layer.objects.active = bench.countable[0]
    obj.data = mesh
    assert "asset" in bench.failures()["contract"]["findings"][0]["message"]
    bench.ops.count_mesh(directory=str(tmp_path / "new"), noun="monkey")
    assert {(each["asset"], each["type"]) for each in bench.snapshot.objects} == {("suzanne", "monkey")}
    assert bench.snapshot.answer == 3
    assert not bench.failures()
