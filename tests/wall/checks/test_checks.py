"""The checks on geometry, and the way back to a table."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenetally import InputError
from scenetally.addon.report import MAX_FINDINGS, Report
from scenetally.addon.wall.checks import pairing
from scenetally.addon.wall.checks.fitting import corner_misses
from scenetally.addon.wall.export.fit import Piece, fit_bricks
from wall_samples import bricks_of, check, failed, lines_of, mesh_from, scattered_rows, seeds, shuffled


def cube_at(x, size=1.0):
    return [x, 0, 0, 0, 0, 0, size, size, size]


def rebuilt(rows, brick, columns, change):
    rows = rows.copy()
    rows[brick, columns] += change
    return mesh_from(rows)


def with_faces(rows, change):
    mesh = mesh_from(rows)
    faces = change(mesh.corner_vertices.reshape(-1, 4).tolist())
    sizes = [len(face) for face in faces]
    return replace(mesh, corner_vertices=np.concatenate(faces), face_starts=np.cumsum(sizes) - sizes)


def triangulated(faces):
    return [triangle for a, b, c, d in faces for triangle in ([a, b, c], [c, d, a])]


def with_face(rows, brick, change):
    return with_faces(rows, lambda faces: [*faces[: 6 * brick], change(faces[6 * brick :]), *faces[6 * brick + 1 :]])


def with_vertex_moved(rows, brick, change):
    mesh = mesh_from(rows)
    mesh.positions[8 * brick + 3] += change
    return mesh


# Each gives a damaged mesh, and the check that must name the brick's line.
DAMAGE = {
    "missing": ("centers", lambda rows, brick: mesh_from(np.delete(rows, brick, axis=0))),
    "moved": ("centers", lambda rows, brick: rebuilt(rows, brick, 1, 0.02)),
    "grown": ("dimensions", lambda rows, brick: rebuilt(rows, brick, slice(6, 9), 0.02)),
    "flipped face": ("shape", lambda rows, brick: with_face(rows, brick, lambda faces: faces[0][::-1])),
    "doubled face": ("shape", lambda rows, brick: with_face(rows, brick, lambda faces: faces[1])),
    "crossed face": ("shape", lambda rows, brick: with_face(rows, brick, lambda faces: sorted(faces[0]))),
    "inside out": ("shape", lambda rows, brick: rebuilt(rows, brick, 6, -2 * rows[brick, 6])),
    "not a number": ("centers", lambda rows, brick: with_vertex_moved(rows, brick, np.nan)),
    "infinite": ("centers", lambda rows, brick: with_vertex_moved(rows, brick, np.inf)),
}


@given(seeds)
def test_a_built_wall_passes_in_any_order(seed):
    rows = scattered_rows(seed)
    assert failed(check(mesh_from(rows), rows)) == []
    assert failed(check(shuffled(mesh_from(rows), seed), rows, tolerance=1e-5)) == []


@given(seeds, st.sampled_from(list(DAMAGE)), st.integers(0, 29))
def test_damage_to_one_brick_is_blamed_on_that_brick_alone(seed, kind, brick):
    rows = scattered_rows(seed)
    check_id, damage = DAMAGE[kind]
    for mesh in (damage(rows, brick), shuffled(damage(rows, brick), seed)):
        report = Report.loads(check(mesh, rows).dumps())
        assert (report[check_id].status, lines_of(report[check_id])) == ("fail", [brick + 2])
        assert {line for each in report.checks for line in lines_of(each)} == {brick + 2}


@pytest.mark.parametrize("kind", DAMAGE)
def test_each_kind_of_damage_fails(kind):
    check_id, damage = DAMAGE[kind]
    assert check_id in failed(check(damage(scattered_rows(0), 7), scattered_rows(0)))


def test_a_missing_brick_fails_the_counts_and_is_outlined_where_it_should_be():
    report = check(mesh_from([cube_at(0)]), [cube_at(0), cube_at(5)])
    assert failed(report) == ["faces", "vertices", "islands", "centers"]
    (finding,) = report["centers"].findings
    assert finding.message == "line 3: its brick at (5, 0, 0) is missing"
    assert (finding.objects, finding.cuboids[0][0], finding.cuboids[0][7]) == (
        ("Wall",),
        (4.5, -0.5, -0.5),
        (5.5, 0.5, 0.5),
    )


def test_moved_missing_and_extra_bricks_are_told_apart():
    rows = [cube_at(0), cube_at(5), cube_at(10)]
    messages = [finding.message for finding in check(mesh_from([cube_at(5.05), cube_at(10)]), rows)["centers"].findings]
    assert messages == ["line 2: its brick at (0, 0, 0) is missing", "line 3: nearest brick is 0.050 m away"]
    (extra,) = check(mesh_from([*rows, cube_at(20)]), rows)["centers"].findings
    assert extra.message == "the island at (20, 0, 0) has no row"


def test_what_keeps_its_bounding_box_still_fails_shape():
    rows = [[0, 0, 0, 0, 0, 0.5, 2, 1, 1]]
    assert failed(check(mesh_from([[0, 0, 0, 0, 0, -0.5, 2, 1, 1]]), rows)) == ["shape"]
    dented = check(with_vertex_moved([cube_at(0)], 0, [0, 0, -0.05]), [cube_at(0)])
    assert failed(dented) == ["shape"]
    assert dented["shape"].findings[0].message == "line 2: a corner is 0.050 m out of place"
    assert failed(check(with_vertex_moved([cube_at(0)], 0, [0, 0, -0.009]), [cube_at(0)])) == []


def test_triangles_fail_only_the_face_count_and_a_hole_fails_shape():
    rows = scattered_rows(1)
    assert failed(check(with_faces(rows, triangulated), rows)) == ["faces"]
    assert lines_of(check(with_faces(rows, lambda faces: triangulated(faces)[1:]), rows)["shape"]) == [2]


def test_two_bricks_joined_by_an_edge_are_one_island():
    rows = [cube_at(0), cube_at(2)]
    mesh = mesh_from(rows)
    assert failed(check(replace(mesh, edges=np.vstack([mesh.edges, [[0, 8], [1, 9]]])), rows)) == ["islands", "centers"]


@pytest.mark.parametrize("array", ["edges", "corner_vertices", "face_starts"])
@pytest.mark.parametrize("garbage", [-5, 10**9])
def test_a_mesh_with_overwritten_arrays_is_called_damaged(array, garbage):
    mesh = mesh_from([cube_at(0)])
    getattr(mesh, array)[2] = garbage
    assert failed(check(mesh, [cube_at(0)])) == ["opens"]
    with pytest.raises(InputError, match="damaged"):
        fitted(mesh)


def test_literal_fails_a_turned_brick_and_says_why():
    rows = [cube_at(0), [5, 0, 0, 0, 0, 0.5, 2, 1, 1]]
    report = check(mesh_from(rows), rows, literal=True)
    assert (failed(report), lines_of(report["dimensions"])) == (["dimensions"], [3])
    assert "rotation is the cause" in report["dimensions"].message
    assert "rotation" not in check(mesh_from([cube_at(0, 2)]), [cube_at(0)], literal=True)["dimensions"].message


def test_bricks_closer_together_than_the_tolerance():
    rows = [cube_at(0.004 * place, 0.003) for place in range(200)]
    assert failed(check(shuffled(mesh_from(rows)), rows)) == []
    # All but one of these sit exactly on a neighbour's row, yet each is within the tolerance of its own.
    assert failed(check(shuffled(mesh_from([cube_at(row[0] + 0.008, 0.003) for row in rows])), rows)) == []
    assert lines_of(check(shuffled(mesh_from(rows[:70] + rows[71:])), rows)["centers"]) == [72]


def test_a_crowd_that_moved_as_one_or_shares_a_centre_pairs_off_without_a_search(monkeypatch):
    monkeypatch.setattr(pairing, "SEARCH_BUDGET", 0)
    crowd = np.array([[*place, 0, 0, 0, 1, 1, 1] for place in np.ndindex(8, 8, 8)]) * 0.004
    assert failed(check(shuffled(rebuilt(crowd, slice(None), 0, 0.006)), crowd)) == []
    nested = [cube_at(0, 0.05 * size) for size in range(1, 100)]
    assert failed(check(shuffled(mesh_from(nested)), nested)) == ["overlap"]
    assert "too crowded" in check(rebuilt(crowd, slice(None), 0, 0.02), crowd)["centers"].message


def test_doubled_rows_need_doubled_bricks():
    rows = [cube_at(0), cube_at(0), cube_at(0, 3), cube_at(5)]
    assert failed(check(mesh_from(rows[::-1]), rows)) == ["overlap"]
    assert lines_of(check(mesh_from([*rows[1:], cube_at(5)]), rows)["centers"]) == [3]


@given(seeds)
def test_pairing_finds_as_many_pairs_as_a_plain_search(seed):
    rows, islands = np.random.default_rng(seed).uniform(0, 0.04, (2, 3, 40))
    near = np.linalg.norm(rows[:, :, None] - islands[:, None], axis=0) <= 0.01
    holder = {}

    def place(row, seen):
        for island in set(np.flatnonzero(near[row])) - seen:
            if island not in seen and (seen.add(island) or island not in holder or place(holder[island], seen)):
                holder[island] = row
                return True
        return False

    paired, complete = pairing.pair_off(
        rows, islands, 0.01, lambda some_rows, some_islands: (some_rows + some_islands) % 2 == 0
    )
    found = np.flatnonzero(paired >= 0)
    assert complete
    assert near[found, paired[found]].all()
    assert len(set(paired[found])) == len(found) == sum(place(row, set()) for row in range(40))


def test_long_lists_are_capped_with_a_total():
    rows = scattered_rows(2, 300)
    centers = check(rebuilt(rows, slice(None), 0, 0.05), rows)["centers"]
    assert (len(centers.findings), centers.total) == (MAX_FINDINGS, 300)


@pytest.mark.parametrize("tolerance", [0, -1, np.nan, np.inf])
def test_a_tolerance_must_be_a_length(tolerance):
    with pytest.raises(InputError, match="tolerance"):
        check(mesh_from([cube_at(0)]), [cube_at(0)], tolerance=tolerance)


@given(seeds, st.sampled_from([0, np.pi / 2, -np.pi / 2, np.pi / 2 - 1e-5]), st.sampled_from([0.001, 1]))
def test_export_then_build_gives_the_same_corners(seed, pitch, thickness):
    rows = scattered_rows(seed)
    rows[:10, 4], rows[5:15, 7], rows[20:, 6:] = pitch, thickness, 0.5
    points = bricks_of(rows).cuboids.corners()
    assert corner_misses(points, bricks_of(fitted(mesh_from(rows)).T).cuboids).max() < 2e-5

    again = fitted(shuffled(mesh_from(rows), seed)).T
    row_of = np.linalg.norm(rows[:, None, :3] - again[:, :3], axis=2).argmin(axis=1)
    assert corner_misses(points, bricks_of(again[row_of]).cuboids).max() < 2e-5


def test_export_gives_back_the_numbers_as_typed():
    rows = [[12.3, -4, 0.0325, 0, 0, 0, 0.215, 0.1025, 0.065], [0, 0, 0, 0.1, -0.2, 2.5, 2, 1, 0.5]]
    assert fitted(mesh_from(rows)).T.tolist() == rows
    assert fitted(shuffled(mesh_from(rows[:1]))).T.tolist() == rows[:1]
    assert fitted(with_faces(rows, triangulated)).T.tolist() == rows


def test_export_names_an_island_that_is_no_cuboid():
    with pytest.raises(InputError, match=r"island 2, at \(5, 0, 0\), is out of square"):
        fitted(with_vertex_moved([cube_at(0), cube_at(5)], 1, [0, 0, -0.01]))
    with pytest.raises(InputError, match=r"island 1, .* is not closed"):
        fitted(with_faces([cube_at(0)], lambda faces: faces[1:]))


def fitted(mesh):
    return fit_bricks([Piece("Wall", mesh)]).values
