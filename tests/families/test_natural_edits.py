"""Natural fixtures and carousels through Blender: checking, editing, relabelling, saving and opening."""

import pytest
from dataset_runs import statuses


def countable(bpy):
    return [each for each in bpy.context.scene.objects if "scenetally_id" in each]


@pytest.mark.parametrize(
    ("task", "options"),
    [("fixture.count", "variant=window_grid"), ("carousel.count", "object_type=key other_count=0")],
)
def test_delete_relabel_save_and_open(bpy, tmp_path, task, options):
    ops = bpy.ops.scenetally
    ops.generate_scene(task=task, seed=1, size="480x320", options=f"look=natural count=7 {options}")
    assert ops.check_scene() == {"FINISHED"}
    bpy.data.objects.remove(countable(bpy)[2])
    with pytest.raises(RuntimeError, match="The answer is now 6, not 7"):
        ops.check_scene()
    ops.relabel()
    ops.save_sample(directory=str(tmp_path), engine="draft")
    assert statuses(tmp_path) == {}
    ops.open_sample(directory=str(tmp_path), index=0)
    assert (ops.check_scene(), len(countable(bpy))) == ({"FINISHED"}, 6)
