"""The eleven checks on a wall, and the report that holds them."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from ...errors import InputError
from ...geometry.arrays import Floats
from ...report import Check, Finding, Report, Status
from ..bricks import Bricks, counted
from ..buildable.checks import BUILDABLE_IDS, buildable_checks
from ..cuboids import point_text
from ..mesh import WallMesh
from .brick_checks import Comparison
from .survey import survey_islands

CHECK_IDS = (
    *("opens", "object", "modifiers", "transform", "faces", "vertices", "islands"),
    *("centers", "dimensions", "shape", "overlap"),
)
DEFAULT_TOLERANCE = 0.01
TRANSFORM_TOLERANCE = 1e-5


@dataclass(frozen=True)
class WallObject:
    mesh: WallMesh  # in world space
    modifiers: tuple[str, ...]
    has_shape_keys: bool
    # Location, rotation, scale and their deltas, by name. With no transform, scales are all 1 and the rest are all 0.
    channels: dict[str, Floats]
    world_matrix: Floats


@dataclass(frozen=True)
class WallScene:
    """What the checks need to know of a Blender scene."""

    name: str
    object_types: dict[str, str]
    wall: WallObject | None
    unit_scale: float = 1.0  # metres in one of the mesh's units

    def why_no_wall(self) -> str:
        if self.name in self.object_types:
            return f"{self.name!r} is an object of type {self.object_types[self.name].lower()}, not a mesh"
        meshes = [repr(name) for name, kind in self.object_types.items() if kind == "MESH"]
        listing = f" (its meshes: {', '.join(meshes[:5])}{', ...' if meshes[5:] else ''})" if meshes else ""
        return f"The scene has no object named {self.name!r}{listing}"


def require_tolerance(tolerance: float) -> None:
    if not (math.isfinite(tolerance) and tolerance >= 1e-9):
        raise InputError(f"The tolerance must be a length in metres, 1e-9 or more, not {tolerance:g}.")


def unopened_report(reason: str, *, buildable: bool = False) -> Report:
    return _skipping_the_rest([Check("opens", "fail", reason)], "The file did not open", buildable)


def check_wall(
    scene: WallScene,
    bricks: Bricks,
    *,
    tolerance: float = DEFAULT_TOLERANCE,
    literal: bool = False,
    buildable: bool = False,
) -> Report:
    require_tolerance(tolerance)
    checks = [Check("opens", "pass", "The file opens"), _object(scene, literal)]
    if scene.wall is None:
        return _skipping_the_rest(checks, "There is no wall to check", buildable)
    mesh = scene.wall.mesh.scaled(scene.unit_scale)
    if mesh.is_damaged():
        reason = f"The file is damaged: the mesh of {scene.name!r} names vertices that it does not have"
        return unopened_report(reason, buildable=buildable)
    # A damaged mesh can hold infinities. Those islands fail the checks; numpy need not warn as well.
    with np.errstate(invalid="ignore", over="ignore"):
        survey = survey_islands(mesh)
        comparison = Comparison(scene.name, bricks, survey, tolerance)
        checks += [
            _modifiers(scene.name, scene.wall),
            _transform(scene.name, scene.wall),
            _count("faces", "face", len(mesh.face_starts), 6, len(bricks)),
            _count("vertices", "vertex", len(mesh.positions), 8, len(bricks)),
            _count("islands", "island", len(survey), 1, len(bricks)),
            comparison.centers(),
            comparison.dimensions(literal=literal),
            comparison.shape(),
            comparison.overlap(),
        ]
        checks += buildable_checks(comparison) if buildable else []
    return Report(
        tuple(checks if scene.unit_scale == 1 else (_in_scene_units(each, scene.unit_scale) for each in checks))
    )


def _in_scene_units(check: Check, unit_scale: float) -> Check:
    def converted(finding: Finding) -> Finding:
        outlines = (np.array(finding.cuboids) / unit_scale).tolist()
        return replace(finding, cuboids=tuple(tuple(map(tuple, outline)) for outline in outlines))

    return replace(check, findings=tuple(map(converted, check.findings)))


def _skipping_the_rest(checks: list[Check], reason: str, buildable: bool) -> Report:
    rest = (CHECK_IDS + BUILDABLE_IDS * buildable)[len(checks) :]
    return Report((*checks, *(Check(check_id, "skip", reason) for check_id in rest)))


def _object(scene: WallScene, literal: bool) -> Check:
    if scene.wall is None:
        return Check("object", "fail", scene.why_no_wall())
    others = [name for name, kind in scene.object_types.items() if kind == "MESH" and name != scene.name]
    twins = [name for name in others if re.fullmatch(re.escape(scene.name) + r"\.\d{3,}", name)]
    if twins:
        findings = (Finding(f"{name!r} is a twin of {scene.name!r}", objects=(name,)) for name in twins)
        return Check.of("object", "fail", f"{scene.name!r} has {counted(len(twins), 'twin')}", findings, len(twins))
    if others:
        status: Status = "fail" if literal else "warn"
        message = f"The scene has {counted(len(others), 'other mesh', 'other meshes')} beside {scene.name!r}"
        findings = (Finding(f"{name!r} is another mesh", objects=(name,)) for name in others)
        return Check.of("object", status, message, findings, len(others))
    return Check("object", "pass", f"{scene.name!r} is the scene's only mesh")


def _modifiers(name: str, wall: WallObject) -> Check:
    if wall.modifiers:
        findings = (Finding(f"apply or remove {modifier!r}", objects=(name,)) for modifier in wall.modifiers)
        return Check.of("modifiers", "fail", f"{name!r} has {counted(len(wall.modifiers), 'modifier')}", findings)
    if wall.has_shape_keys:
        return Check(
            "modifiers", "warn", "No modifiers, but shape keys may move the bricks from where they are checked"
        )
    return Check("modifiers", "pass", "No modifiers")


def _transform(name: str, wall: WallObject) -> Check:
    faults = [
        f"its {channel} is ({', '.join(f'{value:.6g}' for value in values)})"
        for channel, values in wall.channels.items()
        if not np.all(np.abs(values - channel.endswith("scale")) <= TRANSFORM_TOLERANCE)
    ]
    if not faults and not np.all(np.abs(wall.world_matrix - np.eye(4)) <= TRANSFORM_TOLERANCE):
        origin = point_text(wall.world_matrix[:3, 3])
        faults.append(f"a parent or a constraint moves, turns or scales it; its origin is at {origin}")
    if faults:
        findings = (Finding(fault, objects=(name,)) for fault in faults)
        return Check.of("transform", "fail", f"{name!r} has a transform that is not applied", findings)
    return Check("transform", "pass", "Location 0, rotation 0, scale 1")


def _count(check_id: str, noun: str, found: int, each: int, rows: int) -> Check:
    has, table = counted(found, noun, check_id), counted(rows, "row")
    if found == each * rows:
        return Check(check_id, "pass", f"{has} for {table}")
    return Check(check_id, "fail", f"{has}, not {each * rows:,}, for {table}")
