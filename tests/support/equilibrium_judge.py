"""A second opinion on whether dry bricks stand. It shares no code with the product, and knows only level bricks."""

import numpy as np

BRICK = (0.215, 0.1025, 0.065)


def brick(x, course, y=0.0, turn=0.0, size=BRICK):
    return [x, y, 0.075 * course + size[2] / 2, 0, 0, turn, *size]


def _outline(row):
    cos, sin = np.cos(row[5]), np.sin(row[5])
    signs = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    return row[:2] + (signs * row[6:8] / 2) @ np.array([[cos, sin], [-sin, cos]])


def _overlap(polygon, other):
    """Clip one convex polygon by another, edge by edge."""
    for start, end in zip(other, np.roll(other, -1, axis=0), strict=True):
        side = [(end - start)[0] * (point - start)[1] - (end - start)[1] * (point - start)[0] for point in polygon]
        kept = []
        for index, point in enumerate(polygon):
            if (side[index - 1] >= 0) != (side[index] >= 0):
                kept.append(point + (polygon[index - 1] - point) * side[index] / (side[index] - side[index - 1]))
            kept += [point] * bool(side[index] >= 0)
        polygon = kept
    return polygon


def contacts_of(rows):
    """List (upper, lower, corners). The ground is None."""
    rows = np.array(rows, float)
    bottoms, tops, outlines = rows[:, 2] - rows[:, 8] / 2, rows[:, 2] + rows[:, 8] / 2, list(map(_outline, rows))
    contacts = [(upper, None, outlines[upper]) for upper in np.flatnonzero(bottoms < bottoms.min() + 0.02)]
    is_near = np.linalg.norm(rows[:, None, :2] - rows[:, :2], axis=2) < 1.5 * rows[:, 6:8].max()
    for upper, lower in np.argwhere(is_near & (np.abs(bottoms[:, None] - tops) < 0.02)):
        if corners := _overlap(list(outlines[upper]), outlines[lower]):
            contacts.append((upper, lower, corners))
    return contacts


def stands(rows):
    """Whether upward forces at the contacts' corners can balance every brick, by linear programming."""
    from scipy.optimize import linprog
    from scipy.sparse import coo_array

    rows = np.array(rows, float)
    corners = [(upper, lower, corner) for upper, lower, patch in contacts_of(rows) for corner in patch]
    entries = [
        (sign * value, 3 * body + equation, column)
        for column, (upper, lower, corner) in enumerate(corners)
        for body, sign in ((upper, 1), (lower, -1))
        if body is not None
        for equation, value in enumerate((1, *(corner - rows[body, :2]) * 10))
    ]
    values, *places = zip(*entries, strict=True)
    weights = np.outer(rows[:, 6:].prod(axis=1) / rows[0, 6:].prod(), (1, 0, 0)).ravel()
    matrix = coo_array((values, places), shape=(len(weights), len(corners)))
    return linprog(np.zeros(len(corners)), A_eq=matrix, b_eq=weights).status == 0


def random_stack(seed, courses=(2, 8), width=(1, 5)):
    """Courses of mixed, shifted and turned bricks, each of which rests on something."""
    random = np.random.default_rng(seed)
    rows, below, disorder = [], [], random.uniform(0.1, 1)
    for course in range(random.integers(*courses)):
        x, laid = random.normal(0, 0.06 * disorder), []
        for _ in range(random.integers(*width)):
            length = random.choice([0.1025, 0.215, 0.215, 0.33])
            y, turn = random.normal(0, 0.015 * disorder), random.uniform(-0.15, 0.15) * disorder
            if not course or any(abs(x + length / 2 - row[0]) < (length + row[6]) / 2 - 0.03 for row in below):
                laid.append(brick(x + length / 2, course, y, turn, (length, *BRICK[1:])))
            x += length + 0.016 + random.exponential(0.02 * disorder)
        rows, below = rows + laid, laid
    return rows
