"""Scenes as an artist builds them. What counts glows red, so that a saved picture can be compared with its mask."""

import json
import math

import numpy as np
import pytest
from made_up_models import add_node
from PIL import Image

FACING = (math.pi / 2, 0, 0)
RED = {"Base Color": (0, 0, 0, 1), "Emission Color": (1, 0, 0, 1), "Emission Strength": 1, "Specular IOR Level": 0}
BLUE = RED | {"Emission Color": (0, 0, 1, 1)}
GLASS = {"Base Color": (1, 1, 1, 1), "Transmission Weight": 1, "Roughness": 0}


def node(tree, kind, inputs=(), **properties):
    return add_node(tree, kind, inputs, **properties).outputs


class Workshop:
    """A camera that looks along +Y at the origin, where the picture is 7.2 m wide, and a collection of things."""

    def __init__(self, bpy, folder):
        self.bpy, self.folder, self.scene = bpy, folder, bpy.context.scene
        self.scene.render.resolution_x, self.scene.render.resolution_y = 120, 80
        self.scene.view_settings.view_transform = "Standard"
        bpy.ops.object.camera_add(location=(0, -10, 0), rotation=FACING)
        self.camera = self.scene.camera = bpy.context.object
        self.things, self.rest = self.collection("Things"), self.collection("Rest")
        self.red, self.blue = self.material("Red", RED), self.material("Blue", BLUE)
        self.saves = 0

    def collection(self, name):
        made = self.bpy.data.collections.new(name)
        self.scene.collection.children.link(made)
        return made

    def material(self, name, inputs):
        made = self.bpy.data.materials.new(name)
        if not made.node_tree:
            made.use_nodes = True
        for key, value in inputs.items():
            made.node_tree.nodes["Principled BSDF"].inputs[key].default_value = value
        return made

    def feed(self, material, name, socket):
        """Link a socket to an input of a material's Principled shader, or of its output."""
        nodes = material.node_tree.nodes
        target = nodes["Principled BSDF"].inputs.get(name) or nodes["Material Output"].inputs[name]
        material.node_tree.links.new(socket, target)
        return material

    def leaf(self, name="Leaf", inputs=RED):
        """A material whose alpha keeps only the middle third of a card's width."""
        material = self.material(name, inputs)
        tree = material.node_tree
        across = node(tree, "ShaderNodeSeparateXYZ", {0: node(tree, "ShaderNodeTexCoord")["UV"]})[0]
        strip = node(tree, "ShaderNodeMath", {0: across, 1: 0.5, 2: 1 / 6}, operation="COMPARE")
        return self.feed(material, "Alpha", strip[0])

    def swollen(self, height=1):
        material = self.material("Swollen", RED)
        material.displacement_method = "BOTH"
        push = node(material.node_tree, "ShaderNodeDisplacement", {"Height": height, "Scale": 1})
        return self.feed(material, "Displacement", push[0])

    def add(self, kind, location=(0, 0, 0), material=None, into=None, name=None, **options):
        getattr(self.bpy.ops.mesh, f"primitive_{kind}_add")(location=location, **options)
        made = self.move(self.bpy.context.object, into or self.things)
        made.data.materials.append(material or (self.blue if into == self.rest else self.red))
        made.name = name or made.name
        return made

    def empty(self, name, parent=None, into=None):
        made = self.bpy.data.objects.new(name, None)
        (into or self.things).objects.link(made)
        made.parent = parent
        return made

    def move(self, made, into):
        for collection in made.users_collection:
            collection.objects.unlink(made)
        into.objects.link(made)
        return made

    def boxes(self, material=None):
        return [self.add("cube", (x, 0, 0), material, size=1) for x in (-2, 0, 2)]

    def source(self, kind="monkey", into=None, **options):
        """A model that is only there to be scattered."""
        made = self.add(kind, (0, 0, 50), into=into, material=self.red, **options)
        made.hide_render = True
        return made

    def ground(self, into):
        """An upright grid with twelve vertices."""
        made = self.add("grid", material=self.blue, into=into, name="Ground", x_subdivisions=3, y_subdivisions=2)
        for vertex in made.data.vertices:
            vertex.co = 2.4 * vertex.co.x, 0, 1.4 * vertex.co.y
        return made

    def nodes(self, obj, build):
        """Give an object a node modifier. `build` takes the tree and its input, and returns its output."""
        tree = obj.modifiers.new("Nodes", "NODES").node_group = self.bpy.data.node_groups.new("N", "GeometryNodeTree")
        for side in ("INPUT", "OUTPUT"):
            tree.interface.new_socket("Geometry", in_out=side, socket_type="NodeSocketGeometry")
        node(tree, "NodeGroupOutput", {0: build(tree, node(tree, "NodeGroupInput")[0])})
        return obj

    def scatter(self, ground, source=None, *, realize=False, as_instance=False, index=None, keep_ground=True):
        """Put an instance on each vertex: of `source`, or of a ball that the tree makes."""

        def build(tree, points):
            if source:
                shape = node(tree, "GeometryNodeObjectInfo", {"Object": source, "As Instance": as_instance})["Geometry"]
            else:
                ball = node(tree, "GeometryNodeMeshIcoSphere", {"Radius": 0.45})[0]
                shape = node(tree, "GeometryNodeSetMaterial", {0: ball, "Material": self.red})[0]
            made = node(tree, "GeometryNodeInstanceOnPoints", {"Points": points, "Instance": shape})[0]
            if index:
                inputs = {0: made, "Name": index, "Value": node(tree, "GeometryNodeInputIndex")[0]}
                made = node(tree, "GeometryNodeStoreNamedAttribute", inputs, data_type="INT", domain="INSTANCE")[0]
            if keep_ground:
                made = node(tree, "GeometryNodeJoinGeometry", {0: made})[0]
                tree.links.new(points, made.node.inputs[0])
            return node(tree, "GeometryNodeRealizeInstances", {0: made})[0] if realize else made

        return self.nodes(ground, build)

    def label(self, **arguments):
        from scenetally.addon.blender.samples.sample_scene import stored_snapshot

        chosen = {} if {"object", "collection"} & set(arguments) else {"collection": "Things"}
        self.bpy.ops.scenetally.label_scene(**chosen, **arguments)
        return stored_snapshot(self.scene)

    def report(self):
        from scenetally.addon.blender.ui.reports import report_of

        return report_of(self.scene, "scene")

    def save(self, engine="cycles", **options):
        """Save into a new dataset, and return its records."""
        from scenetally import InputError
        from scenetally.addon.blender.render.engines import check_engine
        from scenetally.addon.dataset.format.engine import Engine

        try:
            check_engine(Engine(engine))
        except InputError as error:
            pytest.skip(str(error))
        self.saves += 1
        self.dataset = self.folder / f"dataset-{self.saves}"
        self.bpy.ops.scenetally.save_sample(directory=str(self.dataset), engine=engine, **options)
        return [json.loads(line) for line in (self.dataset / "records.jsonl").read_text().splitlines()]

    def agrees(self, answer, engine="cycles", **options):
        """Save, and check the answer, and that the mask covers the picture's red and nothing else."""
        (record,) = self.save(engine, **options)
        assert record["answer_gt"]["value"] == answer
        assert "disagreements" not in record["trace"]
        red, _, blue = np.asarray(Image.open(self.dataset / record["images"][0]["path"]).convert("RGB"), int).T
        redness, mask = (red - blue).T, np.asarray(Image.open(self.dataset / record["mask"])) > 0
        # An edge is smooth in the picture, and a side may be in shade, so each may reach one pixel past the other.
        assert not ((redness > 128) & ~_grown(mask)).any()
        assert not (mask & ~_grown(redness > 20)).any()
        assert mask.any() == bool(answer)
        return record


def _grown(mask):
    padded, (height, width) = np.pad(mask, 1), mask.shape
    return np.any([padded[y : y + height, x : x + width] for y in range(3) for x in range(3)], axis=0)
