"""Label My Scene, on every kind of scene that the docs list, against Cycles."""

import pytest
from cycles_truth import INSTANCE, ISLAND, MARK, boxes_seen, surfaces_seen, worst_error


def test_modifiers_count_as_they_render(studio):
    monkey, torus, cone = countable = studio.three()
    smooth = monkey.modifiers.new("Smooth", "SUBSURF")
    smooth.levels, smooth.render_levels = 0, 2
    only_rendered = cone.modifiers.new("Twin", "ARRAY")
    only_rendered.relative_offset_displace, only_rendered.show_viewport = (0, 0, 1), False
    torus.modifiers.new("Preview", "ARRAY").show_render = False
    studio.agrees(countable, 3)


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
        empties.append(studio.move(bpy.context.object, studio.countable))
    boxes = [obj["bbox"] for obj in studio.label().objects]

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


@pytest.mark.parametrize("as_instance", [True, False])
def test_each_instance_from_geometry_nodes_is_a_thing(studio, bpy, as_instance):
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
    source.inputs["Object"].default_value, source.inputs["As Instance"].default_value = cone, as_instance
    tree.links.new(points.outputs[0], scatter.inputs["Points"])
    tree.links.new(source.outputs["Geometry"], scatter.inputs["Instance"])
    tree.links.new(scatter.outputs[0], output.inputs[0])
    studio.agrees([[cone, emitter]], 5, INSTANCE)

    # A mesh's name alone does not make its object the one that is scattered.
    studio.move(cone, studio.scene.collection)
    namesake = studio.add("cube", (0, 0, 0))
    namesake.data, namesake.hide_render = cone.data, True
    assert studio.label().answer == 0


def test_only_what_the_render_hides_is_left_out(studio):
    monkey, torus, cone = countable = studio.three()
    monkey.hide_render = True
    torus.hide_viewport = True
    cone.hide_set(True)
    unseen = studio.add("cube", (0, -3, 0), size=3)
    unseen.visible_camera = False
    switched_off = studio.collection("Off")
    switched_off.hide_render = True
    studio.add("cube", (2, -3, 0), switched_off, size=3)
    studio.agrees([*countable, unseen], 2)


def test_open_meshes_show_from_both_sides(studio, bpy):
    away, toward = studio.add("plane", (-2.5, 0, 0)), studio.add("plane", (0, 0, 0))
    away.rotation_euler.x, toward.rotation_euler.x = -1.5, 1.5
    tube = studio.add("cylinder", (2.5, 0, 0), end_fill_type="NOTHING")
    studio.agrees([away, toward, tube], 3)


def test_text_and_curves_are_things(studio, bpy):
    bpy.ops.object.text_add(location=(-3, 0, 0), rotation=(1.2, 0, 0))
    text = studio.move(bpy.context.object, studio.countable)
    bpy.ops.curve.primitive_bezier_circle_add(location=(2, 0, 0))
    ring = studio.move(bpy.context.object, studio.countable)
    ring.data.bevel_depth = 0.2
    studio.agrees([text, ring], 2)


def test_geometry_behind_the_camera_and_past_its_clipping_is_cut(studio):
    floor = studio.add("plane", (0, 0, -1), size=200)
    behind = studio.add("cube", (0, -20, 7))
    studio.camera.data.clip_end = 15
    stored = studio.agrees([floor, behind, *studio.three()], 4)
    assert behind.name not in [obj["name"] for obj in stored.objects]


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
