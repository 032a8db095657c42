"""The drop: its distance fields, its solver, and that a seed gives the same pile everywhere."""

import hashlib

import numpy as np
import pytest
from scenetally.addon.compiled import backend
from scenetally.addon.families.pile.drop.distance_field import distance_and_normal, distance_field
from scenetally.addon.families.pile.drop.projection import most_broken_by_arrays, nearest_allowed
from scenetally.addon.geometry.mesh import join
from scenetally.addon.geometry.shapes import box
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.sampling import sample

# When one of these changes on purpose, raise the version of the pile's questions.
PINNED = [
    ("pile.count", 0, {"count": 12}, "b18c5a3ac30b2a94"),
    (
        "pile.count",
        1,
        {"count": 12, "object_type": "wood_screw", "variant": "dish", "occlusion": 0.15},
        "076810574483e6f6",
    ),
    ("pile.type_count", 2, {"count": 6, "distractors": 6}, "d090be56701a32d2"),
    ("pile.color_count", 3, {"count": 5, "distractors": 7}, "75a9cdf84d201b52"),
    ("pile.compare", 4, {"count": 1, "object_type": "plain_washer", "variant": "pallet"}, "e821230a44d42b51"),
]


def digest(task, seed, options):
    made = sample(QUESTIONS[task], seed, Options.parse({"size": "600x400", **options}))
    arrays = np.array([obj.matrix for obj in made.scene.countable]) + 0.0, made.labels.mask
    return hashlib.sha256(b"".join(each.tobytes() for each in arrays)).hexdigest()[:16]


@pytest.mark.parametrize("name", ["numba", "numpy"])
@pytest.mark.parametrize(("task", "seed", "options", "pinned"), PINNED)
def test_a_seed_gives_the_same_poses_and_mask_to_the_last_bit(task, seed, options, pinned, name):
    with backend(name):
        assert digest(task, seed, options) == pinned


def test_the_field_of_overlapping_boxes_is_their_distance():
    halves = np.array([(5, 2, 1), (1, 4, 2)])
    mesh = join(*(box(*2 * half).moved(z=-half[2]) for half in halves))
    cell = 0.2
    distances, origin = distance_field(mesh.vertices.T, mesh.triangles, cell)
    points = np.random.default_rng(0).uniform(-1, 1, (4000, 3)) * (5.4, 4.4, 2.4)
    beyond = np.abs(points[:, None]) - halves
    exact = (np.linalg.norm(beyond.clip(0), axis=2) + beyond.max(axis=2).clip(max=0)).min(axis=1)
    found = cell * distance_and_normal(distances.ravel(), (*distances.shape, 0), ((points - origin) / cell).T)[0]
    assert np.abs(found - exact)[exact > 0].max() < 0.6 * cell
    assert np.median(np.abs(found - exact)) < 0.01 * cell
    assert (found[exact < -cell] < 0).all()


def test_the_nearest_allowed_motion_is_that_of_scipys_solver():
    rng = np.random.default_rng(1)
    for count in (1, 3, 8, 40):
        rows = rng.normal(size=(6, count))
        rows[2] = np.abs(rows[2]) + 0.5
        # With no gaps, the motion is what the constraints' forces leave of the fall.
        loads = pytest.importorskip("scipy.optimize").nnls(rows, np.array((0, 0, 1.0, 0, 0, 0)))[0]
        motion = nearest_allowed(np.vstack([rows, np.zeros(count)]), 1, 1e-7, most_broken_by_arrays)
        assert np.allclose(motion, rows @ loads - (0, 0, 1, 0, 0, 0), atol=1e-3)
