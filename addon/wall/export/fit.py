"""Fit bricks to meshes, one for each island."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...geometry.arrays import Floats, Ints
from ...geometry.islands import find_islands
from ..bricks import LISTED_FAULTS, Bricks, counted, listing
from ..checks.fitting import fit_cuboids
from ..checks.survey import survey_islands
from ..colors import CLAY, read_colors
from ..cuboids import Cuboids, float32_step, point_text
from ..mesh import WallMesh

# How far out of square an island may be, beyond rounding.
SQUARE_TOLERANCE = 1e-4


@dataclass(frozen=True)
class Piece:
    """A mesh, and the places where it stands."""

    name: str
    mesh: WallMesh
    columns: dict[str, NDArray[Any]] = field(default_factory=dict)  # a number or a text for each face
    colors: Floats | None = None  # (linear RGBA, faces)
    # A matrix into metres for each copy, by the copy's place in the table. With none, the mesh is in the world.
    copies: dict[int, Floats] = field(default_factory=dict)


def fit_bricks(pieces: Sequence[Piece], unit_scale: float = 1.0) -> Bricks:
    """Return a brick for each island of each copy. `unit_scale` is the metres in one of the world's units."""
    values, places, faces = zip(*(_fit_piece(piece, unit_scale) for piece in pieces), strict=True)
    order = np.argsort(np.concatenate(places), kind="stable")
    chosen = list(zip(pieces, faces, strict=True))
    extras: dict[str, Sequence[str]] = {}
    attributes = {}
    for name in dict.fromkeys(name for piece in pieces for name in piece.columns):
        parts = [piece.columns[name][own] if name in piece.columns else np.full(len(own), "") for piece, own in chosen]
        texts = np.concatenate([part if part.dtype == object else part.astype(str).astype(object) for part in parts])
        extras[name] = texts[order].tolist()
        if all(part.dtype.kind in "if" for part in parts):
            extras[name] = [text.removesuffix(".0") for text in extras[name]]
            attributes[name] = texts[order].astype(np.float64)
    colors = None
    if any(piece.colors is not None for piece in pieces):
        parts = [read_colors([CLAY] * len(own)) if each.colors is None else each.colors[:, own] for each, own in chosen]
        colors = np.concatenate(parts, axis=1)[:, order]
    return Bricks(np.concatenate(values, axis=1)[:, order], np.arange(len(order)) + 2, colors, extras, attributes)


def islands_of_faces(mesh: WallMesh) -> Ints:
    return find_islands(len(mesh.positions), mesh.edges)[0][mesh.corner_vertices[mesh.face_starts]]


@np.errstate(invalid="ignore", over="ignore")
def _fit_piece(piece: Piece, unit_scale: float) -> tuple[Floats, Ints, Ints]:
    """Return the (COLUMNS, N) values of a piece's bricks, their copies' places, and a face of each brick."""
    cuboids = _cuboids(piece.name, piece.mesh, unit_scale)
    has_columns = piece.columns or piece.colors is not None
    faces = np.unique(islands_of_faces(piece.mesh), return_index=True)[1] if has_columns else np.arange(len(cuboids))
    places = np.repeat(np.array(list(piece.copies) or [0], np.int64), len(cuboids))
    if piece.copies:
        # Fitting before moving keeps each brick's own axes.
        matrices, own = np.array(list(piece.copies.values())), cuboids.corners()
        corners = (
            np.einsum("kwx,xcn->wckn", matrices[:, :3, :3], own) + unit_scale * matrices[:, :3, 3].T[:, None, :, None]
        )
        cuboids, misfit, _ = fit_cuboids(corners.reshape(3, 8, -1))
        if len(skewed := np.flatnonzero(~(misfit <= SQUARE_TOLERANCE + 2 * cuboids.rounding()))):
            place = point_text(cuboids.centers[:, skewed[0]])
            raise InputError(f"Cannot export {piece.name!r}: its transform skews or flattens the brick at {place}.")
    rounding = unit_scale * float32_step((np.abs(cuboids.centers) + cuboids.world_sizes() / 2).max(axis=0) / unit_scale)
    rounding *= 2 if piece.copies else 1
    angles = _shortest(cuboids.euler_angles(), rounding / cuboids.sizes.max(axis=0))
    values = np.concatenate([_shortest(cuboids.centers, rounding / 2), angles, _shortest(cuboids.sizes, rounding)])
    return values, places, np.tile(faces, len(piece.copies) or 1)


def _cuboids(name: str, mesh: WallMesh, unit_scale: float) -> Cuboids:
    if mesh.is_damaged():
        raise InputError(f"Cannot export {name!r}: its mesh is damaged.")
    survey = survey_islands(mesh.scaled(unit_scale))
    if not len(survey):
        raise InputError(f"Cannot export {name!r}: its mesh is empty.")
    allowed = SQUARE_TOLERANCE + 2 * float32_step(np.maximum(-survey.low, survey.high).max(axis=0))
    misshapen = np.flatnonzero(~((survey.misfit <= allowed) & survey.closed))
    if len(misshapen):
        faults = [
            f"island {island + 1}, at {survey.place(island)}, {survey.why_no_cuboid(island, allowed[island])}"
            for island in misshapen[:LISTED_FAULTS]
        ]
        heading = f"Cannot export {name!r}: {counted(len(misshapen), 'island is', 'islands are')} no cuboid"
        raise InputError(listing(heading, faults, len(misshapen)))
    return survey.cuboids


def _shortest(values: Floats, noise: Floats) -> Floats:
    """Round away the digits that are only float32 error, so that 0.21500003 becomes 0.215."""
    shortest = values
    for decimals in range(12, -1, -1):
        rounded = np.round(values, decimals)
        shortest = np.where(np.abs(rounded - values) <= noise, rounded, shortest)
    return shortest + 0.0  # no "-0"
