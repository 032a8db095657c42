"""Textures, cut-outs, vertex colours and grain: built in Blender, rendered by Cycles, and read back."""

import io
from dataclasses import replace

import numpy as np
import pytest
from made_up_scenes import LIGHTING, card, from_above, quarters
from PIL import Image
from scenetally.addon.dataset.format.engine import Engine
from scenetally.addon.geometry.camera import Viewpoint, framing
from scenetally.addon.geometry.shapes import box, quad, sphere
from scenetally.addon.geometry.surface.material import Material
from scenetally.addon.geometry.transform import rotation, translation
from scenetally.addon.raster.draft.image import draft_image
from scenetally.addon.raster.layers import depth_map, normal_map
from scenetally.addon.raster.visibility.labels import label
from scenetally.addon.raster.visibility.view import look_at
from scenetally.addon.scenes.scene import Item, Scene
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import find_question
from scenetally.addon.tasks.sampling import sample


def built(bpy, scene):
    from scenetally.addon.blender.convert.build_scene import build_scene

    build_scene(scene, bpy.context.scene)
    return bpy.context.scene


def read_back(bpy):
    from scenetally.addon.blender.convert.read_scene import read_scene

    return read_scene(bpy.context.scene, None)


def in_cycles(target):
    from scenetally.addon.blender.render.image import render_png

    return np.asarray(Image.open(io.BytesIO(render_png(target, Engine("cycles", "best", "cpu"))))).astype(int)


def textured_scene():
    holed = card(Material(None, "matte", texture=quarters(cutout=True)))
    plain = quad(2, 0.3).of(Material("#FFFFFF", "matte"))
    fading = replace(plain, colors=np.where(plain.vertices[plain.triangles][..., :1] > 0, (0.8, 0.1, 0.1), 0.3))
    items = (
        Item("Floor", quad(20, 20).of(Material("#C0C0C0", "matte")), translation(z=-0.01)),
        Item("Card", holed, rotation(z=10), "#E0E0E0", id=1),
        Item("Strip", fading, translation(y=-1.4)),
    )
    return Scene(items, framing(box(2.2, 3, 0.1).corners, Viewpoint(0, 60, 40), 96, 96), LIGHTING)


def test_cycles_shows_the_same_texture_holes_and_vertex_colours(bpy):
    scene = textured_scene()
    difference = np.abs(in_cycles(built(bpy, scene)) - draft_image(look_at(scene))).max(axis=2)
    assert np.median(difference) < 8
    assert (difference > 40).mean() < 0.01


def test_a_textured_scene_is_read_back_from_its_file(bpy, tmp_path):
    scene = textured_scene()
    built(bpy, scene)
    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "scene.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "scene.blend"))
    again = read_back(bpy)
    assert again.find("Card").tint == "#E0E0E0"
    assert np.array_equal(again.find("Card").mesh.materials[0].texture.pixels, quarters().pixels)
    assert (label(look_at(again)).mask != label(look_at(scene)).mask).sum() <= 1
    assert np.abs(draft_image(look_at(again)).astype(int) - draft_image(look_at(scene))).mean() < 0.5


@pytest.mark.parametrize(("finish", "side"), [("wood", 0.6), ("masonry", 0.25), ("concrete", 4)])
def test_cycles_shows_the_same_grain_on_every_side(bpy, finish, side):
    def pictures(name):
        block = Item("Block", box(side, side, side).of(Material("#A09080", name)), translation(0.3, -0.2, 0.1))
        camera = framing(block.world_vertices, Viewpoint(-40, 35, 30), 96, 96)
        return Scene((block,), camera, LIGHTING)

    scene = pictures(finish)
    view = look_at(scene)
    ours, theirs = draft_image(view)[..., 0].astype(float), in_cycles(built(bpy, scene))[..., 0]
    ours -= draft_image(look_at(pictures("matte")))[..., 0]
    sides = np.where(view.face_map >= 0, view.face_map // 2, -1)
    for face in np.unique(sides)[1:]:
        inner = np.all(
            [np.roll(sides, shift, (0, 1)) == face for shift in ((2, 2), (-2, 2), (2, -2), (-2, -2))], axis=0
        )
        assert np.corrcoef(ours[inner], theirs[inner])[0, 1] > 0.75
        assert 0.6 < ours[inner].std() / theirs[inner].std() < 1.5


def test_a_model_keeps_its_texture_and_holes_through_gltf(bpy, tmp_path):
    scene = Scene(
        (Item("Card", card(Material("#FFFFFF", texture=quarters(cutout=True))), id=1),),
        textured_scene().camera,
        LIGHTING,
    )
    target = built(bpy, scene)
    bpy.ops.export_scene.gltf(filepath=str(tmp_path / "card.glb"))
    bpy.data.objects.remove(target.objects["Card"])
    bpy.ops.import_scene.gltf(filepath=str(tmp_path / "card.glb"))
    view = look_at(read_back(bpy))
    assert (view.item_map != look_at(scene).item_map).sum() <= 1
    assert np.abs(draft_image(view).astype(int) - draft_image(look_at(scene))).mean() < 1


def test_a_texture_that_is_laid_on_some_other_way_cuts_no_holes(bpy):
    built(bpy, textured_scene())
    tree = bpy.data.objects["Card"].data.materials[0].node_tree
    image = next(node for node in tree.nodes if node.type == "TEX_IMAGE")
    tree.links.new(tree.nodes.new("ShaderNodeTexCoord").outputs["Object"], image.inputs["Vector"])
    assert read_back(bpy).find("Card").mesh.materials[0].texture is None


def test_copies_share_one_mesh_in_blender_and_when_read_back(bpy):
    ball = sphere(0.2)
    items = tuple(Item(f"Ball {n}", ball, translation(x=n / 2 - 1), id=n) for n in (1, 2, 3))
    built(bpy, Scene(items, from_above(), LIGHTING))
    assert len(bpy.data.meshes) == len(look_at(read_back(bpy)).instances.meshes) == 1


@pytest.mark.parametrize("task", ["fixture.count", "carousel.count"])
def test_depth_and_normals_agree_with_ray_casts(bpy, task):
    scene = sample(find_question(task), 1, Options.parse({"size": "480x320"})).scene
    view, camera, target = look_at(scene), scene.camera, built(bpy, scene)
    depth, normal, turn = depth_map(view), normal_map(view), camera.world_to_camera[:3, :3]
    depsgraph, checked = bpy.context.evaluated_depsgraph_get(), 0
    for y, x in np.random.RandomState(0).randint(1, (319, 479), (600, 2)):
        around = np.s_[y - 1 : y + 2, x - 1 : x + 2]
        if np.ptp(view.face_map[around]) or np.ptp(view.item_map[around]):
            continue
        ray = np.linalg.solve(camera.intrinsics, (x + 0.5, y + 0.5, 1))
        _, place, theirs, *_ = target.ray_cast(depsgraph, camera.position, ray @ turn / np.linalg.norm(ray))
        assert depth[y, x] == pytest.approx((np.array(place) - camera.position) @ turn[2], rel=1e-4)
        assert normal[y, x] @ turn @ np.array(theirs) > np.cos(np.radians(0.5))
        checked += 1
    assert checked > 200
