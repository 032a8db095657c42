import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenetally.addon.geometry.islands import find_islands


@given(st.lists(st.tuples(st.integers(0, 39), st.integers(0, 39)), max_size=50))
def test_islands_equal_those_of_a_plain_merge(edges):
    first_vertex = list(range(40))
    for start, end in edges:
        low, high = sorted((first_vertex[start], first_vertex[end]))
        first_vertex = [low if first == high else first for first in first_vertex]
    firsts, expected = np.unique(first_vertex, return_inverse=True)

    labels, count = find_islands(40, np.array(edges, np.int32).reshape(-1, 2))
    assert (labels.tolist(), count) == (expected.tolist(), len(firsts))


@pytest.mark.parametrize("shape", ["fan", "chain"])
@pytest.mark.parametrize("order", ["rising", "falling", "shuffled"])
def test_a_long_fan_or_chain_is_one_island(shape, order):
    # Were one vertex merged a round, this would go past the recursion limit.
    count = 20_000
    vertices = {"rising": np.arange(count), "falling": np.arange(count)[::-1]}.get(order)
    vertices = np.random.default_rng(0).permutation(count) if vertices is None else vertices
    others = vertices[1:] if shape == "chain" else np.full(count - 1, vertices[-1])
    assert find_islands(count, np.stack([vertices[:-1], others], axis=1))[1] == 1


def test_no_vertices_make_no_islands():
    assert find_islands(0, np.empty((0, 2), int))[1] == 0
