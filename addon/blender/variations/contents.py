"""What a scene is made of: the data that it uses, the files that those name, and a digest of both."""

import glob
import hashlib
import os
import re
from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from ...errors import InputError

# Selection, folding and the like, which no render shows, and values that only repeat others or name a place on disk.
_IGNORED = re.compile(
    r"rna_type|(.*_)?select(ed)?(_.*)?|active(_.*)?|.*_active|hide|(show_)?expanded|.*_expanded|is_open|open_.*_panel"
    r"|scenetally.*|filepath.*|.*directory|execution_time|node_warnings|panels|tool_settings|cursor|depsgraph"
    r"|transform_orientation_slots|point_cache|particles|child_particles|is_dirty|has_data|bindcode|pixels|packed_files?"
    r"|render_slots|resolution|size_px|bound_box|dimensions|matrix_(world|local)|mode_ui|total_.*_sel|is_editmode"
    r"|.*loop_triangle.*|.*_normals|children|pose_bone|texspace_.*|is_valid|frame_current_final|frame_float|info|uid"
)
# The same for single types. The attributes of a mesh or of hair hold what is left out here.
_IGNORED_OF = {
    bpy.types.Node: ("location", "location_absolute", "width", "height", "show_options", "show_preview", "parent"),
    bpy.types.Object: ("mode",),
    bpy.types.Image: ("size", "depth", "channels", "is_float", "file_format"),
    bpy.types.Mesh: ("vertices", "edges", "loops", "polygons", "uv_layers", "vertex_colors", "color_attributes"),
    bpy.types.Curves: ("curves", "points", "normals"),
    bpy.types.NodeTree: ("view_center",),
    bpy.types.LayerCollection: ("hide_viewport", "is_visible"),
}
_KEPT_OF = {
    bpy.types.Collection: ("children",),
    bpy.types.LayerCollection: ("children",),
}
# Of the properties that all data-blocks have, only the name matters.
_OF_EVERY_ID = {each.identifier for each in bpy.types.ID.bl_rna.properties} - {"name"}
_UI_ATTRIBUTES = (".select", ".hide", ".vs.", ".es.", ".pn.", ".uv_select", ".selection", ".sculpt")
_NUMBERS = {"BOOLEAN": bool, "INT": np.int32, "FLOAT": np.float32}
# Collections of plain numbers that may be long.
_BULK = ("data", "points", "bezier_points", "keyframe_points", "curve_offset_data", "position_data")


def used_by(scene: Any) -> list[Any]:
    """List the scene and every data-block that it uses, in an order that their names decide."""
    uses: dict[Any, list[Any]] = {}
    data: Any = bpy.data
    for block, users in data.user_map().items():
        for user in users:
            uses.setdefault(user, []).append(block)
    found, seen = [scene], {scene}
    for block in found:
        # Brushes and palettes come with the tool settings.
        new = [each for each in uses.get(block, ()) if each not in seen and each.id_type not in ("BRUSH", "PALETTE")]
        found += new
        seen.update(new)
    return sorted(found, key=lambda block: (block.id_type, block.name_full))


def files_of(block: Any) -> list[str]:
    """List the files outside the .blend file that a data-block needs. Refuse it if they are missing."""
    if block.is_missing:
        raise InputError(f"The scene links {block.name} from {block.library.filepath}, where it is not found.")
    kind = block.id_type
    is_read = kind in ("IMAGE", "FONT", "VOLUME", "CACHEFILE") and getattr(block, "source", "") not in (
        "GENERATED",
        "VIEWER",
    )
    if not is_read or getattr(block, "packed_file", None) or os.path.basename(block.filepath) in ("", "<builtin>"):
        return []
    path = bpy.path.abspath(block.filepath, library=block.library)
    pattern = re.sub("<UDIM>|<UVTILE>", "*", glob.escape(path))
    if getattr(block, "source", "") == "SEQUENCE" or getattr(block, "is_sequence", False):
        pattern = re.sub(r"\d+(\.\w+)$", r"[0-9]*\1", pattern)
    if not (found := sorted(filter(os.path.isfile, glob.glob(pattern)))):
        raise InputError(
            f"The scene uses {block.name}, whose file {os.path.normpath(path)} is missing. "
            "Find it with File > External Data, or remove its use."
        )
    return found


