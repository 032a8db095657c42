"""Draw a sample's labels, and the finding that was clicked, over the 3D Viewport."""

from itertools import cycle
from typing import Any

import bpy
import numpy as np

from ...geometry.arrays import Floats
from ...geometry.transform import transform
from ..samples.sample_scene import SNAPSHOT_KEY, snapshot_or_none
from . import pen
from .marks import Group, Marks, marks_of
from .numbers import spread
from .reports import followed_finding, followed_list
from .staleness import stale

GROUP_COLORS: tuple[pen.Color, ...] = (
    (0.45, 1.0, 0.55, 1),
    (1.0, 0.6, 0.95, 1),
    (0.4, 0.95, 1.0, 1),
    (1.0, 1.0, 0.6, 1),
    (1.0, 0.5, 0.5, 1),
)
# Far from the orange in which Blender shows what is selected.
STALE_COLOR: pen.Color = (0.58, 0.44, 1.0, 1)
NOTE_COLOR: pen.Color = (0.85, 0.85, 0.85, 1)
DIM_COLOR: pen.Color = (0, 0, 0, 0.4)
FOUND_COLOR: pen.Color = (1.0, 0.9, 0.15, 1)
EXPECTED_COLOR: pen.Color = (0.25, 0.85, 1.0, 1)
CROWDED_PATCH: pen.Color = (0.02, 0.02, 0.02, 0.93)
CROWDED_FONT_SIZE = 9
ARROW_HEAD = 11

_EDGES = [corner ^ flip for axis in (1, 2, 4) for corner in range(8) if not corner & axis for flip in (0, axis)]
_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
_TRIANGLES = [face[corner] for face in _FACES for corner in (0, 1, 2, 0, 2, 3)]

_handles: list[Any] = []


def _draw_labels() -> None:
    context: Any = bpy.context
    scene, space = context.scene, context.space_data
    is_wanted = scene.scenetally.show_boxes and scene.scenetally.job != "wall"
    if not (is_wanted and space.overlay.show_overlays and snapshot_or_none(scene)):
        return
    marks, is_stale = marks_of(scene[SNAPSHOT_KEY]), "labels" in stale(scene)
    colors = [STALE_COLOR if is_stale else color for _, color in zip(marks.groups, cycle(GROUP_COLORS))]
    if context.region_data.view_perspective == "CAMERA" and scene.camera and space.camera == scene.camera:
        if scene.camera.type == "CAMERA":
            _draw_in_frame(context, marks, colors, is_stale)
    elif not is_stale:
        projected = [_on_screen(context, group.places) for group in marks.groups]
        points = [np.where(ahead[:, None], each, np.nan) for each, ahead in projected]
        _draw_numbers(context, points, colors, marks.is_crowded)


def _draw_in_frame(context: Any, marks: Marks, colors: list[pen.Color], is_stale: bool) -> None:
    camera = context.scene.camera
    frame = np.array(camera.data.view_frame(scene=context.scene))
    corners, _ = _on_screen(context, transform(np.array(camera.matrix_world.normalized()), frame))
    (left, bottom), (right, top) = corners.min(axis=0), corners.max(axis=0)

    def placed(pixels: Floats) -> Floats:
        points = pixels.reshape(-1, 2) / marks.size * (right - left, bottom - top) + (left, top)
        return np.asarray(points.reshape(pixels.shape))

    if not is_stale:
        pen.fill(placed(marks.dimmed), DIM_COLOR)
    for group, color in zip(marks.groups, colors, strict=True):
        sides, is_thin = pen.box_sides(placed(group.boxes)), len(group.segments) or marks.is_crowded
        sides = pen.dashes(sides) if is_stale and not marks.is_crowded else sides
        pen.edged_lines(sides, (*color[:3], marks.strength), 1 if is_thin else 2 if is_stale else 1.5)
        pen.edged_lines(_arrows(placed(group.segments)), color)
    if is_stale:
        pen.note("Changed since it was labelled", left, bottom, STALE_COLOR)
        return
    _draw_numbers(context, [placed(group.anchors) for group in marks.groups], colors, marks.is_crowded)
    for group, color in zip(marks.groups, colors, strict=True):
        if group.name:
            left += pen.note(_legend(group), left, bottom, color)


