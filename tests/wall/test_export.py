"""From a design to a table, and nothing lost on the way."""

import numpy as np
import pytest
from wall_samples import HEADER

RICH = f"""{HEADER},color,id,type,load,sku
0,0,0.5,0,0,0,1,1,1,#AA3311,007,"cut, ""4"" # wide",2.5,4006381333931
2,0,0.5,0,0,0.25,1,1,1,#0000FF,008,'=A1,0.1,4006381333932
"""
MILLIMETRES = (
    "x (mm),y (mm),z (mm),rx (deg),ry (deg),rz (deg),sx (mm),sy (mm),sz (mm)\n500,0,32.5,0,0,90,215,102.5,65\n"
)


@pytest.fixture
def load(bpy, tmp_path):
    def run(text, name="Wall", **options):
        (path := tmp_path / f"{name}.csv").write_text(text)
        bpy.ops.scenetally.import_wall(filepath=str(path), name=name, **options)
        return path

    return run


@pytest.fixture
def export(bpy, tmp_path):
    def run(path=None, **options):
        if not path:
            (path := tmp_path / "out.csv").unlink(missing_ok=True)
        bpy.ops.scenetally.export_wall(filepath=str(path), **options)
        return path.read_text()

    return run


def numbers(text):
    return np.loadtxt(text.splitlines()[1:], delimiter=",", ndmin=2)


def test_every_column_comes_back_only_when_asked_for(load, export):
    table = load(RICH)
    assert export().splitlines()[0] == HEADER
    assert export(all_columns=True) == export(table, all_columns=True) == RICH


def test_texts_follow_their_bricks_through_deleting_and_joining(bpy, load, export):
    import bmesh

    load("x,y,z,sx,sy,sz,type\n0,0,0,1,1,1,a\n2,0,0,1,1,1,b", "Other")
    load("x,y,z,sx,sy,sz,type\n4,0,0,1,1,1,c\n6,0,0,1,1,1,d")
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.join()
    bpy.ops.object.mode_set(mode="EDIT")
    edited = bmesh.from_edit_mesh(bpy.context.object.data)
    bmesh.ops.delete(edited, geom=list(edited.verts)[:8])
    assert [line[0] + line[-1] for line in export(all_columns=True).splitlines()[1:]] == ["6d", "0a", "2b"]


def test_a_moved_wall_warns_when_it_replaces_its_own_table(bpy, load, export, capfd):
    table = load(MILLIMETRES)
    export(table)
    assert "twice" not in capfd.readouterr().out
    bpy.data.objects["Wall"].location.z = 3
    export(table)
    assert "count twice" in capfd.readouterr().out


def test_a_table_keeps_its_units(load, export):
    assert export(load(MILLIMETRES)) == export(length_unit="mm", angle_unit="deg") == MILLIMETRES
    bare = f"{HEADER}\n{MILLIMETRES.splitlines()[1]}"
    assert export(load(bare, length_unit="mm", angle_unit="deg")) == MILLIMETRES


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Ring the mason", "no brick table"),
        ("note", "no brick table"),
        ("px,py,pz,l,w,h\n0,0,0,1,1,1", "no brick table"),
        (f"{HEADER}\n0,0,0,0,0,0,215,102,65", "units are in doubt"),
        (f"{HEADER}\n# agreed with the client\n0,0,0,0,0,0,1,1,1", "the text on line 2"),
        (f"{HEADER}\n0,0,0,0,0,0,1,1,1 # cut on site", "the text on line 2"),
        ("x,y,z,qw,qx,qy,qz,sx,sy,sz\n0,0,0,1,0,0,0,1,1,1", "would lose the columns 'qw'"),
    ],
)
def test_a_file_that_holds_something_else_stays(load, export, tmp_path, content, message):
    load(MILLIMETRES)
    (other := tmp_path / "notes.txt").write_text(content)
    with pytest.raises(RuntimeError, match=message):
        export(other)
    assert other.read_text() == content


def node_wall(bpy, *, realize):
    """Thirty-two bricks on a grid, each turned a little."""
    from scenetally.addon.blender.convert.nodes import add_node

    bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, 2))
    wall, tree = bpy.context.object, bpy.data.node_groups.new("Bricks", "GeometryNodeTree")
    wall.name, wall.modifiers.new("Bricks", "NODES").node_group = "Wall", tree
    tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
    grid = add_node(tree, "GeometryNodeMeshGrid", {"Size X": 7, "Size Y": 3, "Vertices X": 8, "Vertices Y": 4})
    cube = add_node(tree, "GeometryNodeMeshCube", {"Size": (0.4, 0.2, 0.1)})
    inputs = {"Points": grid.outputs[0], "Instance": cube.outputs[0], "Rotation": (0, 0, 0.3)}
    made = add_node(tree, "GeometryNodeInstanceOnPoints", inputs)
    made = add_node(tree, "GeometryNodeRealizeInstances", {0: made.outputs[0]}) if realize else made
    add_node(tree, "NodeGroupOutput", {0: made.outputs[0]})


@pytest.mark.parametrize("realize", [False, True])
def test_evaluated_exports_what_nodes_make(bpy, export, realize):
    node_wall(bpy, realize=realize)
    assert len(numbers(export())) == 1
    expected = [[x - 3.5, y - 1.5, 2, 0, 0, 0.3, 0.4, 0.2, 0.1] for x in range(8) for y in range(4)]
    np.testing.assert_allclose(numbers(export(evaluated=True)), expected, atol=2e-6)


def test_a_collection_exports_its_objects_with_their_own_axes(bpy, export):
    bpy.context.scene.collection.children.link(design := bpy.data.collections.new("Design"))
    bpy.ops.mesh.primitive_cube_add(size=1, location=(9, 9, 9))
    rows = [[place, 0, 0, 0, 0, 2, 0.4, 0.2, 0.1] for place in range(3)]
    for row in reversed(rows):
        design.objects.link(brick := bpy.data.objects.new(f"B{9 + row[0]}", bpy.context.object.data))
        brick.location, brick.rotation_euler, brick.scale = row[:3], row[3:6], row[6:]
    assert numbers(export(collection="Design")).tolist() == rows
    assert export(collection="Design", all_columns=True).splitlines()[-1].endswith(",B11")
    brick.modifiers.new("Array", "ARRAY").relative_offset_displace = (0, 0, 1.5)
    assert numbers(export(collection="Design", evaluated=True))[:, 2].tolist() == [0, 0.15, 0, 0]

    brick.parent = bpy.context.object
    brick.parent.scale.x = 2
    with pytest.raises(RuntimeError, match="skews"):
        export(collection="Design")
    with pytest.raises(RuntimeError, match="Did you mean 'Design'"):
        export(collection="design")
