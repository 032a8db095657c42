"""Choose where to let an object go, by laying a few of its points over the picture of the heap so far.

This is only a guess, since the object will tilt and slide. It saves most of the drops that would be refused.
"""

from typing import Any

import numpy as np

from ....compiled import formula, kernel, use_numba
from ....geometry.arrays import Floats, Ints
from .exact import moved, turned
from .lens import clearance, on_screen
from .picture import CODES, Picture
from .solid import PROBES, Rest

# The share of what a covered object can spare that a place may be expected to take.
SAFE_STRAIN = 0.7
# What it costs to go beyond that, and to land one thickness above the floor, in units of hidden share.
STRAIN_COST = 3.0
HEIGHT_COST = 0.22
# What it costs to lie at the edge of the heap instead of in its middle, so that gaps fill first.
EDGE_COST = 0.3


def best_place(
    picture: Picture,
    walls: Floats,
    counted: Ints,
    rest: Rest,
    heading: Floats,
    candidates: Floats,
    wanted: tuple[float, float, float],
    thickness: float,
) -> tuple[float, float] | None:
    """Of the candidates, the place that promises to hide what is wanted of the counted objects and of all.

    Each is a column of x, y and how far out it is, from 0 to 1. The third number of `wanted` is the caution, from 0
    to 1. `counted` holds 1 or 0 for each row of the picture's tables.
    """
    lens = picture.lens
    cost, x, y = (_best_compiled if use_numba() else _best)(
        (lens.projection, lens.eye, lens.borders, walls),
        (picture.codes, picture.nearness, picture.risks, counted),
        (rest.probes, heading, rest.height, rest.footprint, thickness),
        candidates,
        wanted,
    )
    return (float(x), float(y)) if cost < np.inf else None


@formula
def _surface_height(eye_z: Any, z: Any, scale: Any, nearness: Any) -> Any:
    """How high the heap is where it lies before or behind a probe. The bare floor has no nearness."""
    return np.maximum(eye_z - (eye_z - z) * scale / (nearness + 1e-9), 0.0)


@formula
def _raised(eye: Floats, x: Any, y: Any, height: float, rise: Any) -> tuple[Any, Any]:
    """The place from which an object that lands higher up covers the same pixels."""
    share = rise / (eye[2] - height)
    return x + (eye[0] - x) * share, y + (eye[1] - y) * share


@formula
def _cost(wanted: Any, on_counted: Any, on_any: Any, strain: Any, layers: Any, outward: Any) -> Any:
    missed = np.abs(on_counted / PROBES - wanted[0]) + np.abs(on_any / PROBES - wanted[1])
    risk = STRAIN_COST * np.maximum(strain - 1 + (1 - SAFE_STRAIN) * (0.4 + 0.6 * wanted[2]), 0.0)
    return missed + risk + wanted[2] * (HEIGHT_COST * layers * layers + EDGE_COST * outward)


@formula
def _inside_by(wall: Any, x: Any, y: Any, z: Any) -> Any:
    return wall[0] * x + wall[1] * y + wall[2] * z + wall[3]


def _best(site: Any, heap: Any, dropped: Any, candidates: Floats, wanted: Any) -> tuple[float, float, float]:
    (projection, eye, borders, walls), (codes, nearness, risks, counted) = site, heap
    probes, heading, height, footprint, thickness = dropped
    dx, dy, dz = turned(heading, probes)
    x, y, outward = candidates
    screen = np.array(on_screen(moved(projection, (x[:, None] + dx, y[:, None] + dy, height + dz))))
    in_view = clearance(borders.T[..., None, None], screen).min(axis=(0, 2)) >= 0
    if not in_view.any():
        return np.inf, 0, 0
    (column, row, scale), x, y = screen[:, in_view], x[in_view], y[in_view]
    pixel = (row + 0.5).astype(np.intp), (column + 0.5).astype(np.intp)
    rise = _surface_height(eye[2], height + dz, scale, nearness[pixel].astype(float)).max(axis=1)
    x, y = _raised(eye, x, y, height, rise)
    inside = _inside_by(walls.T[..., None, None], x[:, None] + dx, y[:, None] + dy, height + dz)

    owners = codes[pixel] // CODES
    slots = owners + len(counted) * np.arange(len(x))[:, None]
    strains = np.bincount(slots.ravel(), risks[codes[pixel]].ravel(), len(x) * len(counted)).reshape(len(x), -1)
    strain = strains.max(axis=1) * (scale[:, 0] * scale[:, 0] * (footprint / PROBES))
    costs = _cost(
        wanted, counted[owners].sum(axis=1), (owners > 0).sum(axis=1), strain, rise / thickness, outward[in_view]
    )
    costs[(inside <= 0).any(axis=(0, 2))] = np.inf
    best = costs.argmin()
    return costs[best], x[best], y[best]


@kernel
def _best_compiled(site: Any, heap: Any, dropped: Any, candidates: Floats, wanted: Any) -> tuple[float, float, float]:
    (projection, eye, borders, walls), (codes, nearness, risks, counted) = site, heap
    probes, heading, height, footprint, thickness = dropped
    offsets, screen = np.empty((PROBES, 3)), np.empty((PROBES, 3))
    for probe in range(PROBES):
        offsets[probe, 0], offsets[probe, 1], offsets[probe, 2] = turned(heading, probes[:, probe])
    strains, owners = np.zeros(len(counted)), np.zeros(PROBES, np.int64)
    best = np.inf, 0.0, 0.0
    for place in range(candidates.shape[1]):
        x, y, least = candidates[0, place], candidates[1, place], np.inf
        if wanted[2] * (EDGE_COST * candidates[2, place]) >= best[0]:
            continue
        for probe in range(PROBES):
            seen = on_screen(
                moved(projection, (x + offsets[probe, 0], y + offsets[probe, 1], height + offsets[probe, 2]))
            )
            screen[probe, 0], screen[probe, 1], screen[probe, 2] = seen
            for border in range(len(borders)):
                least = min(least, clearance((borders[border, 0], borders[border, 1], borders[border, 2]), seen))
        if least < 0:
            continue
        rise, strain, on_counted, on_any = 0.0, 0.0, 0, 0
        for probe in range(PROBES):
            row, column = int(screen[probe, 1] + 0.5), int(screen[probe, 0] + 0.5)
            owner = owners[probe] = codes[row, column] // CODES
            if owner:
                near = np.float64(nearness[row, column])
                rise = max(rise, _surface_height(eye[2], height + offsets[probe, 2], screen[probe, 2], near))
                strains[owner] += risks[codes[row, column]]
                strain, on_counted, on_any = max(strain, strains[owner]), on_counted + counted[owner], on_any + 1
        for owner in owners:
            strains[owner] = 0
        strain *= screen[0, 2] * screen[0, 2] * (footprint / PROBES)
        cost = _cost(wanted, on_counted, on_any, strain, rise / thickness, candidates[2, place])
        if cost >= best[0]:
            continue
        x, y = _raised(eye, x, y, height, rise)
        least = np.inf
        for wall in walls:
            for probe in range(PROBES):
                least = min(
                    least, _inside_by(wall, x + offsets[probe, 0], y + offsets[probe, 1], height + offsets[probe, 2])
                )
        if least > 0:
            best = cost, x, y
    return best
