"""Loading the belts: order, signs, extremes, and how seldom a scene has to be drawn again."""

from dataclasses import replace

import numpy as np
import pytest
from scenetally.addon.errors import InputError
from scenetally.addon.families.carousel.sampler import CAPACITY, CarouselPlan, PlannedObject
from scenetally.addon.families.carousel.signs import ARROW, covered_by_markers
from scenetally.addon.families.carousel.variants import CAROUSEL_VARIANTS
from scenetally.addon.scenes.objects import OBJECT_TYPES, TYPE_LOOK_ALIKES
from scenetally.addon.scenes.random_stream import RandomStream
from scenetally.addon.tasks.fairness import first_failure
from scenetally.addon.tasks.labelled import Labelled
from scenetally.addon.tasks.options import DEFAULT_SIZES, Options
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.requests import plan_sample
from scenetally.addon.tasks.sampling import sample

COUNT = QUESTIONS["carousel.count"]
NAMES = [name for name in QUESTIONS if name.startswith("carousel.")]
SMALL_SIZES = [(width // 2, height // 2) for width, height in DEFAULT_SIZES]


def loaded(seed, inner, outer, variant="airport_carousel"):
    plan = CarouselPlan(CAROUSEL_VARIANTS[variant], {"inner": inner, "outer": outer})
    return plan.build(SMALL_SIZES[seed % 3], RandomStream(seed), 0)


def test_look_alikes_name_real_types():
    assert {name for group in TYPE_LOOK_ALIKES for name in group} <= set(OBJECT_TYPES)


@pytest.mark.parametrize("seed", range(6))
def test_ids_follow_the_arrows_inner_belt_first(seed):
    scene = loaded(seed, [PlannedObject("cube", "red")] * 5, [PlannedObject("key", "blue")] * 7)
    for belt, ids in zip(scene.stage.belts, (range(1, 6), range(6, 13)), strict=True):
        assert {scene.places[each].keys["belt"] for each in ids} == {belt.key}
        assert set(np.diff([scene.places[each].keys["order"] for each in ids]) % len(ids)) == {1}
        arrows = [item for item in scene.items if item.sign == ARROW and item.name.startswith(belt.name)]
        assert len(arrows) >= 3
        for arrow in arrows:
            (x, y), (along_x, along_y) = arrow.location[:2], arrow.matrix[:2, 0]
            assert np.sign(x * along_y - y * along_x) == belt.sense


@pytest.mark.parametrize("name", OBJECT_TYPES)
def test_a_marker_points_at_its_own_object(name):
    scene = loaded(len(name), [PlannedObject(name, "red", "A")], [PlannedObject(name, "red", "B")])
    for obj, letter in zip(scene.countable, "AB", strict=True):
        marker = scene.find(f"Marker {letter}")
        (x, y), outline = scene.camera.project(marker.location[None])[0], scene.camera.project(obj.world_vertices)
        (left, top), (right, bottom) = outline.min(axis=0), outline.max(axis=0)
        assert marker.marks == obj.id
        assert left < x < right
        assert -0.2 < (y - top) / (bottom - top) < 0.6


def test_a_marker_lies_over_no_other_object():
    for seed in range(20):
        plan, _, _ = plan_sample(QUESTIONS["carousel.between"], seed, Options())
        scene = plan.build(SMALL_SIZES[seed % 3], RandomStream(seed), 0)
        assert not covered_by_markers(scene.items, scene.camera)
    pin = scene.find("Marker A")
    stranger = replace(next(obj for obj in scene.countable if obj.id != pin.marks), matrix=pin.matrix)
    assert covered_by_markers([pin, stranger], scene.camera)


@pytest.mark.parametrize("variant", CAROUSEL_VARIANTS)
def test_a_seed_gives_the_same_scene_and_shares_its_meshes(variant):
    one, other = (loaded(4, [PlannedObject("hat", "red")], [], variant) for _ in range(2))
    for item, twin in zip(one.items, other.items, strict=True):
        assert item.mesh is twin.mesh
        assert (item.name, item.tint, item.matrix.tolist()) == (twin.name, twin.tint, twin.matrix.tolist())


@pytest.mark.parametrize(("index", "name"), list(enumerate(OBJECT_TYPES)))
def test_both_belts_take_a_full_load(index, name):
    belt, other = ("inner", "outer") if index % 2 else ("outer", "inner")
    wanted = {"belt": belt, "count": CAPACITY[belt], "other_count": CAPACITY[other], "object_type": name}
    labelled = sample(COUNT, index, Options.parse({**wanted, "size": SMALL_SIZES[index % 3]}))
    assert labelled.result.answer == CAPACITY[belt]
    assert len(labelled.objects) == sum(CAPACITY.values())


@pytest.mark.parametrize("variant", CAROUSEL_VARIANTS)
def test_both_belts_may_be_empty(variant):
    labelled = sample(COUNT, 1, Options.parse({"count": 0, "other_count": 0, "variant": variant, "size": "256x256"}))
    assert labelled.result.answer == len(labelled.scene.countable) == 0


def test_an_overload_is_refused_by_name():
    with pytest.raises(InputError, match="count=101 is out of range"):
        sample(COUNT, 1, Options.parse({"belt": "inner", "count": 101}))


@pytest.mark.parametrize("name", NAMES)
def test_every_question_samples_in_the_smallest_image(name):
    for seed in range(3):
        labelled = sample(QUESTIONS[name], seed, Options({"size": (256, 256)}))
        assert first_failure(labelled) is None


@pytest.mark.parametrize(("names", "seeds", "least"), [(NAMES[:1], 30, 0.9), (NAMES[1:], 5, 0.7)])
def test_the_first_attempt_usually_passes(names, seeds, least):
    passed = []
    for name in names:
        for seed in range(seeds):
            plan, asked, _ = plan_sample(QUESTIONS[name], seed, Options())
            scene = plan.build(SMALL_SIZES[seed % 3], RandomStream(name, seed), 0)
            passed.append(first_failure(Labelled(scene, asked)) is None)
    assert np.mean(passed) >= least
