"""Add objects of the open file to a library. They are written to a scratch file, so nothing of the user's changes."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...errors import InputError
from ..convert.build_scene import ID_KEY, MADE_KEY
from .adding import Outcome, add_sources
from .converting import Source

GEOMETRY_TYPES = ("MESH", "CURVE", "SURFACE", "FONT", "META")


def has_geometry(obj: Any) -> bool:
    return any(each.type in GEOMETRY_TYPES or each.instance_collection for each in (obj, *obj.children_recursive))


def is_swapped(obj: Any) -> bool:
    """Whether a generated object has been given a mesh of the user's own."""
    return bool(obj and obj.type == "MESH" and MADE_KEY in obj and ID_KEY in obj and MADE_KEY not in obj.data)


def add_objects(objects: Iterable[Any], library: Path, values: dict[str, Any]) -> list[Outcome]:
    """Add each object, with all its children, as one asset. A child of another of them is not added again."""
    chosen = set(objects)
    children = {child for obj in chosen for child in obj.children_recursive}
    roots = sorted(filter(has_geometry, chosen - children), key=lambda obj: obj.name)
    if not roots:
        raise InputError("Select the objects to add. Each must be a mesh, or the parent of some.")
    # A generated object's name, place and markers are Scene Tally's, and only its mesh is the user's.
    groups = {
        obj.data.name if is_swapped(obj) else obj.name: [obj, *([] if is_swapped(obj) else obj.children_recursive)]
        for obj in roots
    }
    scene: Any = bpy.context.scene
    with tempfile.TemporaryDirectory(prefix="scenetally-") as folder:
        path = Path(folder, "selection.blend")
        blocks = {obj for group in groups.values() for obj in group}
        bpy.data.libraries.write(str(path), blocks, path_remap="ABSOLUTE", fake_user=True)
        source = Source(
            str(path),
            Path(bpy.data.filepath).name or "Untitled",
            groups={stem: [obj.name for obj in group] for stem, group in groups.items()},
            unplaced=[obj.name for obj in roots if is_swapped(obj)],
            frame=scene.frame_current,
            metres_a_unit=scene.unit_settings.scale_length,
            unsaved=_unsaved_images(Path(folder)),
        )
        return add_sources([source], library, values)


def _unsaved_images(folder: Path) -> dict[str, str]:
    """Write the pixels of each image that was painted and not saved, which a .blend file would lose."""
    files = {}
    image: Any
    for number, image in enumerate(each for each in bpy.data.images if each.is_dirty and each.users):
        pixels = np.empty((image.size[1], image.size[0], image.channels), np.float32)
        image.pixels.foreach_get(pixels.ravel())
        files[image.name] = str(folder / f"{number}.npy")
        np.save(files[image.name], pixels)
    return files
