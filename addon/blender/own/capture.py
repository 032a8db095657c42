"""The picture of a labelled scene, and the labels that agree with it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy

from ...dataset.format.engine import Engine
from ...dataset.format.outputs import Picture
from ...errors import InputError
from ...raster.draft.image import draft_image
from ...tasks.labelled import Labelled
from ...tasks.snapshot import Snapshot
from ..convert.drawings import drawings_in
from ..render.engines import check_engine
from ..render.image import pixels_of, render_png, temporarily
from ..samples.mask_ids import ids_as_in_the_mask
from ..samples.sample_scene import SNAPSHOT_KEY, stored_snapshot
from .grouping.things import worn_by
from .reading import read_classes, read_things
from .visibility.disagreements import unseen_in
from .visibility.rules import Rules, own_materials_for

# Each of these could hide from the picture what the labels see, or the reverse.
PICTURE_SETTINGS: dict[str, dict[str, Any]] = {
    "cycles": {
        # A ray that runs out of bounces in glass or among leaves comes back black.
        "cycles.max_bounces": 32,
        "cycles.transmission_bounces": 32,
        "cycles.transparent_max_bounces": 1024,
        "cycles.use_camera_cull": False,
        "cycles.use_distance_cull": False,
    },
    "workbench": {
        "display.shading.show_backface_culling": False,
        "display.shading.show_xray": False,
        "display.shading.use_dof": False,
    },
}


@dataclass(frozen=True)
class Capture:
    picture: Picture
    classes: tuple[Labelled, ...]


def capture(scene: Any, engine: Engine) -> Capture:
    """Render a user's scene as it now stands, and label each of its stored classes as that engine shows it."""
    classes = read_classes(scene, stored_snapshot(scene), engine.name)
    picture = picture_of(scene, classes, engine)
    return Capture(picture, compared_with(picture, classes))


def compared_with(picture: Picture, classes: Sequence[Labelled]) -> tuple[Labelled, ...]:
    """Add the disagreements that only the finished picture can tell."""
    pixels = pixels_of(picture)
    return tuple(each.with_disagreements([*each.disagreements, *unseen_in(pixels, each)]) for each in classes)


def picture_of(scene: Any, classes: Sequence[Labelled], engine: Engine) -> Picture:
    """Render a user's scene, for classes that were read for this engine."""
    if engine.name == "draft":
        return draft_image(classes[0].view)
    if drawings := drawings_in(scene):
        try:
            check_engine(Engine("eevee"))
        except InputError as error:
            name = drawings[0][1].name
            raise InputError(
                f"Blender draws the Grease Pencil object {name} with OpenGL, which it cannot start here. "
                "Hide it from the render, or save with the draft engine."
            ) from error
    with own_materials_for(scene, engine.name), _as_labelled(scene, classes, engine):
        return render_png(scene, engine, PICTURE_SETTINGS.get(engine.name))


@contextmanager
def _as_labelled(scene: Any, classes: Sequence[Labelled], engine: Engine) -> Iterator[None]:
    """Workbench reads no shader, so give each material the viewport alpha that its labels assume."""
    with ExitStack() as undo:
        if engine.name == "workbench":
            rules = Rules(scene, engine.name)
            counted = worn_by(read_things(scene, [each.query for each in classes]))
            for material in bpy.data.materials:
                alpha = float(rules.treatment(material, counted=material in counted) != "clear")
                undo.enter_context(temporarily(material, {"diffuse_color": (*material.diffuse_color[:3], alpha)}))
        yield


def blend_writer(scene: Any, classes: Sequence[Labelled], number: int) -> Callable[[Path], None]:
    """Return a function that writes the scene as the .blend file of one class's record.

    The file has the labels of the records, with that class first. It leaves out the rest of the user's file.
    """

    def write(path: Path) -> None:
        text, stored = scene[SNAPSHOT_KEY], stored_snapshot(scene)
        try:
            if not stored.stage:
                ordered = [classes[number], *classes[:number], *classes[number + 1 :]]
                scene[SNAPSHOT_KEY] = Snapshot.of_classes(
                    [Snapshot.of(each, stored.origin) for each in ordered]
                ).dumps()
            with ids_as_in_the_mask(scene, classes[number]):
                bpy.data.libraries.write(str(path), {scene}, path_remap="ABSOLUTE")
            whole = b"ENDB" in path.read_bytes()[-32:]
        except (OSError, RuntimeError):
            whole = False
        finally:
            scene[SNAPSHOT_KEY] = text
        if not whole:
            raise InputError(f"Blender could not write the scene in {path.parent.parent}. Is the disk full?")

    return write
