"""Rotations as designers and robots write them, and the options that settle what can be read two ways."""

import math

import numpy as np
import pytest
from scenetally import InputError
from wall_samples import HEADER

QUARTER_TURN = [1, 2, 3, 0, 0, math.pi / 2, 0.4, 0.2, 0.1]
SIZE = "0.4,0.2,0.1"


@pytest.mark.parametrize(
    ("names", "cells"),
    [
        ("rot_w,rot_x,rot_y,rot_z", "0.7071,0,0,0.7071"),
        ("qx,qy,qz,qw", "0,0,-0.71,-0.71"),
        ("orientation.x,orientation.y,orientation.z,orientation.w", "0,0,0.7071,0.7071"),
        ("xaxis_x,xaxis_y,xaxis_z,yaxis_x,yaxis_y,yaxis_z", "0,1,0,-1,0,0"),
        ("Xx,Xy,Xz,Yx,Yy,Yz", "0,1000,0,-1000,0,0"),
        ("A (deg),B (deg),C (deg)", "90,0,0"),
        ("rz (deg),qw,qx,qy,qz", "90,0.7071,0,0,0.7071"),
        ("rx,ry,rz (deg),a,b,c", "0,0,90,1,2,3"),
    ],
)
def test_a_header_names_its_rotation(read, names, cells):
    bricks = read(f"x,y,z,{names},sx,sy,sz\n1,2,3,{cells},{SIZE}")
    np.testing.assert_allclose(bricks.values[:, 0], QUARTER_TURN, atol=1e-9)
    assert not bricks.warnings


def test_a_b_and_c_turn_about_z_y_and_x_with_a_note(read):
    bricks = read(f"x,y,z,A,B,C,sx,sy,sz\n0,0,0,0.1,0.2,0.3,{SIZE}", angle_unit="rad")
    assert (bricks.values[3:6, 0].tolist(), "about Z" in bricks.notes[0]) == ([0.3, 0.2, 0.1], True)


@pytest.mark.parametrize(
    ("table", "flag", "options"),
    [
        (f"x,y,z,q1,q2,q3,q4,sx,sy,sz\n1,2,3,.7071,0,0,.7071,{SIZE}", "--rotation", {"rotation": "wxyz"}),
        (f"x,y,z,q0,q1,q2,q3,sx,sy,sz\n1,2,3,0,0,.7071,.7071,{SIZE}", "--rotation", {"rotation": "xyzw"}),
        (f"1,2,3,0,0,.7071,.7071,{SIZE}", "--rotation", {"rotation": "xyzw"}),
        (f"1,2,3,0,1,0,-1,0,0,{SIZE}", "--rotation", {"rotation": "axes"}),
        (f"x,y,z,rz,qw,qx,qy,qz,sx,sy,sz\n1,2,3,0,.7071,0,0,.7071,{SIZE}", "--rotation", {"rotation": "wxyz"}),
        (f"x,y,z,a,b,c,sx,sy,sz\n1,2,3,90,0,0,{SIZE}", "--angle-unit", {"angle_unit": "deg"}),
        ("x y z rz(deg)\n1 2 3 90", "--brick-size", {"brick_size": "400x200x100mm"}),
        ("x_cm,y,z,rz_deg\n100,200,300,90", "--brick-size", {"brick_size": "40 x 20 x 10"}),
        (f"1,2,3,0,0,{math.pi / 2}", "--brick-size", {"brick_size": "0.4x0.2x0.1"}),
        ("x_mm;y;z;rz_deg;sx;sy;sz\n1.000;2.000;3.000;90;400;200;100", "--decimal", {"decimal": "comma"}),
        ("x;y;z;rz_deg;sx_mm;sy_mm;sz_mm\n1,000;2,000;3,000;90;400;200;100", "--decimal", {"decimal": "point"}),
        ('x_mm,y,z,rz_deg,sx,sy,sz\n"1,000",2000,3000,90,400.0,"200,0",100', "both decimal", {"decimal": "point"}),
        ("x,y,z,rz_deg,sx,sy,sz,unit\n100,200,300,90,40,20,10,cm", "--length-unit", {"length_unit": "cm"}),
        (f"x,y,z,rz_deg,sx,sy,sz\nsouth\n1,2,3,90,{SIZE}", "--skip-line 2", {"skip_lines": (2,)}),
    ],
)
def test_a_refusal_names_the_option_that_settles_it(read, table, flag, options):
    with pytest.raises(InputError, match=flag):
        read(table)
    np.testing.assert_allclose(read(table, **options).values[:, 0], QUARTER_TURN, atol=1e-9)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (f"{HEADER}\n1.125,0,0,0,0,0,{SIZE}", {"decimal": "comma"}, "line 2, column x: '1.125' is ambiguous"),
        (f"{HEADER}\n0,0,0,0,0,0,{SIZE}", {"rotation": "abc"}, "missing the columns a, b, c"),
        (f"{HEADER}\n0,0,0,0,0,0,{SIZE}", {"skip_lines": (3,)}, "line 3 is not in the file"),
        (f"{HEADER}\n0,0,0,0,0,0,{SIZE}", {"encoding": "klingon"}, "Unknown encoding"),
        ("x,y,z\n0,0,0", {"brick_size": "215x102.5x65"}, "would be in m, like the table"),
        ("0,1,2\n1,1,2", {"brick_size": "1x1x1"}, "line 1: numbered columns"),
        ("x,y,z\n0,0,0", {"brick_size": "215x65"}, "must be three lengths"),
        ("x,y,z\n0,0,0", {"brick_size": "1x0x1"}, "must be more than zero"),
    ],
)
def test_an_option_that_does_not_fit_is_refused(read, table, options, message):
    with pytest.raises(InputError, match=message):
        read(table, **options)


def test_a_name_that_may_be_a_comment_is_settled_by_its_line(read):
    table = f"name,x,y,z,sx,sy,sz\na,0,0,0,{SIZE}\n#b,1,0,0,{SIZE}"
    with pytest.raises(InputError, match="--keep-line 3"):
        read(table)
    assert (read(table, keep_lines=(3,)).extras["name"], len(read(table, skip_lines=(3,)))) == (["a", "#b"], 1)


def test_text_in_another_encoding_needs_its_name(read):
    table = f"name,x,y,z,sx,sy,sz\nŁódź,0,0,0,{SIZE}".encode("cp1250")
    assert "--encoding" in read(table).notes[0]
    assert read(table, encoding="cp1250").extras["name"] == ["Łódź"]


def test_a_column_that_an_option_overrides_gets_a_warning(read):
    assert "'length' does not size" in read("x,y,z,length\n0,0,0,0.1", brick_size="1x1x1").warnings[0]
    assert "'unit' says mm" in read(f"x,y,z,sx,sy,sz,unit\n0,0,0,{SIZE},mm", length_unit="cm").warnings[0]
