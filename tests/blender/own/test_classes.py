"""Several classes in one scene."""

import pytest
from own_scenes import GLASS


@pytest.fixture
def two(shop):
    shop.boxes()
    shop.balls = [shop.add("ico_sphere", (x, 0, 1.5), into=shop.rest, radius=0.5) for x in (-1, 1)]
    shop.label(noun="box")
    shop.label(collection="Rest", noun="ball", add=True)
    return shop


def counts(stored):
    return [(each.query.operands["type"], each.answer) for each in stored.classes]


def test_each_class_gets_a_record_of_one_picture(two, bpy, cli):
    from scenetally.addon.blender.samples.sample_scene import stored_snapshot

    boxes, balls = two.save("draft")
    assert [(each["trace"]["question"], each["answer_gt"]["value"]) for each in (boxes, balls)] == [
        ("How many boxes are there?", 3),
        ("How many balls are there?", 2),
    ]
    assert boxes["trace"]["picture_id"] == balls["trace"]["picture_id"]
    assert boxes["images"][0]["sha256"] == balls["images"][0]["sha256"]
    assert cli("verify", two.dataset)[0] == 0
    assert counts(stored_snapshot(two.scene)) == [("box", 3), ("ball", 2)]
    bpy.ops.scenetally.open_sample(directory=str(two.dataset), index=1)
    assert counts(stored_snapshot(bpy.context.scene)) == [("ball", 2), ("box", 3)]
    bpy.ops.scenetally.check_scene()


def test_an_edit_to_any_class_stops_the_save_until_it_is_relabelled(two, bpy):
    bpy.data.objects.remove(two.balls[0])
    with pytest.raises(RuntimeError, match="ball: The answer is now 1, not 2"):
        two.save("draft")
    bpy.ops.scenetally.relabel()
    assert [each["answer_gt"]["value"] for each in two.save("draft")] == [3, 1]


def test_classes_are_replaced_by_noun_and_removed(two, bpy):
    assert counts(two.label(collection="Rest", noun="box", add=True)) == [("box", 2), ("ball", 2)]
    with pytest.raises(RuntimeError, match="Did you mean 'ball'"):
        bpy.ops.scenetally.remove_class(noun="balls")
    bpy.ops.scenetally.remove_class(noun="box")
    assert counts(two.label(noun="crate", add=True)) == [("ball", 2), ("crate", 3)]
    assert counts(two.label(noun="crate")) == [("crate", 3)]
    bpy.ops.scenetally.remove_class(noun="crate")
    assert not bpy.ops.scenetally.save_sample.poll()


def test_glass_is_solid_only_for_the_class_that_counts_it(shop):
    shop.add("ico_sphere", radius=0.5)
    shop.add("cube", material=shop.material("Glass", GLASS | {"IOR": 1}), into=shop.rest)
    shop.label(noun="marble")
    shop.label(collection="Rest", noun="jar", add=True)
    assert [each["answer_gt"]["value"] for each in shop.save()] == [1, 1]
