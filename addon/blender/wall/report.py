"""Keep the last wall report in the scene, and tell when the wall has changed since."""

import zlib
from typing import Any

import bpy

from ...report import Report
from ...wall.checks.wall_checks import WallScene
from .read import find_wall, read_wall

REPORT_PROPERTY = "scenetally_wall_report"


def store_report(scene: bpy.types.Scene, checked: WallScene, report: Report) -> None:
    scene[REPORT_PROPERTY] = {"report": report.dumps(), "name": checked.name, "fingerprint": fingerprint(checked)}


def changed_since_report(scene: Any) -> bool:
    """Whether the wall has changed since its last report.

    This is safe to call while drawing. Edits cannot be read then, so a wall in Edit Mode counts as changed.
    """
    stored = scene.get(REPORT_PROPERTY)
    if not stored:
        return False
    wall = find_wall(scene, stored["name"])
    if wall and wall.data.is_editmode:
        return True
    return bool(fingerprint(read_wall(scene, stored["name"])) != stored["fingerprint"])


def fingerprint(state: WallScene) -> str:
    """A checksum of what the checks read from the scene."""
    facts: list[object] = [sorted(name for name, kind in state.object_types.items() if kind == "MESH")]
    checksum = 0
    if wall := state.wall:
        facts += [len(wall.mesh.edges), len(wall.mesh.face_starts), wall.modifiers, wall.has_shape_keys]
        facts += [state.unit_scale] if state.unit_scale != 1 else []
        for array in (wall.mesh.positions, wall.mesh.corner_vertices, *wall.channels.values()):
            checksum = zlib.crc32(array.ravel().data, checksum)
    return f"{zlib.crc32(repr(facts).encode(), checksum):08x}"