def _legend(group: Group) -> str:
    return f"{group.name.replace('_', ' ').capitalize()}: {len(group.boxes)}"


def _draw_numbers(context: Any, groups: list[Floats], colors: list[pen.Color], is_crowded: bool) -> None:
    """Number each group's points from 1. A number that has to move away leaves a dot, and a line that leads to it."""
    region, size = context.region, CROWDED_FONT_SIZE if is_crowded else pen.FONT_SIZE
    points = np.concatenate(groups)
    numbers = np.concatenate([np.arange(len(group)) + 1 for group in groups])
    owners = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    in_view = ((points >= 0) & (points <= (region.width, region.height))).all(axis=1)
    points, numbers, owners = points[in_view], numbers[in_view], owners[in_view]
    sizes = pen.number_sizes(numbers, size)
    centres = spread(points, sizes)
    has_room, on_point = ~np.isnan(centres[:, 0]), (np.abs(centres - points) <= sizes / 2 + 1).all(axis=1)
    for owner, color in enumerate(colors):
        moved = (owners == owner) & ~on_point
        pen.lines(np.stack([points, centres], axis=1)[moved & has_room], color, 1)
        for reach, shade in ((2.5, pen.INK), (1.5, color)):
            pen.fill(np.hstack([points[moved] - reach * pen.ui_scale(), points[moved] + reach * pen.ui_scale()]), shade)
    for owner, color in enumerate(colors):
        own = (owners == owner) & has_room
        patch, ink = (CROWDED_PATCH, color) if is_crowded else (color, pen.INK)
        pen.tags(list(map(str, numbers[own].tolist())), centres[own], sizes[own], size, patch, ink)
    if left_out := int((~has_room).sum()):
        margin = 12 * pen.ui_scale()
        pen.note(f"Zoom in for {left_out:,} more number{'s' * (left_out > 1)}", margin, margin, NOTE_COLOR)


def _arrows(segments: Floats) -> Floats:
    tails, tips = (segments @ np.array([1, 1j])).T
    back = np.exp(1j * np.angle(tails - tips)) * ARROW_HEAD * pen.ui_scale()
    ends = np.stack([tails, tips, tips + back * np.exp(0.5j), tips, tips + back * np.exp(-0.5j), tips], axis=1)
    return np.stack([ends.real, ends.imag], axis=-1)


def _on_screen(context: Any, points: Floats) -> tuple[Floats, Any]:
    """Give the points in the region's pixels, and whether each point is in front of the viewer."""
    matrix = np.array(context.region_data.perspective_matrix)
    clip = points @ matrix[:, :3].T + matrix[:, 3]
    half = np.array([context.region.width, context.region.height]) / 2
    return (clip[:, :2] / np.maximum(clip[:, 3:], 1e-9) + 1) * half, clip[:, 3] > 0


def _draw_finding() -> None:
    context: Any = bpy.context
    scene = context.scene
    listed, finding = followed_list(scene), followed_finding(scene)
    if not (finding and context.space_data.overlay.show_overlays) or "finding" in stale(scene):
        return
    if (listed.subject == "wall") == (scene.scenetally.job == "wall"):
        # The cuboid of a table's line comes last, and so does that of an object that is gone.
        has_row = finding.line and listed.check in ("centers", "dimensions", "shape")
        expected = len(finding.cuboids) if has_row or not finding.objects else 0
        for number, cuboid in enumerate(np.array(finding.cuboids), 1):
            color = EXPECTED_COLOR if number == expected else FOUND_COLOR
            pen.triangles(cuboid[_TRIANGLES], (*color[:3], 0.12))
            pen.edged_lines(cuboid[_EDGES], color)


def register() -> None:
    for draw, stage in ((_draw_labels, "POST_PIXEL"), (_draw_finding, "POST_VIEW")):
        _handles.append(bpy.types.SpaceView3D.draw_handler_add(draw, (), "WINDOW", stage))


def unregister() -> None:
    while _handles:
        bpy.types.SpaceView3D.draw_handler_remove(_handles.pop(), "WINDOW")
