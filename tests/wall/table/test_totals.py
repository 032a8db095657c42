"""A row that sums up the bricks is no brick, and a brick is never taken for one."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from wall_samples import HEADER, scattered_rows, seeds

BRICKS = np.array([[1.125 + step / 4, 2.5, 0.125, 0, 0, step / 8, 0.215, 0.1025, 0.065] for step in range(4)])
SUM = BRICKS.sum(axis=0)


def lines(rows, label=None):
    lead = "" if label is None else f"{label},"
    return "".join(lead + ",".join(f"{value:.10g}" for value in row) + "\n" for row in np.atleast_2d(rows))


NUMBERED = f"id,{HEADER}\n{lines(BRICKS, 7)}"
TABLES = {
    **{f"sum called {label!r}": NUMBERED + lines(SUM, label) for label in ("", "Total (4 bricks)", "Somme", "合計")},
    "no label": f"{HEADER}\n{lines(BRICKS)}{lines(SUM)}",
    "no header": lines(BRICKS) + lines(SUM),
    "rounded": NUMBERED + lines(SUM.round(2), "Suma"),
    "label in place of x": f"{HEADER}\n{lines(BRICKS)}{lines(SUM[1:], 'Gesamtergebnis')}",
    "sizes alone": NUMBERED + lines(SUM[6:], "All,,,,,,"),
    "count": NUMBERED + lines([4] * 9, "Anzahl"),
    "maximum": NUMBERED + lines(BRICKS.max(axis=0), "Max"),
    "rounded mean": NUMBERED + lines(BRICKS.mean(axis=0).round(2), "Average"),
    "several": NUMBERED + lines(SUM, "Somme") + lines(BRICKS.mean(axis=0), "Moyenne") + lines(BRICKS[0], "Minimo"),
    "above a footer": NUMBERED + lines(SUM, "Somme") + "Checked on Monday\n",
}


@pytest.mark.parametrize("content", TABLES.values(), ids=TABLES)
def test_totals_are_skipped_with_a_note(read, content):
    bricks = read(content)
    np.testing.assert_allclose(bricks.values.T, BRICKS)
    assert "of totals" in " ".join(bricks.notes)
    assert (list(bricks.attributes), bricks.warnings) == (["id"] * content.startswith("id"), ())


@pytest.mark.parametrize("label", ["Subtotal", "Zwischensumme", 0])
def test_subtotals_are_skipped(read, label):
    courses = [BRICKS + np.eye(9)[2] * height for height in range(5)]
    body = "".join(lines(course, 7) + lines(course.sum(axis=0), label) for course in courses)
    bricks = read(f"id,{HEADER}\n{body}{lines(np.sum(courses, axis=(0, 1)), label)}")
    np.testing.assert_allclose(bricks.values.T, np.concatenate(courses))


def test_a_brick_with_the_name_of_a_statistic_stays(read):
    bricks = read(f"name,{HEADER}\n{lines(BRICKS[:3], 'a')}{lines(BRICKS[3], 'Mean top')}")
    np.testing.assert_allclose(bricks.values.T, BRICKS)
    assert "'Mean top' on line 5 as a brick" in bricks.notes[-1]


@pytest.mark.parametrize("rows", [[*BRICKS, BRICKS.mean(axis=0)], [*BRICKS[:2], BRICKS[:2].sum(axis=0)]])
def test_what_may_be_chance_stays_with_a_warning(read, rows):
    bricks = read(lines(rows))
    assert (len(bricks), "but was read as a brick" in bricks.warnings[0]) == (len(rows), True)


def test_the_corner_of_a_grid_and_identical_rows_are_bricks(read):
    grid = [[x, 0, z, 0, 0, 0, 1, 1, 1] for z, x in itertools.product(range(3), repeat=2)]
    for rows in (grid, [BRICKS[0]] * 9):
        bricks = read(f"{HEADER}\n{lines(rows)}")
        assert (len(bricks), bricks.notes, bricks.warnings) == (9, (), ())


@given(seeds)
def test_bricks_of_any_size_all_stay(read, seed):
    assert len(read(lines(scattered_rows(seed)))) == 30
