"""`only` and `without`. `make sweep` tries 500 samples."""

import os
import re

import pytest
from scenetally import InputError, make_sample
from scenetally.addon.scenes.nouns import plural, singular
from scenetally.addon.scenes.objects import OBJECT_TYPES
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.sampling import sample

BUILT_IN_TASKS = list(QUESTIONS)
SWEEP = bool(os.environ.get("SCENETALLY_SWEEP"))
COLORS = {"red", "blue", "brown", "yellow"}
TYPES = {"cup", "key", "bell", "hat", "dice", "cone", "leaf", "hex_nut", "plain_coin", "vent", "brick", "door", "drum"}
VARIANTS = {"airport_carousel", "window_grid", "table", "bin", "crates"}


def names_in(labelled):
    objects = labelled.facts["objects"]
    clutter = {name for name, kind in OBJECT_TYPES.items() for item in labelled.scene.items if item.mesh is kind.mesh}
    return {obj["type"] for obj in objects} | clutter, {obj["color"] for obj in objects} - {None}


@pytest.mark.parametrize("task", BUILT_IN_TASKS)
def test_no_excluded_name_is_in_the_scene_or_the_prompt(task):
    excluded = COLORS | TYPES | VARIANTS
    words = "|".join(word for name in COLORS | TYPES for word in (singular(name), plural(name)))
    for seed in range(25 if SWEEP else 1):
        options = {"without": excluded, "level": "1..4" if SWEEP else 3, "look": "plain,natural"}
        labelled = sample(QUESTIONS[task], seed, Options.parse(options))
        assert excluded.isdisjoint({labelled.scene.stage.variant}.union(*names_in(labelled)))
        # A toy brick is another type than a wall's.
        assert not re.search(rf"(?<!stud )(?<!toy )\b({words})\b", labelled.prompts["answer_only"])


@pytest.mark.parametrize("task", [task for task in BUILT_IN_TASKS if task.startswith("carousel")])
def test_only_narrows_each_kind_that_it_names(task):
    types, colors = {"cup", "key", "bell", "hat", "dice", "wing_nut"}, {"red", "green", "blue"}
    labelled = sample(QUESTIONS[task], 0, Options.parse({"only": types | colors, "clutter": 0.5, "size": "480x480"}))
    found_types, found_colors = names_in(labelled)
    assert found_types <= types
    assert found_colors <= colors


def test_cartons_do_without_their_brown_tones():
    for seed in range(3):
        trace = make_sample("stack.count", seed, "400x400", variant="cartons", look="natural", without="brown").record[
            "trace"
        ]
        assert {obj["color"] for obj in trace["objects"]} == {None}


def test_only_reaches_a_type_that_no_default_pool_has():
    for task in ("carousel.count", "pile.count"):
        objects = make_sample(task, 0, "480x480", only="wing_nut", count=3).record["trace"]["objects"]
        assert {obj["type"] for obj in objects} == {"wing_nut"}


def test_a_name_of_two_kinds_means_the_one_that_the_family_has():
    assert make_sample("pile.count", 0, "480x480", only="tray", count=3).record["scene_variant"] == "tray"
    assert make_sample("carousel.count", 0, "480x480", only="tray").record["trace"]["object_type"] == "tray"


def test_a_type_is_found_for_which_enough_is_left():
    """A cup resembles both others, so only the jar or the trophy can be asked about."""
    for seed in range(4):
        trace = make_sample("carousel.type_count", seed, "480x480", only="cup,jar,trophy").record["trace"]
        assert trace["operands"]["type"] in ("jar", "trophy")


@pytest.mark.parametrize(
    ("task", "options", "message"),
    [
        ("carousel.type_count", {"only": "cup,bowl"}, "only=bowl,cup: the question needs 2 types that cannot be"),
        ("carousel.color_pairs", {"only": "red,maroon,blue"}, "needs 3 colours"),
        ("fixture.count", {"only": "cup"}, "needs a fixture"),
        ("fixture.color_count", {"only": "red"}, "needs 2 colours"),
        ("pile.type_count", {"only": "hex_nut"}, "needs both types of a set of look-alikes"),
        ("pile.count", {"only": "airport_carousel"}, "needs a variant of the pile"),
        ("stack.count", {"only": "cup"}, "needs goods to stack"),
        ("carousel.count", {"object_type": "cup", "without": "cup"}, "object_type=cup is left out by without=cup"),
        ("carousel.count", {"without": "cupp"}, "Did you mean 'cup'"),
    ],
)
def test_too_little_is_refused_before_anything_is_written(cli, tmp_path, task, options, message):
    with pytest.raises(InputError, match=message):
        make_sample(task, 0, **options)
    words = [f"--set={key}={value}" for key, value in options.items()]
    status, _, error = cli("generate", "-o", tmp_path / "set", "--task", task, "--engine", "draft", *words)
    assert (status, bool(re.search(message, error)), (tmp_path / "set").exists()) == (2, True, False)
