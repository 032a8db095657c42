"""Time the wall against the scripts one would write without Scene Tally. Exits 1 if a target is missed.

Times are CPU seconds, and every figure but the memory is a ratio within this run.
"""

import csv
import itertools
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import bpy  # isort: skip  (bmesh and mathutils exist only once bpy is loaded)
import bmesh
import numpy as np
import scenetally
from mathutils import Euler, Vector, kdtree
from scenetally.addon.blender.blendfile import open_empty
from scenetally.addon.blender.ui.reports import report_of
from scenetally.addon.console import quiet_stdout
from scenetally.addon.wall.bricks import Bricks
from scenetally.addon.wall.cuboids import SIDES
from scenetally.addon.wall.export.write import write_table

BRICKS = 100_000
CORNERS = list(itertools.product((-0.5, 0.5), repeat=3))


def turned_wall(count: int) -> np.ndarray:
    """A round tower of 200 courses. Bricks are turned about all three axes, and neighbours' bounding boxes meet."""
    per_course = count // 200
    course, place = np.divmod(np.arange(count), per_course)
    radius, bearing = 0.245 * per_course / (2 * np.pi), 2 * np.pi * (place + course % 2 / 2) / per_course
    centers = [radius * np.cos(bearing), radius * np.sin(bearing), 0.075 * course]
    angles = np.random.default_rng(0).uniform(-1, 1, (3, count)) * [[0.02], [0.02], [np.pi]]
    return np.round([*centers, *angles, *(np.full(count, size) for size in (0.215, 0.1025, 0.065))], 6)


