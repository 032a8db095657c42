"""Label My Scene on files as users leave them, and what it reports and refuses."""

import pytest


def test_hidden_and_cropped_objects_are_named(studio):
    *_, cone = studio.three()
    studio.add("cube", (0, -3, 1.2), studio.scene.collection, size=2.4).name = "Crate"
    cone.location.x = 4.6
    assert studio.label().answer == 2
    report = studio.check()
    assert report.passed
    assert [finding.message for finding in report["in_frame"].findings] == ["Cone is partly out of frame"]
    assert "Torus is wholly hidden behind Crate, so it is not counted" in [
        each.message for each in report["visible"].findings
    ]


def test_a_deleted_object_is_the_only_finding(studio, bpy):
    studio.three()
    studio.label()
    bpy.data.objects.remove(bpy.data.objects["Cone"])
    assert [finding.message for finding in studio.check()["boxes"].findings] == ["Cone is gone"]


def test_labelling_changes_nothing_of_the_users(studio, bpy):
    countable = studio.three()
    engine = studio.scene.render.engine
    studio.label(collection="Things", noun="{person}", plural="people")
    assert (len(bpy.data.scenes), studio.scene.render.engine, studio.scene.render.resolution_x) == (1, engine, 300)
    assert not any(key.startswith("scenetally") for obj in countable for key in obj.keys())  # noqa: SIM118


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({}, "either a collection"),
        ({"collection": "Thngs"}, "Did you mean 'Things'"),
        ({"object": "Camera"}, "has no mesh"),
        ({"collection": "Things", "noun": " "}, "noun"),
    ],
)
def test_bad_requests_are_refused(studio, bpy, arguments, message):
    with pytest.raises(RuntimeError, match=message):
        bpy.ops.scenetally.label_scene(**arguments)


def test_a_camera_that_cannot_be_labelled_is_refused(studio):
    studio.camera.data.type = "PANO"
    with pytest.raises(RuntimeError, match="neither perspective nor orthographic"):
        studio.label()
    studio.scene.camera = None
    with pytest.raises(RuntimeError, match="no camera"):
        studio.label()


def test_too_many_triangles_are_refused(studio, monkeypatch):
    monkeypatch.setattr("scenetally.addon.blender.convert.evaluated.MAX_TRIANGLES", 1000)
    studio.three()
    with pytest.raises(RuntimeError, match="more than 1,000 triangles"):
        studio.label()


def test_edit_mode_is_read_as_it_stands(studio, bpy):
    from scenetally.addon.blender.own.queries import ask_about
    from scenetally.addon.blender.own.reading import read_own

    *_, cone = studio.three()
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.transform.translate(value=(0, 0, 0.5))
    editing = read_own(studio.scene, [(ask_about("Things", "", "thing"), [])])[0].result
    assert cone.mode == "EDIT"
    bpy.ops.object.mode_set(mode="OBJECT")
    assert editing.answer == 3
    assert editing.annotation == [obj["bbox"] for obj in studio.label().objects]


def test_rigid_bodies_are_where_they_fell(studio, bpy):
    cube = studio.add("cube", (0, 0, 1))
    bpy.ops.rigidbody.object_add()
    for frame in range(1, 14):
        studio.scene.frame_set(frame)
    height, engine = cube.matrix_world.translation.z, studio.scene.render.engine
    assert height < 0
    assert studio.label().objects[0]["location"][2] == pytest.approx(height, abs=1e-3)
    assert (studio.scene.render.engine, studio.scene.render.resolution_x) == (engine, 300)
    studio.agrees([cube], 1)


def test_a_video_as_the_output_format_is_no_obstacle(studio, bpy):
    studio.three()
    output = studio.scene.render.image_settings
    if bpy.app.version >= (5, 0):
        output.media_type = "VIDEO"
    output.file_format = "FFMPEG"
    assert studio.label().answer == 3
    assert output.file_format == "FFMPEG"


def test_the_image_is_of_the_labelled_view_layer(studio, bpy):
    from scenetally.addon.blender.render.image import render_png
    from scenetally.addon.dataset.format.engine import Engine

    studio.three()
    scene, engine = studio.scene, Engine("cycles", "fast", "cpu")
    scene.render.resolution_percentage = 16
    scene.world = bpy.data.worlds.new("Grey")
    alone = render_png(scene, engine)
    bpy.context.window.view_layer = bare = scene.view_layers.new("Bare")
    bare.layer_collection.children["Things"].exclude = True
    scene.render.use_single_layer = True
    assert studio.label().answer == 3
    assert render_png(scene, engine) == alone
    assert scene.render.use_single_layer
    assert bare.use


def test_holdouts_and_shadow_catchers_hide_but_do_not_count(studio):
    monkey, _, cone = studio.three()
    monkey.is_shadow_catcher = True
    studio.add("cube", (0, -3, 1.2), size=2.4).is_holdout = True
    assert [obj["name"] for obj in studio.label().objects] == [cone.name]


def test_islands_with_one_centre_keep_their_ids(studio, bpy):
    rings = studio.add("torus", (0, 0, 0))
    bpy.ops.object.mode_set(mode="EDIT")
    for radius in (1.7, 2.4):
        bpy.ops.mesh.primitive_torus_add(location=(0, 0, 0), rotation=(0.2, 0.1, 0.4), major_radius=radius)
    bpy.ops.object.mode_set(mode="OBJECT")
    assert studio.label(object=rings.name).answer == 3
    assert studio.check().passed


