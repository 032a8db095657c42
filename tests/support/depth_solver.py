"""Recover the height of each column of a stack from a depth map and its camera. It shares no code with the product.

It is told neither the size of the goods nor the number of rows and columns. It assumes only that Z is up, that the
grid runs along X and Y, and that the stack is in the middle of the picture.
"""

import numpy as np

# The side of a square of the plan in which the pallet is found, in metres.
SQUARE = 0.05
MOST = 16


def heights_from_depth(depth, camera):
    """Give the heights by row, with rows along +Y and columns along +X."""
    points = _unprojected(depth, camera)
    normals = np.cross(np.diff(points, axis=0)[:, :-1], np.diff(points, axis=1)[:-1])
    points = ((points[:-1, :-1] + points[1:, :-1] + points[:-1, 1:]) / 3).reshape(-1, 3)
    upward = np.abs(normals[..., 2] / np.linalg.norm(normals, axis=2)).ravel()
    # A triangle of pixels that spans a silhouette lies on no surface.
    jump = np.maximum(np.abs(np.diff(depth, axis=0)[:, :-1]), np.abs(np.diff(depth, axis=1)[:-1]))
    smooth = (jump < 4 * depth[:-1, :-1] / camera["intrinsics"][0][0]).ravel()
    central = np.zeros((depth.shape[0] - 1, depth.shape[1] - 1), bool)
    central[tuple(slice(4 * side // 10, 7 * side // 10) for side in central.shape)] = True
    points, upward, central = points[smooth], upward[smooth], central.ravel()[smooth]

    low, high = _pallet_bounds(points, central)
    on_pallet = ((points[:, :2] >= low) & (points[:, :2] <= high)).all(axis=1)
    deck = points[on_pallet & (points[:, 1] < low[1] + 0.025), 2].max()
    goods = on_pallet & (points[:, 2] > deck + 0.01)
    points, upward = points[goods] - (0, 0, deck), upward[goods]

    column, row = (_grid_coordinate(points[:, axis], upward > 0.995) for axis in (0, 1))
    cell = row.astype(int), column.astype(int)
    core = (np.abs(row % 1 - 0.5) < 0.4) & (np.abs(column % 1 - 0.5) < 0.4)
    tops = np.zeros((cell[0].max() + 1, cell[1].max() + 1))
    np.maximum.at(tops, (cell[0][core], cell[1][core]), points[core, 2])
    return np.rint(tops / _layer_height(tops, tops[cell], points[:, 2], upward)).astype(int).tolist()


def _unprojected(depth, camera):
    y, x = np.indices(depth.shape) + 0.5
    rays = np.stack([x, y, np.ones(depth.shape)], axis=-1) @ np.linalg.inv(camera["intrinsics"]).T
    to_world = np.linalg.inv(camera["world_to_camera"])
    return rays * depth[..., None] @ to_world[:3, :3].T + to_world[:3, 3]


def _pallet_bounds(points, central):
    """Flood the plan of all that stands on the floor, from the nearest of it in the middle of the picture."""
    raised = points[:, 2] > np.percentile(points[:, 2], 2) + 0.012
    plan = points[raised, :2]
    squares = np.floor(plan / SQUARE) @ (1, 1j)
    seeds = np.flatnonzero(central[raised])
    waiting = [squares[seeds[plan[seeds, 1].argmin()]]]
    occupied, found = set(np.unique(squares).tolist()), set(waiting)
    while waiting:
        here = waiting.pop()
        near = ({here + complex(x, y) for x in range(-2, 3) for y in range(-2, 3)} & occupied) - found
        found |= near
        waiting += near
    own = plan[np.isin(squares, list(found))]
    return own.min(axis=0), own.max(axis=0)


def _grid_coordinate(along, flat):
    """Divide the goods' extent into the most equal parts whose borders cross no top."""
    share = (along - along.min()) / np.ptp(along)

    def on_borders(parts, gap):
        at = share[flat] * (parts - gap) + gap / 2
        return np.mean((np.abs(at - np.rint(at)) < 0.01) & (at > 0.5) & (at < parts - 0.5)) / 0.02 * parts / (parts - 1)

    parts = max(each for each in range(2, MOST) if min(on_borders(each, gap) for gap in (0.02, 0.04, 0.06)) < 0.15)
    return share * (parts - 0.04) + 0.02


def _layer_height(tops, top_above, z, upward):
    """Find the least height of which every top is a multiple, and at whose multiples the sides have a groove."""
    for layers in range(MOST, 0, -1):
        unit = tops.max() / layers
        if np.abs(tops / unit - np.rint(tops / unit)).max() > 0.15:
            continue
        side = z < top_above - unit / 2
        seams = [upward[side & (np.abs(z / unit - level + 0.03) < 0.08)] for level in range(1, layers)]
        if all(np.mean(seam > 0.25) > 0.05 for seam in seams if len(seam) > 20):
            return unit
    raise ValueError("The tops have no common layer height")
