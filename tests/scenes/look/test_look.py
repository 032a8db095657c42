"""The option `look`, and the light, camera and materials that it brings."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenetally.addon.errors import InputError
from scenetally.addon.geometry.camera import Viewpoint, framing
from scenetally.addon.geometry.mesh import CUBE_CORNERS
from scenetally.addon.geometry.shapes import box, quad
from scenetally.addon.geometry.surface.material import decode_srgb, linear_rgb
from scenetally.addon.geometry.transform import translation
from scenetally.addon.plugins.questions import add_question
from scenetally.addon.raster.draft.image import draft_image
from scenetally.addon.raster.visibility.view import look_at
from scenetally.addon.scenes.environment import basis, summarize
from scenetally.addon.scenes.look.camera import hand_held
from scenetally.addon.scenes.look.look import NaturalLook
from scenetally.addon.scenes.look.materials import natural_mesh
from scenetally.addon.scenes.look.patterns import PAINTERS, tile
from scenetally.addon.scenes.look.strewing import Floor
from scenetally.addon.scenes.materials import METAL, PAINT, PLASTIC, STEEL
from scenetally.addon.scenes.palette import COLORS, lab
from scenetally.addon.scenes.random_stream import RandomStream
from scenetally.addon.scenes.scene import Item, Lighting, Scene
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import QUESTIONS, find_question
from scenetally.addon.tasks.sampling import sample


def test_every_generated_question_takes_the_look():
    assert all(question.choices["look"] == ("plain", "natural") for question in QUESTIONS.values())


def test_asking_for_plain_is_the_same_as_not_asking():
    assert Options.parse({"look": "Plain"}).params() == {}
    assert Options.parse({"look": "natural"}).params() == {"look": "natural"}


def test_with_both_looks_the_seed_draws_one_and_keeps_its_answer():
    question, films = find_question("stack.count"), set()
    for seed in range(6):
        mixed, plain = (sample(question, seed, Options.parse({"look": look})) for look in ("natural,plain", "plain"))
        assert mixed.result.answer == plain.result.answer
        films.add(bool(mixed.scene.camera.film))
    assert films == {False, True}


def test_a_plug_ins_question_borrows_natural_scenes():
    add_question("all", scenes="stack.count", wordings=["How many?"], select=lambda trace: trace["objects"])
    assert sample(find_question("all"), 1, Options.parse({"look": "natural"})).scene.lighting.sky


def test_a_natural_mesh_keeps_its_shape_and_is_shared():
    mesh = box(1, 1, 1).of(METAL)
    assert natural_mesh(mesh) is natural_mesh(mesh)
    assert natural_mesh(mesh).vertices is mesh.vertices
    finishes = natural_mesh(mesh), natural_mesh(mesh, metal="rubber"), natural_mesh(mesh.of(STEEL))
    assert [each.materials[0].finish for each in finishes] == ["anodized", "rubber", "bare_metal"]


@pytest.mark.parametrize("name", PAINTERS)
def test_a_tile_is_grey_on_the_whole_and_repeats_without_a_seam(name):
    values = tile(name).astype(float)
    assert abs(values.mean() - 127.5) < 1
    assert values.std() > 8
    for lines in (values, values.T):
        assert np.abs(lines[0] - lines[-1]).mean() <= 1.2 * np.abs(np.diff(lines, axis=0)).mean(axis=1).max()


@pytest.mark.parametrize("material", [PAINT, PLASTIC, METAL], ids=lambda each: each.finish)
@pytest.mark.parametrize("upright", [False, True])
def test_each_named_colour_is_nearest_to_itself_under_any_light_and_film(material, upright):
    def stood(mesh):
        return mesh.turned(x=90 * upright)

    patches = [
        Item(name, stood(quad(0.18, 0.18).moved(0.2 * (n % 5 - 2), 0.2 * (n // 5), 0.01).of(material)), tint=tint)
        for n, (name, tint) in enumerate(COLORS.items())
    ]
    subject = np.concatenate([each.world_vertices for each in patches])
    camera = framing(subject, Viewpoint(10, 10 if upright else 55, 35), 96, 64)
    scene = Scene((*patches, Item("Wall", stood(quad(9, 9)), tint="#909090")), camera, Lighting((), 0))
    named = lab(np.array([linear_rgb(each) for each in COLORS.values()]))
    for seed in range(24):
        view = look_at(NaturalLook().applied(scene, RandomStream(seed), upright=upright, outdoors=seed % 2))
        image = decode_srgb(draft_image(view) / 255)
        seen = lab(np.array([np.median(image[view.item_map == n], axis=0) for n in range(len(COLORS))]))
        assert np.linalg.norm(seen[:, None] - named, axis=2).argmin(axis=1).tolist() == list(range(10)), seed


def test_a_map_is_described_by_where_its_light_comes_from():
    pixels = np.full((64, 128, 3), 0.1)
    pixels[14:18, 30:34] = 1000
    environment = summarize("lamp", pixels)
    assert environment.lights[0][:3] == pytest.approx((0, 0.707, 0.707), abs=0.02)
    toward, away = (basis(0, y, 0) @ environment.matte for y in (1, -1))
    assert (toward > 1.5 * away).all()


def test_a_map_without_light_is_refused_and_one_of_a_single_colour_still_lights():
    pixels = np.zeros((16, 32, 3))
    with pytest.raises(InputError, match="gives no light"):
        summarize("dark", pixels)
    pixels[2, 3, 0] = 5
    scene = Scene((), framing(CUBE_CORNERS, Viewpoint(0, 40, 40), 32, 32), Lighting((), 0))
    sky = NaturalLook([summarize("red", pixels)]).applied(scene, RandomStream(0)).lighting.sky
    assert sky.environment.name == "red"
    assert 0.3 < sky.strength < 1


@given(st.integers(0, 10**6))
def test_a_hand_held_camera_keeps_the_subject_in_the_picture(seed):
    viewpoint = Viewpoint(30, 35, 40, fill=0.8)
    pixels = framing(CUBE_CORNERS, hand_held(viewpoint, RandomStream(seed)), 300, 200).project(CUBE_CORNERS)
    assert ((pixels > 0) & (pixels < (300, 200))).all()
    assert hand_held(viewpoint, RandomStream(seed), ease=1) == viewpoint


def test_props_show_but_never_hide_the_subject():
    subject, shown = Item("Subject", box(1, 1, 1), translation(), id=1), 0
    camera = framing(subject.mesh.corners, Viewpoint(35, 30, 45, fill=0.5), 120, 90)
    alone = look_at(Scene((subject,), camera, Lighting((), 0))).item_map == 0
    for seed in range(12):
        floor = Floor(camera, 0, subject.mesh.corners, RandomStream(seed))
        for name in "ABCD":
            floor.put(name, box(0.6, 0.2, 0.9), 0.5)
        items = look_at(Scene((subject, *floor.items), camera, Lighting((), 0))).item_map
        assert np.array_equal(items == 0, alone)
        shown += len(np.unique(items[items > 0]))
    assert shown >= 12
