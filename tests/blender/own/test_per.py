"""What one object is: `per`, what the default suggests, and heavy scenes."""

import math

import pytest
from own_scenes import FACING, node


def answers(shop, *ways, **chosen):
    return [shop.label(per=per, **chosen).answer for per in ways]


def joined(shop, objects):
    with shop.bpy.context.temp_override(active_object=objects[0], selected_editable_objects=objects):
        shop.bpy.ops.object.join()
    return objects[0]


def test_ordinary_objects_get_no_suggestion(shop):
    seat = shop.add("cube", (-2, 0, 0), size=1)
    for x in (-0.4, 0.4):
        shop.add("cube", (x, 0, -0.7), size=0.4).parent = seat
    shop.add("monkey", size=1)
    lamp = shop.empty("Lamp")
    shop.add("cone", (2, 0, 1), radius1=0.5, depth=0.5).parent = shop.add("cube", (0, 0, 0), size=0.3).parent = lamp
    assert shop.label().suggestion is None
    assert shop.report()["grouping"].status == "pass"


def test_the_suggestion_is_a_warning_that_one_operator_follows(shop, bpy, capfd):
    shop.add("cube", (-2, 0, 0), size=0.5).modifiers.new("Array", "ARRAY").count = 4
    shop.label(noun="box", plural="boxen")
    assert "Counted 1. Cube has an Array modifier, so you may mean per='instance'" in capfd.readouterr().out
    bpy.ops.scenetally.regroup(noun="box", per="instance")
    assert shop.report()["grouping"].status == "pass"
    (record,) = shop.save("draft")
    assert record["answer_gt"]["value"] == 4
    assert record["trace"]["operands"] == {"type": "box", "plural": "boxen", "collection": "Things", "per": "instance"}


def test_children_are_found_under_wrapping_empties(shop, bpy):
    root = shop.empty("Model")
    inner = shop.empty("RootNode", shop.empty("Scene", root))
    for box in shop.boxes():
        box.parent = inner
    assert answers(shop, "object", "child") == [1, 3]
    assert shop.label(object="Model", per="child").answer == 3
    shop.scene.collection.children.unlink(shop.things)
    holder = shop.empty("Linked", into=shop.rest)
    holder.instance_type, holder.instance_collection = "COLLECTION", shop.things
    assert answers(shop, "object", "instance", "child", collection="Rest") == [1, 1, 3]


def test_a_parent_with_a_shape_is_not_one_of_its_children(shop):
    table = shop.add("cube", (0, 0, 0), size=0.5)
    table.data.vertices[0].co.z = -2
    for cup in shop.boxes():
        cup.parent = table
    assert [each["name"] for each in shop.label(per="child").objects] == ["Cube.001", "Cube.002", "Cube.003"]


def test_arrays_are_counted_whatever_follows_them(shop):
    row = shop.add("cube", (-2, 0, -1), size=0.8)
    row.modifiers.new("Bevel", "BEVEL")
    across = row.modifiers.new("Across", "ARRAY")
    across.fit_type, across.fit_length = "FIT_LENGTH", 2.5
    up = row.modifiers.new("Up", "ARRAY")
    up.count, up.relative_offset_displace = 3, (0, 0, 1)
    row.modifiers.new("Smooth", "SUBSURF")
    shop.add("cube", (2.5, 0, 0), size=0.8)
    assert shop.label(per="instance").answer == 4 * 3 + 1
    assert [each.name for each in row.modifiers] == ["Bevel", "Across", "Up", "Smooth"]


