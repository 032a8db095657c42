"""Export a wall's mesh as a plain table."""

import os
import re
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...files import replacing
from ...geometry.arrays import Floats
from ..bricks import COLUMNS, counted
from ..checks.survey import survey_islands
from ..checks.wall_checks import WallScene
from ..cuboids import batches, float32_step
from ..mesh import WallMesh
from .faults import LISTED_FAULTS, Faults, listing, quoted
from .layout import find_layout
from .text import read_lines

# How far out of square an island may be, beyond rounding.
SQUARE_TOLERANCE = 1e-4
_OTHER_FORMATS = re.compile(
    r"\.(blend\d*|xl[st][xmb]?|f?ods|numbers|docx?|odt|pdf|json|xml|parquet|np[yz]|zip|gz|obj|fbx|stl|ply|gl(b|tf))"
)


def export_wall(scene: WallScene, path: Path) -> tuple[int, tuple[str, ...]]:
    """Write a row for each island, in world space. Gives the number of rows, and warnings."""
    _require_table_path(path)
    if scene.wall is None:
        raise InputError(f"{scene.why_no_wall()}.")
    values = fitted_rows(scene.name, scene.wall.mesh)
    write_table(values, path)
    deformed = scene.wall.modifiers or scene.wall.has_shape_keys
    warning = f"The table shows {scene.name!r} without its modifiers and shape keys."
    return values.shape[1], (warning,) if deformed else ()


def _require_table_path(path: Path) -> None:
    """Refuse a file name of another format, and an existing file that holds more than the export would."""
    if _OTHER_FORMATS.fullmatch(path.suffix.lower()):
        raise InputError(f"Cannot write a table to {path}: give it a name that ends in .csv.")
    # A few bytes are an empty file's byte order mark and line ending.
    if not os.path.isfile(path) or path.stat().st_size <= 8:
        return
    try:
        lines = read_lines(path)
    except InputError as error:
        raise InputError(f"Cannot write a table to {path}: that file is no text table. Choose another name.") from error
    try:
        columns = find_layout(lines, Faults(str(path))).columns
    except InputError:
        return
    if extra := [quoted(column.name) for column in columns if column.name and not column.is_geometry]:
        raise InputError(
            f"Cannot write a table to {path}: it would lose the column{'s' * (len(extra) > 1)} {', '.join(extra)}, "
            "which an export does not write. Choose another name."
        )


def fitted_rows(name: str, mesh: WallMesh) -> Floats:
    """The (COLUMNS, N) values of a mesh whose islands are all cuboids."""
    if mesh.is_damaged():
        raise InputError(f"Cannot export {name!r}: its mesh is damaged.")
    with np.errstate(invalid="ignore", over="ignore"):
        survey = survey_islands(mesh)
        rounding = float32_step(np.maximum(-survey.low, survey.high).max(axis=0))
        allowed = SQUARE_TOLERANCE + 2 * rounding
        misshapen = np.flatnonzero(~((survey.misfit <= allowed) & survey.closed))
        if len(misshapen):
            faults = [
                f"island {island + 1}, at {survey.place(island)}, {survey.why_no_cuboid(island, allowed[island])}"
                for island in misshapen[:LISTED_FAULTS]
            ]
            heading = f"Cannot export {name!r}: {counted(len(misshapen), 'island is', 'islands are')} no cuboid"
            raise InputError(listing(heading, faults, len(misshapen)))
    if not len(survey):
        raise InputError(f"Cannot export {name!r}: its mesh is empty.")

    cuboids = survey.cuboids
    angles = _shortest(cuboids.euler_angles(), rounding / cuboids.sizes.max(axis=0))
    return np.concatenate([_shortest(cuboids.centers, rounding / 2), angles, _shortest(cuboids.sizes, rounding)])


def _shortest(values: Floats, noise: Floats) -> Floats:
    """Round away the digits that are only float32 error, so that 0.21500003 becomes 0.215."""
    shortest = values
    for decimals in range(12, -1, -1):
        rounded = np.round(values, decimals)
        shortest = np.where(np.abs(rounded - values) <= noise, rounded, shortest)
    return shortest + 0.0  # no "-0"


def write_table(values: Floats, path: Path) -> None:
    row_format = ",".join(["%.12g"] * len(COLUMNS)) + "\n"
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(COLUMNS) + "\n")
        for batch in batches(values.shape[1]):
            file.writelines(row_format % tuple(row) for row in values[:, batch].T.tolist())