def running_bond(count: int) -> np.ndarray:
    """A straight wall of 200 courses, in which every brick rests on two."""
    course, place = np.divmod(np.arange(count), count // 200)
    centers = [0.225 * (place + course % 2 / 2), np.zeros(count), 0.075 * course]
    return np.round([*centers, *np.zeros((3, count)), *(np.full(count, size) for size in (0.215, 0.1025, 0.065))], 6)


def write(values: np.ndarray, path: Path) -> None:
    write_table(Bricks(values, np.arange(values.shape[1])), path)


def plain_rows(table: Path) -> list[list[float]]:
    with table.open(newline="") as file:
        return [[float(cell) for cell in row] for row in itertools.islice(csv.reader(file), 1, None)]


def plain_corners(row: list[float]) -> list[Vector]:
    center, turn = Vector(row[:3]), Euler(row[3:6]).to_matrix()
    return [center + turn @ Vector((x * row[6], y * row[7], z * row[8])) for x, y, z in CORNERS]


def plain_import(table: Path) -> None:
    vertices: list[Vector] = []
    faces = []
    for row in plain_rows(table):
        faces += [[len(vertices) + corner for corner in side] for side in SIDES]
        vertices += plain_corners(row)
    mesh = bpy.data.meshes.new("Wall")
    mesh.from_pydata(vertices, [], faces)
    bpy.context.scene.collection.objects.link(bpy.data.objects.new("Wall", mesh))
    bpy.context.view_layer.update()


def plain_bounds(points: list[Vector]) -> tuple[Vector, Vector]:
    columns = list(zip(*points, strict=True))
    low, high = Vector([*map(min, columns)]), Vector([*map(max, columns)])
    return (low + high) / 2, high - low


def plain_check(table: Path) -> None:
    """Counts, centres and dimensions only: it looks at neither shape nor overlap."""
    rows = plain_rows(table)
    mesh = bmesh.new()
    mesh.from_mesh(bpy.data.objects["Wall"].data)
    boxes = []
    for seed in mesh.verts:
        if not seed.tag:
            seed.tag, island = True, [seed]
            for vertex in island:
                for edge in vertex.link_edges:
                    if not (other := edge.other_vert(vertex)).tag:
                        other.tag = True
                        island.append(other)
            boxes.append(plain_bounds([vertex.co for vertex in island]))
    assert (len(mesh.faces), len(mesh.verts), len(boxes)) == (6 * len(rows), 8 * len(rows), len(rows))
    tree = kdtree.KDTree(len(boxes))
    for index, (center, _) in enumerate(boxes):
        tree.insert(center, index)
    tree.balance()
    for row in rows:
        _, index, distance = tree.find(row[:3])
        assert distance <= 0.01
        assert (boxes[index][1] - plain_bounds(plain_corners(row))[1]).length <= 0.01
    mesh.free()


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    with quiet_stdout():
        work()
    return time.process_time() - start


def best_times(importer: Callable[[], object], checker: Callable[[], object], repeats: int) -> tuple[float, float]:
    times = []
    for _ in range(repeats):
        open_empty()
        times.append((seconds(importer), seconds(checker)))
    return min(pair[0] for pair in times), min(pair[1] for pair in times)


def import_and_check(table: Path, failing: list[str], repeats: int) -> tuple[float, float]:
    """Time the two operators, each of which reads the table."""
    operators = bpy.ops.scenetally
    times = best_times(
        lambda: operators.import_wall(filepath=str(table)), lambda: operators.check_wall(strict=False), repeats
    )
    assert [check.id for check in report_of(bpy.context.scene, "wall").failed] == failing
    return times


def check_and_buildable(values: np.ndarray, table: Path) -> tuple[float, float]:
    """Time the eleven checks, and what `buildable` adds to them."""
    write(values, table)
    open_empty()
    seconds(lambda: bpy.ops.scenetally.import_wall(filepath=str(table)))
    plain, both = (
        min(seconds(partial(bpy.ops.scenetally.check_wall, strict=False, buildable=buildable)) for _ in range(2))
        for buildable in (False, True)
    )
    return plain, both - plain


def peak_gigabytes() -> float:
    import resource  # not on Windows

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def main() -> int:
    scenetally.register()
    with tempfile.TemporaryDirectory() as folder:
        table, million, heap = (Path(folder, f"{name}.csv") for name in ("table", "million", "heap"))
        write(turned_wall(BRICKS), table)
        write(turned_wall(10 * BRICKS), million)
        write(np.repeat(turned_wall(200)[:, :1], BRICKS, axis=1), heap)

        slow_import, slow_check = best_times(lambda: plain_import(table), lambda: plain_check(table), repeats=3)
        importing, checking = import_and_check(table, [], repeats=3)
        heaped = sum(import_and_check(heap, ["overlap"], repeats=1))
        large = sum(import_and_check(million, [], repeats=2))
        tower, bond = (check_and_buildable(wall(BRICKS), table) for wall in (turned_wall, running_bond))
        long_bond = check_and_buildable(running_bond(4 * BRICKS), table)

    both = importing + checking
    results = [
        ("csv + from_pydata / import, 100,000", slow_import, importing, ">=", 12),
        ("bmesh island walk / check, 100,000", slow_check, checking, ">=", 10),
        ("import + check, 1,000,000 / 100,000", large, both, "<=", 15),
        ("import + check, identical / distinct rows", heaped, both, "<=", 5),
        ("buildable / check, tower", tower[1], tower[0], "<=", 10),
        ("buildable / check, running bond", bond[1], bond[0], "<=", 10),
        ("buildable, 400,000 / 100,000", long_bond[1], bond[1], "<=", 6),
    ]
    missed = False
    for label, first, second, relation, target in results:
        ratio = first / second
        met = ratio >= target if relation == ">=" else ratio <= target
        missed |= not met
        verdict = f"{relation} {target:<3}{'' if met else 'MISSED'}"
        print(f"{label:<42}{first:6.2f} s /{second:5.2f} s = {ratio:4.1f}x  {verdict}")
    if sys.platform != "win32":
        peak = peak_gigabytes()
        missed |= peak >= 4
        print(f"{'peak memory':<59}{peak:5.2f} GB <  4  {'' if peak < 4 else 'MISSED'}")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
