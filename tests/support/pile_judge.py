"""Judge the pile in a Blender scene with Blender's own geometry tools. It shares no code with the product."""

from dataclasses import dataclass

import numpy as np
import pytest

# Surfaces count as touching within this share of the thinner object's thickness.
TOUCHING = 0.05
# Edges are tested at steps of this share of the thickness.
STEP = 0.04
FRICTION = 0.8
RAYS = [(0.31, 0.52, 0.79), (-0.83, 0.24, 0.5), (0.2, -0.9, 0.38)]


@dataclass
class Verdict:
    name: str
    # How far it goes into anything else, as a share of its thickness.
    depth: float
    # The gap to the nearest other surface, as a share of its thickness.
    gap: float
    # The share of its weight that forces at its contacts, within their friction cones, cannot carry.
    uncarried: float
    is_grounded: bool = False


class _Body:
    """An object in millimetres, where BVHTree's float32 is precise enough."""

    def __init__(self, obj):
        from mathutils.bvhtree import BVHTree

        matrix = 1000 * np.array(obj.matrix_world)
        self.name, self.is_loose = obj.name, "scenetally_id" in obj
        self.vertices = np.array([each.co for each in obj.data.vertices]) @ matrix[:3, :3].T + matrix[:3, 3]
        self.faces = np.array([each.vertices[:] for each in obj.data.loop_triangles])
        self.edges = np.array([each.vertices[:] for each in obj.data.edges])
        self.tree = BVHTree.FromPolygons(self.vertices.tolist(), self.faces.tolist())
        self.low, self.high = self.vertices.min(axis=0), self.vertices.max(axis=0)
        self.length = 1000 * max(obj.dimensions)
        self.thickness = 1000 * min(obj.dimensions) if self.is_loose else np.inf

    def centre_of_mass(self):
        middle = self.vertices.mean(axis=0)
        corners = self.vertices[self.faces] - middle
        volumes = np.linalg.det(corners)
        return middle + volumes @ corners.sum(axis=1) / 4 / volumes.sum()

    def contains(self, point):
        """Count the surfaces that a ray leaves and enters, which suits solids that overlap within one mesh."""
        from mathutils import Vector

        votes = 0
        for ray in map(Vector, RAYS):
            start, winding = Vector(point), 0
            while (hit := self.tree.ray_cast(start, ray))[0] is not None:
                winding += 1 if hit[1].dot(ray) > 0 else -1
                start = hit[0] + ray * 2e-3
            votes += winding > 0
        return votes >= 2

    def points_near(self, other, reach, step):
        """Points along those of its edges that may come within reach of the other."""
        ends = self.vertices[self.edges]
        ends = ends[((ends.max(axis=1) > other.low - reach) & (ends.min(axis=1) < other.high + reach)).all(axis=1)]
        for start, end in ends:
            length, along = float(np.linalg.norm(end - start)), 0.0
            while True:
                point = start + (end - start) * min(along / max(length, 1e-9), 1)
                nearest, normal, _, distance = other.tree.find_nearest(point)
                if distance < 4 * reach:
                    yield point, np.array(nearest), np.array(normal), distance
                if along >= length:
                    break
                along += max(step, distance - 2 * reach)


def _meeting(one, other):
    """How deep two bodies overlap, the gap between them, and their contacts as (point, push on the first)."""
    thickness = min(one.thickness, other.thickness)
    reach, cuts = TOUCHING * thickness, bool(one.tree.overlap(other.tree))
    depth, gap, contacts = 0.0, np.inf, []
    for source, target, sign in ((one, other, 1), (other, one, -1))[: 1 + other.is_loose]:
        for point, nearest, normal, distance in source.points_near(target, reach, STEP * thickness):
            behind = (point - nearest) @ normal < 0
            inside = cuts and (target.contains(point) if target.is_loose else behind)
            depth, gap = max(depth, distance * inside), min(gap, distance * (not inside))
            if distance < reach:
                away = normal if inside or distance < 0.05 * reach else (point - nearest) / distance
                contacts.append((point, sign * away))
    return depth, gap, contacts


def _uncarried(body, contacts):
    """The least force and torque that must be added to the contacts' for the body to rest, by a linear program."""
    if not contacts:
        return 1.0
    points, normals = map(np.array, zip(*contacts[:: len(contacts) // 300 + 1], strict=True))
    first = np.cross(normals, (0.36, 0.48, 0.8)) + 1e-9
    first /= np.linalg.norm(first, axis=1, keepdims=True)
    second = np.cross(normals, first)
    angles = np.arange(8)[:, None, None] * np.pi / 4
    forces = normals + FRICTION * (np.cos(angles) * first + np.sin(angles) * second)
    torques = np.cross(points - body.centre_of_mass(), forces) / (body.length / 2)
    wrenches = np.concatenate([forces, torques], axis=2).reshape(-1, 6).T
    # A small price on force keeps an object from being held by squeezing alone.
    costs = np.concatenate([np.full(wrenches.shape[1], 1e-3), np.ones(12)])
    solution = pytest.importorskip("scipy.optimize").linprog(
        costs, A_eq=np.hstack([wrenches, np.eye(6), -np.eye(6)]), b_eq=(0, 0, 1, 0, 0, 0)
    )
    return float(solution.x[-12:].sum())


def judge(scene):
    """A verdict on each countable object of the scene."""
    bodies = [_Body(obj) for obj in scene.objects if obj.type == "MESH"]
    bodies.sort(key=lambda body: not body.is_loose)
    loose = [body for body in bodies if body.is_loose]
    meetings = {body: [] for body in bodies}
    for index, one in enumerate(loose):
        reach = TOUCHING * one.thickness
        for other in bodies[index + 1 :]:
            if (one.low < other.high + reach).all() and (one.high > other.low - reach).all():
                depth, gap, contacts = _meeting(one, other)
                meetings[one].append((other, depth, gap, contacts))
                meetings[other].append((one, depth, gap, [(point, -push) for point, push in contacts]))
    verdicts = {}
    for body in loose:
        depth = max((each[1] for each in meetings[body]), default=0)
        gap = min((each[2] for each in meetings[body]), default=np.inf)
        contacts = [contact for each in meetings[body] for contact in each[3]]
        verdicts[body] = Verdict(body.name, depth / body.thickness, gap / body.thickness, _uncarried(body, contacts))
    reached = [body for body in bodies if not body.is_loose]
    for body in reached:
        for other, _, _, contacts in meetings[body]:
            if contacts and other.is_loose and not verdicts[other].is_grounded:
                verdicts[other].is_grounded = True
                reached.append(other)
    return list(verdicts.values())
