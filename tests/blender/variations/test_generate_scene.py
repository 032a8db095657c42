"""`generate --scene`, from a .blend file to a dataset."""

import json
import os
import shutil
from collections import Counter

import pytest
from artist_scenes import add, crates, room, workshop
from dataset_runs import files_of, finished, generate_process, image, lines_of, statuses, wait_for
from scenetally.addon.cli.main import main

DRAFT = "--engine", "draft", "--size", "256x256"
SAMPLES = 12


def records_of(folder):
    return [json.loads(line) for line in lines_of(folder)]


def killed_and_resumed(cli, folder, *flags):
    with generate_process(folder, *flags, "--workers", 2, env=os.environ | {"TMPDIR": str(folder.parent)}) as run:
        wait_for(lambda: finished(folder), seconds=600)
        run.kill()
    done = len(finished(folder))
    status, output, error = cli("generate", "-o", folder, *DRAFT, *flags, "--workers", 1)
    assert (status, f"{done} already there" in output, "(0 made" in output) == (0, True, False), error


@pytest.fixture(scope="module")
def made(extension, tmp_path_factory):
    """A labelled file, its bytes, and the dataset that one worker makes of it. Do not change them."""
    import bpy

    folder = tmp_path_factory.mktemp("secret-project")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    script = bpy.data.texts.new("startup.py")
    script.from_string(f"open({str(folder / 'ran')!r}, 'w').close()")
    script.use_module = True
    content = workshop(bpy, folder / "shop.blend").read_bytes()
    flags = "--scene", folder / "shop.blend", *DRAFT, "--samples", SAMPLES, "--workers", 1
    assert main(["generate", "-o", str(folder / "set"), *map(str, flags)]) == 0
    return folder / "shop.blend", content, folder / "set"


def test_each_class_gives_a_record_of_a_picture_that_varies(made):
    records = records_of(made[2])
    assert statuses(made[2]) == {}
    cones, boxes = records[::2], records[1::2]
    assert [each["trace"]["operands"]["type"] for each in records] == ["cone", "crate"] * (SAMPLES // 2)
    assert [each["trace"]["picture_id"] for each in cones] == [each["trace"]["picture_id"] for each in boxes]
    for key in ("picture_id", "camera"):
        assert len({str(each["trace"][key]) for each in cones}) == len(cones)
    assert len({each["trace"]["variation"]["frame"] for each in cones}) == len(cones)
    places = Counter(tuple(obj["location"]) for each in cones for obj in each["trace"]["objects"])
    assert set(places.values()) == {1}
    assert len({each["answer_gt"]["value"] for each in cones}) >= 4
    assert {each["answer_gt"]["value"] for each in boxes} == {1, 2, 3}
    for each in boxes:
        names = {obj["name"] for obj in each["trace"]["objects"]}
        assert "Crate 0" in names or "Crate 2" not in names
        assert len(names) + each["trace"]["variation"]["left_out"] == 3


def test_the_file_is_neither_changed_nor_run_nor_named(made):
    path, content, dataset = made
    assert (path.read_bytes() == content, sorted(os.listdir(path.parent))) == (True, ["set", "shop.blend"])
    assert not [name for name, data in files_of(dataset).items() if b"secret-project" in data or b"shop.blend" in data]


def test_it_comes_out_the_same_after_a_kill_and_a_resume(cli, made, tmp_path):
    killed_and_resumed(cli, tmp_path / "set", "--scene", made[0], "--samples", SAMPLES)
    assert files_of(tmp_path / "set") == files_of(made[2])


def test_the_panel_repairs_and_extends_it_from_the_open_scene_until_that_changes(bpy, made, tmp_path):
    dataset = shutil.copytree(made[2], tmp_path / "set")
    image(dataset, 3).unlink()
    bpy.ops.wm.open_mainfile(filepath=str(made[0]), use_scripts=False)
    bpy.ops.object.select_all(action="INVERT")
    bpy.context.scene.frame_set(9)
    request = {"directory": str(dataset), "own_scene": True, "engine": "draft", "size": "256x256", "workers": 1}
    bpy.ops.scenetally.generate_dataset(**request, samples=SAMPLES + 1)
    assert (lines_of(dataset)[:-1], statuses(dataset), bpy.data.filepath) == (lines_of(made[2]), {}, str(made[0]))

    bpy.data.objects["Mat"].modifiers[0]["Socket_2"] = 5
    with pytest.raises(RuntimeError, match="the scene, its labels or a file that it uses has changed"):
        bpy.ops.scenetally.generate_dataset(**request, samples=SAMPLES + 2)
    assert len(lines_of(dataset)) == SAMPLES + 1


def test_doubts_and_repeats_are_told(bpy, cli, tmp_path):
    room(bpy)
    crates(bpy)
    add(bpy, "cube", "Screen", (1, 1, 1), size=0.4, location=(2.0, 0.1, 0.9))
    bpy.ops.scenetally.label_scene(collection="Crates", noun="crate")
    bpy.context.scene.frame_end = 2
    bpy.data.objects["Room"].keyframe_insert("location")
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    flags = "--scene", tmp_path / "a.blend", "--vary", "frame,seed", "--samples", 2, "--workers", 1, "--blend"
    status, _, error = cli("generate", "-o", tmp_path / "set", *DRAFT, *flags, "--layers", "depth")
    assert (status, statuses(tmp_path / "set")) == (0, {}), error
    for note in ("The seed cannot vary", "In 2 samples, a counted object is partly hidden", "1 of 2 pictures repeat"):
        assert note in error
    assert records_of(tmp_path / "set")[0]["trace"]["variation"]["doubts"]["visible"] >= 1
    bpy.ops.scenetally.open_sample(directory=str(tmp_path / "set"), index=1)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--vary", "camera"], "Name its file with --scene"),
        (["--scene", "a.blend", "--vary", "light"], "Did you mean 'lights'"),
        (["--scene", "a.blend", "--pairs"], "--pairs is for generated scenes"),
        (["--scene", "a.blend", "--set", "count=3"], "count is for generated scenes"),
    ],
)
def test_flags_that_do_not_fit_are_refused(cli, tmp_path, flags, cause):
    status, _, error = cli("generate", "-o", tmp_path / "set", *flags)
    assert (status, cause in error, (tmp_path / "set").exists()) == (2, True, False), error


@pytest.mark.skipif("SCENETALLY_SWEEP" not in os.environ, reason="only `make sweep` makes 200 variations")
def test_200_variations_verify_and_come_out_the_same_after_a_kill(cli, made, tmp_path):
    flags = "--scene", made[0], "--samples", 400
    assert cli("generate", "-o", tmp_path / "whole", *DRAFT, *flags, "--workers", 1)[0] == 0
    killed_and_resumed(cli, tmp_path / "resumed", *flags)
    assert (files_of(tmp_path / "resumed") == files_of(tmp_path / "whole"), statuses(tmp_path / "whole")) == (True, {})
    assert len({each["trace"]["picture_id"] for each in records_of(tmp_path / "whole")}) == 200
