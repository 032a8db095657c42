"""The same wall, however its table was saved."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenetally import InputError
from scenetally.addon.wall.table.read import read_table
from scenetally.addon.wall.table.reading import TableOptions
from wall_samples import HEADER

ROWS = [[0.5, -1.25, 0, 0, 0.1, -0.75, 0.215, 0.1025, 0.065], [12, 1.125, 3, 1.5, 0, 0, 2, 1, 0.5]]
FIRST, SECOND = (",".join(map(str, row)) for row in ROWS)
PLAIN = f"{HEADER}\n{FIRST}\n{SECOND}\n"
EUROPEAN = PLAIN.replace(",", ";").replace(".", ",")


def each_line(change, text=PLAIN):
    return "".join(change(line) + "\n" for line in text.splitlines())


def with_column(name, first, second):
    return f"{name},{HEADER}\n{first},{FIRST}\n{second},{SECOND}\n"


SPELLINGS = {
    "plain": PLAIN,
    "semicolons": PLAIN.replace(",", ";"),
    "tabs": PLAIN.replace(",", "\t"),
    "spaces": PLAIN.replace(",", " "),
    "aligned": each_line(lambda line: "".join(cell.rjust(9) for cell in line.split(","))),
    "space after comma": PLAIN.replace(",", ", "),
    "markdown": each_line(
        lambda line: f"| {line.replace(',', ' | ')} |", f"{HEADER}\n{'---,' * 8}---\n{FIRST}\n{SECOND}"
    ),
    "code fence": f"```csv\n{PLAIN}```\n",
    "decimal commas": EUROPEAN,
    "decimal commas and tabs": EUROPEAN.replace(";", "\t"),
    "decimal commas and spaces": EUROPEAN.replace(";", " "),
    "decimal commas in quotes": each_line(lambda line: '"' + line.replace(";", '","') + '"', EUROPEAN),
    "quoted": each_line(lambda line: '"' + line.replace(",", '", "') + '"'),
    "sep line": "sep=;\n" + EUROPEAN,
    "unusual sep line": "sep=:\n" + PLAIN.replace(",", ":"),
    "utf-8 mark": PLAIN.encode("utf-8-sig"),
    "utf-16": PLAIN.encode("utf-16"),
    "utf-16 big-endian, no mark": PLAIN.encode("utf-16-be"),
    "utf-16 little-endian, no mark": PLAIN.encode("utf-16-le"),
    "utf-32": PLAIN.encode("utf-32"),
    "windows-1252": f"Südwand – Maße\n{PLAIN}".replace("-", "–").encode("cp1252"),
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "cr cr lf": PLAIN.replace("\n", "\r\r\n"),
    "no last line feed": PLAIN.strip(),
    "dos end mark": PLAIN + "\x1a",
    "title rows": f'South wall,,,,,,,,\nExported,2024,"by me\n\n{PLAIN}',
    "comments": f"# x, y, z are centres\n{HEADER}\n# course 1\n{FIRST} # corner\n// top\n#{FIRST}\n{SECOND}\n",
    "empty rows": f"\n{HEADER}\n\n{FIRST}\n,,,,,,,,\n  \n{SECOND}\n\n,,,\n",
    "footer": f"{PLAIN}\nChecked on Monday\n",
    "total row": with_column("id", 1, 2) + f"Total,{SECOND}\n",
    "repeated header": f"{HEADER}\n{FIRST}\n{HEADER}\n{SECOND}\n",
    "upper case": PLAIN.upper(),
    "long names": PLAIN.replace(HEADER, "Pos X,pos_y,location.z,RotX,rot y,Z Rotation,size_x,Size Y,dim-z"),
    "reversed columns": each_line(lambda line: ",".join(line.split(",")[::-1])),
    "header behind #": "# " + PLAIN,
    "header behind # and a tab": "#\t" + PLAIN.replace(",", "\t"),
    "header unlike the rows": f"# {HEADER}\n" + f"{FIRST}\n{SECOND}".replace(",", " "),
    "no header": f"{FIRST}\n{SECOND}\n",
    "joined, with units": f"# units: m\n{HEADER}\n{FIRST}\n# units: m\n{HEADER}\n{SECOND}\n",
    "a height beside the sizes": with_column("height", 7, 8),
    "names that begin with #": with_column("id", "#1", "#2"),
    "colours first, joined": f"color,{HEADER}\n#F00,{FIRST}\ncolor,{HEADER}\n#00F,{SECOND}\n",
    "a brick commented out": f"id,{HEADER}\n1,{FIRST}\n#2,{FIRST}\n3,{SECOND}\n",
    "numbered columns": f"0,1,2,3,4,5,6,7,8\n{FIRST}\n{SECOND}\n",
    "numbered columns, joined": f"0,1,2,3,4,5,6,7,8\n{FIRST}\n0,1,2,3,4,5,6,7,8\n{SECOND}\n",
    "numbered columns and an index": f",0,1,2,3,4,5,6,7,8\n0,{FIRST}\n1,{SECOND}\n",
    "numbered columns between blanks": f",0,1,2,3,4,5,6,7,8\n0,{FIRST}\n1,{SECOND}\n".replace(",", "  "),
    "numbered columns over the header": f"0,1,2,3,4,5,6,7,8\n{PLAIN}",
    "euler angles": PLAIN.replace("rx,ry,rz", "euler_x,Euler Y,rotation_euler.z"),
    "a size in the title": f"South wall in brick with 10 mm joints\n{PLAIN}",
    "title and no header": f"Wall 7\n{FIRST}\n{SECOND}\n",
    "unnamed index": with_column("", 0, 1),
    "index named #": with_column("#", 1, 2),
    "index with no header cell": f",{HEADER}\n0,{FIRST}\n1,{SECOND}\n".replace(",", " "),
    "index as R writes it": f'{HEADER}\n"1",{FIRST}\n"2",{SECOND}\n',
    "dashes for units": f"{HEADER}\n{'-,' * 8}-\n{FIRST}\n{SECOND}",
    "NUL after a text": with_column("name", "a\0", "b"),
    "names": with_column("name", "Brick # 1", '"two\nlines, and a comma"'),
    "trailing separator": each_line(lambda line: line + ","),
    "typographic minus": PLAIN.replace("-", "−"),
    "exponents": PLAIN.replace("0.065", "6.5E-02").replace("12,", "+1.2e1,"),
    "numpy's default": "\n".join(" ".join(f"{value:.18e}" for value in row) for row in ROWS),
    "cells kept as text": PLAIN.replace("0.215", "'0.215").replace("0.065", '="0.065"'),
}


@pytest.mark.parametrize("content", SPELLINGS.values(), ids=SPELLINGS)
def test_every_spelling_gives_the_same_bricks(read, content):
    bricks = read(content)
    np.testing.assert_allclose(bricks.values.T, ROWS, rtol=1e-15)
    assert not bricks.warnings


@pytest.mark.parametrize("name", ["WALL.CSV", "wall.tsv", "wall.txt", "Wand ü 壁.csv"])
def test_the_file_name_does_not_matter(tmp_path, name):
    (tmp_path / name).write_text(PLAIN)
    assert read_table(tmp_path / name, TableOptions()).bricks.values.T.tolist() == ROWS


def test_lines_are_those_of_the_file(read):
    assert read(SPELLINGS["comments"]).lines.tolist() == [4, 7]
    assert read(SPELLINGS["cr cr lf"]).lines.tolist() == [2, 3]
    assert read(f'note,{HEADER}\n"a\nb",{FIRST}\nc,{SECOND}').lines.tolist() == [2, 4]


@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("x (mm),y (mm),z (mm),rz [deg],sx (mm),sy (mm),sz (mm)", ()),
        ("x_mm,y/mm,z in mm,rz°,sx [Millimetres],sy mm,sz(mm)", ()),
        ("x (mm) y (mm) z (mm) rz (°) sx (mm) sy (mm) sz (mm)", ()),
        ("x,y,z,rz,sx,sy,sz\nmm,mm,mm,deg,mm,mm,mm", ()),
        ("x,y,z,rz,sx,sy,sz\n\nmm,mm,mm,deg,mm,mm,mm", ()),
        ("mm,mm,mm,deg,mm,mm,mm\nx,y,z,rz,sx,sy,sz", ()),
        ("Position (mm),,,Rotation [deg],Size in mm,,\nx,y,z,rz,sx,sy,sz", ()),
        ("# units: mm, degrees\nx,y,z,rz,sx,sy,sz", ()),
        ("Length unit,mm,,\nAngle unit,deg,,\nx,y,z,rz,sx,sy,sz", ()),
        ("Dimensions in mm\nx y z rz(deg) sx sy sz", ()),
        ("x (mm),y,z,rz (deg),sx,sy,sz", ()),
        ("x,y,z,rz,sx,sy,sz", ("mm", "deg")),
        ("X (mm),Y (mm),Z (mm),rz (deg),Length (mm),Width (mm),Height (mm)", ()),
    ],
)
def test_units_come_from_the_header_or_the_options(read, header, options):
    bricks = read(f"{header}\n1000,0,-500,90,200,100,50", *options)
    np.testing.assert_allclose(bricks.values[:, 0], [1, 0, -0.5, 0, 0, math.pi / 2, 0.2, 0.1, 0.05])
    assert not bricks.warnings


def test_each_column_keeps_its_own_unit_over_the_option(read):
    bricks = read("x (ft),y (in),z (cm),sx,sy,sz\n1,1,1,1,1,1", "mm")
    np.testing.assert_allclose(bricks.values[:, 0], [0.3048, 0.0254, 0.01, 0, 0, 0, 0.001, 0.001, 0.001])
    assert "instead of mm" in bricks.warnings[0]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (("1,234", "0,5"), 1.234),
        (("1.234", "0.5"), 1.234),
        (("1.234,5", "1"), 1234.5),
        (("1,234.5", "1"), 1234.5),
        (("1\xa0234,5", "1"), 1234.5),
        (("1'234.5", "1"), 1234.5),
        (("1.234", "2.000,5"), 1234),
    ],
)
def test_other_cells_settle_what_a_mark_means(read, cells, expected):
    assert read("x;y;z;sx;sy;sz\n{};{};0;1;1;1".format(*cells)).values[0, 0] == expected


@pytest.mark.parametrize(
    ("content", "remark"),
    [
        (SPELLINGS["no header"], "no header"),
        (SPELLINGS["numbered columns"], "Line 1 only numbers the columns"),
        (f"# m m m rad rad rad m m m\n{FIRST}", "Took the units from line 1: m, rad"),
        (SPELLINGS["footer"], "Skipped 1 line of text below the table, from line 5"),
        (SPELLINGS["comments"], "Skipped 1 line of numbers behind a comment mark, from line 6"),
        ("x,y,z,rz,sx,sy,sz\n0,0,0,1,1,1,1", "no column for rx, ry: taken as zero"),
        ("x (mm),y,z,sx,sy,sz\n0,0,0,1,1,1", "no unit for y, z, sx, sy, sz: read as mm"),
        ('x,y,z,sx,sy,sz\n"1,200",0,0,1.5,1,1', "thousands separator"),
        (with_column("weight", 2, "n/a"), "Kept 'weight' as text (line 3: 'n/a' is not a number)"),
    ],
)
def test_an_assumption_gets_a_note(read, content, remark):
    assert remark in " ".join(read(content).notes)


def test_a_plain_table_gets_no_remark(read):
    assert read(PLAIN).notes == ()


@pytest.mark.parametrize(
    ("content", "remark"),
    [
        (f"{HEADER}\n0,0,0,0,0,22.5,1,1,1", "look like degrees (line 2: rz is 22.5)"),
        (f"{HEADER}\n0,0,0,0,0,5,1,1,1", "look like degrees"),
        (f"{HEADER}\n0,0,0,0,0,0,215,102,65", "millimetres"),
        (f"{HEADER}\n0,0,0,0,0,0,21.5,10.25,6.5", "very large (line 2: 21.5 x 10.25 x 6.5 m)"),
        (f"{HEADER}\n0,0,0,0,0,0,7.625,3.625,2.25", "inches"),
        (f"South wall, all in feet\n{PLAIN}", "Line 1 speaks of ft"),
        (f"# this is the south wall of the old barn\n{FIRST}", "Line 1 has a word for each column"),
        (f"{HEADER},angle\n0,0,0,0,0,0,1,1,1,0.5", "'angle' does not turn the bricks"),
        ("x,y,z,Angle,sx,sy,sz\n0,0,0,1,1,1,1", "'Angle' does not turn the bricks"),
    ],
)
def test_a_likely_mistake_gets_a_warning(read, content, remark):
    assert remark in " ".join(read(content).warnings)


def test_extra_numbers_and_colours_are_kept(read):
    bricks = read(f"Colour,{HEADER},load\n#F00,{FIRST},2.5\ngray,{SECOND},-1\n")
    assert {name: values.tolist() for name, values in bricks.attributes.items()} == {"load": [2.5, -1]}
    np.testing.assert_allclose(bricks.colors.T, [[1, 0, 0, 1], [0.2159, 0.2159, 0.2159, 1]], atol=1e-4)


@pytest.mark.parametrize(
    ("cells", "codes"),
    [
        (("silver", "navy"), ("#C0C0C0", "#000080")),
        (("Lime", "teal"), ("#00FF00", "#008080")),
        (("808000", "00ffff"), ("olive", "aqua")),
    ],
)
def test_colours_by_name_and_in_bare_hexadecimal(read, cells, codes):
    assert read(with_column("color", *cells)).colors.tolist() == read(with_column("color", *codes)).colors.tolist()


@given(
    st.lists(st.lists(st.floats(-6, 6), min_size=6, max_size=6), min_size=1, max_size=5),
    st.sampled_from(["{!r}", "{:.4f}", "{:g}", "{:+.7E}", "{:.18e}", "{:.25f}"]),
    st.sampled_from([(",", "."), (";", ","), ("\t", ","), (" ", "."), (";", ".")]),
    st.sampled_from(["", "# a comment, which takes the rows off the quick path\n"]),
)
def test_numbers_are_read_as_python_reads_them(read, places, number_format, marks, comment):
    cells = [[number_format.format(value) for value in (*place, 0.5, 0.25, 1)] for place in places]
    text = f"{HEADER}\n{comment}" + "\n".join(map(",".join, cells))
    bricks = read(text.translate(str.maketrans(",.", "".join(marks))))
    np.testing.assert_allclose(bricks.values.T, [[float(cell) for cell in row] for row in cells], rtol=3e-16)


def outcome(read, content):
    try:
        return read(content).values.tolist()
    except InputError:
        return "refused"


@given(st.lists(st.text("0123456789.+-eE", max_size=5), min_size=10, max_size=10))
def test_a_cell_is_a_number_exactly_when_python_says_so(read, cells):
    for cell in cells:
        try:
            expected = float(cell) if math.isfinite(float(cell)) else None
        except ValueError:
            expected = None
        result = outcome(read, f"{HEADER}\n{FIRST}\n0,0,0,{cell},0,0,1,1,1")
        assert result == "refused" if expected is None else result[3][1] == pytest.approx(expected, rel=1e-15)


@given(st.sampled_from(list(SPELLINGS.values())), st.randoms(use_true_random=False))
def test_a_mangled_file_is_read_or_refused_but_never_crashes(read, content, random):
    mangled = bytearray(content.encode() if isinstance(content, str) else content)
    for _ in range(6):
        start = random.randrange(len(mangled) + 1)
        piece = random.choice([b"", b"\n", b'"', b"#", b",", b";", b" ", b"\0", b"\xff", b"e", b"x", b"(", b"9" * 400])
        mangled[start : start + random.choice([0, 1, 20])] = piece
        result = outcome(read, bytes(mangled))
        assert result == "refused" or (np.isfinite(result).all() and np.min(result[6:]) > 0)


def test_positions_and_sizes_can_have_their_own_comments(read):
    bricks = read("# sizes in cm\n# positions in m\nx,y,z,sx,sy,sz\n2,0,0,21.5,10,5")
    np.testing.assert_allclose(bricks.values[:, 0], [2, 0, 0, 0, 0, 0, 0.215, 0.1, 0.05])
