"""A row that sums up the bricks is no brick, and a brick is never taken for one."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from scenetally import InputError
from wall_samples import HEADER, scattered_rows, seeds

BRICKS = np.array([[1.125 + step / 4, 2.5, 0.125, 0, 0, step / 8, 0.215, 0.1025, 0.065] for step in range(4)])
SUM = BRICKS.sum(axis=0)
GRID = [[x, 0, z, 0, 0, 0, 1, 1, 1] for z, x in itertools.product(range(2), repeat=2)]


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
    "deviation": NUMBERED + lines(BRICKS.mean(axis=0), "Mean") + lines(BRICKS.std(axis=0, ddof=1).round(4), "Std dev"),
    "above a footer": NUMBERED + lines(SUM, "Somme") + "Checked on Monday\n",
}


@pytest.mark.parametrize("content", TABLES.values(), ids=TABLES)
def test_totals_are_skipped_with_a_word(read, content):
    bricks = read(content)
    np.testing.assert_allclose(bricks.values.T, BRICKS)
    assert "of totals" in " ".join(bricks.notes + bricks.warnings)
    assert list(bricks.attributes) == ["id"] * content.startswith("id")


@pytest.mark.parametrize("label", ["Subtotal", "Zwischensumme", 0])
def test_subtotals_are_skipped(read, label):
    courses = [BRICKS + np.eye(9)[2] * height for height in range(5)]
    body = "".join(lines(course, 7) + lines(course.sum(axis=0), label) for course in courses)
    bricks = read(f"id,{HEADER}\n{body}{lines(np.sum(courses, axis=(0, 1)), label)}")
    np.testing.assert_allclose(bricks.values.T, np.concatenate(courses))


def test_a_brick_with_the_name_of_a_statistic_stays(read):
    bricks = read(f"name,{HEADER}\n{lines(BRICKS[:3], 'a')}{lines(BRICKS[3], 'Mean top')}")
    np.testing.assert_allclose(bricks.values.T, BRICKS)
    assert "Line 5 is named like a summary" in bricks.warnings[0]


@pytest.mark.parametrize("rows", [[*BRICKS, BRICKS.mean(axis=0)], [*BRICKS, [9, 9, 9, *SUM[3:]]]])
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


@pytest.mark.parametrize("name", ["Max", "Sum", "Total", "mean"])
def test_a_word_that_other_rows_have_too_is_no_label(read, name):
    bricks = read(f"laid_by,{HEADER}\n{lines(GRID, name)}")
    assert (bricks.values.T.tolist(), bricks.warnings) == (GRID, ())


def test_a_brick_that_is_the_sum_by_chance_can_be_kept(read):
    table = lines([[step, 0, size / 2, 0, 0, 0, size, size, size] for step, size in enumerate((0.1, 0.2, 0.3, 0.6))])
    assert "--keep-line 4" in read(table).warnings[0]
    assert (len(read(table, keep_lines=(4,))), read(table, keep_lines=(4,)).warnings) == (4, ())


@pytest.mark.parametrize(
    ("table", "last"),
    [
        (NUMBERED + lines(SUM * 1.02, 8), 6),
        (lines([*BRICKS[:2], BRICKS[:2].sum(axis=0)]), 3),
        (NUMBERED + lines(BRICKS.mean(axis=0), "Mean") + lines(np.percentile(BRICKS, 25, axis=0), "25%"), 7),
        (f"laid_by,{HEADER}\n{lines(GRID[:3], 'Ann')}{lines(GRID[3], 'Max')}", 5),
    ],
    ids=["near the sum", "the sum of two", "below a mean", "Max laid the corner"],
)
def test_a_row_that_may_be_either_is_refused_until_it_is_settled(read, table, last):
    with pytest.raises(InputError, match=f"line {last}: .*--keep-line {last} .*--skip-line {last}"):
        read(table)
    assert read(table, keep_lines=(last,)).lines[-1] == last
    assert last not in read(table, skip_lines=(last,)).lines


def test_places_alone_never_make_a_total(read):
    assert len(read("x,y,z\n" + lines([[x, 0, 0.5] for x in range(20)]), brick_size="1x1x1")) == 20
    assert len(read("x,y,z\n" + lines([[x, 0, 0] for x in range(4)]), brick_size="1x1x1")) == 4
    with pytest.raises(InputError, match="--keep-line 6"):
        read("x,y,z\n" + lines([*BRICKS[:, :3], SUM[:3]]), brick_size="1x1x1")
