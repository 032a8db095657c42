"""The operators, against real Blender data."""

import itertools
import json

import numpy as np
import pytest
from wall_samples import EXAMPLES, HEADER, failed, lines_of, scattered_rows


@pytest.fixture
def table(tmp_path):
    np.savetxt(tmp_path / "wall.csv", scattered_rows(0, 12), "%.6f", ",", header=HEADER, comments="")
    return tmp_path / "wall.csv"


@pytest.fixture
def wall(bpy, table):
    bpy.ops.scenetally.import_wall(filepath=str(table))
    return bpy.data.objects["Wall"]


@pytest.fixture
def run_check(bpy):
    from scenetally.addon.blender.ui.reports import report_of

    def run(**options):
        bpy.ops.scenetally.check_wall(strict=False, **options)
        return report_of(bpy.context.scene, "wall")

    return run


def add_object(bpy, name, data=None):
    added = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(added)
    return added


@pytest.mark.parametrize(("name", "count"), [("bricks.csv", 100), ("twisted_wall.csv", 560)])
def test_the_examples_pass_every_check(bpy, run_check, name, count):
    bpy.ops.scenetally.import_wall(filepath=str(EXAMPLES / name))
    assert len(bpy.data.objects["Wall"].data.polygons) == 6 * count
    assert [check.status for check in run_check().checks] == ["pass"] * 11


def test_the_mesh_is_what_blender_makes_of_each_row(wall, table):
    from mathutils import Euler, Matrix, Vector

    mesh = wall.data
    assert not mesh.validate()
    for brick, row in enumerate(np.loadtxt(table, delimiter=",", skiprows=1)):
        matrix = Matrix.LocRotScale(row[:3], Euler(row[3:6]), row[6:])
        expected = [matrix @ Vector(corner) for corner in itertools.product((-0.5, 0.5), repeat=3)]
        np.testing.assert_allclose([v.co for v in mesh.vertices[8 * brick : 8 * brick + 8]], expected, atol=1e-5)
        for face in mesh.polygons[6 * brick : 6 * brick + 6]:
            assert face.normal.dot(face.center - Vector(row[:3])) > 0
            assert not face.use_smooth
            assert mesh.attributes["brick"].data[face.index].value == brick


def test_extra_columns_and_colours_reach_the_mesh(bpy, table):
    table.write_text("x,y,z,sx,sy,sz,load,position,color\n0,0,0,1,1,1,2.5,7,red\n2,0,0,1,1,1,3,8,#00F\n")
    bpy.ops.scenetally.import_wall(filepath=str(table))
    mesh = bpy.data.objects["Wall"].data
    assert [item.value for item in mesh.attributes["load"].data] == [2.5] * 6 + [3] * 6
    assert [item.value for item in mesh.attributes["table_position"].data] == [7] * 6 + [8] * 6
    colors = [tuple(item.color) for item in mesh.color_attributes.active_color.data]
    assert colors == [(1, 0, 0, 1)] * 8 + [(0, 0, 1, 1)] * 8
    assert "color" in [getattr(node, "attribute_name", "") for node in mesh.materials[0].node_tree.nodes]


@pytest.mark.parametrize("mode", ["OBJECT", "EDIT"])
def test_importing_again_replaces_only_the_mesh(bpy, wall, mode):
    wall.data.materials[0] = bpy.data.materials.new("Mine")
    wall["mine"] = 1
    bpy.ops.object.mode_set(mode=mode)
    bpy.ops.scenetally.import_wall(filepath=str(EXAMPLES / "bricks.csv"))
    assert (bpy.data.objects.keys(), bpy.data.meshes.keys()) == (["Wall"], ["Wall"])
    assert (len(wall.data.polygons), wall.data.materials.keys(), wall["mine"]) == (600, ["Mine"], 1)


def reimport(bpy, table, *, colored):
    """Gives the remarks that the Wall panel shows."""
    table.write_text("x,y,z,sx,sy,sz" + ",color" * colored + "\n0,0,0,1,1,1" + ",red" * colored)
    bpy.ops.scenetally.import_wall(filepath=str(table))
    return bpy.data.objects["Wall"]["scenetally_wall_remarks"]


@pytest.mark.parametrize("copied", [False, True])
@pytest.mark.parametrize(
    "edit",
    [
        lambda material: setattr(material, "name", "My Brick"),
        lambda material: setattr(material, "diffuse_color", (0, 0, 1, 1)),
        lambda material: material.node_tree.nodes.new("ShaderNodeTexNoise"),
        lambda material: material.node_tree.links.remove(material.node_tree.links[0]),
        lambda material: setattr(material.node_tree.nodes["Bump"].inputs["Strength"], "default_value", 1),
        lambda material: setattr(material.node_tree.nodes["Color Ramp"].color_ramp.elements[0], "color", (0, 0, 1, 1)),
    ],
)
def test_an_edited_brick_material_is_the_users(bpy, wall, table, edit, copied):
    mine = wall.data.materials[0] = wall.data.materials[0].copy() if copied else wall.data.materials[0]
    edit(mine)
    assert "material" not in reimport(bpy, table, colored=False)
    assert f"{mine.name!r} is kept" in reimport(bpy, table, colored=True)
    assert list(wall.data.materials) == [mine]
    bpy.ops.scenetally.import_wall(filepath=str(EXAMPLES / "bricks.csv"), name="Other")
    assert bpy.data.objects["Other"].data.materials[0] != mine


