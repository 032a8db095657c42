"""Point the 3D Viewport at a sample or at a finding."""

import math
from collections.abc import Sequence
from typing import Any

import bpy
import numpy as np

from ...geometry.arrays import Floats
from ..convert.stored_assets import shows_assets

# The share of the free part of the viewport that the camera's frame, or a finding, takes up.
FRAME_FILL = 0.94
FINDING_FILL = 0.4
# The viewport's sensor, in millimetres: a camera's 36, at a fixed zoom of 2.
VIEW_SENSOR = 72


def windows() -> Any:
    context: Any = bpy.context
    return context.window_manager.windows


def viewports(window: Any) -> list[Any]:
    return [area for area in window.screen.areas if area.type == "VIEW_3D"]


def redraw() -> None:
    for window in windows():
        for area in viewports(window):
            area.tag_redraw()


def redraw_sidebars() -> None:
    """Redraw the sidebars alone, which spares drawing a heavy scene again."""
    for area in (area for window in windows() for area in viewports(window)):
        for region in area.regions:
            if region.type == "UI":
                region.tag_redraw()


def look_through_camera(context: Any) -> None:
    """Show the camera's view in colour, with its whole frame clear of the sidebar."""
    area, scene = _viewport(context), context.scene
    if not area or not scene.camera or scene.camera.type != "CAMERA":
        return
    space = area.spaces.active
    shading, view = space.shading, space.region_3d
    if shading.type == "WIREFRAME":
        shading.type = "SOLID"
    if shading.type == "SOLID" and shading.color_type not in ("MATERIAL", "TEXTURE"):
        shading.color_type = "MATERIAL"
    if shading.type == "SOLID" and shows_assets(scene):
        shading.color_type = "TEXTURE"
    space.camera, view.view_perspective = scene.camera, "CAMERA"

    whole, free, shift = _free_part(area)
    render = scene.render
    frame = np.array([render.resolution_x * render.pixel_aspect_x, render.resolution_y * render.pixel_aspect_y])
    fit = scene.camera.data.sensor_fit
    unzoomed = whole.max() / frame.max() if fit == "AUTO" else (whole / frame)[int(fit == "VERTICAL")]
    zoom = FRAME_FILL * (free / frame).min() / unzoomed
    # The inverse of Blender's BKE_screen_view3d_zoom_to_fac.
    view.view_camera_zoom = 50 * (math.sqrt(4 * zoom) - math.sqrt(2))
    view.view_camera_offset = (-shift / whole / (2 * zoom)).tolist()


def leave_camera(context: Any) -> None:
    """Return to the view that the user had before, which Blender keeps while it looks through a camera."""
    area = _viewport(context)
    if area and area.spaces.active.region_3d.view_perspective == "CAMERA":
        area.spaces.active.region_3d.view_perspective = "PERSP"


def frame_points(context: Any, points: Floats, fill: float = FINDING_FILL) -> None:
    """Move the view, never the camera, to show these world points from the direction that it has now."""
    area = _viewport(context)
    if not area or not len(points):
        return
    space = area.spaces.active
    view = space.region_3d
    if view.view_perspective == "CAMERA":
        view.view_perspective = "PERSP"
        if space.camera:
            view.view_rotation = space.camera.matrix_world.to_quaternion()
    low, high = points.min(axis=0), points.max(axis=0)
    whole, free, shift = _free_part(area)
    metres_a_pixel = max(float(np.linalg.norm(high - low)), 0.01) / (fill * free.min())
    view.view_distance = metres_a_pixel * whole.max() * space.lens / VIEW_SENSOR
    space.clip_end = max(space.clip_end, 4 * view.view_distance)
    right_and_up = np.array(view.view_rotation.to_matrix())[:, :2]
    view.view_location = ((low + high) / 2 - right_and_up @ shift * metres_a_pixel).tolist()


def select_only(context: Any, objects: Sequence[Any]) -> None:
    layer = context.view_layer
    for each in list(layer.objects.selected):
        each.select_set(False)
    present = [each for each in objects if layer.objects.get(each.name) == each]
    for each in present:
        each.select_set(True)
    if present:
        layer.objects.active = present[0]


def _viewport(context: Any) -> Any:
    """Find the 3D Viewport that the user is working in, or else the window's largest."""
    if bpy.app.background or not context.window:
        return None
    if context.area and context.area.type == "VIEW_3D":
        return context.area
    return max(viewports(context.window), key=lambda area: area.width * area.height, default=None)


def _free_part(area: Any) -> tuple[Floats, Floats, Floats]:
    """The viewport's size, the size of what no bar covers, and how far that part's centre is from the middle."""
    main = next(region for region in area.regions if region.type == "WINDOW")
    whole = np.array([main.width, main.height], float)
    low, high = np.zeros(2), whole.copy()
    for region in area.regions:
        if region.type in ("TOOLS", "UI", "HEADER", "TOOL_HEADER") and min(region.width, region.height) > 1:
            axis = int(region.type.endswith("HEADER"))
            start = (region.x - main.x, region.y - main.y)[axis]
            end = start + (region.width, region.height)[axis]
            if start + end < whole[axis]:
                low[axis] = max(low[axis], end)
            else:
                high[axis] = min(high[axis], start)
    return whole, np.maximum(high - low, whole / 4), (low + high - whole) / 2
