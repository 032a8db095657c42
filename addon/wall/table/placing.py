"""Turn a table's numbers into bricks in metres and radians, and refuse those that make none."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from ...geometry.arrays import Floats, Ints
from ..bricks import ANGLE_COLUMNS, COLUMNS, SIZE_COLUMNS, quoted
from ..limits import impossible_cells, why_not_metres, why_not_radians
from ..rotations import ABC, differ, euler_angles
from ..units import LENGTH_UNITS
from .columns import Column
from .reading import AUTO, Reading

_LIKE_A_ROTATION = r"(?i)rot|angle|euler|yaw|pitch|roll|heading|orient|quat|theta|axis|^r[xyz]|^([abcpr]|q.)\b"
_LIKE_A_SIZE = r"(?i)length|width|height|depth|scale|size"
_BRICK_SIZE = re.compile(r"(?i)\s*" + r"\s*[x×*]\s*".join([r"(\d+\.?\d*|\.\d+)"] * 3) + r"\s*([cm]?m|in|ft|)\s*")


def place_bricks(
    columns: Sequence[Column], numbers: Floats, units: Mapping[str, str], lines: Ints, reading: Reading
) -> Floats:
    """Return (COLUMNS, N) values from the numbers of the geometry columns."""
    geometry = [column for column in columns if column.is_geometry]
    by_role = {
        each.role: row * each.units.get(units.get(each.role, ""), 1)
        for each, row in zip(geometry, numbers, strict=True)
    }
    if "sx" not in by_role:
        by_role |= {
            role: np.full(len(lines), size)
            for role, size in zip(SIZE_COLUMNS, _brick_size(units, reading), strict=True)
        }
    elif reading.options.brick_size:
        reading.warnings.append("The table has sizes, which hold instead of --brick-size.")
    angles = _angles(by_role, units, lines, reading)
    values = np.stack([*(by_role[role] for role in COLUMNS[:3]), *angles, *(by_role[role] for role in SIZE_COLUMNS)])
    written = {column.role: (column.name, row) for column, row in zip(geometry, numbers, strict=True)}
    for role, row, cause in impossible_cells(values):
        name, column = written.get(role, (role, by_role[role]))
        reading.fault(lines[row], cause.format(column[row]), name)
    reading.raise_faults()

    if "x" not in units and (doubt := why_not_metres(values[6:], lines)):
        reading.warnings.append(doubt)
    if by_role.keys() & {*ANGLE_COLUMNS} - {*units} and (doubt := why_not_radians(angles, lines)):
        reading.warnings.append(doubt)
    is_turned = reading.options.rotation != AUTO or (angles.any() and len(written.keys() - {*SIZE_COLUMNS}) >= 6)
    for name in (column.name for column in columns if not column.role):
        if not is_turned and re.search(_LIKE_A_ROTATION, name):
            reading.warnings.append(
                f"The column {name!r} does not turn the bricks. If it should, name it rx, ry or rz."
            )
        elif "sx" not in written and re.search(_LIKE_A_SIZE, name):
            reading.warnings.append(f"The column {name!r} does not size the bricks, as --brick-size does.")
    return values


def _brick_size(units: Mapping[str, str], reading: Reading) -> list[float]:
    text = reading.options.brick_size
    if not (match := _BRICK_SIZE.fullmatch(text)):
        raise reading.error(f"--brick-size must be three lengths, such as 215x102.5x65mm, not {quoted(text)}")
    unit = match[4].lower() or units.get("x", "m")
    sizes = [float(size) * LENGTH_UNITS[unit] for size in match.groups()[:3]]
    if not match[4] and unit != "mm" and max(sizes) > 2:
        raise reading.error(
            f"--brick-size {text} would be in {unit}, like the table. Add its unit, or give --length-unit"
        )
    return sizes


def _angles(by_role: Mapping[str, Floats], units: Mapping[str, str], lines: Ints, reading: Reading) -> Floats:
    forms = euler_angles(by_role, len(lines))
    (form, angles), *others = forms.items() or [("euler", np.zeros((3, len(lines))))]
    if form == "euler" and (missing := ", ".join(role for role in ANGLE_COLUMNS if role not in by_role)):
        reading.notes.append(f"There is no column for {missing}: taken as zero.")
    if form == "abc":
        reading.notes.append("Read A, B and C as turns about Z, then the new Y, then the new X, as KUKA robots do.")
        if angles.any() and ABC[0] not in units:
            raise reading.error("it gives no unit for A, B and C: give --angle-unit deg or rad")
    if form in ("wxyz", "axes") and not reading.faults:
        cause = "the axes are not perpendicular" if form == "axes" else "the quaternion's length is not 1"
        for line in lines[np.isnan(angles[0])]:
            reading.fault(line, cause)
    for other, its_angles in others:
        for line in lines[differ(angles, its_angles)][:1]:
            reading.fault(line, f"its two rotations differ: give --rotation {form} or --rotation {other}")
    return angles
