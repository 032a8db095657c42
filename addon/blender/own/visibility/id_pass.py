"""Ask Cycles what each pixel's centre shows of the surfaces that only a renderer can evaluate."""

import tempfile
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ....console import quiet_stderr, quiet_stdout
from ....dataset.format.engine import Engine
from ....errors import InputError
from ....families.custom.splats import Samples, points_at
from ....geometry.arrays import Floats, Ints
from ....geometry.camera import Camera
from ....geometry.transform import transform
from ...convert.drawings import without_drawings
from ...convert.evaluated import Evaluated, Part, linked_copy
from ...convert.meshes import triangle_tree
from ...render.engines import engine_settings
from ...render.exr import read_channels
from ...render.image import OUTPUT_SETTINGS, only_the_first_layer, temporarily
from ..grouping.tags import temporary_modifier
from .id_shaders import id_group, make_id_material, make_transparent
from .rules import Rules

BLENDER_5 = bpy.app.version >= (5, 0)
PASS_SETTINGS = {
    **OUTPUT_SETTINGS,
    **({"render.image_settings.media_type": "MULTI_LAYER_IMAGE"} if BLENDER_5 else {}),
    "render.image_settings.file_format": "OPEN_EXR_MULTILAYER",
    "render.image_settings.color_depth": "32",
    "render.image_settings.exr_codec": "NONE",
    "render.image_settings.color_management": "FOLLOW_SCENE",
    **({"render.image_settings.use_exr_interleave": True} if BLENDER_5 else {}),
    "cycles.samples": 1,
    "cycles.use_adaptive_sampling": False,
    "cycles.use_denoising": False,
    "cycles.max_bounces": 0,
    "cycles.transparent_max_bounces": 1024,
    "cycles.sample_clamp_direct": 0,
    "cycles.film_exposure": 1,
    "cycles.pixel_filter_type": "BLACKMAN_HARRIS",
    "cycles.filter_width": 0.01,
    "cycles.use_camera_cull": False,
    "cycles.use_distance_cull": False,
    "world": None,
}
LAYER_SETTINGS = {
    "use_pass_emit": True,
    "use_pass_z": True,
    "use_pass_normal": True,
    "pass_alpha_threshold": 0.5,
    "samples": 0,
    "use_volumes": False,
    "world_override": None,
}


@dataclass(frozen=True)
class IdPass:
    """The nearest solid point of a shaded surface, at each pixel that has one."""

    samples: Samples
    # For each sample: the session id of its object, and the random number of its instance.
    objects: Ints
    randoms: Floats
    # (height, width): the distance along the camera's axis to whatever stopped the ray.
    depth: Floats
    # (height, width): the alpha of the shaded surface there, or 1.
    alpha: Floats


def render_ids(scene: Any, evaluated: Evaluated, rules: Rules, solid_glass: Collection[Any]) -> IdPass:
    """Render with all but the shaded materials transparent. In those of `solid_glass`, glass is no hole."""
    worn = [each.materials for each in evaluated.parts] + [each.materials for each in evaluated.unread]
    materials = {material for slots in worn for material in slots if material}
    settings = engine_settings(Engine("cycles", "fast", "cpu")) | PASS_SETTINGS
    with tempfile.TemporaryDirectory(prefix="scenetally-") as folder, ExitStack() as undo:
        path, group = Path(folder, "ids.exr"), id_group(undo)
        for each in materials:
            if rules.is_shaded(each):
                glass = rules.sees_through_glass(each) and each not in solid_glass
                make_id_material(undo, each, group, rules.target, glass=glass, culled=rules.is_culled(each))
            else:
                make_transparent(undo, each)
        if rules.engine == "eevee":
            _split_sharp_edges(undo, evaluated.parts, rules)
        undo.enter_context(without_drawings())
        for camera in bpy.data.cameras:
            undo.enter_context(temporarily(camera, {"dof.use_dof": False}))
        target = undo.enter_context(linked_copy(scene))
        undo.enter_context(temporarily(target, settings | {"render.filepath": str(path)}))
        layer = undo.enter_context(only_the_first_layer(target))
        undo.enter_context(temporarily(layer, LAYER_SETTINGS))
        try:
            with quiet_stdout(), quiet_stderr():
                bpy.ops.render.render(write_still=True, scene=target.name)
            channels = read_channels(path.read_bytes(), evaluated.camera.width, evaluated.camera.height)
        except RuntimeError as error:
            raise InputError(f"Blender could not render: {str(error).strip().removeprefix('Error: ')}") from error
        except (OSError, ValueError) as error:
            raise InputError(f"Blender could not write in {Path(folder).parent}. Is the disk full?") from error
    return _read_pass({name.split(".", name.count(".") - 1)[-1]: each for name, each in channels.items()})


