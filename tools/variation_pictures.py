"""Redraw docs/images/variations.jpg: build a scene as an artist would, label it, and run `generate --scene`."""

import json
import math
import tempfile
from pathlib import Path

import bpy
import scenetally
from PIL import Image, ImageDraw, ImageFont
from scenetally.addon.blender.convert.lights import bundled_map
from scenetally.addon.blender.convert.materials import node_tree
from scenetally.addon.blender.convert.nodes import add_node
from scenetally.addon.cli.main import main

TARGET = Path(__file__).resolve().parent.parent / "docs/images/variations.jpg"
WIDTH, HEIGHT, COLUMNS, ROWS, GAP, CAPTION = 400, 300, 4, 2, 6, 26
BOX_COLORS = "#FFFFFF", "#FFE14D"


def material(color, roughness, grain=None):
    made = bpy.data.materials.new("Material")
    tree = node_tree(made)
    inputs = tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value, inputs["Roughness"].default_value = (*color, 1), roughness
    if grain:
        place = add_node(tree, "NewGeometry", {}).outputs["Position"]
        stretched = add_node(tree, "VectorMath", {0: place, 1: grain}, operation="MULTIPLY").outputs[0]
        noise = add_node(tree, "TexNoise", {"Vector": stretched, "Detail": 6}).outputs[0]
        shaded = add_node(tree, "VectorMath", {0: [2 * each for each in color], 3: noise}, operation="SCALE")
        tree.links.new(shaded.outputs[0], inputs["Base Color"])
    return made


def add(shape, name, surface, scale=(1, 1, 1), **settings):
    getattr(bpy.ops.mesh, f"primitive_{shape}_add")(**settings)
    obj = bpy.context.object
    obj.name, obj.scale = name, scale
    bpy.ops.object.transform_apply(location=False, rotation=False)
    obj.data.materials.append(surface)
    if shape != "cube":
        bpy.ops.object.shade_smooth_by_angle()
    return obj


def scatter_oranges(cloth):
    tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
    for side in ("INPUT", "OUTPUT"):
        tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")

    def node(kind, inputs, **properties):
        return add_node(tree, f"GeometryNode{kind}", inputs, **properties).outputs[0]

    surface = add_node(tree, "NodeGroupInput", {}).outputs[0]
    inner = node("Transform", {"Geometry": surface, "Scale": (0.85, 0.8, 1), "Translation": (0, 0, 0.038)})
    spacing = {"Mesh": inner, "Distance Min": 0.115, "Density Max": 220}
    points = node("DistributePointsOnFaces", spacing, distribute_method="POISSON")
    ball = node("SetShadeSmooth", {0: node("MeshUVSphere", {"Radius": 0.04})})
    orange = node("SetMaterial", {"Geometry": ball, "Material": material((0.9, 0.24, 0.01), 0.4)})
    joined = node("JoinGeometry", {0: node("InstanceOnPoints", {"Points": points, "Instance": orange})})
    tree.links.new(surface, joined.node.inputs[0])
    add_node(tree, "NodeGroupOutput", {0: joined})
    cloth.modifiers.new("Scatter", "NODES").node_group = tree


def build(path):
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    scene = bpy.context.scene
    add("plane", "Floor", material((0.3, 0.3, 0.29), 0.8, (2, 2, 2)), size=30, location=(0, 0, -0.75))
    wood = material((0.42, 0.23, 0.1), 0.5, (0.6, 9, 9))
    add("cube", "Table", wood, (0.8, 0.55, 0.02), location=(0, 0.08, -0.021))
    scatter_oranges(add("plane", "Cloth", material((0.06, 0.15, 0.25), 0.9, (40, 40, 40)), (0.42, 0.25, 1)))
    mugs, glaze = bpy.data.collections.new("Mugs"), material((0.8, 0.8, 0.76), 0.3)
    scene.collection.children.link(mugs)
    for number in range(5):
        place, turn = (0.19 * number - 0.38, 0.36, 0.05), (0, 0, 0.9 * number - 1.5)
        shape = {"radius": 0.042, "depth": 0.1, "end_fill_type": "NOTHING"}
        mug = add("cylinder", f"Mug {number}", glaze, location=place, rotation=turn, **shape)
        mug.modifiers.new("Wall", "SOLIDIFY").thickness = 0.005
        ring = {"major_radius": 0.026, "minor_radius": 0.006}
        add("torus", "Handle", glaze, location=(0.062, 0, 0), rotation=(math.pi / 2, 0, 0), **ring).parent = mug
        mugs.objects.link(mug)
    bpy.ops.object.camera_add(location=(0, -1.0, 1.0), rotation=(math.radians(47), 0, 0))
    scene.camera = bpy.context.object
    bpy.ops.object.light_add(type="SUN", rotation=(0.6, 0.6, 0))
    bpy.context.object.data.energy = 2.5
    scene.world = bpy.data.worlds.new("Room")
    tree = node_tree(scene.world)
    sky = add_node(tree, "TexEnvironment", {}, image=bpy.data.images.load(str(bundled_map("interior"))))
    tree.links.new(sky.outputs[0], tree.nodes["Background"].inputs[0])
    tree.nodes["Background"].inputs[1].default_value = 0.5
    scene.view_settings.view_transform, scene.view_settings.exposure = "Standard", -0.3
    scene.render.resolution_x, scene.render.resolution_y = WIDTH, HEIGHT
    bpy.ops.scenetally.label_scene(object="Cloth", per="instance", noun="orange")
    bpy.ops.scenetally.label_scene(collection="Mugs", noun="mug", add=True)
    bpy.ops.wm.save_as_mainfile(filepath=str(path))


def draw(dataset):
    records = [json.loads(line) for line in (dataset / "records.jsonl").read_text().splitlines()]
    sheet = Image.new("RGB", (COLUMNS * (WIDTH + GAP) + GAP, ROWS * (HEIGHT + CAPTION + GAP) + GAP), "#16181D")
    pen = ImageDraw.Draw(sheet)
    for number, pair in enumerate(zip(records[::2], records[1::2], strict=True)):
        x, y = GAP + number % COLUMNS * (WIDTH + GAP), GAP + number // COLUMNS * (HEIGHT + CAPTION + GAP)
        sheet.paste(Image.open(dataset / pair[0]["images"][0]["path"]), (x, y))
        for record, color in zip(pair, BOX_COLORS, strict=True):
            for x0, y0, x1, y1 in record["annotation_gt"]["value"]:
                pen.rectangle((x + x0 - 1, y + y0 - 1, x + x1, y + y1), outline=color)
        caption = "Oranges: {}     Mugs: {}".format(*(record["answer_gt"]["value"] for record in pair))
        pen.text((x + 2, y + HEIGHT + 4), caption, "#F2F3F5", ImageFont.load_default(16))
    sheet.save(TARGET, quality=88, subsampling=0)


if __name__ == "__main__":
    scenetally.register()
    with tempfile.TemporaryDirectory() as folder:
        build(scene := Path(folder, "table.blend"))
        scenetally.unregister()
        assert main(["generate", "-o", f"{folder}/set", "--scene", str(scene), f"--samples={2 * COLUMNS * ROWS}"]) == 0
        draw(Path(folder, "set"))
