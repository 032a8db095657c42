"""A family that one file defines works everywhere, with no other edit."""

import json
from pathlib import Path

import pytest
from dataset_runs import SMALL, lines_of, statuses

TOY = Path(__file__).parents[1] / "support/toy_family.py"
REQUEST = ("--plugin", TOY, "--task", "shelf.count", *SMALL, "--set", "radius=0.3", "--samples", 3, "--workers", 1)


def test_it_is_listed_generated_and_verified(cli, tmp_path):
    listing = cli("list", "--plugin", TOY)[1]
    assert all(words in listing for words in ("Shelf: Balls on a shelf", "The radius of a ball", "oak_shelf"))
    assert cli("generate", "-o", tmp_path, *REQUEST)[0] == 0
    for record in map(json.loads, lines_of(tmp_path)):
        assert (record["trace"]["radius"], record["answer_gt"]["value"]) == (0.3, len(record["trace"]["objects"]))
        assert record["scene_variant"].replace("_", " ") in record["prompt"]
    assert statuses(tmp_path) == {}
    assert "from 0.2 to 0.45" in cli("generate", "-o", tmp_path, "--task", "shelf.count", "--set", "radius=2")[2]


def test_it_opens_in_blender_and_has_its_controls_in_the_sidebar(bpy, cli, tmp_path):
    from scenetally.addon.blender.ui.thumbnails import picture
    from scenetally.operators.controls import controls, option_words

    ops = bpy.ops.scenetally
    assert cli("generate", "-o", tmp_path / "set", *REQUEST)[0] == 0
    ops.load_plugin(filepath=str(TOY))
    settings = bpy.context.scene.scenetally
    assert (settings.family, settings.task) == ("shelf", "shelf.count")
    assert {"count", "min_visible", "variant", "radius"} <= {option.name for option in controls(settings)}
    assert picture("shelf", "variant", "auto")[..., :3].std() > 5
    settings.variant, settings.use_radius, settings.radius = "birch_shelf", True, 0.35
    assert option_words(settings) == ["variant=birch_shelf", "radius=0.35"]

    ops.open_sample(directory=str(tmp_path / "set"), index=1)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "shelf.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "shelf.blend"))
    assert ops.check_scene() == {"FINISHED"}
    bpy.data.objects["Ball 1"].location.z += 0.2
    with pytest.raises(RuntimeError, match="Objects off their support"):
        ops.check_scene()
