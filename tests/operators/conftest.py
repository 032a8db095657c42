import json

import pytest

SMALL = "480x360"


class Bench:
    """The operators on a real scene, with the edits that several tests make."""

    def __init__(self, bpy, folder):
        self.bpy, self.ops, self.folder = bpy, bpy.ops.scenetally, folder
        self.dataset = folder / "dataset"

    @property
    def scene(self):
        return self.bpy.context.scene

    @property
    def snapshot(self):
        from scenetally.addon.blender.samples.sample_scene import stored_snapshot

        return stored_snapshot(self.scene)

    @property
    def countable(self):
        countable = (each for each in self.scene.objects if "scenetally_id" in each)
        return sorted(countable, key=lambda each: each["scenetally_id"])

    @property
    def stale(self):
        from scenetally.addon.blender.ui.staleness import work_out

        return work_out(self.scene)

    def fixture(self, variant="washer_plate", count=6, **more):
        self.ops.generate_fixture(variant=variant, count=count, **{"seed": 1, "size": SMALL} | more)

    def carousel(self, **more):
        self.ops.generate_carousel(**{"seed": 1, "size": SMALL} | more)

    def failures(self):
        """The failed checks, by id."""
        path = self.folder / "report.json"
        self.ops.check_scene(strict=False, report_path=str(path))
        return {check["id"]: check for check in json.loads(path.read_text())["checks"] if check["status"] == "fail"}

    def save(self, engine="draft"):
        self.ops.save_sample(directory=str(self.dataset), engine=engine)
        return json.loads((self.dataset / "records.jsonl").read_text().splitlines()[-1])

    def open(self, index):
        self.ops.open_sample(directory=str(self.dataset), index=index)

    def duplicate(self, obj):
        copy = obj.copy()
        obj.users_collection[0].objects.link(copy)
        return copy

    def box(self, location=(0, 0, 0), size=1.0):
        self.bpy.ops.mesh.primitive_cube_add(size=size, location=location)
        return self.bpy.context.object

    def cover(self, obj):
        """Put a box between it and the camera that hides all of it."""
        share = 0.1
        where = self.scene.camera.location.lerp(obj.matrix_world.translation, share)
        box = self.box(where, 1.25 * share * max(obj.dimensions))
        box.rotation_euler = self.scene.camera.rotation_euler
        return box

    def own_scene(self):
        """Three crates in a collection, and a camera that sees them."""
        crates = self.bpy.data.collections.new("Crates")
        self.scene.collection.children.link(crates)
        for x in (-2, 0, 2):
            crate = self.box((x, 0, 0))
            crate.users_collection[0].objects.unlink(crate)
            crates.objects.link(crate)
        self.bpy.ops.object.camera_add(location=(0, 0, 12))
        self.scene.camera = self.bpy.context.object
        self.scene.render.resolution_x, self.scene.render.resolution_y = 160, 120
        return crates

    def census(self):
        """The names of everything in the file, by kind, but for the Render Result."""
        data = self.bpy.data
        kinds = (each.identifier for each in data.bl_rna.properties if each.type == "COLLECTION")
        return {kind: sorted(getattr(data, kind).keys()) for kind in kinds if kind not in ("all_ids", "images")}


@pytest.fixture
def bench(bpy, tmp_path):
    return Bench(bpy, tmp_path)
