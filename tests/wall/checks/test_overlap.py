import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from scenetally.addon.geometry.boxtree import meeting_boxes
from scenetally.addon.wall.checks import overlap
from wall_samples import bricks_of, check, failed, mesh_from, scattered_rows, seeds


def plain_depth(corners, axes):
    """Project both cuboids' corners on all fifteen directions."""
    directions = np.vstack([*axes, np.cross(axes[0][:, None], axes[1]).reshape(9, 3)])
    first, second = (points @ (directions / np.linalg.norm(directions, axis=1)[:, None]).T for points in corners)
    return np.minimum(first.max(axis=0) - second.min(axis=0), second.max(axis=0) - first.min(axis=0)).min()


@settings(max_examples=15)
@given(seeds)
def test_pairs_and_depths_equal_those_of_testing_every_pair(seed):
    rows = scattered_rows(seed, 16)
    rows[:, :3] /= 30
    cuboids = bricks_of(rows).cuboids
    corners, axes = cuboids.corners().T, cuboids.axes.transpose(2, 0, 1)
    depths = {pair: plain_depth(corners[[*pair]], axes[[*pair]]) for pair in itertools.combinations(range(16), 2)}

    found = overlap.find_overlaps(cuboids)
    expected = {pair: depth for pair, depth in depths.items() if depth > 0.001}
    assert dict(zip(map(tuple, found.pairs.T.tolist()), found.depths, strict=True)) == pytest.approx(expected)


@pytest.mark.parametrize("count", [0, 1, 2, 3, 257, 900])
def test_the_tree_finds_each_meeting_once_whatever_the_sizes(count):
    random = np.random.default_rng(count)
    low = random.uniform(0, 10, (3, count))
    high = low + np.exp(random.uniform(-5, 4, (3, count)))
    meet = (high[:, :, None] >= low[:, None]).all(axis=0)
    found = sorted(sorted(pair) for batch in meeting_boxes(low, high) for pair in np.transpose(batch).tolist())
    assert found == np.argwhere(np.triu(meet & meet.T, 1)).tolist()


@pytest.mark.parametrize("origin", [0, 100])
@pytest.mark.parametrize(("depth", "failing"), [(0, []), (0.001, []), (0.0011, ["overlap"])])
def test_a_millimetre_is_allowed(origin, depth, failing):
    rows = [[origin, 0, 0, 0, 0, 0, 1, 1, 1], [origin + 1 - depth, 0, 0, 0, 0, 0, 1, 1, 1]]
    assert failed(check(mesh_from(rows), rows)) == failing


def test_touching_bricks_pass_far_from_the_origin():
    rows = [
        [15_000 + 0.215 * place * 0.8, 15_000 + 0.215 * place * 0.6, 0, 0, 0, np.arctan2(0.6, 0.8), 0.215, 0.1, 0.065]
        for place in range(300)
    ]
    assert failed(check(mesh_from(rows), rows)) == []


def test_a_pebble_inside_a_slab_is_found_with_both_lines():
    rows = [[0, 0, 0, 0, 0, 0, 500, 500, 1], [0, 0, 1, 0, 0, 0, 1, 1, 1], [200, 9, 0.4, 0, 0, 0, 0.02, 0.02, 0.02]]
    (finding,) = check(mesh_from(rows), rows)["overlap"].findings
    assert (finding.message, finding.line, len(finding.cuboids)) == ("lines 2 and 4: 0.1100 m deep", 2, 2)


def test_a_heap_of_identical_rows_is_not_searched_to_its_end():
    rows = [[0, 0, 0, 0, 0, 0.3, 1, 1, 1]] * 5000
    report = check(mesh_from(rows), rows)
    assert failed(report) == ["overlap"]
    assert report["overlap"].message.startswith("At least")
    assert report["overlap"].total < 2 * overlap.MAX_OVERLAPS


def test_a_slanted_stack_of_plates_is_proved_though_all_world_boxes_meet():
    rows = [[0.002 * place, 0.002 * place, 0, 0, 0, np.pi / 4, 0.002, 50, 50] for place in range(5000)]
    assert failed(check(mesh_from(rows), rows)) == []


def test_a_search_that_is_cut_short_does_not_pass(monkeypatch):
    monkeypatch.setattr(overlap, "MIN_TESTS", 10)
    monkeypatch.setattr(overlap, "MAX_TESTS_PER_BRICK", 0)
    spokes = [[np.cos(turn), np.sin(turn), 0, 0, 0, turn, 1.5, 0.002, 1] for turn in np.arange(100) * 0.06]
    result = check(mesh_from(spokes), spokes)["overlap"]
    assert (result.status, result.message[:10]) == ("fail", "Not proved")
