"""The loose form of each type: a sound solid, stable poses, and a deciding part that can be seen."""

from collections import Counter

import numpy as np
import pytest
from scenetally.addon.geometry.islands import find_islands
from scenetally.addon.geometry.shapes import box, quad
from scenetally.addon.geometry.transform import rotation, transform
from scenetally.addon.scenes.objects import LOOSE_TYPES
from scenetally.addon.scenes.objects.resting import center_of_mass, resting_rotation
from scenetally.addon.scenes.palette import color_name

each_type = pytest.mark.parametrize("kind", LOOSE_TYPES.values(), ids=LOOSE_TYPES)


def is_closed_and_outward(mesh):
    edges = np.stack([mesh.triangles, np.roll(mesh.triangles, -1, axis=1)], axis=-1).reshape(-1, 2)
    forward, backward = (Counter(map(tuple, each.tolist())) for each in (edges, edges[:, ::-1]))
    island, _ = find_islands(len(mesh.vertices), edges)
    volumes = np.bincount(island[mesh.triangles[:, 0]], np.linalg.det(mesh.vertices[mesh.triangles]))
    return forward == backward and max(forward.values()) == 1 and volumes.min() > 0


def is_stable(vertices, matrix):
    """Whether the points that touch the floor surround the centre of mass, which is at the origin."""
    points = transform(matrix, vertices)
    contacts = points[points[:, 2] < points[:, 2].min() + 1e-4 * np.ptp(points)]
    angles = np.sort(np.arctan2(contacts[:, 1], contacts[:, 0]))
    return np.diff(angles, append=angles[0] + 2 * np.pi).max() < np.pi


def test_an_open_or_inverted_mesh_and_a_tipping_pose_are_noticed():
    block = box(1, 2, 3).moved(z=-1.5)
    assert is_closed_and_outward(block)
    assert not is_closed_and_outward(block.inside_out())
    assert not is_closed_and_outward(quad(1, 1).moved(z=1))
    assert is_stable(block.vertices, np.eye(4))
    assert not is_stable(block.vertices, rotation(x=5))


def test_the_centre_of_mass_of_a_block_is_its_middle():
    assert center_of_mass(box(1, 2, 3).moved(4, 5, 6)) == pytest.approx((4, 5, 7.5))


@pytest.mark.parametrize(("lean", "height"), [(15, 3), (22, 1)])
def test_a_block_falls_over_only_when_it_leans_past_its_edge(lean, height):
    block = box(1, 2, 3).moved(z=-1.5)
    down = transform(rotation(y=lean), np.array([0.0, 0, -1]))
    rested = transform(resting_rotation(block.vertices, down), block.vertices)
    assert np.ptp(rested[:, 2]) == pytest.approx(height, abs=1e-4)


@each_type
def test_a_loose_mesh_is_a_light_closed_solid_of_true_size(kind):
    loose, mesh = kind.loose, kind.loose.mesh
    assert is_closed_and_outward(mesh)
    assert len(mesh.triangles) <= 900
    assert center_of_mass(mesh) == pytest.approx((0, 0, 0), abs=1e-9)
    assert 0.001 < loose.thickness <= loose.length < 0.08
    assert (mesh.materials[0].color, mesh.materials[0].shade) == (None, 1)
    assert kind.natural_colors
    assert not any(map(color_name, kind.natural_colors))


@each_type
def test_every_pose_is_a_stable_rotation(kind):
    assert sum(pose.weight for pose in kind.loose.poses) == pytest.approx(1)
    for pose in kind.loose.poses:
        assert pose.rotation @ pose.rotation.T == pytest.approx(np.eye(4), abs=1e-9)
        assert np.linalg.det(pose.rotation) == pytest.approx(1)
        assert is_stable(kind.loose.mesh.vertices, pose.rotation)


@each_type
def test_a_solid_comes_to_rest_from_any_start(kind):
    vertices = kind.loose.mesh.vertices
    for down in np.random.default_rng(1).normal(size=(6, 3)):
        assert is_stable(vertices, resting_rotation(vertices, down))


def test_a_screw_lies_tilted_on_its_rim_and_its_thread():
    for pose in LOOSE_TYPES["wood_screw"].loose.poses:
        assert 4 < np.degrees(np.arcsin(pose.rotation[2, 2])) < 12
