"""Whether a wall can be built."""

import os

import numpy as np
import pytest
from equilibrium_judge import BRICK, brick, random_stack, stands
from scenetally.addon.wall.buildable import balance
from wall_samples import check, failed, lines_of, mesh_from, shuffled

HALF = (0.1025, *BRICK[1:])


def judge(rows):
    return check(mesh_from(rows), rows, buildable=True)


def statuses(rows):
    return [each.status for each in judge(rows).checks[11:]]


def running_bond(width, height, lean=0.0):
    """With a half brick at each end of every other course."""
    rows = []
    for course in range(height):
        whole = [
            brick(0.225 * place + 0.1125 * (course % 2), course, lean * course) for place in range(width - course % 2)
        ]
        ends = [brick(x, course, lean * course, size=HALF) for x in (-0.05625, 0.225 * width - 0.16875)]
        rows += whole + ends * (course % 2)
    return rows


def harmonic_stack(count, share, size=BRICK):
    offsets = np.cumsum([0, *(share * size[0] / (2 * above) for above in range(count - 1, 0, -1))])
    return [[x, 0, size[2] * (course + 0.5), 0, 0, 0, *size] for course, x in enumerate(offsets)]


def turned(rows, angle, shift=0.0):
    rows, (cos, sin) = np.array(rows), (np.cos(angle), np.sin(angle))
    rows[:, :2], rows[:, 5] = rows[:, :2] @ [[cos, sin], [-sin, cos]] + shift, rows[:, 5] + angle
    return rows


@pytest.mark.parametrize(("angle", "shift"), [(0, 0), (0.7, 0), (2, 300)])
def test_running_bond_passes_wherever_it_stands(angle, shift):
    report = judge(turned(running_bond(6, 8), angle, shift))
    assert [each.id for each in report.checks[11:]] == ["supported", "order", "balanced", "joints"]
    assert [each.status for each in report.checks] == ["pass"] * 15


def test_bricks_above_a_missing_course_and_in_mid_air_have_no_support():
    rows = [row for row in running_bond(3, 5) if not 0.15 < row[2] < 0.2] + [brick(5, 3)]
    report = judge(rows)
    assert (failed(report), lines_of(report["supported"])) == (["supported"], [9, 10, 11, 12, 16, 13, 14, 15])
    assert "only on bricks that have no support" in report["supported"].findings[-1].message


@pytest.mark.parametrize(("joint", "status"), [(0, "pass"), (0.02, "pass"), (0.021, "fail")])
def test_a_joint_of_up_to_20_mm_is_contact(joint, status):
    assert statuses([brick(0, 0), [0, 0, 0.0975 + joint, 0, 0, 0, *BRICK]])[0] == status


def test_a_brick_before_its_support_is_out_of_order_whatever_the_meshs_order():
    rows = [brick(0, 0), brick(0.1125, 1), brick(0.225, 0)]
    report = check(shuffled(mesh_from(rows)), rows, buildable=True)
    (finding,) = report["order"].findings
    assert (failed(report), finding.message) == (["order"], "line 3: it comes before line 4, which it rests on")
    assert len(finding.cuboids) == 2


@pytest.mark.parametrize("size", [BRICK, (0.3, 0.2, 0.008)], ids=["bricks", "tiles"])
@pytest.mark.parametrize("count", [2, 5, 30])
@pytest.mark.parametrize(("share", "status"), [(0.99, "pass"), (1, "pass"), (1.01, "fail")])
def test_the_harmonic_stack(size, count, share, status):
    assert statuses(harmonic_stack(count, share, size))[2] == status


def test_an_overhanging_top_brick_should_be_a_half():
    rows = [brick(0, 0), brick(0.225, 0), brick(0.1125, 1), brick(0.3375, 1)]
    (finding,) = judge(rows)["balanced"].findings
    assert finding.message == "line 5: it tips, as its centre is 5.0 mm past its support; a half brick would do"
    assert statuses([*rows, brick(0.225, 2)])[2] == "pass"


@pytest.mark.parametrize(("step", "status"), [(0.03, "pass"), (0.08, "fail")])
def test_a_corbel_stands_until_it_reaches_too_far(step, status):
    rows = [brick(0.225 * place + step * course, course) for course in range(7) for place in range(3)]
    assert statuses(rows)[2] == status


@pytest.mark.parametrize(("whole_part", "standing"), [(5000, "pass"), (0, "warn")], ids=["solved", "too large"])
def test_a_leaning_wall_tips_as_a_whole(monkeypatch, whole_part, standing):
    monkeypatch.setattr(balance, "WHOLE_PART", whole_part)
    assert [statuses(running_bond(5, 11, lean))[2] for lean in (0.009, 0.0095)] == [standing, "fail"]


def test_what_cannot_be_decided_is_a_warning(monkeypatch):
    pytest.importorskip("scipy")
    monkeypatch.setattr(balance, "WHOLE_PART", 0)
    verdicts = {(judge(rows)["balanced"].status, stands(rows)) for rows in map(random_stack, range(60))}
    assert verdicts - {("warn", False)} == {("pass", True), ("fail", False), ("warn", True)}


def test_stack_bond_gets_a_warning_from_three_courses_on():
    rows = [brick(0.225 * place, course) for course in range(4) for place in range(3)]
    assert (statuses(rows[:6]), statuses(rows)) == (["pass"] * 4, ["pass"] * 3 + ["warn"])
    assert (lines_of(judge(rows)["joints"]), len(judge(rows)["joints"].findings[0].cuboids)) == ([2, 3], 6)


def test_flemish_bond_has_no_straight_joint():
    rows = []
    for course, place in np.ndindex(5, 4):
        x = 0.3375 * (place + course % 2 / 2)
        rows += [brick(x, course, -0.05625), brick(x, course, 0.05625), brick(x + 0.16875, course, 0, np.pi / 2)]
    assert statuses(rows)[3] == "pass"


def test_a_heap_of_bricks_in_one_place_is_not_proved():
    assert "Not proved" in judge([brick(0, 0)] * 1100)["supported"].message


def test_balance_agrees_with_linear_programming():
    pytest.importorskip("scipy")
    stacks = list(map(random_stack, range(1000 if os.environ.get("SCENETALLY_SWEEP") else 200)))
    expected = ["pass" if stands(rows) else "fail" for rows in stacks]
    assert [judge(rows)["balanced"].status for rows in stacks] == expected
    assert 0.3 < expected.count("pass") / len(expected) < 0.7
