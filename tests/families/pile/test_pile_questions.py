"""The four pile questions: their answers, their options and their refusals."""

import re
from collections import Counter

import numpy as np
import pytest
from scenetally import make_sample
from scenetally.addon.errors import InputError
from scenetally.addon.families.pile import pools
from scenetally.addon.families.pile.variants import PILE_VARIANTS
from scenetally.addon.scenes.nouns import plural
from scenetally.addon.scenes.objects import LOOSE_TYPES
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.requests import plan_sample
from scenetally.addon.tasks.sampling import sample

TASKS = ("pile.count", "pile.type_count", "pile.color_count", "pile.compare")
SMALL = "600x400"


def labelled(task, seed=0, **options):
    return sample(QUESTIONS[task], seed, Options.parse({"size": SMALL, **options}))


def plan(task, seed=0, **options):
    return plan_sample(QUESTIONS[task], seed, Options.parse(options))


def solve(task, question, objects):
    """Answer from the words of the question and the objects' types and colours, without the task's program."""
    if task == "pile.color_count":
        return sum(obj["color"] == re.search(r"(\w+) \(#", question)[1] for obj in objects)
    types = Counter(obj["type"] for obj in objects)
    named = [name for name in types if plural(name) in question or f"each {plural(name)[:-1]}" in question]
    if task == "pile.compare":
        fewer, more = sorted(types[name] for name in named)
        return more - fewer
    (name,) = named
    return types[name]


@pytest.mark.parametrize("task", TASKS)
def test_another_solver_agrees_and_the_mask_shows_every_object(task):
    for seed in range(5):
        made = labelled(task, seed)
        objects = made.facts["objects"]
        assert solve(task, made.text, objects) == made.result.answer
        assert np.unique(made.labels.mask).tolist() == list(range(len(made.scene.countable) + 1))
        assert min(obj["visible_fraction"] for obj in objects) >= 0.4
        assert (len(made.result.target_ids) < len(objects)) == (task != "pile.count")
        assert "{" not in made.prompts["answer_only"].splitlines()[0]


def test_a_comparison_boxes_both_types():
    record = make_sample("pile.compare", 1, SMALL, object_type="square_nut", count=4).record
    boxes, objects = record["annotation_gt"]["value"], record["trace"]["objects"]
    assert boxes["first_objects"] == [obj["bbox"] for obj in objects if obj["type"] == "square_nut"]
    assert boxes["second_objects"] == [obj["bbox"] for obj in objects if obj["type"] == "hex_nut"]
    assert len(boxes["first_objects"]) - len(boxes["second_objects"]) == 4


@pytest.mark.parametrize("variant", PILE_VARIANTS)
def test_every_variant_holds_a_crowded_pile(variant):
    made = labelled("pile.count", variant=variant, object_type="hex_nut", count=50)
    assert (made.scene.stage.variant, made.result.answer) == (variant, 50)
    assert PILE_VARIANTS[variant].phrase in made.text


@pytest.mark.parametrize("name", LOOSE_TYPES)
def test_every_type_can_be_poured(name):
    task = "pile.type_count" if name in pools.LOOK_ALIKE_SET else "pile.count"
    assert labelled(task, object_type=name, count=4).result.answer == 4


@pytest.mark.parametrize("occlusion", [0, 0.1, 0.25, 0.4])
def test_the_occlusion_is_reached(occlusion):
    objects = labelled("pile.count", count=30, object_type="plain_coin", occlusion=occlusion).facts["objects"]
    assert abs(1 - np.mean([obj["visible_fraction"] for obj in objects]) - occlusion) <= 0.05


def test_the_occlusion_is_that_of_the_counted_objects_too():
    made = labelled("pile.color_count", count=4, distractors=20, occlusion=0.2)
    shares = [obj["visible_fraction"] for obj in made.facts["objects"] if obj["id"] in made.result.target_ids]
    assert abs(1 - np.mean(shares) - 0.2) <= 0.05


def test_a_large_pile_overlaps_without_being_asked():
    made = labelled("pile.count", count=260, object_type="plain_washer", size="1200x800")
    assert 0.21 < 1 - np.mean([obj["visible_fraction"] for obj in made.facts["objects"]]) < 0.31


@pytest.mark.parametrize("least", [0.7, 1])
def test_min_visible_holds(least):
    objects = labelled("pile.count", count=20, min_visible=least).facts["objects"]
    assert min(obj["visible_fraction"] for obj in objects) >= least


def test_distractors_are_listed_and_named_but_not_counted():
    made = labelled("pile.count", count=7, distractors=5, object_type="holed_coin")
    assert Counter(obj["type"] for obj in made.facts["objects"]) == {"holed_coin": 7, "plain_coin": 5}
    assert made.result.answer == 7
    assert "Do not count plain coins" in made.prompts["answer_only"]


@pytest.mark.parametrize("task", TASKS[:3])
def test_the_answer_can_be_none(task):
    assert labelled(task, count=0).result.answer == 0


@pytest.mark.parametrize(
    ("task", "options", "advice"),
    [
        ("pile.count", {"count": 500, "object_type": "wood_screw", "size": "256x256"}, "Raise size, or lower count"),
        ("pile.count", {"count": 500, "size": "256x256"}, "Raise size"),
        ("pile.count", {"count": 500, "occlusion": 0, "object_type": "plain_coin"}, "raise occlusion"),
        ("pile.count", {"count": 1, "occlusion": 0.2}, "Lower occlusion to 0.04, or raise count"),
        ("pile.count", {"count": 50, "occlusion": 0.3, "min_visible": 0.8}, "lower min_visible"),
        ("pile.type_count", {"occlusion": 0.3, "object_type": "four_stud_brick"}, "Lower occlusion"),
        ("pile.count", {"distractors": 3, "object_type": "key"}, "has no look-alike"),
        ("pile.count", {"count": 501}, "takes 0..500"),
        ("pile.compare", {"count": 51}, "takes 1..50"),
        ("pile.type_count", {"distractors": 0}, "takes 1..250"),
    ],
)
def test_an_impossible_request_is_refused_before_any_drop(task, options, advice):
    for seed in range(3):
        with pytest.raises(InputError, match=advice):
            plan(task, seed, **options)


def test_the_default_pools_name_what_exists():
    assert set(pools.USUAL_VARIANTS) <= set(PILE_VARIANTS)
    assert set(pools.USUAL_TYPES) <= set(LOOSE_TYPES)
    assert set(pools.USUAL_LOOK_ALIKES) <= set(pools.LOOK_ALIKE_SET)
    assert set(pools.USUAL_COLORED) <= set(pools.COLORED_TYPES)


def test_any_readable_part_of_a_coloured_type_shows_its_colour():
    for name in pools.COLORED_TYPES:
        mesh = LOOSE_TYPES[name].loose.mesh
        first, second, third = mesh.vertices[mesh.triangles.T]
        areas = np.linalg.norm(np.cross(second - first, third - first), axis=1)
        tinted = np.array([material.color is None for material in mesh.materials])[mesh.slots]
        assert areas[tinted].sum() > 0.75 * areas.sum(), name


def test_neither_size_nor_covered_area_follows_the_count_closely():
    plans = [plan("pile.count", seed, object_type="hex_nut", size="1200x800") for seed in range(300)]
    sizes, counts = np.log([each[0].scale for each in plans]), np.log([each[2] for each in plans])
    assert abs(np.corrcoef(sizes, counts)[0, 1]) < 0.65
    assert abs(np.corrcoef(2 * sizes + counts, counts)[0, 1]) < 0.65