def _read_pass(channels: Mapping[str, Floats]) -> IdPass:
    glow, depth = "Emission" if BLENDER_5 else "Emit", channels["Depth.Z"]
    objects = np.rint(channels[f"{glow}.R"]).astype(np.int64)
    y, x = np.nonzero(objects > 0)
    normals = np.stack([channels[f"Normal.{axis}"][y, x] for axis in "XYZ"], axis=1).astype(float)
    samples, alpha = Samples(x, y, depth[y, x].astype(float), normals), np.where(objects > 0, channels[f"{glow}.B"], 1)
    return IdPass(samples, objects[y, x], channels[f"{glow}.G"][y, x], depth, alpha)


def _split_sharp_edges(undo: ExitStack, parts: Sequence[Part], rules: Rules) -> None:
    """EEVEE moves each corner along its own normal, so faces part at a sharp edge. Cycles keeps them together."""
    displaced = {part.source: part for part in parts if any(rules.optics(each).displaces for each in part.materials)}
    for source, part in displaced.items():
        if source.type == "MESH":
            modifier = temporary_modifier(undo, source, "EDGE_SPLIT", len(source.modifiers))
            modifier.use_edge_angle, modifier.split_angle = not part.mesh.smooth, 0


def parts_seen(seen: IdPass, parts: Sequence[Part], camera: Camera) -> Ints:
    """Find each sample's part, or -1. Between the pieces of one mesh, the nearest is taken."""
    known: dict[tuple[int, float | None], list[int]] = {}
    for index, part in enumerate(parts):
        # Cycles scales the number to 0..1, as a float32.
        random = None if part.random is None else float(np.float32(part.random)) / 2**32
        known.setdefault((part.source.session_uid, random), []).append(index)
    keys = (seen.objects.astype(np.int64) << 32) + seen.randoms.astype(np.float32).view(np.uint32)
    order, found = np.argsort(keys, kind="stable"), np.full(len(keys), -1)
    for same in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(order) else ():
        source = int(seen.objects[same[0]])
        choices = known.get((source, float(seen.randoms[same[0]]))) or known.get((source, None), [-1])
        if len(choices) == 1:
            found[same] = choices[0]
        else:
            points = points_at(camera, seen.samples.x[same], seen.samples.y[same], seen.samples.depth[same])
            found[same] = np.array(choices)[_nearest([parts[each] for each in choices], points)]
    return found


def _nearest(parts: Sequence[Part], points: Floats) -> Ints:
    firsts = np.cumsum([0, *(len(part.mesh.vertices) for part in parts)])
    vertices = np.concatenate([transform(part.matrix, part.mesh.vertices) for part in parts])
    triangles = np.concatenate([part.mesh.triangles + first for part, first in zip(parts, firsts, strict=False)])
    tree = triangle_tree(vertices, triangles)
    faces = [tree.find_nearest(point)[2] for point in points.tolist()]
    return np.asarray(np.searchsorted(firsts, triangles[faces, 0], side="right") - 1)
