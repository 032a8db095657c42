"""A table that cannot be read for certain is refused, with line, column and cause."""

import pytest
from scenetally import InputError
from scenetally.addon.wall.table.cells import MAX_BYTES, MAX_LINE_LENGTH, MAX_LINES, MAX_ROWS
from scenetally.addon.wall.table.read import read_table
from scenetally.addon.wall.table.reading import TableOptions
from wall_samples import HEADER

GOOD = "0,0,0,0,0,0,1,1,0.5"


def refusal(read, *arguments):
    with pytest.raises(InputError) as error:
        read(*arguments)
    return str(error.value)


@pytest.mark.parametrize("below", ["", f"\n{GOOD}"], ids=["last", "between"])
@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("0,,0,0,0,0,1,1,1", "column y: the cell is empty"),
        ("0,0,0,0,0,0,1,1,", "column sz: the cell is empty"),
        ("#REF!,0,0,0,0,0,1,1,1", "column x: '#REF!' is a spreadsheet error"),
        (",".join(["#N/A"] * 9), "column x: '#N/A' is a spreadsheet error"),
        ("####,0,0,0,0,0,1,1,1", "column x: '####' is a spreadsheet error"),
        ("0,0,NaN,0,0,0,1,1,1", "column z: 'NaN' is not a finite number"),
        ("0,0,0,1e999,0,0,1,1,1", "column rx: '1e999' is not a finite number"),
        ("abc,0,0,0,0,0,1,1,1", "column x: 'abc' is not a number"),
        ("abc,0,0,0,0,0,1,1", "column sz: the row has 8 cells, not 9"),
        ("1_0,0,0,0,0,0,1,1,1", "column x: '1_0' is not a number"),
        ("0,0,0,0,0,0,1,1,5 mm", "column sz: '5 mm' is not a number; a unit belongs in the header"),
        ("0,0,0,0,0,0,0,1,1", "column sx: a size must be more than zero, not 0"),
        ("0,0,0,0,0,0,1,-2,1", "column sy: a size must be more than zero, not -2"),
        ("0,0,0,0,0,0,1,1", "column sz: the row has 8 cells, not 9"),
        ("0.2", "column y: the row has 1 cell, not 9"),
        ("0,5,0,0,0,0,0,1,1,1", "column 10: the row has 10 cells, not 9; decimal commas need quotes"),
        ("500000,5400000,0,0,0,0,1,1,1", "column y: 5400000 is too far out"),
        ("9000,0,0,0,0,0,1,1,0.001", "column sz: 0.001 is too small for Blender's float32"),
    ],
)
def test_a_bad_row(read, row, message, below):
    assert f"line 3, {message}" in refusal(read, f"{HEADER}\n{GOOD}\n{row}{below}")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("x,y,z,sx,sy\n0,0,0,1,1", "line 1: the header is missing the column sz"),
        (f"x,y,z,depth,width,height\n{GOOD[6:]}", "missing the columns sx, sy, sz (it has 'depth'"),
        (
            "x y z rz\n100 200 30 -45",
            "line 1: the header is missing the columns sx, sy, sz. Add them, or give --brick-size",
        ),
        (f"{HEADER},note\n{GOOD},\n1,{GOOD},", "line 3: the row has a cell too many"),
        (f"# {HEADER}\n{GOOD}\n# x,y,z,sx,sy,sz,rx,ry,rz\n{GOOD}", "line 3: this header is unlike the first"),
        (f"# {HEADER}\n{GOOD}\n# {HEADER.replace('rz', 'rz (deg)')}\n{GOOD}", "line 3: this header is unlike"),
        (f"# units: mm\n{HEADER}\n{GOOD}\n# units: cm\n{HEADER}\n{GOOD}", "line 4: it says cm"),
        (f"# units: mm\n{HEADER}\n{GOOD}\n{HEADER}\n{GOOD}", "line 4: the header comes again, but not the units"),
        (f"# units: mm\n# sizes in cm\n{HEADER}\n{GOOD}", "line 2: it says cm"),
        (f"{HEADER}\n{GOOD}\nAngles are degrees", "line 3: it says deg"),
        (f"{HEADER},unit\n{GOOD},m\n{GOOD},mm", "line 3, column unit: the row says mm"),
        ("x,y,z,rx,ry,rz,w,sx,sy,sz\n0,0,0,0,0,0.7071,0.7071,1,1,1", "may be a quaternion"),
        ("x,y,z,qw,qx,qy,qz,sx,sy,sz\n0,0,0,1,0,0,1,1,1,1", "line 2: the quaternion's length is not 1"),
        ("x,y,z,xx,xy,xz,yx,yy,yz,sx,sy,sz\n0,0,0,1,0,0,1,1,0,1,1,1", "line 2: the axes are not perpendicular"),
        (f"a,b,c,d,e,f,g,h,i\n{GOOD}", "missing the columns x, y, z"),
        (f"a b c d e f g h i\n{GOOD.replace(',', ' ')}", "missing the columns x, y, z"),
        ("# x y z w h d a b c\n0 0 0 1 1 1 1 1 1", "missing the columns sx, sy, sz"),
        (f"# px py pz length width height roll pitch yaw\n{GOOD}", "line 1: the header is missing the columns x"),
        (f"# px py pz l w h a b c\n{GOOD.replace(',', ' ')}", "line 1: the header is missing the columns x"),
        (f"# px;py;pz;l (m);w (m);h (m);a;b;c\n\n{GOOD}", "line 1: the header is missing the columns x"),
        ("0,1,2,3,4,5\n0,0,0,1,1,1", "line 1: numbered columns must be x,y,z"),
        (f"{HEADER},color\n{GOOD},16711680", "write #16711680 if it is hexadecimal, or #FF0000 if it is decimal"),
        (f"{HEADER},color\n{GOOD},128128", "'128128' is ambiguous"),
        ("x y z sx sy sz\n0 0 0 1 1 1 9\n1 0 0 1 1 1 9", "line 2, column 7: the row has 7 cells, not 6"),
        (f"{HEADER},X (m)\n{GOOD},0", "line 1, column x: it is there twice, as columns 1 and 10"),
        (f"{HEADER.replace('y,', 'y (yd),', 1)}\n{GOOD}", "column y: the unit 'yd' is not one of m, cm"),
        ("x (m),y (mm),z,sx,sy,sz\n0,0,0,1,1,1", "mixes m and mm but gives no unit for z"),
        ("x;y;z;sx;sy;sz\n1,200;0;0;1;1;1", "line 2, column x: '1,200' is ambiguous: give the right --decimal"),
        ("x;y;z;sx;sy;sz\n1.200;0;0;1;1;1", "line 2, column x: '1.200' is ambiguous"),
        ("x;y;z;sx;sy;sz\n1.200;0;0;0,5;1;1", "line 2, column x: '1.200' is ambiguous"),
        ("0,0,0,1,1,1", "line 1: with no header a row must be x,y,z"),
        (f"#REF!,0,0,0,0,0,1,1,1\n{GOOD}", "line 1, column x: '#REF!'"),
        (f"0,0,0\n{GOOD}", "line 1, column rx: the row has 3 cells"),
        (f"{HEADER}\noops\n{GOOD}", "line 2, column y: the row has 1 cell"),
        (f'{HEADER},note\n{GOOD},"big\n{GOOD},small\n{GOOD},5"', "line 2: a quote is opened and never closed"),
        (f'{HEADER},note\n{GOOD},"big\n{GOOD},5"', "line 2: a quote is opened and never closed"),
        (f"{HEADER},color\n{GOOD},reddish", "line 2, column color: 'reddish' is not a colour"),
        (HEADER, "a header but no bricks"),
        ("\n \n", "it is empty"),
        ("", "it is empty"),
        ("Dear Sir,\nhere is the wall.", "there is no header"),
        (b"PK\x03\x04\x14\x00", "it is not a text table"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "it is not a text table"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x01", "it is not a text table"),
        (bytes(100), "it is empty"),
        (f"{HEADER}\n{GOOD}".encode("utf-16")[:-1], "cut short"),
    ],
)
def test_a_bad_table(read, content, message):
    assert message in refusal(read, content)


