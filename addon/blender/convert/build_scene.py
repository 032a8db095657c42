"""Build a Scene in Blender, and take away what an earlier build made. Nothing else is touched."""

from collections.abc import Iterator
from typing import Any, TypeVar

import bpy
from mathutils import Matrix

from ...geometry.surface.material import Material
from ...scenes.scene import Item, Scene
from .cameras import write_camera
from .lights import check_lighting, write_sky, write_sun
from .materials import write_material
from .meshes import write_mesh
from .stored_assets import ASSET_KEY, store_library
from .textures import Images

Block = TypeVar("Block", bound=bpy.types.ID)

# Custom properties. They are stored in users' files, so their names and meanings are fixed.
MADE_KEY = "scenetally_made"
ID_KEY = "scenetally_id"
TYPE_KEY = "scenetally_type"
# On a countable object's mesh, which also has its type: its triangles and its size along each axis, as built.
SHAPE_KEY = "scenetally_shape"
SIGN_KEY = "scenetally_sign"
# The item's own name, which Blender changes where another object has it already.
ROLE_KEY = "scenetally_role"

SUN_SCALE = 0.02

# What a user may have given to a generated object or scene.
USER_KINDS = ("materials", "meshes", "worlds", "node_groups", "images", "actions")
# What a build or an opened sample can bring.
MADE_KINDS = (
    *("collections", "objects", "particles", "meshes", "curves", "metaballs", "armatures", "lattices", "lights"),
    *("cameras", "worlds", "materials", "linestyles", "node_groups", "textures", "images", "fonts", "actions"),
)


def build_scene(scene: Scene, target: Any) -> None:
    """Replace what was built in `target` before."""
    check_lighting(scene.lighting)
    clear(target)
    countable, setting = (_own(bpy.data.collections.new(name)) for name in ("Countable", "Setting"))
    for collection in (countable, setting):
        target.collection.children.link(collection)

    store_library(scene, target)
    meshes = MeshCache()
    by_id = {}
    for item in sorted(scene.items, key=lambda item: item.marks):
        made = _own(bpy.data.objects.new(item.name, meshes.mesh(item)))
        made.matrix_world = Matrix(item.matrix.tolist())
        (countable if item.id else setting).objects.link(made)
        if item.id:
            made[ID_KEY], made[TYPE_KEY] = item.id, item.type
            data: Any = made.data
            data[TYPE_KEY], data[SHAPE_KEY] = item.type, shape_of(item)
            if item.asset:
                data[ASSET_KEY] = item.asset
            by_id[item.id] = made
        else:
            made[ROLE_KEY] = item.name
        if item.sign:
            made[SIGN_KEY] = item.sign
        if item.marks:
            made.parent = by_id[item.marks]
            made.matrix_parent_inverse = by_id[item.marks].matrix_world.inverted()

    camera = write_camera(scene.camera, target)
    names = ("Key light", "Fill light")
    suns = [write_sun(names[index > 0], sun, camera.location.length) for index, sun in enumerate(scene.lighting.suns)]
    for sun in suns:
        # At full size the viewport draws a sun's direction right across the picture. Its light is the same.
        sun.scale = (SUN_SCALE,) * 3
    holder: Any
    for holder in (camera, *suns):
        _own(holder.data)
        setting.objects.link(_own(holder))
    target.world = _own(write_sky(scene.lighting, _own))
    target.view_settings.view_transform = "Standard"
    target.view_settings.look = "None"
    target.view_settings.exposure, target.view_settings.gamma = 0, 1
    target.render.dither_intensity = 0
    target.render.pixel_aspect_x = target.render.pixel_aspect_y = 1
    target.render.use_border = False


def shape_of(item: Item) -> list[float]:
    low, high = item.mesh.bounds
    return [float(len(item.mesh.triangles)), *(high - low).tolist()]


def replace_mesh(target: bpy.types.Object, item: Item) -> None:
    """Give a built object new geometry, in the materials that it wears."""
    old: Any = target.data
    new = _own(write_mesh(old.name, item.mesh))
    for material in old.materials:
        new.materials.append(material)
    target.data = new
    if not old.users and MADE_KEY in old:
        name = old.name
        bpy.data.meshes.remove(old)
        new.name = name


