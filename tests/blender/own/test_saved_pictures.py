"""Scenes that are easily mislabelled. In each, the answer is right and the mask agrees with the saved picture."""

import os

import pytest
from own_scenes import FACING, GLASS, RED

# Without a GPU, EEVEE takes many seconds to compile its shaders.
WITH_EEVEE = ["eevee"] * ("SCENETALLY_SWEEP" in os.environ)


def test_three_chairs_under_one_root(shop, bpy):
    root = shop.empty("Root")
    for x in (-2, 0, 2):
        chair = shop.empty("Chair", root)
        for place in ((x, 0, -0.4), (x + 0.3, 0, 0.4)):
            shop.add("cube", place, size=0.8).parent = chair
    path = str(shop.folder / "chairs.glb")
    bpy.ops.export_scene.gltf(filepath=path)
    bpy.data.batch_remove(shop.things.objects)
    bpy.ops.import_scene.gltf(filepath=path)
    for each in (root := bpy.data.objects["Root"], *root.children_recursive):
        shop.move(each, shop.things)
    default = shop.label()
    assert (default.answer, default.suggestion.per) == (1, "child")
    assert shop.label(per="child").answer == 3
    shop.agrees(3)


def test_an_array_of_five(shop):
    shop.add("monkey", (-2.7, 0, 0), size=1).modifiers.new("Array", "ARRAY").count = 5
    for chosen, released in (({}, 1), ({"object": "Suzanne"}, 15)):
        default = shop.label(**chosen)
        assert (default.answer, default.suggestion.per) == (released, "instance")
        assert [shop.label(per=per, **chosen).answer for per in ("connected", "instance")] == [5, 5]
    shop.agrees(5)


def test_instances_made_in_a_tree_on_a_ground(shop):
    shop.scatter(shop.ground(shop.things))
    for chosen, released in (({}, 1), ({"object": "Ground"}, 13)):
        default = shop.label(**chosen)
        assert (default.answer, default.suggestion.per) == (released, "instance")
        assert shop.label(per="instance", **chosen).answer == 12
    shop.agrees(12)


def test_a_realized_scatter(shop):
    shop.scatter(shop.ground(shop.rest), shop.source(size=1), realize=True, index="number")
    shop.camera.data.lens = 49
    for chosen in ({}, {"object": "Ground"}):
        assert shop.label(**chosen).suggestion.per == "instance"
        by_attribute = shop.label(per="attribute", attribute="number", **chosen).annotation["value"]
        assert sorted(shop.label(per="instance", **chosen).annotation["value"]) == sorted(by_attribute)
    shop.agrees(12)


def test_a_scattered_object_with_a_subdivision_surface(shop):
    for x in (-1.7, 1.7):
        source = shop.source("cube", size=0.8)
        shop.scatter(shop.add("plane", (x, 0, 0), into=shop.rest, size=1.5, rotation=FACING), source, keep_ground=False)
    source.modifiers.new("Smooth", "SUBSURF")
    assert shop.label().answer == 8
    shop.agrees(8)


@pytest.mark.parametrize("engine", ["cycles", "workbench", "draft"])
def test_balls_behind_a_glass_pane(shop, engine):
    shop.red = shop.material("Red", RED | {"Base Color": (1, 0, 0, 1)})
    for x in (-2, 0, 2):
        shop.add("ico_sphere", (x, 0, 0), radius=0.6)
    shop.add("cube", (-1, -2, 0), shop.material("Glass", GLASS), shop.rest, size=1).scale = 3.4, 0.02, 3
    assert shop.label().answer == 3
    shop.agrees(3, engine)


@pytest.mark.parametrize("engine", ["cycles", *WITH_EEVEE])
def test_alpha_cut_leaf_cards(shop, engine):
    leaf = shop.leaf()
    for place in ((-2.4, 0, 0), (0, 0, 0), (2.4, 0, 0)):
        shop.add("plane", place, leaf, size=1.8, rotation=FACING)
    # This one shows only through the clear part of the card in front of it.
    shop.add("plane", (0.55, 0.5, 0), leaf, size=0.6, rotation=FACING)
    assert shop.label().answer == 4
    boxes = [each["bbox"] for each in shop.agrees(4, engine)["trace"]["objects"]]
    assert [right - left for left, _, right, _ in boxes] == [10, 10, 10, 3]


@pytest.mark.parametrize("engine", ["cycles", "workbench", "draft", *WITH_EEVEE])
def test_a_box_with_alpha_zero(shop, engine):
    shop.boxes()[2].data.materials[0] = shop.material("Gone", RED | {"Alpha": 0})
    assert shop.label().answer == 2
    shop.agrees(2, engine)


def test_boxes_behind_a_culled_wall(shop, capfd):
    shop.boxes()
    shop.blue.use_backface_culling = True
    shop.add("plane", (0, -3, 0), into=shop.rest, size=20, rotation=(-FACING[0], 0, 0))
    assert shop.label().answer == 3
    shop.agrees(0, "cycles")
    assert "is 0 with cycles, not 3 as labelled" in capfd.readouterr().out
    shop.agrees(3, "eevee")


def test_true_displacement(shop):
    shop.scene.render.resolution_x, shop.scene.render.resolution_y = 96, 64
    shop.add("cube", material=shop.swollen(), size=1)
    assert shop.label().answer == 1
    assert shop.agrees(1)["trace"]["objects"][0]["pixels"] == pytest.approx(503, rel=0.05)


@pytest.mark.parametrize("engine", ["workbench", "draft", *WITH_EEVEE])
def test_the_labels_follow_an_engine_that_displaces_and_cuts_otherwise(shop, engine):
    shop.add("cube", (-2, 0, 0), shop.swollen(0.8), size=1)
    shop.add("plane", (1, 0, 0), shop.leaf(), size=1.8, rotation=FACING)
    labelled = [each["pixels"] for each in shop.label().objects]
    assert [each["pixels"] for each in shop.agrees(2, engine)["trace"]["objects"]] != labelled
