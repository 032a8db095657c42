"""Read bricks from a design: the wall's own mesh, what its modifiers and nodes make, or a collection of objects."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...errors import InputError, unknown_name
from ...wall.bricks import Bricks, counted
from ...wall.export.fit import Piece, fit_bricks
from ...wall.export.write import export_table, require_table_name
from .columns import read_columns
from .read import current_mesh, find_wall, read_mesh, read_wall, world_matrix
from .source import scale_warnings, unit_scale, wall_source

PREVIEW_PROPERTY = "scenetally_preview_of"
_UNEVALUATED = "Give --evaluated to export what they make."


def export_design(
    scene: Any, name: str, path: Path, units: tuple[str, str], *, evaluated: bool, collection: str, all_columns: bool
) -> Bricks:
    """Write a design as a table. Return its bricks, with notes and warnings."""
    require_table_name(path)
    bricks = read_design(scene, name, evaluated=evaluated, collection=collection, columns=all_columns)
    sources = ((each, wall_source(each)) for each in (find_wall(scene, name), *scene.objects))
    wall, imported = next(((each, own.options) for each, own in sources if own and own.is_at(path)), (None, None))
    notes, warnings = export_table(bricks, path, *units, imported), list(bricks.warnings)
    if wall and ((evaluated and wall.modifiers) or not np.allclose(world_matrix(wall), np.eye(4))):
        warnings.append(
            f"{wall.name!r} reloads from this table. Clear its transform and modifiers, or they count twice."
        )
    return replace(bricks, notes=tuple(notes), warnings=tuple(warnings))


def read_design(
    scene: Any, name: str, *, evaluated: bool = False, collection: str = "", columns: bool = True
) -> Bricks:
    """Fit a brick to each island of the object of that name, or of each object in the collection."""
    if not collection and not (evaluated and name in scene.objects):
        return _read_wall(scene, name, columns)
    objects = _objects_in(scene, collection) if collection else [scene.objects[name]]
    pieces, warnings = (_evaluated if evaluated else _unevaluated)(objects, columns)
    if not pieces:
        hint = f" {warnings[0]}" if warnings else ""
        raise InputError(f"Cannot export {collection or name!r}: there is no mesh in it.{hint}")
    if columns and collection:
        pieces = [replace(each, columns={"object": _name_of_faces(each), **each.columns}) for each in pieces]
    scales = {unit_scale(scene, each) for each in objects}
    if len(scales) > 1:
        raise InputError(f"Cannot export {collection!r}: a wall in it was built for another Unit Scale. Reload it.")
    return replace(fit_bricks(pieces, scales.pop()), warnings=tuple(warnings))


def _read_wall(scene: Any, name: str, columns: bool) -> Bricks:
    state, wall = read_wall(scene, name), find_wall(scene, name)
    if state.wall is None:
        raise InputError(f"{state.why_no_wall()}.")
    warnings = scale_warnings(scene, wall)
    if wall.modifiers or state.wall.has_shape_keys:
        warnings.append(f"The table shows {name!r} without its modifiers and shape keys. {_UNEVALUATED}")
    with current_mesh(wall) as mesh:
        piece = Piece(name, state.wall.mesh, *(read_columns(mesh, state.wall.mesh) if columns else ({}, None)))
    try:
        return replace(fit_bricks([piece], state.unit_scale), warnings=tuple(warnings))
    except InputError as error:
        raise InputError(f"{error}\nIt has modifiers. {_UNEVALUATED}" if wall.modifiers else str(error)) from error


def _objects_in(scene: Any, name: str) -> list[Any]:
    collections = {each.name: each for each in (scene.collection, *scene.collection.children_recursive)}
    if name not in collections:
        raise unknown_name("collection", name, collections)
    objects = [each for each in collections[name].all_objects if PREVIEW_PROPERTY not in each]
    # By length first, so that Brick.1000 comes after Brick.999.
    return sorted(objects, key=lambda each: (each.name.rstrip("0123456789.").casefold(), len(each.name), each.name))


def _name_of_faces(piece: Piece) -> Any:
    return np.full(len(piece.mesh.face_starts), piece.name, object)


def _piece(name: str, mesh: Any, columns: bool) -> Piece:
    arrays = read_mesh(mesh)
    return Piece(name, arrays, *(read_columns(mesh, arrays) if columns else ({}, None)))


def _unevaluated(objects: Sequence[Any], columns: bool) -> tuple[list[Piece], list[str]]:
    pieces: dict[Any, Piece] = {}
    for place, each in enumerate(objects):
        if each.type == "MESH":
            key = each if columns else each.data
            if key not in pieces:
                with current_mesh(each) as mesh:
                    pieces[key] = _piece(each.name, mesh, columns)
            pieces[key].copies[place] = world_matrix(each)
    more = [
        each.name for each in objects if each.modifiers or each.is_instancer or getattr(each.data, "shape_keys", None)
    ]
    warning = f"{counted(len(more), 'object has', 'objects have')} modifiers, shape keys or instances"
    return list(pieces.values()), [f"{warning}, such as {more[0]!r}. {_UNEVALUATED}"] if more else []


def _evaluated(objects: Sequence[Any], columns: bool) -> tuple[list[Piece], list[str]]:
    """Read what the viewport shows of the objects, in their order."""
    pieces: dict[Any, Piece] = {}
    numbers, seen = {each: number for number, each in enumerate(objects)}, set()
    depsgraph: Any = bpy.context.evaluated_depsgraph_get()
    for place, instance in enumerate(depsgraph.object_instances):
        shown, owner = instance.object, (instance.parent if instance.is_instance else instance.object).original
        if owner not in numbers:
            continue
        seen.add(owner)
        if shown.type == "MESH" and instance.show_self:
            key = shown.data.as_pointer(), owner if columns else None
            if key not in pieces:
                # In Edit Mode, the data only wraps what is being edited, and looks empty.
                pieces[key] = _piece(owner.name, shown.data if len(shown.data.polygons) else shown.to_mesh(), columns)
            pieces[key].copies[int(numbers[owner]) << 32 | place] = np.array(instance.matrix_world)
    warnings = []
    if hidden := [each.name for each in objects if each not in seen and each.type != "EMPTY"]:
        warnings.append(f"Left out {counted(len(hidden), 'object')} that the viewport hides, such as {hidden[0]!r}.")
    if off := [each.name for obj in objects for each in obj.modifiers if each.show_render and not each.show_viewport]:
        warnings.append(f"The modifier {off[0]!r} is off in the viewport, so the table does not show it.")
    return [piece for piece in pieces.values() if len(piece.mesh.positions)], warnings
