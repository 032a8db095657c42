"""A user's models give on Windows what they give on Linux. `make sweep` runs this file there."""

import numpy as np
import pytest
from scenetally.addon.blender.assets.adding import find_sources
from scenetally.addon.scenes.assets.poses import find_rests


def test_a_model_with_many_vertices_rests_in_the_same_pose():
    """Only the vertices' numbers decide where a cylinder stops rolling, and squares from 46,341 need over 32 bits."""
    angles = np.linspace(0, 2 * np.pi, 2000, endpoint=False)
    rings = [np.column_stack([np.cos(angles), np.sin(angles), np.full(2000, z)]) for z in np.linspace(-2, 2, 40)]
    downs = [down for down, _ in find_rests(np.concatenate(rings))]
    assert any(down == pytest.approx((-0.999999, 0.00126, 0), abs=2e-6) for down in downs)


def test_a_folder_is_read_in_the_same_order(tmp_path):
    """The order decides which of two models with one name gets a number."""
    names = ["Zoo/cup.obj", "attic/cup.obj"]
    for name in names:
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).touch()
    assert [source.path for source in find_sources([tmp_path])] == [str(tmp_path / name) for name in names]