@pytest.mark.parametrize("realize", [False, True])
def test_only_the_members_instances_count_in_a_mixed_scatter(shop, realize):
    rock, weed = shop.source("ico_sphere", radius=0.3), shop.source("cone", shop.rest, radius1=0.2, depth=0.4)

    def build(tree, points):
        join = node(tree, "GeometryNodeJoinGeometry")[0]
        for source, lift in ((rock, 0), (weed, 0.6)):
            shape = node(tree, "GeometryNodeObjectInfo", {"Object": source})["Geometry"]
            moved = node(tree, "GeometryNodeSetPosition", {0: points, "Offset": (lift, 0, 0)})[0]
            made = node(tree, "GeometryNodeInstanceOnPoints", {"Points": moved, "Instance": shape})[0]
            tree.links.new(
                node(tree, "GeometryNodeRealizeInstances", {0: made})[0] if realize else made, join.node.inputs[0]
            )
        return join

    shop.nodes(shop.ground(shop.rest), build)
    assert answers(shop, "instance", "connected") == [12, 12]
    assert shop.label(per="instance", object="Ground").answer == 24


@pytest.mark.parametrize("as_instance", [False, True])
def test_a_scattered_tree_is_one_with_the_leaves_that_it_scatters(shop, as_instance):
    tree = shop.scatter(
        shop.source("cube", size=0.4), shop.source("ico_sphere", shop.rest, radius=0.15), as_instance=True
    )
    tree.hide_render = False
    shop.scatter(shop.ground(shop.rest), tree, as_instance=as_instance)
    stored = shop.label()
    assert stored.answer == 12
    assert stored.objects[0]["dimensions"] == pytest.approx([0.7] * 3, abs=0.03)


def test_particles_of_two_systems_are_told_apart(shop):
    emitter = shop.ground(shop.things)
    for size in (0.2, 0.3):
        emitter.modifiers.new("Scatter", "PARTICLE_SYSTEM")
        settings = emitter.particle_systems[-1].settings
        settings.type, settings.render_type, settings.count, settings.hair_length = "HAIR", "OBJECT", 3, 1
        settings.instance_object, settings.particle_size = shop.source("ico_sphere", shop.rest), size
        settings.instance_object.hide_render, emitter.particle_systems[-1].seed = False, int(size * 100)
    assert answers(shop, "object", "instance") == [1, 6]


def test_a_scatter_that_makes_nothing_counts_nothing(shop):
    ground = shop.scatter(shop.ground(shop.things))
    ground.modifiers[0].node_group.nodes["Instance on Points"].inputs["Selection"].default_value = False
    assert shop.label(per="instance").answer == 0


def test_connected_joins_what_crosses_or_rests_on_another(shop):
    crossing = [shop.add("cube", (-2.4 + step, 0, step), size=0.8) for step in (0, 0.3)]
    resting = [shop.add("cube", (0, 0, 0), size=1), shop.add("cube", (0, 0, 0.7), size=0.4)]
    apart = [shop.add("cube", (2.2, 0, z), size=0.8) for z in (-0.42, 0.42)]
    assert shop.label(per="connected").answer == 4
    whole = joined(shop, [*crossing, *resting, *apart])
    assert shop.label().suggestion.per == "connected"
    assert answers(shop, "object", "connected", object=whole.name) == [6, 4]


def test_a_mesh_split_along_its_seams_is_one_when_connected(shop):
    whole = joined(shop, shop.boxes())
    whole.modifiers.new("Seams", "EDGE_SPLIT")
    assert shop.label(object=whole.name).suggestion.per == "connected"
    assert shop.label(object=whole.name, per="connected").answer == 3


def test_an_attribute_groups_faces_and_a_negative_value_leaves_them_out(shop):
    whole = joined(shop, shop.boxes())
    whole.data.attributes.new("part", "INT", "FACE").data.foreach_set("value", [0] * 6 + [-1] * 6 + [0] * 6)
    assert shop.label(per="attribute", attribute="part").answer == 1
    whole.data.attributes.new("smooth", "FLOAT", "POINT").data.foreach_set("value", range(24))
    for arguments, message in (
        ({"per": "attribute", "attribute": "smooth"}, "varies within a face"),
        ({"per": "attribute", "attribute": "missing"}, "has an attribute 'missing'"),
        ({"per": "attribute"}, "Name the attribute"),
        ({"attribute": "part"}, "only when counting per attribute"),
    ):
        with pytest.raises(RuntimeError, match=message):
            shop.label(**arguments)


