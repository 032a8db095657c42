"""`scenetally wall schedule`, which needs no Blender."""

import csv
import json

import pytest

TABLE = """x,y,z,sx,sy,sz,type,lot
0,0,0.05,0.4,0.2,0.1,plain,10
1,0,0.052,0.2,0.4,0.1,=1+1,9
0,0,0.16,0.2,0.2,0.1,"cut, glazed",10
1,0,0.16,0.4,0.2,0.1,plain,10
"""


@pytest.fixture
def table(tmp_path):
    (tmp_path / "wall.csv").write_text(TABLE)
    return tmp_path / "wall.csv"


@pytest.mark.parametrize(
    ("by", "expected"),
    [
        ("size", [("400 x 200 x 100 mm", 3, 0.024), ("200 x 200 x 100 mm", 1, 0.004)]),
        ("course", [("1", 2, 0.016), ("2", 2, 0.012)]),
        ("Type", [("=1+1", 1, 0.008), ("cut, glazed", 1, 0.004), ("plain", 2, 0.016)]),
        ("lot", [("9", 1, 0.008), ("10", 3, 0.02)]),
        ("x", [("0", 2, 0.012), ("1", 2, 0.016)]),
    ],
)
def test_bricks_are_counted_by_any_column(cli, table, by, expected):
    schedule = json.loads(cli("wall", "schedule", table, "--by", by, "--density", 2000, "--json")[1])
    assert [(each["group"], each["count"], each["volume"]) for each in schedule["groups"]] == expected
    assert schedule["total"] == {"count": 4, "volume": 0.028, "weight": 56}


def test_the_text_has_a_total_and_the_density(cli, table):
    *_, total, density = cli("wall", "schedule", table)[1].splitlines()
    assert (total.split(), density) == (["Total", "4", "0.0280", "53.2"], "Weights are at 1900 kg/m3.")


def test_text_stays_text_in_the_csv_which_replaces_only_a_schedule(cli, table, tmp_path):
    for _ in range(2):
        status, output, _ = cli("wall", "schedule", table, "--by", "type", "--csv", "-o", tmp_path / "out.csv")
        assert (status, output) == (0, (tmp_path / "out.csv").read_text())
    assert [row[0] for row in csv.reader(output.splitlines())] == ["type", "'=1+1", "cut, glazed", "plain"]
    assert (cli("wall", "schedule", table, "-o", table)[0], table.read_text()) == (2, TABLE)


@pytest.mark.parametrize(
    ("flags", "message"), [(("--by", "typ"), "Did you mean 'type'"), (("--density", 0), "density")]
)
def test_a_bad_request_is_refused(cli, table, flags, message):
    status, _, errors = cli("wall", "schedule", table, *flags)
    assert (status, message in errors) == (2, True)
