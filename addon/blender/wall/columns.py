"""Keep a table's extra columns on the wall's faces, and read them back.

Numbers are attributes. Blender has no practical attribute for text, so a face holds a code, and the mesh a dictionary.
The codes are checksums, so that they still mean the same when walls are joined.
"""

import json
import re
import zlib
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from ...geometry.arrays import Floats
from ...wall.bricks import COLUMNS, Bricks, quoted
from ...wall.mesh import WallMesh, as_attribute
from .material import BRICK_ATTRIBUTE, COLOR_ATTRIBUTE

COLUMNS_PROPERTY = "scenetally_columns"
SHADE_ATTRIBUTE = "scenetally_shade"
MAX_NAME_BYTES = 63
# Blender, or the wall itself, gives these a meaning.
_RESERVED = {
    *(
        BRICK_ATTRIBUTE,
        COLOR_ATTRIBUTE,
        SHADE_ATTRIBUTE,
        "position",
        "id",
        "material_index",
        "sharp_face",
        "sharp_edge",
    ),
    *("normal", "custom_normal", "uv_seam", "shade_smooth", "velocity", "crease_vert", "crease_edge"),
    *("freestyle_face", "freestyle_edge", "bevel_weight_vert", "bevel_weight_edge", "rest_position"),
}
_TEXT_PREFIX = "text_"
_TYPES = {"INT": np.int32, "FLOAT": np.float32, "BOOLEAN": bool}


def store_columns(mesh: Any, bricks: Bricks) -> list[str]:
    """Add the attributes, and return warnings."""
    add_face_attribute(mesh, BRICK_ATTRIBUTE, np.arange(len(bricks)))
    stored: dict[str, dict[str, Any]] = {name: {} for name in bricks.extras}
    warnings, exact = [], set()
    for name, values in bricks.attributes.items():
        reserved = name in _RESERVED or name.startswith(".")
        stored[name]["numbers"] = add_face_attribute(mesh, f"table_{name}" if reserved else name, values)
        distinct = np.unique(values)
        held = as_attribute(distinct)
        if np.abs(held - distinct).max() >= 1:
            warnings.append(f"The attribute {quoted(name)} is rounded to about 7 digits. An export has them all.")
        is_whole = held.dtype.kind == "i" or np.array_equal(held.astype(str).astype(np.float64), distinct)
        if is_whole and not re.search(r"\n0\d", "\n".join(["", *bricks.extras[name]])):
            exact.add(name)
    for name in (name for name in bricks.extras if name not in exact):
        codes = _codes(bricks.extras[name])
        attribute = add_face_attribute(
            mesh, _TEXT_PREFIX + name, np.array([codes[text] for text in bricks.extras[name]])
        )
        stored[name] |= {"codes": attribute, "texts": codes}
    if stored:
        mesh[COLUMNS_PROPERTY] = json.dumps(stored)
    return warnings


def _codes(texts: Sequence[str]) -> dict[str, int]:
    codes, taken = {"": 0}, {0}
    for text in filter(None, dict.fromkeys(texts)):
        code = zlib.crc32(text.encode(errors="replace")) >> 2
        while code in taken:
            code += 1
        codes[text] = code
        taken.add(code)
    return codes


def add_face_attribute(mesh: Any, name: str, values: NDArray[Any]) -> str:
    """Give each brick's six faces its value. Return the name that Blender gave the attribute."""
    per_face = np.repeat(as_attribute(values), 6)
    short_name = name.encode()[:MAX_NAME_BYTES].decode(errors="ignore")
    attribute = mesh.attributes.new(short_name, "INT" if per_face.dtype == np.int32 else "FLOAT", "FACE")
    attribute.data.foreach_set("value", per_face)
    return str(attribute.name)


def read_columns(mesh: Any, arrays: WallMesh) -> tuple[dict[str, NDArray[Any]], Floats | None]:
    """Return a value of each column for each face, and the faces' colours. A user's own face attributes count too."""
    found = {
        attribute.name: _values(attribute)
        for attribute in mesh.attributes
        if attribute.domain == "FACE" and attribute.data_type in _TYPES
        if attribute.name not in _RESERVED and not attribute.name.startswith(".")
    }
    # A joined or evaluated mesh may have its columns from other meshes. Its own dictionary holds over theirs.
    holders = (mesh, *(bpy.data.meshes if any(name.startswith(_TEXT_PREFIX) for name in found) else ()))
    described: dict[str, dict[str, Any]] = {}
    for holder in holders:
        for name, stored in json.loads(holder.get(COLUMNS_PROPERTY, "{}")).items():
            texts = {code: text for text, code in stored.get("texts", {}).items()}
            if name in described or holder is mesh or stored.get("codes") in found:
                own = described.setdefault(name, {**stored, "texts": {}})
                own["texts"] = texts | own["texts"]
    columns: dict[str, NDArray[Any]] = {}
    for name, stored in described.items():
        numbers, codes = found.pop(stored.get("numbers", ""), None), found.pop(stored.get("codes", ""), None)
        if codes is not None:
            columns[name] = np.array([stored["texts"].get(code, "?") for code in codes.tolist()], object)
        elif numbers is not None:
            columns[name] = numbers
    for name, values in found.items():
        plain = name.removeprefix("table_")
        columns.setdefault(plain if plain in _RESERVED else name, values)
    return columns, _face_colors(mesh, arrays)


def columns_checksum(mesh: Any) -> str:
    """A checksum of the colours and attributes that came from the table, which a user may paint over."""
    stored = json.loads(mesh.get(COLUMNS_PROPERTY, "{}")).values()
    checksum = 0
    for attribute in filter(None, (mesh.attributes.get(each.get("numbers", "")) for each in stored)):
        checksum = zlib.crc32(_values(attribute).data, checksum) if attribute.data_type in _TYPES else checksum + 1
    if colors := mesh.color_attributes.get(COLOR_ATTRIBUTE):
        checksum = zlib.crc32(_colors(colors).data, checksum)
    return f"{checksum:08x}"


def column_names(wall: Any) -> list[str]:
    """List what a wall's bricks can be grouped by, without reading them."""
    if wall is None:
        return ["size", "course"]
    extras = json.loads(wall.data.get(COLUMNS_PROPERTY, "{}"))
    colors = [COLOR_ATTRIBUTE] * (COLOR_ATTRIBUTE in wall.data.color_attributes)
    return [*dict.fromkeys(["size", "course", *colors, *extras, *COLUMNS])]


def _values(attribute: Any) -> NDArray[Any]:
    values: NDArray[Any] = np.empty(len(attribute.data), _TYPES[attribute.data_type])
    attribute.data.foreach_get("value", values)
    return values.astype(np.int32) if values.dtype == bool else values


def _colors(attribute: Any) -> Floats:
    colors = np.empty(4 * len(attribute.data), np.float32)
    attribute.data.foreach_get("color", colors)
    return colors


def _face_colors(mesh: Any, arrays: WallMesh) -> Floats | None:
    attribute = mesh.color_attributes.get(COLOR_ATTRIBUTE)
    if attribute is None or arrays.is_damaged():
        return None
    first = arrays.face_starts if attribute.domain == "CORNER" else arrays.corner_vertices[arrays.face_starts]
    return _colors(attribute).reshape(-1, 4)[first].T
