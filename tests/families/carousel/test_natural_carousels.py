"""Carousels and their objects in the natural look."""

from dataclasses import replace

import numpy as np
import pytest
from natural_scenes import back_faces_in_mask, misread_colors
from scenetally.addon.families.carousel.natural.plan import NaturalPlan
from scenetally.addon.families.carousel.planning.kinds import DEFAULT_TYPES
from scenetally.addon.families.carousel.sampler import PlannedObject
from scenetally.addon.families.carousel.variants import CAROUSEL_VARIANTS
from scenetally.addon.geometry.camera import Viewpoint, framing
from scenetally.addon.geometry.transform import rotation, translation
from scenetally.addon.raster.visibility.view import NOTHING, look_at
from scenetally.addon.scenes.look.look import NaturalLook
from scenetally.addon.scenes.objects import OBJECT_TYPES
from scenetally.addon.scenes.objects.natural import natural_type, near_in_size
from scenetally.addon.scenes.palette import COLORS, color_name
from scenetally.addon.scenes.random_stream import RandomStream
from scenetally.addon.scenes.scene import Item, Lighting, Scene
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.sampling import plan_sample, sample

SIZES = (512, 256), (256, 512), (384, 384)
TASKS = [name for name in QUESTIONS if name.startswith("carousel.")]


def carousel(types, seed=0, variant="airport_carousel", colors=("red",) * 10):
    load = [PlannedObject(name, color) for name, color in zip(types, colors, strict=False)]
    plan = NaturalPlan(CAROUSEL_VARIANTS[variant], {"inner": [], "outer": load}, NaturalLook(), own_colors=False)
    return plan.build(SIZES[seed % 3], RandomStream(seed), 0)


@pytest.mark.parametrize("name", DEFAULT_TYPES)
def test_an_object_is_tinted_and_shows_no_back(name):
    kind = natural_type(name).kind
    assert (kind.mesh.materials[0].color, kind.mesh.materials[0].shade) == (None, 1)
    assert kind.natural_colors
    assert not [tint for tint in kind.natural_colors if color_name(tint)]
    turns = np.linspace(-1, 1, 5) * min(kind.turn + 25, 144)
    items = tuple(Item(str(n), kind.mesh, translation(x=0.7 * n) @ rotation(z=z), id=n) for n, z in enumerate(turns, 1))
    for elevation in (22, 80):
        camera = framing(np.concatenate([item.world_vertices for item in items]), Viewpoint(0, elevation, 10), 450, 100)
        assert back_faces_in_mask(look_at(Scene(items, camera, Lighting((), 1)))) == 0


@pytest.mark.parametrize("name", [name for name in DEFAULT_TYPES if OBJECT_TYPES[name].broad_color])
def test_an_object_shows_its_named_colour(name):
    assert misread_colors(look_at(carousel([name] * 10, 2 + 3 * len(name), colors=COLORS))) == []


@pytest.mark.parametrize("name", ["card", "mail_envelope", "key", "button", "puzzle_piece", "calculator"])
def test_a_flat_object_lies_flat(name):
    across, deep, high = carousel([name]).countable[0].dimensions
    assert high < 0.2 * min(across, deep)


def test_a_cup_has_its_handle_any_way_round():
    cups = [obj for seed in range(3) for obj in carousel(["cup"] * 10, seed).countable]
    assert len({tuple(np.sign(cup.matrix[:2, 0])) for cup in cups}) == 4


@pytest.mark.parametrize("name", DEFAULT_TYPES)
def test_the_machine_is_built_so_that_an_object_is_near_its_real_size(name):
    assert 0.6 < carousel([name]).countable[0].dimensions.max() / natural_type(name).metres < 1.6


def test_a_larger_type_is_drawn_larger_and_keeps_like_company():
    key, plate = carousel(["key", "plate"]).countable
    assert key.dimensions.max() < 0.9 * plate.dimensions.max()
    assert "hat" not in near_in_size("button", DEFAULT_TYPES)
    assert "hat" in near_in_size("tray", DEFAULT_TYPES)


@pytest.mark.parametrize("variant", CAROUSEL_VARIANTS)
def test_a_place_fills_the_frame_and_keeps_off_the_belts(variant):
    for seed, name in enumerate(("button", "apple", "cup", "plate", "hat", "umbrella")):
        scene = carousel([name] * 10, seed, variant)
        view = look_at(scene)
        assert NOTHING not in view.item_map
        assert not scene.stage.faults(scene)
        assert {scene.items[index].name for index in view.hidden.hider if not scene.items[index].id} <= {"Housing"}
        assert len({item.name for item in scene.items}) == len(scene.items)


def test_an_object_lifted_off_a_small_belt_rests_on_nothing():
    scene = carousel(["button"])
    items = tuple(replace(item, matrix=translation(z=0.02) @ item.matrix) if item.id else item for item in scene.items)
    assert scene.places[1].support == "Outer belt"
    assert replace(scene, items=items).places[1].support is None


def test_the_camera_goes_round_and_up_and_down():
    ahead = np.array([carousel(["cup"], 3 * seed).camera.world_to_camera[2, :3] for seed in range(16)])
    assert np.ptp(np.degrees(np.arcsin(ahead[:, 2]))) > 20
    assert np.ptp(np.degrees(np.arctan(ahead[:, 0] / ahead[:, 1]))) > 30


@pytest.mark.parametrize("task", TASKS)
def test_a_seed_keeps_its_answer_and_names_a_colour_only_if_asked(task):
    labelled = sample(QUESTIONS[task], 1, Options.parse({"look": "natural", "size": "600x400"}))
    assert labelled.result.answer == plan_sample(QUESTIONS[task], 1, Options())[2]
    assert {obj.color is not None for obj in labelled.scene.countable} == {"color" in task}
