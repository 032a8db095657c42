"""Label My Scene, on every kind of scene that the docs list, against Cycles."""

import math

import pytest
from cycles_truth import INSTANCE, ISLAND, MARK, boxes_seen, surfaces_seen, worst_error


class Studio:
    """A camera on the origin, and a collection of things to count."""

    def __init__(self, bpy, folder):
        self.bpy, self.folder, self.scene = bpy, folder, bpy.context.scene
        self.scene.render.resolution_x, self.scene.render.resolution_y = 300, 200
        bpy.ops.object.camera_add(location=(0.3, -12, 5), rotation=(math.radians(67), 0.03, 0.02))
        self.camera = self.scene.camera = bpy.context.object
        self.things = self.collection("Things")

    def collection(self, name, linked=True):
        made = self.bpy.data.collections.new(name)
        if linked:
            self.scene.collection.children.link(made)
        return made

    def add(self, kind, location, into=None, **options):
        getattr(self.bpy.ops.mesh, f"primitive_{kind}_add")(location=location, rotation=(0.2, 0.1, 0.4), **options)
        return self.move(self.bpy.context.object, into or self.things)

    def move(self, made, into):
        for collection in made.users_collection:
            collection.objects.unlink(made)
        into.objects.link(made)
        return made

    def three(self):
        return [self.add(kind, (x, 0, 0)) for kind, x in (("monkey", -2.8), ("torus", 0), ("cone", 2.8))]

    def label(self, **arguments):
        from scenetally.addon.blender.samples import stored_snapshot

        self.bpy.ops.scenetally.label_scene(**(arguments or {"collection": "Things"}))
        return stored_snapshot(self.scene)

    def check(self):
        from scenetally.addon.blender.samples import check_sample

        return check_sample(self.scene)

    def agrees(self, groups, answer, channel=MARK, **arguments):
        stored = self.label(**arguments)
        assert stored.answer == answer
        marks = {
            each: mark for mark, group in enumerate(groups, 1) for each in (group if type(group) is list else [group])
        }
        true_boxes = boxes_seen(surfaces_seen(self.bpy, self.folder, marks), channel)
        assert worst_error([thing["bbox"] for thing in stored.objects], true_boxes) <= 1
        return stored


@pytest.fixture
def studio(bpy, tmp_path):
    return Studio(bpy, tmp_path)


def test_modifiers_count_as_they_render(studio):
    monkey, torus, cone = things = studio.three()
    smooth = monkey.modifiers.new("Smooth", "SUBSURF")
    smooth.levels, smooth.render_levels = 0, 2
    only_rendered = cone.modifiers.new("Twin", "ARRAY")
    only_rendered.relative_offset_displace, only_rendered.show_viewport = (0, 0, 1), False
    torus.modifiers.new("Preview", "ARRAY").show_render = False
    studio.agrees(things, 3)


def test_children_belong_to_their_parent(studio):
    monkey, torus, cone = studio.three()
    hat = studio.add("cube", (0, 0, 1.3), studio.scene.collection, size=0.7)
    hat.parent = torus
    cone.parent = monkey
    cone.location, cone.scale = (0, 0, 1.5), (-0.5, 0.5, 0.5)
    studio.agrees([[monkey, cone], [torus, hat]], 2)


def test_a_collection_instance_is_one_thing(studio, bpy):
    parts = studio.collection("Parts", linked=False)
    members = [studio.add("cube", (0, 0, 0), parts, size=1), studio.add("cone", (0, 0, 1), parts, radius1=0.4)]
    empties = []
    for x in (-2.5, 0, 2.5):
        bpy.ops.object.collection_instance_add(collection="Parts", location=(x, 0, 0))
        empties.append(studio.move(bpy.context.object, studio.things))
    boxes = [thing["bbox"] for thing in studio.label().objects]

    true_boxes = []
    for shown in empties:
        for empty in empties:
            empty.hide_render = empty != shown
        true_boxes += boxes_seen(surfaces_seen(bpy, studio.folder, dict.fromkeys([*members, *empties], 1)), MARK)
    assert worst_error(boxes, true_boxes) <= 1


def test_each_instance_on_vertices_is_a_thing(studio):
    cone = studio.add("cone", (0, 0, 0), radius1=0.4, depth=0.8)
    cone.parent = studio.add("circle", (0, 0, 0), studio.scene.collection, vertices=6, radius=2.2)
    cone.parent.instance_type = "VERTS"
    studio.agrees([[cone, cone.parent]], 6, INSTANCE)


def test_each_instance_from_geometry_nodes_is_a_thing(studio, bpy):
    cone = studio.add("cone", (0, 0, 0), radius1=0.4, depth=0.8)
    cone.hide_render = True
    emitter = studio.add("circle", (0, 0, 0), studio.scene.collection, vertices=5, radius=2.2)
    tree = emitter.modifiers.new("Scatter", "NODES").node_group = bpy.data.node_groups.new(
        "Scatter", "GeometryNodeTree"
    )
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
    kinds = ("NodeGroupInput", "GeometryNodeObjectInfo", "GeometryNodeInstanceOnPoints", "NodeGroupOutput")
    points, source, scatter, output = map(tree.nodes.new, kinds)
    source.inputs["Object"].default_value, source.inputs["As Instance"].default_value = cone, True
    tree.links.new(points.outputs[0], scatter.inputs["Points"])
    tree.links.new(source.outputs["Geometry"], scatter.inputs["Instance"])
    tree.links.new(scatter.outputs[0], output.inputs[0])
    studio.agrees([[cone, emitter]], 5, INSTANCE)


