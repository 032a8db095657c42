"""Layers and JPEG images through `generate`, its workers, the sidebar's operators and the exports."""

import io
import json
from dataclasses import asdict

import numpy as np
import pytest
from dataset_runs import edit_record, files_of, lines_of, report_of, set_lines, statuses
from PIL import Image, JpegImagePlugin
from scenetally.addon.dataset.format.jpeg import BrokenJpeg, jpeg_size
from scenetally.addon.dataset.format.outputs import jpeg_by_pillow
from scenetally.addon.dataset.generate import cluster
from scenetally.addon.dataset.generate.worker import Job, WorkerResult
from scenetally.addon.dataset.store.dataset import Dataset
from scenetally.addon.png import encode_image

LAYER_FOLDERS = ("depth/", "normal/", "amodal/")


def layer_files(folder):
    return {path: content for path, content in files_of(folder).items() if path.startswith(LAYER_FOLDERS)}


def test_the_recipe_and_the_records_name_the_outputs(with_layers, pristine):
    dataset = Dataset.open(with_layers)
    recipe, (image,) = dataset.info["recipe"], dataset.record(1)["images"]
    assert (recipe["layers"], recipe["image_format"]) == (["depth", "normal", "amodal"], "jpeg")
    assert (image["format"], image["path"]) == ("jpeg", "images/0000/0000001.jpg")
    assert Image.open(with_layers / image["path"]).format == "JPEG"
    assert (len(layer_files(with_layers)), statuses(with_layers)) == (12, {})
    assert not {"layers", "image_format"} & Dataset.open(pristine).info["recipe"].keys()


def test_resuming_repairing_and_extending_give_the_same_files(generate, layered, with_layers):
    assert (
        "0 made now, 4 already there"
        in generate(outputs=("--layers=amodal,normal", "--layers=depth", "--image-format=JPG"))[1]
    )
    set_lines(layered, lines_of(layered)[:3])
    (layered / "depth/0000/0000000.png").unlink()
    (layered / "amodal/0000/0000001.json").write_text("{}")
    (layered / "normal/0000/.partial-1.png").touch()
    assert "3 made now, 1 already there" in generate()[1]
    assert files_of(layered) == files_of(with_layers)
    (layered / "checksums.bin").unlink()
    assert "1 made now, 4 already there" in generate("--samples", 5)[1]
    assert (len(layer_files(layered)), statuses(layered)) == (15, {})


@pytest.mark.parametrize(
    ("outputs", "refusal", "hint"),
    [
        (
            ("--image-format=jpeg",),
            "--layers is depth,normal,amodal there and none here",
            "--layers depth,normal,amodal",
        ),
        (("--layers=depth,normal,amodal",), "--image-format is jpeg there and png here", "--image-format jpeg"),
    ],
)
def test_other_outputs_are_refused_and_the_same_recover_a_lost_description(
    generate, layered, with_layers, outputs, refusal, hint
):
    status, _, error = generate(outputs=outputs)
    assert (status, refusal in error, hint in error) == (2, True, True)
    (layered / "dataset.json").unlink()
    status, _, error = generate(outputs=outputs)
    assert (status, f"was made with {hint}" in error) == (2, True)
    assert generate()[0] == 0
    assert files_of(layered) == files_of(with_layers)


@pytest.mark.parametrize(("flag", "hint"), [("--layers=dept", "'depth'"), ("--image-format=webp", "png, jpeg")])
def test_unknown_outputs_are_refused(generate, tmp_path, flag, hint):
    status, _, error = generate(outputs=[flag], folder=tmp_path / "new")
    assert (status, hint in error, (tmp_path / "new").exists()) == (2, True, False)


def test_a_job_as_dask_sends_it_gives_the_same_files_with_numpy(with_layers, monkeypatch):
    monkeypatch.setenv("SCENETALLY_BACKEND", "numpy")
    job = Job(Dataset.open(with_layers).info["recipe"], "auto", index=2)
    try:
        made = WorkerResult(*cluster.work("layers", asdict(job))).outcome(2)
    finally:
        cluster.shut_down("layers")
    assert json.loads(made.line)["layers"] == Dataset.open(with_layers).record(2)["layers"]
    expected = {path: content for path, content in layer_files(with_layers).items() if "0000002" in path}
    assert {path: made.files[path] for path in expected} == expected


def test_cycles_gives_the_same_layers_as_the_draft(bpy, generate, with_layers, tmp_path):
    folder = tmp_path / "cycles"
    assert generate("--engine", "cycles", "--device", "cpu", "--samples", 1, folder=folder)[0] == 0
    assert len(layer_files(folder).items() & layer_files(with_layers).items()) == 3
    assert statuses(folder) == {}


def test_the_operators_take_layers_and_a_format(bpy, tmp_path):
    folder, operators = tmp_path / "set", bpy.ops.scenetally
    request = {"directory": str(folder), "engine": "draft", "layers": "depth", "image_format": "jpeg"}
    assert operators.generate_dataset(**request, samples=1, size="256x256", workers=1) == {"FINISHED"}
    operators.generate_fixture(seed=5, size="256x256")
    operators.save_sample(directory=str(folder), engine="draft", layers="amodal")
    records = list(Dataset.open(folder).records())
    assert [(list(each["layers"]), each["images"][0]["format"]) for each in records] == [(["depth"], "jpeg")] * 2
    assert statuses(folder) == {}


