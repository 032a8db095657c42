"""Colour by a column, and the slider for the build order."""

import pytest


@pytest.fixture
def settings(bpy, tmp_path):
    rows = "".join(f"\n{2 * x},0,0,1,1,1,{'ab'[x % 2]}" for x in range(20))
    (tmp_path / "wall.csv").write_text("x,y,z,sx,sy,sz,type" + rows)
    bpy.ops.scenetally.import_wall(filepath=str(tmp_path / "wall.csv"))
    return bpy.context.scene.scenetally_wall


def shown_colors(bpy):
    """The colour of each brick that the preview draws."""
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        if instance.is_instance:
            mesh = instance.object.data
            return [tuple(mesh.materials[face.material_index].diffuse_color) for face in mesh.polygons][::6]
    return []


def labels(bpy):
    from scenetally.addon.blender.wall.preview import legend

    return [label for label, _ in legend(bpy.context.scene)]


def test_the_preview_colours_and_hides_bricks_while_every_check_passes(bpy, settings):
    settings.color_by, settings.laid = "type", 25
    first, second, *_ = colors = shown_colors(bpy)
    assert (colors, first != second, labels(bpy)) == ([first, second, first, second, first], True, ["a", "b"])
    bpy.ops.scenetally.reload_wall()
    assert (shown_colors(bpy), bpy.data.objects["Wall"].modifiers.keys()) == (colors, [])
    assert bpy.ops.scenetally.check_wall(literal=True) == {"FINISHED"}
    settings.color_by, settings.laid = "x", 100
    assert (len(set(shown_colors(bpy))), labels(bpy)[0]) == (10, "0 to 2")


def test_nothing_is_left_of_it_afterwards(bpy, settings):
    def state():
        wall, data = bpy.data.objects["Wall"], bpy.data
        kinds = (data.objects, data.curves, data.materials, data.node_groups, wall.data.attributes, wall)
        return wall.display_type, [sorted(kind.keys()) for kind in kinds]

    before = state()
    settings.color_by, settings.laid = "course", 50
    settings.color_by, settings.laid = "", 100
    assert state() == before
    settings.color_by = "typo"
    assert (state(), "Did you mean 'type'" in settings.preview_problem) == (before, True)


def test_the_schedule_counts_the_bricks_in_the_scene(bpy, settings, tmp_path):
    bpy.ops.scenetally.schedule_wall(by="type", density=2, filepath=str(tmp_path / "out.csv"))
    assert (tmp_path / "out.csv").read_text().splitlines()[1:] == ["a,10,10,20", "b,10,10,20"]
