"""The steps of a variation, in this process."""

import json

import numpy as np
import pytest
from artist_scenes import add, crates, room, scatter, workshop
from scenetally import InputError
from scenetally.addon.dataset.format.engine import Engine
from scenetally.addon.dataset.format.recipe import Recipe


def save(bpy, path, **settings):
    bpy.ops.wm.save_as_mainfile(filepath=str(path), **settings)
    return path


def prepared(path, *vary, pack=False):
    from scenetally.addon.blender.variations.source import prepare

    (path.parent / "run").mkdir(exist_ok=True)
    return prepare(path, path.parent / "run/copy.blend", vary, pack=pack)


def variations(path, vary, count, engine="draft"):
    """Give the first record and the image of each of a file's first pictures."""
    from scenetally.addon.blender.variations.picture import make_variation
    from scenetally.addon.blender.variations.source import open_copy

    source, _ = prepared(path, *vary)
    recipe = Recipe(["custom.count"], 0, engine, "fast", {}, False, scene=source)
    for number in range(count):
        opened = open_copy(path.parent / "run/copy.blend", source)
        sample = make_variation(*opened, recipe, number * len(source["classes"]), Engine(engine, device="cpu"))[0]
        yield json.loads(sample.line), next(iter(sample.files.values()))


def arrayed(bpy):
    brick = add(bpy, "cube", "Bricks", (0.6, 0.1, 0.1), size=0.5, location=(-1.25, 0, 0.25))
    brick.modifiers.new("Array", "ARRAY").count = 6
    return {"object": "Bricks"}


def scattered(realize):
    return lambda bpy: {"object": scatter(bpy, realize=realize).name, "per": "instance"}


def keyed(bpy):
    for crate in crates(bpy):
        crate.keyframe_insert("hide_render")
        crate.location.x /= 2
    return {"collection": "Crates"}


def from_a_source(bpy):
    """The scattered object is in view too, and the scatter is moved and shows only in renders."""
    mat, source = scatter(bpy), add(bpy, "cube", "Rock", (1, 0, 0), "Rocks", size=0.25, location=(2.2, 0, 0.2))
    mat.location.x, mat.rotation_euler.z, mat.hide_viewport = -0.3, 0.2, True
    tree = mat.modifiers[0].node_group
    info = tree.nodes.new("GeometryNodeObjectInfo")
    info.inputs["Object"].default_value, info.inputs["As Instance"].default_value = source, True
    tree.links.new(info.outputs["Geometry"], tree.nodes["Instance on Points"].inputs["Instance"])
    return {"collection": "Rocks"}


def under_a_root(bpy):
    bpy.ops.object.empty_add()
    root = bpy.context.object
    for number in range(4):
        add(bpy, "monkey", "Head", (1, 0, 0), size=0.5, location=(number - 1.5, 0, 0.3)).parent = root
    return {"object": root.name, "per": "child"}


@pytest.mark.parametrize("build", [arrayed, scattered(False), scattered(True), keyed, from_a_source, under_a_root])
def test_presence_takes_out_whole_objects_and_moves_no_other(bpy, tmp_path, build):
    from scenetally.addon.blender.samples.sample_scene import stored_snapshot

    scene = room(bpy, size=(128, 128))
    bpy.ops.scenetally.label_scene(**build(bpy))
    everything = {str((obj["location"], obj["dimensions"])) for obj in stored_snapshot(scene).objects}
    records = [record for record, _ in variations(save(bpy, tmp_path / "a.blend"), ["presence"], 3)]
    for record in records:
        assert {str((obj["location"], obj["dimensions"])) for obj in record["trace"]["objects"]} <= everything
        assert record["answer_gt"]["value"] == len(everything) - record["trace"]["variation"]["left_out"]
    assert len({record["answer_gt"]["value"] for record in records}) > 1


def test_objects_that_cannot_be_taken_out_are_named(bpy, tmp_path):
    room(bpy, size=(64, 64))
    grid = add(bpy, "plane", "Grid", (1, 1, 1))
    grid.instance_type = "VERTS"
    add(bpy, "cube", "Peg", (1, 0, 0), "Pegs", size=0.3).parent = grid
    bpy.ops.scenetally.label_scene(collection="Pegs")
    source, notes = prepared(save(bpy, tmp_path / "a.blend"))
    assert (source["vary"], "cannot be taken out one by one" in notes[0]) == (["camera", "lights"], True)
    with pytest.raises(InputError, match=r"Every picture would be the same.*nothing is animated"):
        prepared(tmp_path / "a.blend", "presence", "frame")


@pytest.mark.parametrize("lens", ["PERSP", "ORTHO"])
def test_a_rigged_camera_moves_as_chosen(bpy, tmp_path, lens):
    scene = room(bpy, size=(128, 96))
    scene.camera.data.type, scene.camera.data.shift_x = lens, 0.1
    scene.camera.constraints.new("TRACK_TO").target = crates(bpy)[0]
    scene.camera.data.keyframe_insert("lens")
    scene.timeline_markers.new("Shot").camera = scene.camera
    for number, crate in enumerate(bpy.data.collections["Crates"].objects):
        crate.location = number - 1, 0, 0.25
    bpy.ops.scenetally.label_scene(collection="Crates")
    traces = [record["trace"] for record, _ in variations(save(bpy, tmp_path / "a.blend"), ["camera"], 3)]
    assert len({str(trace["camera"]["world_to_camera"]) for trace in traces}) == 3
    assert [(len(trace["objects"]), trace["variation"]["doubts"]) for trace in traces] == [(3, {})] * 3