@pytest.mark.parametrize("lens", ["PERSP", "ORTHO"])
def test_a_users_own_scene_with_a_floor_to_the_horizon(bpy, tmp_path, lens):
    scene = bpy.context.scene
    scene.render.resolution_x, scene.render.resolution_y = 160, 120
    for place in ((0, 0, 1), (1, 3, 1), (-3.5, 0, 1)):
        bpy.ops.mesh.primitive_monkey_add(location=place)
        bpy.ops.object.transform_apply()
    monkeys = bpy.data.collections.new("Monkeys")
    scene.collection.children.link(monkeys)
    for each in list(scene.objects):
        monkeys.objects.link(each)
    bpy.ops.mesh.primitive_plane_add(size=4000)
    bpy.ops.object.camera_add(location=(0, -10, 2), rotation=(1.5, 0, 0))
    scene.camera = bpy.context.object
    scene.camera.data.type = lens
    bpy.ops.scenetally.label_scene(collection="Monkeys", noun="monkey")
    bpy.ops.scenetally.save_sample(directory=str(tmp_path), engine="draft", layers="depth,normal,amodal")
    assert statuses(tmp_path) == {}
    entries = Dataset.open(tmp_path).record(0)["layers"]
    units, colors = (np.asarray(Image.open(tmp_path / entries[name]["path"])) for name in ("depth", "normal"))
    assert (units[0, 0] == 0) == (lens == "PERSP")
    assert np.array_equal(units > 0, colors.any(axis=2))
    assert 8.5 < entries["depth"]["object_range"][0] < 9.5
    assert (units.max() * entries["depth"]["scale"] > 100) == (lens == "PERSP")


def assert_true_colors(encode):
    """Stripes one pixel wide lose their colours in a JPEG with chroma subsampling."""
    pixels = np.zeros((37, 50, 3), np.uint8)
    pixels[:, ::2], pixels[:, 1::2], pixels[:9] = (200, 30, 30), (30, 60, 200), (240, 220, 40)
    for picture in (pixels, encode_image(pixels)):
        content = encode(picture)
        image = Image.open(io.BytesIO(content))
        assert (jpeg_size(content), JpegImagePlugin.get_sampling(image)) == ((50, 37), 0)
        assert [marker for marker, _ in image.applist] == ["APP0"]
        assert np.abs(np.asarray(image).astype(int) - pixels).max() <= 14


def test_pillow_keeps_colors_and_writes_no_metadata():
    assert_true_colors(jpeg_by_pillow)


def test_blender_keeps_colors_and_writes_no_metadata(bpy):
    from scenetally.addon.blender.render.jpeg import jpeg_by_blender

    assert_true_colors(jpeg_by_blender)
    assert not bpy.data.images


def test_a_damaged_jpeg_fails(layered):
    paths = sorted(layered.glob("images/*/*"))
    content = paths[0].read_bytes()
    paths[0].write_bytes(content[:-100])
    paths[1].write_bytes(content)
    paths[2].write_bytes(jpeg_by_pillow(np.zeros((8, 9, 3), np.uint8)))
    paths[3].write_bytes(encode_image(np.zeros((8, 9, 3), np.uint8)))
    (failed,) = report_of(layered).failed
    for found, phrase in zip(failed.findings, ("cut short", "sha256", "is 9x8", "not a JPEG"), strict=True):
        assert phrase in found.message
    for broken in (b"\xff\xd8\xff\xd9", content[:30] + content[-2:], b"\xff\xd8\xff\xda\x00\x02\xff\xd9"):
        with pytest.raises(BrokenJpeg, match="damaged header"):
            jpeg_size(broken)
    edit_record(layered, 0, lambda record: record["images"][0].update(format="gif"))
    assert statuses(layered)["records"] == "fail"


def test_exports_keep_the_jpeg_files(cli, with_layers, tmp_path):
    content = (with_layers / "images/0000/0000000.jpg").read_bytes()
    parquet = pytest.importorskip("pyarrow.parquet")
    for name in ("coco", "yolo", "parquet", "verl"):
        assert cli("export", with_layers, "--format", name, "-o", tmp_path / name, "--val-fraction", 0)[0] == 0
    listed = json.loads((tmp_path / "coco/annotations.json").read_text())["images"][0]["file_name"]
    assert (listed[-4:], (tmp_path / "coco" / listed).read_bytes()) == (".jpg", content)
    assert (tmp_path / "yolo/images/train/0000000.jpg").read_bytes() == content
    assert (tmp_path / "yolo/labels/train/0000000.txt").is_file()
    for name in ("parquet", "verl"):
        (image,) = parquet.read_table(tmp_path / name / "train.parquet")["images"][0].as_py()
        assert image == {"bytes": content, "path": listed}
