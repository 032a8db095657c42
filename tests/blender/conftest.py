import math

import pytest
from cycles_truth import MARK, boxes_seen, surfaces_seen, worst_error


class Studio:
    """A camera on the origin, and a collection of things to count."""

    def __init__(self, bpy, folder):
        self.bpy, self.folder, self.scene = bpy, folder, bpy.context.scene
        self.scene.render.resolution_x, self.scene.render.resolution_y = 300, 200
        bpy.ops.object.camera_add(location=(0.3, -12, 5), rotation=(math.radians(67), 0.03, 0.02))
        self.camera = self.scene.camera = bpy.context.object
        self.countable = self.collection("Things")

    def collection(self, name, linked=True):
        made = self.bpy.data.collections.new(name)
        if linked:
            self.scene.collection.children.link(made)
        return made

    def add(self, kind, location, into=None, **options):
        getattr(self.bpy.ops.mesh, f"primitive_{kind}_add")(location=location, rotation=(0.2, 0.1, 0.4), **options)
        return self.move(self.bpy.context.object, into or self.countable)

    def move(self, made, into):
        for collection in made.users_collection:
            collection.objects.unlink(made)
        into.objects.link(made)
        return made

    def three(self):
        return [self.add(kind, (x, 0, 0)) for kind, x in (("monkey", -2.8), ("torus", 0), ("cone", 2.8))]

    def label(self, **arguments):
        from scenetally.addon.blender.samples.sample_scene import stored_snapshot

        self.bpy.ops.scenetally.label_scene(**(arguments or {"collection": "Things"}))
        return stored_snapshot(self.scene)

    def check(self):
        from scenetally.addon.blender.samples.sample_scene import check_sample

        return check_sample(self.scene)

    def agrees(self, groups, answer, channel=MARK, **arguments):
        stored = self.label(**arguments)
        assert stored.answer == answer
        marks = {
            each: mark for mark, group in enumerate(groups, 1) for each in (group if type(group) is list else [group])
        }
        true_boxes = boxes_seen(surfaces_seen(self.bpy, self.folder, marks), channel)
        assert worst_error([obj["bbox"] for obj in stored.objects], true_boxes) <= 1
        return stored


@pytest.fixture
def studio(bpy, tmp_path):
    return Studio(bpy, tmp_path)
