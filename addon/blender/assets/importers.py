"""Read a model's file into an empty Blender file, through Blender's own importers."""

import json
import os
import re
import struct
from contextlib import suppress
from pathlib import Path
from typing import Any

import bpy

from ...errors import InputError
from ..blendfile import open_blend, open_empty

# The operator that reads each kind of file, and its settings.
_GLTF: tuple[str, dict[str, Any]] = "import_scene.gltf", {}
_USD = "wm.usd_import", {"import_usd_preview": True, "import_subdiv": True}
IMPORTERS: dict[str, tuple[str, dict[str, Any]]] = {
    **dict.fromkeys((".gltf", ".glb"), _GLTF),
    ".obj": ("wm.obj_import", {}),
    ".stl": ("wm.stl_import", {}),
    ".ply": ("wm.ply_import", {}),
    ".fbx": ("import_scene.fbx", {}),
    **dict.fromkeys((".usd", ".usda", ".usdc", ".usdz"), _USD),
}
BLEND = ".blend"
MODEL_SUFFIXES = (*IMPORTERS, BLEND)


def load(path: Path) -> None:
    """Replace the open file with the content of a model's file."""
    suffix = path.suffix.lower()
    if suffix == BLEND:
        open_blend(path)
        return
    open_empty()
    name, settings = IMPORTERS[suffix]
    module, operator = name.split(".")
    operators = getattr(bpy.ops, module)
    if operator not in dir(operators):
        raise InputError(f"This build of Blender has no importer for {suffix} files. Convert it to glTF.")
    importer = getattr(operators, operator)
    known = importer.get_rna_type().properties
    try:
        importer(filepath=str(path), **{key: value for key, value in settings.items() if key in known})
    except RuntimeError as error:
        lines = [line for line in str(error).strip().splitlines() if not line.startswith("Location")]
        raise InputError(f"Blender cannot read it: {lines[-1].removeprefix('Error: ').rstrip('.')}.") from error


def missing_materials(path: Path) -> list[str]:
    """List the material files that an OBJ file names and that are not there. Its importer only prints that."""
    if path.suffix.lower() != ".obj":
        return []
    with path.open("rb") as file:
        names = (os.fsdecode(name).strip('"') for name in re.findall(rb"(?m)^mtllib\s+(.*\S)", file.read(1 << 16)))
    return [name for name in names if not ((path.parent / name).exists() or path.with_suffix(".mtl").exists())]


def credit_in(path: Path) -> str:
    """Give the copyright, author and licence that a glTF file states."""
    if IMPORTERS.get(path.suffix.lower()) != _GLTF:
        return ""
    with suppress(ValueError, KeyError, TypeError, AttributeError), path.open("rb") as file:
        head = file.read(20)
        text = file.read(struct.unpack_from("<I", head, 12)[0]) if head.startswith(b"glTF") else head + file.read()
        about = json.loads(text)["asset"]
        stated = about.get("copyright"), *(about.get("extras", {}).get(key) for key in ("author", "license"))
        return " ".join("; ".join(filter(None, stated)).split())
    return ""