def clear(target: Any) -> None:
    """Remove what was built in `target`, except for what the user has put to use elsewhere."""
    theirs = [each for each in blocks(USER_KINDS) if each.users and MADE_KEY not in each and not each.library]
    objects = [each for each in target.objects if MADE_KEY in each]
    leaving = {each for each in objects if len(each.users_scene) == 1}
    for child in target.objects:
        if child.parent in leaving and child not in leaving:
            where = child.matrix_world.copy()
            child.parent, child.matrix_world = None, where

    _take_out(target)
    target.world = target.camera = None
    remove_unused()
    for block in theirs:
        # Only something of ours wore it, and Blender drops what has no user on saving.
        block.use_fake_user |= not block.users


class MeshCache:
    """Blender meshes and materials for items, each made once."""

    def __init__(self) -> None:
        self._materials: dict[tuple[Material, bool], bpy.types.Material] = {}
        self._images = Images(_own)
        self._shapes: dict[int, bpy.types.Mesh] = {}
        self._with_materials: dict[tuple[int, str], bpy.types.Mesh] = {}

    def mesh(self, item: Item) -> bpy.types.Mesh:
        key = id(item.mesh), item.tint
        if key not in self._with_materials:
            if id(item.mesh) in self._shapes:
                data = self._shapes[id(item.mesh)].copy()
            else:
                data = self._shapes[id(item.mesh)] = _own(write_mesh(item.type or item.name, item.mesh))
                for _ in item.materials:
                    data.materials.append(None)
            for slot, material in enumerate(item.materials):
                made = self._material(material, item.mesh.colors is not None)
                if item.asset and item.mesh.colors is not None:
                    # The viewport and Workbench show no vertex colours beside materials, so they get the mean.
                    made, own = _own(made.copy()), item.mesh.colors[item.mesh.slots == slot]
                    made.diffuse_color = [*(material.albedo() * own.mean(axis=(0, 1))).tolist(), 1]
                data.materials[slot] = made
            self._with_materials[key] = data
        return self._with_materials[key]

    def _material(self, material: Material, vertex_colors: bool) -> bpy.types.Material:
        key = material, vertex_colors
        if key not in self._materials:
            self._materials[key] = _own(write_material(material, self._images, vertex_colors=vertex_colors))
        return self._materials[key]


def _own(block: Block) -> Block:
    block[MADE_KEY] = True
    return block


def _take_out(target: Any) -> None:
    """Unlink all that was built from the scene, whichever collections the user has linked it into.

    A collection that is used elsewhere stays as it is. If it holds a built object, it leaves the scene whole.
    """
    top, shared = target.collection, _used_elsewhere(target)
    inner = list(top.children_recursive)
    leaving = [
        each
        for each in inner
        if MADE_KEY in each or (each in shared and any(MADE_KEY in obj for obj in each.all_objects))
    ]
    for collection in leaving:
        # What the user has put there stays in the scene.
        for each in collection.objects:
            if MADE_KEY not in each and each not in top.objects.values():
                top.objects.link(each)
        for child in collection.children:
            if child not in leaving and child not in top.children.values():
                top.children.link(child)
    for collection in (top, *(each for each in inner if each not in shared)):
        for built in [each for each in collection.objects if MADE_KEY in each]:
            collection.objects.unlink(built)
        for child in [each for each in collection.children if each in leaving]:
            collection.children.unlink(child)


def _used_elsewhere(target: Any) -> set[bpy.types.Collection]:
    """Collections that another scene holds too, or that an object instances, with those inside them."""
    roots = {scene.collection for scene in bpy.data.scenes if scene != target}
    roots |= {each.instance_collection for each in bpy.data.objects if each.instance_collection}
    return {each for root in roots for each in (root, *root.children_recursive)}


def remove_unused() -> None:
    """Only our own: `orphans_purge` would take the user's too."""
    while unused := _unused():
        bpy.data.batch_remove(unused)


def _unused() -> list[Any]:
    data: Any = bpy.data
    ours = [each for each in blocks(MADE_KINDS) if MADE_KEY in each and not (each.use_fake_user or each.library)]
    # In Blender 4.2, `users` stays too high for whatever a scene held when it was copied.
    users = data.user_map(subset=ours) if ours else {}
    return [each for each in ours if not users[each]]


def blocks(kinds: tuple[str, ...]) -> Iterator[Any]:
    return (block for kind in kinds for block in getattr(bpy.data, kind))