def test_a_collection_outside_the_scene_is_refused(studio):
    studio.add("cube", (0, 0, 0), studio.collection("Loose", linked=False))
    with pytest.raises(RuntimeError, match="Loose is not in the scene"):
        studio.label(collection="Loose")
    assert studio.label().answer == 0


def test_the_colour_is_one_that_the_render_shows(studio, bpy):
    from scenetally.addon.blender.convert.materials import write_material
    from scenetally.addon.geometry.surface.material import Material

    cube = studio.add("cube", (0, 0, 0))
    unused, paint = (write_material(Material(color, "paint")) for color in ("#37B94B", "#E63232"))
    for material in (unused, paint):
        cube.data.materials.append(material)
    cube.data.polygons.foreach_set("material_index", [1] * 6)
    assert studio.label().objects[0]["color"] == "red"
    tree = paint.node_tree
    plain, texture = tree.nodes.new("ShaderNodeRGB"), tree.nodes.new("ShaderNodeTexChecker")
    plain.outputs[0].default_value = (0.03, 0.18, 0.8, 1)
    for node, color in ((plain, "blue"), (texture, None)):
        tree.links.new(node.outputs[0], tree.nodes["Principled BSDF"].inputs["Base Color"])
        assert studio.label().objects[0]["color"] == color


def test_the_colour_is_that_of_the_shader_that_renders(studio, bpy):
    from scenetally.addon.blender.convert.materials import node_tree

    red, blue = (0.8, 0.03, 0.03, 1), (0.03, 0.18, 0.8, 1)
    paint, override = (bpy.data.materials.new(name) for name in ("Paint", "Override"))
    studio.add("cube", (0, 0, 0)).data.materials.append(paint)
    tree = node_tree(paint)
    principled, surface = tree.nodes["Principled BSDF"], tree.nodes["Material Output"].inputs["Surface"]
    node_tree(override).nodes["Principled BSDF"].inputs["Base Color"].default_value = red

    def color():
        return studio.label().objects[0]["color"]

    paint.diffuse_color = principled.inputs["Base Color"].default_value = red
    principled.inputs["Emission Color"].default_value, principled.inputs["Emission Strength"].default_value = blue, 5
    assert color() != "red"
    diffuse, reroute, mix = map(tree.nodes.new, ("ShaderNodeBsdfDiffuse", "NodeReroute", "ShaderNodeMixShader"))
    diffuse.inputs["Color"].default_value = blue
    tree.links.new(diffuse.outputs[0], reroute.inputs[0])
    tree.links.new(reroute.outputs[0], surface)
    assert color() == "blue"
    tree.links.new(mix.outputs[0], surface)
    assert color() is None
    studio.scene.view_layers[0].material_override = override
    assert color() == "red"


def test_fog_hides_nothing(studio, bpy):
    from scenetally.addon.blender.convert.materials import node_tree

    studio.three()
    fog = bpy.data.materials.new("Fog")
    tree = node_tree(fog)
    tree.nodes.remove(tree.nodes["Principled BSDF"])
    tree.links.new(tree.nodes.new("ShaderNodeVolumeScatter").outputs[0], tree.nodes["Material Output"].inputs["Volume"])
    studio.add("cube", (0, 0, 0), studio.scene.collection, size=10).data.materials.append(fog)
    assert studio.label().answer == 3


@pytest.mark.parametrize("noun", ["chairs", "People", "pairs of shoes"])
def test_a_noun_in_the_plural_is_refused(studio, noun):
    with pytest.raises(RuntimeError, match="seems to name several"):
        studio.label(collection="Things", noun=noun)
    assert studio.label(collection="Things", noun=noun, plural="things").text == "How many things are there?"


@pytest.mark.parametrize(
    ("noun", "many"),
    [
        ("shelf", "shelves"),
        ("Person", "People"),
        ("cake knife", "cake knives"),
        ("pair of shoes", "pairs of shoes"),
        ("glass", "glasses"),
        ("sheep", "sheep"),
    ],
)
def test_common_irregular_plurals_are_known(studio, noun, many):
    assert studio.label(collection="Things", noun=noun).text == f"How many {many} are there?"


def test_a_camera_bound_to_a_marker_is_the_one_that_renders(studio):
    countable = studio.three()
    bound = studio.camera.copy()
    bound.location.z += 1
    studio.scene.collection.objects.link(bound)
    studio.scene.timeline_markers.new("Shot", frame=1).camera = bound
    studio.agrees(countable, 3)


def test_workbench_leaves_out_what_the_camera_does_not_see(studio, bpy):
    from scenetally import InputError
    from scenetally.addon.blender.render.image import render_png
    from scenetally.addon.dataset.format.engine import Engine

    studio.three()
    studio.scene.render.resolution_percentage = 16
    try:
        alone = render_png(studio.scene, Engine("workbench"))
    except InputError as error:
        pytest.skip(str(error))
    unseen = studio.add("cube", (-1, -3, 1))
    unseen.visible_camera = False
    studio.add("cube", (1, -3, 1), studio.collection("Bounce"))
    bpy.context.view_layer.layer_collection.children["Bounce"].indirect_only = True
    assert render_png(studio.scene, Engine("workbench")) == alone
    assert not unseen.hide_render
