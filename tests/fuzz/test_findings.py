"""Inputs on which fuzzing found a parser to fail, cut down to their cause."""

import json
from dataclasses import replace

import pytest
from fuzz_targets import MANIFEST, TARGETS
from scenetally.addon.scenes.assets.library import NO_ASSETS, Library
from scenetally.addon.scenes.assets.manifest import parse_manifest, with_values
from scenetally.addon.scoring.dialects.marks import read_marks
from scenetally.addon.scoring.reply_file import parse_entry
from scenetally.addon.wall.table.read import read_table
from scenetally.addon.wall.table.reading import TableOptions

HEADER, ROW = "x,y,z,rx,ry,rz,sx,sy,sz", "0,0,0,0,0,0,0.2,0.1,0.05"


@pytest.fixture
def table(tmp_path):
    def read(text):
        (tmp_path / "table.csv").write_bytes(text.encode())
        return read_table(tmp_path / "table.csv", TableOptions()).bricks

    return read


@pytest.mark.parametrize("name", TARGETS)
def test_each_target_takes_its_seeds(tmp_path, name):
    read, seeds = TARGETS[name](tmp_path)
    assert seeds
    for seed in seeds[:12]:
        read(seed)


@pytest.mark.parametrize("below", ["", f"{ROW},b\n", "Checked by me\n"])
def test_a_quoted_cell_may_end_in_a_line_break(table, below):
    assert table(f'{HEADER},note\n{ROW},"a\n"\n{below}').extras["note"] == ["a", "b"][: 1 + (ROW in below)]


def test_the_text_of_the_header_may_stand_above_it_too(table):
    assert len(table(f'# units: m\n"Title\n{HEADER}\n"\n{HEADER}\n{ROW}\n# the end')) == 1


def test_any_space_may_stand_between_coordinates():
    assert read_marks("[[164,\x1e53]]").points.tolist() == [[164, 53]]


def test_half_an_emoji_in_a_file_of_replies_is_replaced():
    line = json.dumps({"instance_id": "a\ud83e", "response": "3 \ude91🪑", "model": "m\ud83e"})
    entry = parse_entry(line, "here")
    assert (entry.instance_id, entry.response, entry.settings) == ("a\ufffd", "3 \ufffd🪑", {"model": "m\ufffd"})


@pytest.mark.parametrize("value", ['"""A maker\nsize = 1\n[assets.jug]\n"""', "'''\nsize = 1 # one'''"])
@pytest.mark.parametrize("change", [{"size": 2.0}, {"credit": "new"}])
def test_an_edit_of_a_manifest_knows_a_text_of_several_lines(value, change):
    text = MANIFEST.replace("size = 0.1\n", "").replace('"A maker"', value)
    before, after = (parse_manifest(each, "").assets for each in (text, with_values(text, "assets", "mug", change)))
    assert after == before | {"mug": replace(before["mug"], **change)}


def test_look_alikes_that_are_one_noun_can_be_copied():
    library = Library.parse(MANIFEST.replace('["mug", "cup"]', '["café_cup", "cup"]'), "", NO_ASSETS.read)
    assert Library.parse(library.manifest, "", NO_ASSETS.read).look_alikes == ()
