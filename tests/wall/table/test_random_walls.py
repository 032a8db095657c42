"""Random walls, written in every documented form at once. No brick is ever dropped or changed."""

import csv
import io
import math
import os
import random

import numpy as np
import pytest
from scenetally.addon.wall.cuboids import Cuboids

WALLS = 5000 if os.environ.get("SCENETALLY_SWEEP") else 400
LENGTHS = {"m": 1, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048}
PLACES = ("x y z", "X Y Z", "pos_x pos_y pos_z", "location.x location.y location.z", "CenterX CenterY CenterZ")
SIZES = ("sx sy sz", "size_x size_y size_z", "Length Width Height", "dim_x dim_y dim_z")
ROTATIONS = {
    "euler": ("rx ry rz", "rot_x rot_y rot_z", "euler_x euler_y euler_z"),
    "wxyz": ("qw qx qy qz", "rot_w rot_x rot_y rot_z", "q1 q2 q3 q4"),
    "xyzw": ("quat_x quat_y quat_z quat_w", "q0 q1 q2 q3"),
    "abc": ("A B C",),
    "axes": ("xaxis_x xaxis_y xaxis_z yaxis_x yaxis_y yaxis_z", "xx xy xz yx yy yz"),
}
# Each is given to two rows or more, which makes it no label.
SHARED_NAMES = ("Max", "Total", "sum", "Mean", "count", "min")
NAMES = ("B-7", "Süd 3", "a, b", 'the 4" one', "x", "mm", "two\nlines", "a # b", "007", "1,5", "NaN", "a;b|c", "=A1")


def random_wall(rng):
    """A bond on a grid, where means and extremes are bricks too, or else bricks of any size and turn."""
    if rng.random() < 0.5:
        width, height = rng.randint(1, 6), rng.randint(2, 4)
        return [
            [0.225 * (i % width), 0, 0.075 * (i // width), 0, 0, 0, 0.215, 0.1025, 0.065] for i in range(width * height)
        ]
    ranges = 3 * [(-9, 9)] + 3 * [(-1.5, 1.5)] + 3 * [(0.02, 1.5)]
    return [[rng.uniform(*each) for each in ranges] for _ in range(rng.randint(2, 25))]


def rotation_cells(angles, form, per_radian):
    if form in ("euler", "abc"):
        return [angle * per_radian for angle in angles[:: 1 if form == "euler" else -1]]
    (cx, cy, cz), (sx, sy, sz) = np.cos(np.divide(angles, 2)), np.sin(np.divide(angles, 2))
    w, *vector = (
        cx * cy * cz + sx * sy * sz,
        sx * cy * cz - cx * sy * sz,
        cx * sy * cz + sx * cy * sz,
        cx * cy * sz - sx * sy * cz,
    )
    if form == "axes":
        return [
            each for axis in np.eye(3)[:2] for each in axis + 2 * np.cross(vector, np.cross(vector, axis) + w * axis)
        ]
    return [w, *vector] if form == "wxyz" else [*vector, w]


def columns_of(rows, rng, options):
    """List each geometry column as (name, unit, numbers)."""
    form, length, angle = rng.choice([*ROTATIONS]), rng.choice([*LENGTHS]), rng.choice(["rad", "deg"])
    turns = rng.choice(ROTATIONS[form]).split()
    if turns[0] in ("q0", "q1"):
        options["rotation"] = form
    parts = zip(*(rotation_cells(row[3:6], form, 180 / math.pi if angle == "deg" else 1) for row in rows), strict=True)
    lengths = np.array(rows).T / LENGTHS[length]
    columns = [(name, length, own) for name, own in zip(rng.choice(PLACES).split(), lengths, strict=False)]
    columns += [(name, angle * (len(turns) == 3), own) for name, own in zip(turns, parts, strict=True)]
    if np.ptp(lengths[6:], axis=1).any() or rng.random() < 0.7:
        columns += [(name, length, own) for name, own in zip(rng.choice(SIZES).split(), lengths[6:], strict=True)]
    else:
        options["brick_size"] = "215x102.5x65mm"
    return columns, length, angle


def extras_of(count, rng):
    extras = {
        "name": [rng.choice(NAMES) for _ in range(count)],
        "laid_by": [rng.choice(SHARED_NAMES)] * count,
        "id": [str(number + 1) for number in range(count)],
        "remark": [rng.choice(["", "cut", "total loss"]) for _ in range(count)],
    }
    return {name: extras[name] for name in rng.sample([*extras], rng.randint(0, 3))}


def written(rows, rng):
    """Return a table's bytes, the options that it needs, and its extra columns."""
    options, extras, above, below = {}, extras_of(len(rows), rng), [], []
    geometry, length, angle = columns_of(rows, rng, options)
    delimiter, mark = rng.choice([(",", "."), (",", ","), (";", ","), (";", "."), ("\t", "."), ("\t", ","), ("|", ".")])
    digits, units = (
        rng.choice(["{!r}", "{:.9f}", "{:.12g}", "{:.10E}"]),
        rng.choice(["header", "row", "comment", "option"]),
    )
    options["decimal"] = {".": "point", ",": "comma"}[mark] if digits in ("{!r}", "{:.12g}") else "auto"
    columns = [(name, "", cells) for name, cells in extras.items()]
    for name, unit, numbers in geometry:
        heading = rng.choice(["{} ({})", "{} [{}]", "{}_{}"]).format(name, unit) if unit and units == "header" else name
        columns.append((heading, unit, [digits.format(float(each)).replace(".", mark) for each in numbers]))
    rng.shuffle(columns)
    header, unit_row, cells = zip(*columns, strict=True)
    body = [list(row) for row in zip(*cells, strict=True)]
    if units == "option":
        options |= {"length_unit": length, "angle_unit": angle}
    above += [["South wall"], []] * rng.randint(0, 1) + [[f"# units: {length} and {angle}"]] * (units == "comment")
    above += [header] + [unit_row] * (units == "row")
    if rng.random() < 0.3:
        place = rng.randrange(1, len(body))
        body[place:place] = rng.choice([[[]], [["# next course"]], [[""] * len(header)], above])
    below += [[], ["Checked on Monday"]] * rng.randint(0, 1)

    text, ending = io.StringIO(), rng.choice(["\n", "\r\n"])
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, delimiter=delimiter, lineterminator=ending, quoting=quoting).writerows([*above, *body, *below])
    return text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])), options, extras


def corners(values):
    return Cuboids.from_euler(values[:3], values[3:6], values[6:]).corners()


@pytest.mark.parametrize("first", range(0, WALLS, 200))
def test_no_brick_is_dropped_or_changed(read, first):
    for seed in range(first, first + 200):
        rng = random.Random(seed)
        rows = random_wall(rng)
        content, options, extras = written(rows, rng)
        bricks = read(content, **options)
        assert len(bricks) == len(rows), seed
        assert np.abs(corners(bricks.values) - corners(np.array(rows).T)).max() < 1e-7, seed
        assert dict(bricks.extras) == extras, seed
