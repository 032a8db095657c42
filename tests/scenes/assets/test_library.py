"""Manifests, names and resting poses. None of this needs Blender."""

import re

import numpy as np
import pytest
from made_up_assets import write_library
from scenetally import InputError
from scenetally.addon.scenes.assets.library import open_library
from scenetally.addon.scenes.assets.manifest import with_values
from scenetally.addon.scenes.assets.names import as_name, noun_from, sound_alike


@pytest.fixture
def folder(tmp_path):
    return write_library(tmp_path / "library")


def edit(folder, old, new):
    path = folder / "assets.toml"
    text = path.read_text()
    path.write_text(text.replace(old, new, 1))
    return text[: text.index(old)].count("\n") + 1


@pytest.mark.parametrize(
    ("stem", "name", "noun"),
    [
        ("jar_A_small", "jar_a_small", "jar"),
        ("RubberDuck02", "rubberduck02", "rubber duck"),
        ("003 t-shirt (copy)", "003_t_shirt_copy", "t shirt"),
        ("Mo\u0308hre_LOD0", "möhre_lod0", "möhre"),
    ],
)
def test_names_and_nouns_come_from_the_file(stem, name, noun):
    assert (as_name(stem), noun_from(stem)) == (name, noun)


def test_nouns_that_may_name_one_thing_are_alike():
    alike = [
        ("jar", "jam jar"),
        ("red apple", "green apple"),
        ("soup bowl", "plate"),
        ("key", "keys"),
        ("egg", "egg cup"),
    ]
    assert all(sound_alike(*pair) for pair in alike)
    assert not sound_alike("food carrot", "food burger")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('noun = "berry"', "noun = berry", "not TOML"),
        ('noun = "berry"', 'nuon = "berry"', "Did you mean 'noun'"),
        ('noun = "berry"', 'noun = "red"', "not a colour"),
        ('noun = "berry"', "size = 250", "in metres"),
        ('noun = "berry"', "size = nan", "in metres"),
        ('noun = "berry"', 'up = ["z"]', "one of +z"),
        ('noun = "dish"', 'model = "../../secret"\nnoun = "dish"\n[assets.other]', "the code"),
        ('noun = "key"', 'noun = "Dish"', "another asset"),
        ("[assets.berry]", '[assets."My Berry"]', "no name"),
        ("[assets.berry]", "[assets.nothing]\n[assets.berry]", "has no model"),
        ("[assets.berry]", "[[look_alikes]]\n[assets.berry]", "has no nouns"),
        ("format = 1", "format = 2", "format is 1"),
    ],
)
def test_a_bad_manifest_is_refused_with_its_file_line_and_cause(folder, old, new, cause):
    line = edit(folder, old, new)
    with pytest.raises(InputError, match=rf"assets\.toml, line {line}\b.*{re.escape(cause)}"):
        open_library(folder)


def test_an_edit_counts_at_once_and_only_edits_of_samples_change_the_digest(folder):
    before = open_library(folder)
    edit(folder, "Parcel, CC0", "Parcel, CC BY")
    assert open_library(folder).digest == before.digest
    edit(folder, 'noun = "berry"', 'noun = "cherry"\nsize = 0.02\nup = "+x"')
    after = open_library(folder)
    assert after.digest != before.digest
    assert (after.by_name["berry"].noun, after.by_name["berry"].loose.length) == ("cherry", pytest.approx(0.02))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_manifest_that_windows_saved_is_the_same(folder, encoding):
    before, path = open_library(folder).digest, folder / "assets.toml"
    path.write_text(path.read_text(), encoding, newline="\r\n")
    assert open_library(folder).digest == before


def test_setting_a_key_keeps_the_users_comments():
    text = "# mine\n[assets.a]  # first\nsize = 1  # measured\n\n[assets.b]\nsize = 1"
    assert with_values(text, "assets", "a", {"size": 2.5, "credit": 'a "b"'}) == (
        '# mine\n[assets.a]  # first\ncredit = "a \\"b\\""\nsize = 2.5  # measured\n\n[assets.b]\nsize = 1\n'
    )


def test_a_noun_that_names_a_colour_is_not_repainted(folder):
    assert open_library(folder).by_name["dish"].can_be_painted
    edit(folder, 'noun = "dish"', 'noun = "white dish"')
    assert not open_library(folder).by_name["dish"].colors


def test_an_emptied_manifest_is_refused(folder):
    (folder / "assets.toml").write_text("")
    with pytest.raises(InputError, match="lists no asset"):
        open_library(folder)


def test_a_damaged_model_is_named(folder, cli):
    victim = next((folder / "models").iterdir())
    victim.write_bytes(victim.read_bytes()[:-1])
    status, _, error = cli("assets", "list", folder)
    assert status == 2
    assert f"{victim} is damaged" in error


def test_an_open_bowl_lies_the_right_way_up_and_a_box_mostly_flat(folder):
    assets = open_library(folder).by_name
    assert all(pose.rotation[2, 2] > 0 for pose in assets["dish"].loose.poses)
    assert np.allclose(assets["parcel"].loose.poses[0].rotation[2, :3], (0, 0, 1), atol=1e-3)