def test_instanced_triangles_count_once(shop, monkeypatch):
    monkeypatch.setattr("scenetally.addon.blender.convert.evaluated.MAX_TRIANGLES", 200)
    for box in shop.boxes():
        box.location.z = 0.7
    shop.scatter(shop.ground(shop.rest), shop.source("ico_sphere", shop.rest, radius=0.1))
    assert shop.label().answer == 3
    assert answers(shop, "object", "instance", collection="Rest") == [1, 12]
    monkeypatch.setattr("scenetally.addon.blender.convert.evaluated.MAX_PLACED_TRIANGLES", 900)
    with pytest.raises(RuntimeError, match="more than 900 triangles, counting every instance"):
        shop.label()


def test_half_sunk_rocks_are_said_to_be_counted(shop, capfd):
    shop.add("plane", into=shop.rest, size=9, rotation=(math.radians(20), 0, 0))
    for x, z in ((-2, -0.3), (0, -0.3), (2, -1.5)):
        shop.add("ico_sphere", (x, 0, z), radius=0.6)
    shop.label()
    assert "Counted 2. Counted, but partly hidden: 2. Not counted, as no part shows: 1" in capfd.readouterr().out


def test_reading_leaves_the_users_data_as_it_was(shop, bpy):
    source = shop.source(size=1)
    source.modifiers.new("Smooth", "SUBSURF")
    shop.scatter(shop.ground(shop.rest), source, realize=True)
    shop.add("plane", (0, -1, 0), shop.leaf(), shop.rest, rotation=FACING)

    def state():
        trees = [*bpy.data.node_groups, *(each.node_tree for each in bpy.data.materials)]
        links = [sorted((repr(each.from_socket), repr(each.to_socket)) for each in tree.links) for tree in trees]
        stacks = [(each.modifiers.keys(), each.modifiers.active) for each in bpy.data.objects]
        return links, [tree.nodes.keys() for tree in trees], stacks, len(bpy.data.scenes)

    before = state()
    assert shop.label(per="instance").answer == 12
    assert state() == before


def test_models_that_were_imported_as_loose_parts_are_noticed(shop):
    for x in (-2, 0, 2):
        shop.add("cube", (x, 0, 0), size=1)
        hat = shop.add("cone", (x, 0, 0.7), radius1=0.4, depth=0.8)
    assert shop.label().suggestion.per == "connected"
    hat.location.z = 1.5
    assert shop.label().suggestion is None


@pytest.mark.parametrize("hidden", [True, False])
def test_the_last_child_is_not_taken_apart_when_the_others_go(shop, bpy, hidden):
    root = shop.empty("Root")
    for x in (-2, 0, 2):
        chair = shop.empty("Chair", root)
        for z in (-0.5, 0.5):
            shop.add("cube", (x, 0, z), size=0.8).parent = chair
    assert shop.label(per="child").answer == 3
    for each in [part for chair in root.children[1:] for part in chair.children]:
        setattr(each, "hide_render", True) if hidden else bpy.data.objects.remove(each)
    bpy.ops.scenetally.relabel()
    assert shop.report()["answer"].message == "The answer is 1"
    assert not hidden or shop.label(per="child").answer == 1


def test_a_ground_that_shares_the_value_zero_is_not_guessed_at(shop):
    whole = joined(shop, [*shop.boxes(), shop.add("plane", (0, 1, 0), size=6, rotation=FACING)])
    values = whole.data.attributes.new("number", "INT", "FACE").data
    values.foreach_set("value", [0] * 6 + [1] * 6 + [2] * 6 + [0])
    with pytest.raises(RuntimeError, match="negative value"):
        shop.label(per="attribute", attribute="number")
    whole.data.attributes["number"].data[18].value = -1
    assert shop.label(per="attribute", attribute="number").answer == 3


def test_a_scatter_that_is_joined_to_its_ground_by_touch_gets_a_suggestion(shop):
    shop.scatter(shop.ground(shop.things))
    stored = shop.label(per="connected")
    assert (stored.answer, stored.suggestion.per) == (1, "instance")