def test_an_unedited_material_follows_the_tables_colours(bpy, wall, table, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "wall.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "wall.blend"))
    for colored, name in ((True, "Colored Brick"), (False, "Brick")):
        assert "material" not in reimport(bpy, table, colored=colored)
        assert bpy.data.objects["Wall"].data.materials.keys() == [name]
    assert bpy.data.materials.keys() == ["Brick", "Colored Brick"]


def test_faces_keep_their_slots_and_what_is_lost_is_named(bpy, wall, table):
    wall.data.materials.append(bpy.data.materials.new("Glazed"))
    slots = [0, 1, 1] * 24
    wall.data.polygons.foreach_set("material_index", slots)
    bpy.ops.scenetally.import_wall(filepath=str(table))
    assert ([face.material_index for face in wall.data.polygons], wall["scenetally_wall_remarks"]) == (slots, "")
    wall.data.uv_layers.new(name="Mine")
    wall.vertex_groups.new(name="Top")
    remarks = reimport(bpy, table, colored=False)
    assert "every face now has the first material slot" in remarks
    assert "does not have the UV map 'Mine', the vertex group 'Top'." in remarks


def test_a_report_replaces_only_a_report(bpy, wall, table, tmp_path):
    bpy.ops.wm.save_as_mainfile(filepath=str(blend := tmp_path / "open.blend"))
    (settings := tmp_path / "settings.json").write_text('{"passed": true}')
    for path in (table, blend, settings):
        before = path.read_bytes()
        with pytest.raises(RuntimeError, match="not a report"):
            bpy.ops.scenetally.check_wall(report_path=str(path))
        with pytest.raises(RuntimeError, match="not a report"):
            bpy.ops.scenetally.save_report(filepath=str(path), subject="wall")
        assert path.read_bytes() == before
    (report := tmp_path / "report").touch()
    for _ in range(2):
        bpy.ops.scenetally.check_wall(report_path=str(report))
        assert json.loads(report.read_text())["passed"]


def test_a_refused_import_changes_nothing(bpy, wall, table):
    add_object(bpy, "Mine", bpy.data.meshes.new("Mine"))
    for name, message in (("Mine", "already an object named 'Mine'"), ("", "name must be"), ("w" * 64, "name must be")):
        with pytest.raises(RuntimeError, match=message):
            bpy.ops.scenetally.import_wall(filepath=str(table), name=name)
    with bpy.context.temp_override(scene=bpy.data.scenes.new("Other")), pytest.raises(RuntimeError, match="has a wall"):
        bpy.ops.scenetally.import_wall(filepath=str(table))
    table.write_text(f"{HEADER}\n0,0,0,0,0,0,1,1,0")
    with pytest.raises(RuntimeError, match="line 2, column sz"):
        bpy.ops.scenetally.import_wall(filepath=str(table))
    assert {mesh.name: len(mesh.polygons) for mesh in bpy.data.meshes} == {"Mine": 0, "Wall": 72}


def test_import_can_be_undone(bpy, table):
    bpy.ops.ed.undo_push()
    bpy.ops.scenetally.import_wall("EXEC_DEFAULT", True, filepath=str(table))
    assert "UNDO" in bpy.ops.scenetally.import_wall.bl_options
    bpy.ops.ed.undo_push()
    while bpy.ops.ed.undo.poll():
        bpy.ops.ed.undo()
    assert bpy.data.objects.keys() == []


def test_the_check_remembers_the_table_and_its_units(bpy, table, run_check):
    table.write_text(f"{HEADER}\n1000,0,0,0,0,30,200,100,50")
    bpy.ops.scenetally.import_wall(filepath=str(table), length_unit="mm", angle_unit="deg")
    assert failed(run_check()) == failed(run_check(filepath=str(table))) == []
    assert failed(run_check(length_unit="cm")) == ["centers"]


def test_a_failed_check_raises_and_still_writes_its_report(bpy, wall, tmp_path):
    wall.modifiers.new("Bevel", "BEVEL")
    with pytest.raises(RuntimeError, match="1 of 11 checks failed: modifiers"):
        bpy.ops.scenetally.check_wall(report_path=str(tmp_path / "report.json"))
    assert json.loads((tmp_path / "report.json").read_text())["passed"] is False


def test_object_warns_of_other_meshes_and_fails_on_a_twin(bpy, wall, run_check):
    other = add_object(bpy, "Floor", bpy.data.meshes.new("Floor"))
    assert (run_check()["object"].status, run_check(literal=True)["object"].status) == ("warn", "fail")
    other.name = "Wall.001"
    assert (failed(run_check()), run_check()["object"].findings[0].objects) == (["object"], ("Wall.001",))


def test_with_no_wall_the_rest_is_skipped(bpy, table, run_check):
    with pytest.raises(RuntimeError, match="no imported wall"):
        run_check()
    add_object(bpy, "Wall")
    report = run_check(filepath=str(table))
    assert [check.status for check in report.checks] == ["pass", "fail", *["skip"] * 9]
    assert "not a mesh" in report["object"].message


def test_an_empty_mesh_fails_and_cannot_be_exported(bpy, wall, run_check, tmp_path):
    wall.data.clear_geometry()
    assert failed(run_check()) == ["faces", "vertices", "islands", "centers"]
    with pytest.raises(RuntimeError, match="empty"):
        bpy.ops.scenetally.export_wall(filepath=str(tmp_path / "out.csv"))


@pytest.mark.parametrize(
    "settings",
    [
        {"location": (0, 0, 1e-4)},
        {"rotation_euler": (1e-4, 0, 0)},
        {"scale": (1, 1.0001, 1)},
        {"delta_location": (1e-4, 0, 0)},
        {"delta_rotation_euler": (0, 1e-4, 0)},
        {"delta_scale": (1.0001, 1, 1)},
        {"location": (1, 0, 0), "delta_location": (-1, 0, 0)},
        {"rotation_mode": "QUATERNION", "rotation_quaternion": (1, 1e-4, 0, 0)},
        {"rotation_mode": "AXIS_ANGLE", "rotation_axis_angle": (1e-4, 0, 0, 1)},
    ],
    ids=" ".join,
)
def test_any_transform_fails(wall, run_check, settings):
    for name, value in settings.items():
        setattr(wall, name, value)
    assert failed(run_check()) == ["transform"]


@pytest.mark.parametrize("hidden", [False, True])
def test_a_parent_counts_only_if_it_moves_the_wall(bpy, wall, run_check, hidden):
    wall.parent = add_object(bpy, "Parent")
    wall.hide_viewport = wall.parent.hide_viewport = hidden
    assert failed(run_check()) == []
    wall.parent.location.x = 1
    assert failed(run_check()) == ["transform", "centers"]
    wall.matrix_parent_inverse = wall.parent.matrix_basis.inverted()
    assert failed(run_check()) == []


def test_bricks_are_measured_in_the_world(wall, run_check):
    for vertex in wall.data.vertices:
        vertex.co.x *= -1
    wall.data.flip_normals()
    wall.scale.x = -1
    assert failed(run_check()) == ["transform"]


def test_edits_are_seen_in_edit_mode(bpy, wall, run_check):
    import bmesh

    bpy.ops.object.mode_set(mode="EDIT")
    assert failed(run_check()) == []
    edited = bmesh.from_edit_mesh(wall.data)
    bmesh.ops.delete(edited, geom=list(edited.verts)[16:24])
    assert lines_of(run_check()["centers"]) == [4]
    assert (wall.mode, bpy.data.meshes.keys()) == ("EDIT", ["Wall"])


def test_a_wall_of_joined_cubes_passes_and_exports(bpy, table, run_check, tmp_path):
    for row in np.loadtxt(table, delimiter=",", skiprows=1):
        bpy.ops.mesh.primitive_cube_add(size=1, location=row[:3], rotation=row[3:6], scale=row[6:])
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.join()
    bpy.ops.object.transform_apply()
    bpy.context.object.name = "Wall"
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.mesh.sort_elements(type="RANDOMIZE", elements={"VERT", "EDGE", "FACE"})
    assert failed(run_check(filepath=str(table), tolerance=1e-4)) == []
    bpy.ops.scenetally.export_wall(filepath=str(tmp_path / "out.csv"))
    assert failed(run_check(filepath=str(tmp_path / "out.csv"), tolerance=1e-4)) == []

    bpy.ops.mesh.primitive_cone_add(vertices=4, location=(50, 0, 0))
    exported = (tmp_path / "out.csv").read_text()
    with pytest.raises(RuntimeError, match=r"island 13, at \(50, 0, 0\), has 5 vertices, not 8"):
        bpy.ops.scenetally.export_wall(filepath=str(tmp_path / "out.csv"))
    assert (tmp_path / "out.csv").read_text() == exported


@pytest.mark.parametrize(
    "change",
    [
        lambda wall: setattr(wall.data.vertices[5].co, "z", 99),
        lambda wall: setattr(wall.location, "z", 1),
        lambda wall: setattr(wall, "name", "Other"),
        lambda wall: wall.data.flip_normals(),
        lambda wall: wall.modifiers.new("Bevel", "BEVEL"),
    ],
)
def test_a_report_goes_stale_when_the_wall_changes(bpy, wall, run_check, change):
    from scenetally.addon.blender.wall.report import changed_since_report

    run_check()
    add_object(bpy, "An empty is of no concern")
    assert not changed_since_report(bpy.context.scene)
    change(wall)
    assert changed_since_report(bpy.context.scene)