@pytest.mark.parametrize("engine", ["draft", "cycles"])
def test_lights_change_the_picture_and_no_label(bpy, tmp_path, engine):
    (one, first), (other, second) = variations(
        workshop(bpy, tmp_path / "a.blend", size=(48, 48)), ["lights"], 2, engine
    )
    assert (first != second, one["trace"]["objects"]) == (True, other["trace"]["objects"])


def test_a_simulation_is_played_up_to_the_frame(bpy, tmp_path):
    scene = room(bpy, size=(64, 64))
    add(bpy, "cube", "Crate", (1, 0, 0), "Crates", size=0.5, location=(0, 0, 1.5))
    bpy.ops.rigidbody.object_add()
    scene.frame_end = 8
    bpy.ops.scenetally.label_scene(collection="Crates")
    traces = [record["trace"] for record, _ in variations(save(bpy, tmp_path / "a.blend"), ["frame"], 4)]
    frames, heights = np.array([(each["variation"]["frame"], each["objects"][0]["location"][2]) for each in traces]).T
    assert heights == pytest.approx(1.5 - 9.81 / 2 * ((frames - 1) / 24) ** 2, abs=0.03)


def textured(bpy, folder):
    picture = bpy.data.images.new("Wood", 2, 2)
    picture.save(filepath=str(folder / "wood.png"))
    node = bpy.data.materials["Mat"].node_tree.nodes.new("ShaderNodeTexImage")
    node.image = bpy.data.images.load(str(folder / "wood.png"))


def test_the_digest_follows_the_content_and_not_the_saving(bpy, tmp_path):
    from scenetally.addon.blender.variations.contents import digest_of

    workshop(bpy, tmp_path / "a.blend", size=(32, 32))
    textured(bpy, tmp_path)
    original = prepared(save(bpy, tmp_path / "a.blend"), "camera")[0]["digest"]
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "a.blend"))
    bpy.context.view_layer.objects.active = bpy.data.objects["Room"]
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="INVERT")
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.object.select_all(action="INVERT")
    bpy.data.node_groups["Scatter"].nodes[0].location.x += 50
    bpy.data.meshes.new("Unused").use_fake_user = True
    bpy.context.scene.scenetally_dataset.samples, bpy.context.scene.cursor.location.x = 7, 1
    (tmp_path / "other").mkdir()
    assert prepared(save(bpy, tmp_path / "other/b.blend", compress=True), "camera")[0]["digest"] == original

    data, objects, scene = bpy.data, bpy.data.objects, bpy.context.scene
    shader = data.materials["Mat"].node_tree.nodes["Principled BSDF"]
    edits = [
        lambda: setattr(objects["Room"].data.vertices[0].co, "x", 2),
        lambda: setattr(objects["Room"].data.uv_layers[0].data[0].uv, "x", 0.3),
        lambda: objects["Mat"].vertex_groups.new(name="Density"),
        lambda: objects["Mat"].vertex_groups[0].add([0], 0.5, "REPLACE"),
        lambda: objects["Room"].data.flip_normals(),
        lambda: data.materials["Mat"].node_tree.nodes.new("ShaderNodeRGBCurve"),
        lambda: data.materials["Mat"].node_tree.nodes[-1].mapping.curves[0].points.new(0.3, 0.6),
        lambda: setattr(objects["Room"].location, "x", 1),
        lambda: setattr(objects["Crate 0"], "hide_render", True),
        lambda: setattr(data.lights[0], "energy", 1),
        lambda: setattr(shader.inputs["Roughness"], "default_value", 0.1),
        lambda: data.node_groups["Scatter"].links.remove(data.node_groups["Scatter"].links[1]),
        lambda: objects["Crate 1"].keyframe_insert("location", frame=5),
        lambda: setattr(scene.view_layers[0].layer_collection.children["Crates"], "holdout", True),
        lambda: setattr(scene.view_settings, "exposure", 1),
        lambda: (tmp_path / "wood.png").write_bytes((tmp_path / "wood.png").read_bytes() + b"."),
    ]
    digests = [digest_of(scene)]
    for number, edit in enumerate(edits):
        edit()
        digests.append(digest_of(scene))
        assert digests[-1] != digests[-2], number


def test_a_copy_for_a_cluster_needs_no_other_file(bpy, tmp_path):
    from scenetally.addon.blender.variations.source import open_copy

    add(bpy, "cube", "Bench", (1, 1, 1), location=(0, 5, 0))
    library = save(bpy, tmp_path / "props.blend")
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    workshop(bpy, tmp_path / "a.blend", size=(32, 32))
    textured(bpy, tmp_path)
    with bpy.data.libraries.load(str(library), link=True) as (_, wanted):
        wanted.objects = ["Bench"]
    bpy.context.scene.collection.objects.link(wanted.objects[0])
    source, _ = prepared(save(bpy, tmp_path / "a.blend"), "camera", pack=True)
    for path, cause in (
        (library, r"props\.blend, where it is not found"),
        (tmp_path / "wood.png", r"wood\.png is missing"),
    ):
        path.unlink()
        with pytest.raises(InputError, match=cause):
            prepared(tmp_path / "a.blend")
    scene, _ = open_copy(tmp_path / "run/copy.blend", source)
    assert scene.objects["Bench"].library is None
    assert (len(scene.objects["Bench"].data.vertices), tuple(bpy.data.images["wood.png"].size)) == (8, (2, 2))
    with pytest.raises(InputError, match=r"this run has 3\.6"):
        open_copy(tmp_path / "run/copy.blend", source | {"blender": "3.6"})


def test_a_file_without_labels_is_refused(bpy, tmp_path):
    room(bpy)
    with pytest.raises(InputError, match="Use Label My Scene"):
        prepared(save(bpy, tmp_path / "a.blend"))