def test_only_what_the_render_hides_is_left_out(studio):
    monkey, torus, cone = things = studio.three()
    monkey.hide_render = True
    torus.hide_viewport = True
    cone.hide_set(True)
    unseen = studio.add("cube", (0, -3, 0), size=3)
    unseen.visible_camera = False
    switched_off = studio.collection("Off")
    switched_off.hide_render = True
    studio.add("cube", (2, -3, 0), switched_off, size=3)
    studio.agrees([*things, unseen], 2)


def test_open_meshes_show_from_both_sides(studio, bpy):
    away, toward = studio.add("plane", (-2.5, 0, 0)), studio.add("plane", (0, 0, 0))
    away.rotation_euler.x, toward.rotation_euler.x = -1.5, 1.5
    tube = studio.add("cylinder", (2.5, 0, 0), end_fill_type="NOTHING")
    studio.agrees([away, toward, tube], 3)


def test_text_and_curves_are_things(studio, bpy):
    bpy.ops.object.text_add(location=(-3, 0, 0), rotation=(1.2, 0, 0))
    text = studio.move(bpy.context.object, studio.things)
    bpy.ops.curve.primitive_bezier_circle_add(location=(2, 0, 0))
    ring = studio.move(bpy.context.object, studio.things)
    ring.data.bevel_depth = 0.2
    studio.agrees([text, ring], 2)


def test_geometry_behind_the_camera_and_past_its_clipping_is_cut(studio):
    floor = studio.add("plane", (0, 0, -1), size=200)
    behind = studio.add("cube", (0, -20, 7))
    studio.camera.data.clip_end = 15
    stored = studio.agrees([floor, behind, *studio.three()], 4)
    assert behind.name not in [thing["name"] for thing in stored.objects]


@pytest.mark.parametrize(
    ("lens", "render"),
    [
        ({"type": "ORTHO", "ortho_scale": 9}, {}),
        ({"type": "ORTHO", "ortho_scale": 9, "shift_x": 0.05, "shift_y": -0.1}, {}),
        ({"shift_x": -0.04, "shift_y": 0.12}, {}),
        ({"sensor_fit": "VERTICAL", "sensor_height": 30, "shift_y": 0.1}, {}),
        ({"lens": 30, "shift_x": 0.05}, {"resolution_x": 200, "resolution_y": 300}),
        ({"sensor_fit": "HORIZONTAL"}, {"resolution_x": 401, "resolution_y": 603, "resolution_percentage": 50}),
        ({"shift_y": 0.05}, {"pixel_aspect_y": 1.5}),
    ],
)
def test_cameras(studio, lens, render):
    for owner, values in ((studio.camera.data, lens), (studio.scene.render, render)):
        for name, value in values.items():
            setattr(owner, name, value)
    studio.camera.scale = (2, 2, 2)
    studio.agrees(studio.three(), 3)


def test_the_bricks_of_a_wall_are_its_islands(studio, bpy):
    table = studio.folder / "bricks.csv"
    rows = [
        f"{column * 1.3 - 2 + row % 2 * 0.6},0,{row * 0.7},0,0,0.1,1.2,0.6,0.6"
        for row in range(3)
        for column in range(4)
    ]
    table.write_text("\n".join(["x,y,z,rx,ry,rz,sx,sy,sz", *rows]))
    bpy.ops.scenetally.import_wall(filepath=str(table))
    stored = studio.agrees([bpy.data.objects["Wall"]], 12, ISLAND, object="Wall", noun="brick")
    assert stored.text == "How many bricks are there?"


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
    things = studio.three()
    engine = studio.scene.render.engine
    studio.label(collection="Things", noun="{person}", plural="people")
    assert (len(bpy.data.scenes), studio.scene.render.engine, studio.scene.render.resolution_x) == (1, engine, 300)
    assert not any(key.startswith("scenetally") for thing in things for key in thing.keys())  # noqa: SIM118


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
    monkeypatch.setattr("scenetally.addon.blender.rendered.MAX_TRIANGLES", 1000)
    studio.three()
    with pytest.raises(RuntimeError, match="more than 1,000 triangles"):
        studio.label()


def test_edit_mode_is_read_as_it_stands(studio, bpy):
    from scenetally.addon.blender.label import ask_about, read_own

    *_, cone = studio.three()
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.transform.translate(value=(0, 0, 0.5))
    editing = read_own(studio.scene, ask_about("Things", "", "thing")).result
    assert cone.mode == "EDIT"
    bpy.ops.object.mode_set(mode="OBJECT")
    assert editing.answer == 3
    assert editing.annotation == [thing["bbox"] for thing in studio.label().objects]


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
    from scenetally.addon.blender.render import render_png
    from scenetally.addon.dataset.engine import Engine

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
    assert [thing["name"] for thing in studio.label().objects] == [cone.name]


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
    from scenetally.addon.blender.materials import write_material
    from scenetally.addon.geometry.material import Material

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


@pytest.mark.parametrize(("noun", "many"), [("shelf", "shelves"), ("Person", "People"), ("cake knife", "cake knives")])
def test_common_irregular_plurals_are_known(studio, noun, many):
    assert studio.label(collection="Things", noun=noun).text == f"How many {many} are there?"


def test_a_camera_bound_to_a_marker_is_the_one_that_renders(studio):
    things = studio.three()
    bound = studio.camera.copy()
    bound.location.z += 1
    studio.scene.collection.objects.link(bound)
    studio.scene.timeline_markers.new("Shot", frame=1).camera = bound
    studio.agrees(things, 3)


def test_workbench_leaves_out_what_the_camera_does_not_see(studio, bpy):
    from scenetally import InputError
    from scenetally.addon.blender.render import render_png
    from scenetally.addon.dataset.engine import Engine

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
