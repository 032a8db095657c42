"""The process that converts files to a library's models. It may crash, or change its open file, and harm nothing."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from mathutils import Matrix

from ...errors import InputError
from ...files import write_whole
from ...geometry.surface.material import linear_rgb
from ...scenes.assets.environment import encode_environment
from ...scenes.assets.manifest import LARGEST, SMALLEST
from ...scenes.assets.model import content_hash, encode_model
from ...scenes.environment import summarize
from ..blendfile import open_blend
from .geometry import gather, normalized, open_scene, show_as_rendered, simplified
from .importers import BLEND, credit_in, load, missing_materials
from .measuring import measure
from .texture_crop import with_small_textures

MAP_SUFFIXES = (".hdr", ".exr")
MAP_SIZE = 1024, 512
# The size of a model whose file gives no believable one, in metres.
USUAL_SIZE = 0.1
# About the linear brightness of a belt.
DARKEST = 0.04


@dataclass(frozen=True)
class Source:
    """A file to convert. One that holds a user's selection also says which objects make each asset."""

    path: str
    stem: str
    # Whether it was found in a folder, and not named by the user.
    is_found: bool = False
    groups: dict[str, list[str]] = field(default_factory=dict)
    # The objects whose place is to be left out.
    unplaced: list[str] = field(default_factory=list)
    frame: int = 1
    metres_a_unit: float = 1.0
    # The file that holds the pixels of each image that had unsaved changes.
    unsaved: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Converted:
    """What became of a file, or of one asset in it. Without an `error`, a file named by `code` holds the result."""

    stem: str
    error: str = ""
    code: str = ""
    is_map: bool = False
    size: float = 0
    credit: str = ""
    # Before and after simplifying.
    triangles: list[int] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def serve(folder: Path) -> None:
    """Convert the sources of `job.json` that have no result yet, and write each result beside it."""
    job = json.loads((folder / "job.json").read_bytes())
    for number, given in enumerate(job["sources"]):
        if not (result := folder / f"{number}.json").exists():
            source = Source(**given)
            try:
                converted = list(_convert(source, job["max_triangles"], folder))
            except Exception as error:
                cause = error if isinstance(error, InputError) else f"Reading it failed: {error!r}."
                converted = [Converted(source.stem, str(cause))]
            write_whole(result, json.dumps([asdict(each) for each in converted]), durable=False)


def _convert(source: Source, max_triangles: int, folder: Path) -> Iterator[Converted]:
    def stored(content: bytes) -> str:
        (folder / content_hash(content)).write_bytes(content)
        return content_hash(content)

    path = Path(source.path)
    if path.suffix.lower() in MAP_SUFFIXES:
        image: Any = bpy.data.images.load(source.path)
        width, height = image.size
        if not width:
            raise InputError("Blender cannot read it as an image.")
        if abs(width / height - 2) < 0.02:
            yield Converted(source.stem, code=stored(_environment(image, folder)), is_map=True)
        # Models' own textures come in these formats too.
        elif not source.is_found:
            raise InputError(f"It is {width}x{height} pixels, and an environment map is twice as wide as it is high.")
        return
    for stem, objects in (_open_selection(source) if source.groups else _open_file(path, source.stem)).items():
        warnings = [f"Its materials, {name}, are missing." for name in missing_materials(path)]
        try:
            whole, before = gather(objects, max_triangles, warnings.append)
            mesh, length = normalized(whole)
            mesh = with_small_textures(normalized(simplified(mesh, max_triangles))[0])
        except InputError as error:
            yield Converted(stem, str(error))
            continue
        measures = measure(mesh, _size(length * open_scene().unit_settings.scale_length, warnings))
        if measures.pieces > 1:
            warnings.append(f"It lies in {measures.pieces:,} separate pieces, which count as one object.")
        if linear_rgb(measures.mean).max() < DARKEST:
            warnings.append("It is nearly black, so it will be hard to see on a carousel's belts.")
        code, triangles = stored(encode_model(mesh, measures)), [before, len(mesh.triangles)]
        yield Converted(stem, "", code, False, measures.size, credit_in(path), triangles, list(dict.fromkeys(warnings)))


def _open_file(path: Path, stem: str) -> dict[str, set[Any] | None]:
    """Give the objects of each asset in a file, or None for all. A .blend file may mark several as assets."""
    load(path)
    data: Any = bpy.data
    groups: dict[str, set[Any] | None] = {}
    if path.suffix.lower() == BLEND:
        if bpy.context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        marked = {each.name: {each, *each.children_recursive} for each in data.objects if each.asset_data}
        marked |= {each.name: set(each.all_objects) for each in data.collections if each.asset_data}
        groups |= marked
        # A file that was written as a library has objects, and no scene that holds them.
        _link({obj for objects in marked.values() for obj in objects} or (() if open_scene().objects else data.objects))
    show_as_rendered()
    return groups or {stem: None}


def _open_selection(source: Source) -> dict[str, set[Any] | None]:
    scene: Any = open_blend(Path(source.path))
    for name, file in source.unsaved.items():
        if image := bpy.data.images.get(name):
            pixels = np.load(file)
            image.scale(pixels.shape[1], pixels.shape[0])
            image.pixels.foreach_set(pixels.ravel())
    groups = {stem: {bpy.data.objects[name] for name in names} for stem, names in source.groups.items()}
    _link({obj for objects in groups.values() for obj in objects})
    show_as_rendered()
    for name in source.unplaced:
        bpy.data.objects[name].matrix_world = Matrix()
    scene.unit_settings.scale_length = source.metres_a_unit
    scene.frame_set(source.frame)
    return dict(groups)


def _link(objects: Any) -> None:
    top = open_scene().collection.objects
    for obj in sorted(objects, key=lambda each: each.name):
        if obj.name not in top:
            top.link(obj)


def _size(length: float, warnings: list[str]) -> float:
    if SMALLEST <= length <= LARGEST:
        return float(f"{length:.4g}")
    in_millimetres = SMALLEST <= length / 1000 <= LARGEST
    size = float(f"{length / 1000:.4g}") if in_millimetres else USUAL_SIZE
    warnings.append(f"It is {length:.4g} units long, and is taken to be {size:g} m. Set its size in the manifest.")
    return size


def _environment(image: Any, folder: Path) -> bytes:
    name = image.name
    if image.size[0] > MAP_SIZE[0]:
        image.scale(*MAP_SIZE)
    pixels = np.empty((image.size[1], image.size[0], image.channels), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    image.filepath_raw, image.file_format = str(folder / "map.hdr"), "HDR"
    image.save()
    bpy.data.images.remove(image)
    return encode_environment(summarize(name, pixels[::-1], (folder / "map.hdr").read_bytes()))
