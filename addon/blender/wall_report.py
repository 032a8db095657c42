"""Keep the last wall report in the scene, and tell when the wall has changed since."""

import zlib

import bpy

from ..report import Report
from .wall_read import channels, current_mesh, find_wall, read_mesh, world_matrix

REPORT_PROPERTY = "scenetally_wall_report"


def store_report(scene: bpy.types.Scene, name: str, report: Report) -> None:
    scene[REPORT_PROPERTY] = {"report": report.dumps(), "name": name, "fingerprint": fingerprint(scene, name)}


def stored_report(scene: bpy.types.Scene) -> Report | None:
    stored = scene.get(REPORT_PROPERTY)
    return Report.loads(stored["report"]) if stored else None


def changed_since_report(scene: bpy.types.Scene) -> bool:
    """Safe to call while drawing. Edits cannot be read then, so a wall in Edit Mode counts as changed."""
    stored = scene.get(REPORT_PROPERTY)
    if not stored:
        return False
    wall = find_wall(scene, stored["name"])
    return bool(wall and wall.data.is_editmode) or fingerprint(scene, stored["name"]) != stored["fingerprint"]


def fingerprint(scene: bpy.types.Scene, name: str) -> str:
    """A checksum of what the checks read from the scene."""
    facts: list[object] = [sorted(other.name for other in scene.objects if other.type == "MESH")]
    checksum = 0
    if wall := find_wall(scene, name):
        with current_mesh(wall) as data:
            mesh = read_mesh(data)
        facts += [len(mesh.edges), len(mesh.face_starts), wall.modifiers.keys(), wall.data.shape_keys is None]
        for array in (mesh.positions, mesh.corner_vertices, world_matrix(wall), *channels(wall).values()):
            checksum = zlib.crc32(array.ravel().data, checksum)
    return f"{zlib.crc32(repr(facts).encode(), checksum):08x}"