def test_the_first_faults_are_listed_in_order_with_a_total(read):
    message = refusal(read, "\n".join([HEADER, "0,0,0,0,0,0,1,1,0", "0,0", *["?,0,0,0,0,0,1,1,1"] * 20]))
    listed = message.splitlines()[1:]
    assert [line.split(",")[0].strip() for line in listed[:-1]] == [f"line {number}" for number in range(2, 12)]
    assert listed[-1] == "  and 12 more"


def test_a_long_table_of_faults_is_not_read_to_its_end(read):
    assert "and at least" in refusal(read, HEADER + "\n?,0,0,0,0,0,1,1,1" * 12_000)


def test_a_missing_file_and_a_folder(tmp_path):
    assert "No such file" in refusal(read_table, tmp_path / "none.csv", TableOptions())
    assert "a folder" in refusal(read_table, tmp_path, TableOptions())


def test_the_limits(tmp_path, read):
    assert "line 2 is past the limit" in refusal(read, f"{HEADER}\n{'0' * (MAX_LINE_LENGTH + 1)}")
    assert "the table goes past the limit" in refusal(read, HEADER + "\n0" * (MAX_ROWS + 1))
    assert "lines, and the limit is" in refusal(read, HEADER + "\n" * MAX_LINES + GOOD)
    assert "the limit is 100" in refusal(read, HEADER + "".join(f",c{number}" for number in range(100)))
    with (tmp_path / "huge.csv").open("wb") as file:
        file.write(b"0\n" * 50_000)
        file.truncate(MAX_BYTES + 1)
    assert "larger than the limit" in refusal(read_table, tmp_path / "huge.csv", TableOptions())