def digest_of(scene: Any) -> str:
    """Hash what a scene holds. The bytes of its file will not do: they differ every time that it is saved."""
    digest, blocks = hashlib.sha256(), used_by(scene)
    weighted = {block.data for block in blocks if block.id_type == "OBJECT" and block.vertex_groups}
    for block in blocks:
        for value in _values(block, set()):
            digest.update(value if isinstance(value, bytes) else ascii(value).encode())
        if block.id_type == "MESH":
            digest.update(_faces_and_weights(block, with_weights=block in weighted))
        if packed := getattr(block, "packed_file", None):
            digest.update(hashlib.sha256(packed.data).digest())
        for path in files_of(block):
            with open(path, "rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:32]


def _faces_and_weights(mesh: Any, *, with_weights: bool) -> bytes:
    """Give what a mesh does not keep in attributes."""
    starts = np.empty(len(mesh.polygons), np.int32)
    mesh.polygons.foreach_get("loop_start", starts)
    vertices = mesh.vertices if with_weights else ()
    weights = [(vertex.index, each.group, each.weight) for vertex in vertices for each in vertex.groups]
    return starts.tobytes() + np.array(weights).tobytes()


def _values(struct: Any, seen: set[Any]) -> Iterator[Any]:
    """Yield the values of a struct and of those inside it. Another data-block gives only its name."""
    key = struct.as_pointer(), struct.bl_rna.identifier
    if key in seen:
        yield getattr(struct, "name", ""), getattr(struct, "identifier", "")
        return
    seen.add(key)
    for prop in _properties(struct):
        value: Any = getattr(struct, prop.identifier, None)
        if prop.type == "COLLECTION" and value and prop.identifier in _BULK:
            yield from _bulk(value)
        elif prop.type in ("COLLECTION", "POINTER"):
            for each in value if prop.type == "COLLECTION" else [value]:
                if each is None or (isinstance(each, bpy.types.ID) and not each.is_embedded_data):
                    yield getattr(each, "name", None)
                elif not (isinstance(each, bpy.types.Attribute) and each.name.startswith(_UI_ATTRIBUTES)):
                    yield from _values(each, seen)
        else:
            yield _plain(value)
    # The inputs of a Geometry Nodes modifier, and what drivers and Attribute nodes may read.
    if isinstance(struct, bpy.types.ID | bpy.types.NodesModifier):
        yield _custom_properties(struct)


def _custom_properties(struct: Any) -> list[tuple[str, Any]]:
    """Leave out groups, in which add-ons keep their settings."""
    own = ((name, value) for name, value in struct.items() if not name.startswith("scenetally"))
    return sorted((name, _plain(value)) for name, value in own if not hasattr(value, "to_dict"))


def _properties(struct: Any) -> list[Any]:
    kind = type(struct)
    if kind not in _known:
        ignored = {name for base, names in _IGNORED_OF.items() if isinstance(struct, base) for name in names}
        ignored |= _OF_EVERY_ID if isinstance(struct, bpy.types.ID) else set()
        kept = {name for base, names in _KEPT_OF.items() if isinstance(struct, base) for name in names}
        _known[kind] = [
            each
            for each in struct.bl_rna.properties
            if each.identifier in kept or not (each.identifier in ignored or _IGNORED.fullmatch(each.identifier))
            if not getattr(each, "is_deprecated", False)
        ]
    return _known[kind]


_known: dict[type, list[Any]] = {}


def _bulk(collection: Any) -> Iterator[bytes]:
    for prop in _properties(collection[0]):
        if prop.type in _NUMBERS:
            values = np.empty(len(collection) * max(prop.array_length, 1), _NUMBERS[prop.type])
            collection.foreach_get(prop.identifier, values)
            yield values.tobytes()
        elif prop.type in ("ENUM", "STRING"):
            yield ascii([getattr(each, prop.identifier) for each in collection]).encode()


def _plain(value: Any) -> Any:
    if isinstance(value, bpy.types.ID):
        return value.name
    if isinstance(value, set):
        return sorted(value)
    if isinstance(value, str | bytes) or not hasattr(value, "__len__"):
        return value
    return [_plain(each) for each in value]
