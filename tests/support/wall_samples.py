"""Tables and meshes for the wall's tests."""

from pathlib import Path

import numpy as np
from hypothesis import strategies as st
from scenetally.addon.wall.bricks import Bricks
from scenetally.addon.wall.checks.wall_checks import WallObject, WallScene, check_wall
from scenetally.addon.wall.mesh import WallMesh, mesh_of

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
HEADER = "x,y,z,rx,ry,rz,sx,sy,sz"

seeds = st.integers(0, 2**32 - 1)


def bricks_of(rows):
    """As read from a plain table, so the first row is on line 2."""
    values = np.array(rows, float).T
    return Bricks(values, np.arange(values.shape[1]) + 2)


def scattered_rows(seed, count=30):
    """Turned every way, from 2 cm to 1.5 m a side, and clear of each other."""
    random = np.random.default_rng(seed)
    cells = np.array(np.unravel_index(random.permutation(1000)[:count], (10, 10, 10))).T
    centers = 3.0 * (cells - 5) + random.uniform(-0.1, 0.1, (count, 3))
    sizes = np.exp(random.uniform(np.log(0.02), np.log(1.5), (count, 3)))
    return np.hstack([centers, random.uniform(-np.pi, np.pi, (count, 3)), sizes])


def mesh_from(rows):
    return mesh_of(bricks_of(rows).cuboids)


def shuffled(mesh, seed=0):
    """The same quads, with vertices, edges, faces and each face's first corner in another order."""
    random = np.random.default_rng(seed)
    new_index = random.permutation(len(mesh.positions))
    faces = np.roll(random.permutation(new_index[mesh.corner_vertices].reshape(-1, 4)), seed, axis=1)
    edges = random.permutation(new_index[mesh.edges])
    return WallMesh(mesh.positions[np.argsort(new_index)], edges, faces.ravel(), mesh.face_starts)


def check(mesh, rows, **options):
    scene = WallScene("Wall", {"Wall": "MESH"}, WallObject(mesh, (), False, {}, np.eye(4)))
    return check_wall(scene, bricks_of(rows), **options)


def failed(report):
    return [check.id for check in report.failed]


def lines_of(check):
    return [finding.line for finding in check.findings]
