"""Project a scene's triangles onto the screen with numba. It gives what `projection` gives, to the last bit."""

import numpy as np

from ...compiled import formula, kernel
from ...geometry.arrays import Bools, Floats, Ints
from ..formulas import row_of, transformed
from .instances import Geometry, Instances
from .screen import (
    KEPT_BITS,
    PLANE,
    TOO_FAR,
    TOO_NEAR,
    Lens,
    Screen,
    X,
    Y,
    may_cover_a_sample,
    outcode,
    plane_through,
    row_at,
    signed_area,
    snapped,
    to_screen,
)

# Two planes cut one triangle into at most four, with six new vertices.
MOST_PARTS, MOST_CUTS = 4, 6
# Of a great many instanced triangles, few cover a sample.
FIRST_ROOM = 8_000_000
# The columns of a vertex: its place in the camera's axes comes first.
DEPTH, SCREEN_X, SCREEN_Y, NEARNESS = 2, 3, 4, 5


def project(instances: Instances, matrices: Floats, lens: Lens, samples: int) -> tuple[Screen, Bools]:
    """Return the screen triangles, and whether each item is wholly in frame. A pixel has `samples` across it."""
    in_frame = np.empty(len(matrices), bool)
    most = max((len(mesh.vertices) for mesh in instances.meshes), default=0) + MOST_CUTS
    points, codes, parts = np.empty((most, 6)), np.empty(most, np.uint8), np.empty((MOST_PARTS, 3), np.uint32)
    room = min(instances.triangle_count, FIRST_ROOM) + 64
    while True:
        screen = Screen(
            np.empty((room, 9)), np.empty(room, np.int32), np.empty(room, np.int32), np.empty((room, 2), np.int32)
        )
        scratch = points, points.view(np.int64), codes, parts
        count = _project(instances.geometry, matrices, lens, samples, *scratch, screen, in_frame)
        if count >= 0:
            return Screen._make(part[:count] for part in screen), in_frame
        room *= 2


@kernel
def _project(
    geometry: Geometry,
    matrices: Floats,
    lens: Lens,
    samples: int,
    points: Floats,
    bits: Ints,
    codes: Ints,
    parts: Ints,
    screen: Screen,
    in_frame: Bools,
) -> int:
    """Return the number of screen triangles, or -1 if they need more room."""
    vertices, triangles, first_vertex, first_face, two_sided, mesh_of = geometry
    table, items, faces, rows = screen
    count = 0
    for item in range(len(mesh_of)):
        mesh = mesh_of[item]
        size, both_sides = first_vertex[mesh + 1] - first_vertex[mesh], two_sided[mesh]
        any_code, every_code = 0, -1
        for vertex in range(size):
            point = transformed(matrices, item, row_of(vertices, first_vertex[mesh] + vertex))
            points[vertex, 0], points[vertex, 1], points[vertex, DEPTH] = point
            code = codes[vertex] = _place(lens, points, bits, vertex)
            any_code |= code
            every_code &= code
        in_frame[item] = any_code == 0
        if every_code:
            continue
        for face in range(first_face[mesh], first_face[mesh + 1]):
            a, b, c = parts[0, 0], parts[0, 1], parts[0, 2] = row_of(triangles, face)
            part_count = 1
            if any_code and (codes[a] | codes[b] | codes[c]) & (TOO_NEAR | TOO_FAR):
                part_count = _clip(lens, points, bits, size, parts)
            for part in range(part_count):
                a, b, c = row_of(parts, part)
                x = points[a, SCREEN_X], points[b, SCREEN_X], points[c, SCREEN_X]
                y = points[a, SCREEN_Y], points[b, SCREEN_Y], points[c, SCREEN_Y]
                area = signed_area(x, y)
                if not ((area < 0 or (both_sides and area > 0)) and may_cover_a_sample(lens, samples, x, y)):
                    continue
                if count == len(table):
                    return -1
                plane = plane_through(x, y, (points[a, NEARNESS], points[b, NEARNESS], points[c, NEARNESS]))
                table[count, PLANE], table[count, PLANE + 1], table[count, PLANE + 2] = plane
                # Each corner's place from the top is the number of corners above it.
                first, third = (y[1] < y[0]) + (y[2] < y[0]), (y[0] <= y[2]) + (y[1] <= y[2])
                second = 3 - first - third
                table[count, X + first], table[count, X + second], table[count, X + third] = x
                table[count, Y + first], table[count, Y + second], table[count, Y + third] = y
                items[count], faces[count] = item, face
                rows[count, 0], rows[count, 1] = (
                    row_at(table[count, Y], lens.height),
                    row_at(table[count, Y + 2], lens.height),
                )
                count += 1
    return count


@formula
def _place(lens: Lens, points: Floats, bits: Ints, vertex: int) -> int:
    """Fill in a vertex's place on the screen, and return its outcode."""
    x, y, points[vertex, NEARNESS] = to_screen(lens, row_of(points, vertex))
    points[vertex, SCREEN_X], points[vertex, SCREEN_Y] = snapped(x), snapped(y)
    bits[vertex, NEARNESS] &= KEPT_BITS
    code: int = outcode(lens, x, y, points[vertex, DEPTH])
    return code


@formula
def _clip(lens: Lens, points: Floats, bits: Ints, spare: int, parts: Ints) -> int:
    """Cut the first of `parts` at the near and far planes, and return how many there are then."""
    count = 1
    for depth, inward in ((lens.near, 1), (lens.far, -1)):
        for part in range(count - 1, -1, -1):
            inside = 0
            for corner in range(3):
                inside += (points[parts[part, corner], DEPTH] - depth) * inward >= 0
            if inside == 0:
                count -= 1
                parts[part, 0], parts[part, 1], parts[part, 2] = row_of(parts, count)
            elif inside < 3:
                corner = 0
                while ((points[parts[part, corner], DEPTH] - depth) * inward >= 0) != (inside == 1):
                    corner += 1
                lone, second, third = parts[part, corner], parts[part, (corner + 1) % 3], parts[part, (corner + 2) % 3]
                for other in (second, third):
                    start, end = (lone, other) if inside == 1 else (other, lone)
                    within, beyond = (points[start, DEPTH] - depth) * inward, (points[end, DEPTH] - depth) * inward
                    for axis in range(3):
                        step = points[end, axis] - points[start, axis]
                        points[spare, axis] = points[start, axis] + within / (within - beyond) * step
                    _place(lens, points, bits, spare)
                    spare += 1
                if inside == 1:
                    parts[part, 0], parts[part, 1], parts[part, 2] = lone, spare - 2, spare - 1
                else:
                    parts[part, 0], parts[part, 1], parts[part, 2] = spare - 2, second, third
                    parts[count, 0], parts[count, 1], parts[count, 2] = spare - 2, third, spare - 1
                    count += 1
    return count
