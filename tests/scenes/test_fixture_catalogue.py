"""Every fixture variant, as the draft engine draws it."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from scenetally import make_sample
from scenetally.addon.geometry.material import linear_rgb
from scenetally.addon.geometry.shapes import sheet
from scenetally.addon.raster.draft import draft_image
from scenetally.addon.raster.labels import fill_runs, label
from scenetally.addon.raster.view import NOTHING, look_at
from scenetally.addon.scenes.draw import Draw
from scenetally.addon.scenes.fixture.catalogue import VARIANTS
from scenetally.addon.scenes.fixture.layout import FAMILIES, Grid, draw_shape, lay_out
from scenetally.addon.scenes.fixture.sampler import FixturePlan
from scenetally.addon.scenes.fixture.surface import PANEL
from scenetally.addon.scenes.fixture.variant import Site
from scenetally.addon.scenes.palette import COLORS, STANDS_OUT, color_distance, color_name, lab
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import find_question
from scenetally.addon.tasks.sampling import sample

SIZES = ((480, 320), (320, 480), (384, 384))
LINEAR = linear_rgb("#" + bytes(range(256)).hex())
NO_BROAD_FACE = {"hole", "slot", "screw", "hex_nut", "washer", "hook", "bracket", "u_bolt", "pipe"}

each_variant = pytest.mark.parametrize("name", VARIANTS)


def styles_of(name):
    return list(dict.fromkeys(style for family in VARIANTS[name].families for style in FAMILIES[family]))


def build(name, seed, colors=tuple(COLORS), size=None):
    variant, styles = VARIANTS[name], styles_of(name)
    style = styles[seed % len(styles)]
    family = next(family for family in variant.families if style in FAMILIES[family])
    return FixturePlan(variant, family, style, list(colors), 15).build(size or SIZES[seed % 3], Draw(name, seed), 0)


@cache
def views(name):
    """One of each named colour, in each shape of image."""
    return [look_at(build(name, seed)) for seed in range(3)]


def lab_of(pixels):
    return lab(LINEAR[pixels])


def named_labs():
    return lab(np.array([linear_rgb(color) for color in COLORS.values()]))


def item_at_pixels(view):
    camera = view.scene.camera
    return fill_runs(view.pixel_start, view.pixel_item, camera.width * camera.height).reshape(camera.height, -1)


def faint_things(view):
    """The colours of the things of which less than a quarter stands out from the panel."""
    image, mask, scene = lab_of(draft_image(view)), label(view).mask, view.scene
    panel = np.median(image[item_at_pixels(view) == scene.items.index(scene.find(PANEL))], axis=0)
    distance = np.linalg.norm(image - panel, axis=2)
    return [thing.color for thing in scene.things if (distance[mask == thing.id] >= STANDS_OUT).mean() < 0.25]


def back_face_pixels(scene):
    """How many pixels of the mask, and of the picture, change when nothing is culled."""
    # Two-sided meshes cast slightly other shadows, which is no fault of their shape.
    unlit = replace(scene, lighting=replace(scene.lighting, suns=(), sky_strength=1))
    both = tuple(replace(item, mesh=replace(item.mesh, two_sided=True)) for item in scene.items)
    culled, whole = look_at(unlit), look_at(replace(unlit, items=both))
    change = np.abs(draft_image(culled).astype(int) - draft_image(whole)).max(axis=2)
    return int((label(culled).mask != label(whole).mask).sum()), int((change > 24).sum())


def test_the_catalogue_has_24_different_things():
    assert len({variant.element for variant in VARIANTS.values()}) == len(VARIANTS) == 24
    assert {variant.element for variant in VARIANTS.values() if not variant.broad_face} == NO_BROAD_FACE
    assert {name for name, variant in VARIANTS.items() if len(variant.families) == 2} == {
        "wall_tile_panel",
        "pipe_rack",
        "control_panel",
        "indicator_light_panel",
    }


@each_variant
def test_a_shape_is_cached_tinted_and_light(name):
    mesh = VARIANTS[name].shape()
    assert mesh is VARIANTS[name].shape()
    assert (mesh.materials[0].color, mesh.materials[0].shade) == (None, 1)
    assert len(mesh.triangles) <= 750


@each_variant
def test_settings_vary_and_wear_no_named_colour(name):
    cells = lay_out("uniform_grid", Grid(4, 5, (0.2, 0.2), (0.05, 0.05)), Draw(0))
    site = Site(1.4, 1.2, cells, cells[-5:], (0.05, 0.05), 0.2)
    settings = [VARIANTS[name].setting(site, Draw(seed)) for seed in range(16)]
    panels = {setting.panel.color for setting in settings}
    assert len(panels) >= 3
    assert min(color_distance(panel, color) for panel in panels for color in COLORS.values()) >= STANDS_OUT
    worn = {material.color for setting in settings for item in setting.items for material in item.materials}
    assert not [color for color in worn if color_name(color)]


@each_variant
def test_every_colour_stands_out_from_the_panel(name):
    assert [faint_things(view) for view in views(name)] == [[], [], []]


def test_a_brown_panel_swallows_brown():
    scene = build("washer_plate", 0)
    items = tuple(replace(item, tint=COLORS["brown"]) if item.name == PANEL else item for item in scene.items)
    assert "brown" in faint_things(look_at(replace(scene, items=items)))


@pytest.mark.parametrize("name", [name for name, variant in VARIANTS.items() if variant.broad_face])
def test_a_broad_face_shows_its_own_colour_most(name):
    for view in views(name):
        image, mask = lab_of(draft_image(view)), label(view).mask
        for thing in view.scene.things:
            pixels = image[mask == thing.id]
            colorful = pixels[np.hypot(*pixels[:, 1:].T) > 20]
            nearest = np.linalg.norm(colorful[:, None] - named_labs(), axis=2).argmin(axis=1)
            votes = np.bincount(nearest, minlength=len(COLORS))
            assert list(COLORS)[votes.argmax()] == thing.color
            assert votes.max() > 0.25 * len(pixels), thing.color


@each_variant
def test_no_back_face_shows(name):
    for view in views(name):
        mask, picture = back_face_pixels(view.scene)
        assert mask == 0
        # Where a front and a back face share an edge, either may win a sample.
        assert picture <= 8


def test_a_shape_that_is_inside_out_is_noticed():
    scene = build("washer_plate", 0)
    items = tuple(replace(item, mesh=item.mesh.inside_out()) if item.id else item for item in scene.items)
    assert min(back_face_pixels(replace(scene, items=items))) > 100


@each_variant
def test_the_setting_fills_the_frame_and_hides_nothing(name):
    for view in views(name):
        assert NOTHING not in view.pixel_item
        assert all(view.scene.items[index].id for index in view.hidden_by)
        assert len({item.name for item in view.scene.items}) == len(view.scene.items)


@pytest.mark.parametrize("name", [name for name, variant in VARIANTS.items() if variant.opening is not None])
def test_the_mask_of_a_recess_is_its_opening(name):
    opening = VARIANTS[name].opening
    for view in views(name):
        lids = tuple(replace(thing, mesh=sheet(opening)) for thing in view.scene.things)
        labels = label(view)
        assert (labels.mask != label(look_at(replace(view.scene, items=lids, stage=None))).mask).sum() <= 2
        assert all(seen.visible_fraction == 1 for seen in labels.items.values())
    assert VARIANTS[name].shape().bounds[0, 2] < -0.4 * np.ptp(opening, axis=0).min()


@pytest.mark.parametrize("name", [name for name, variant in VARIANTS.items() if variant.opening is not None])
def test_cut_outs_in_a_grid_leave_no_gap_in_the_panel(name):
    scenes = [build(name, seed) for seed in range(24)]
    assert [fault for scene in scenes for fault in scene.stage.faults(scene)] == []


@pytest.mark.parametrize("name", ["brick_wall", "locker_bank"])
def test_nothing_stacked_floats(name):
    for seed in range(12):
        scene = build(name, seed)
        lowest = max(place.row for place in scene.places.values())
        assert lowest == max(cell.row for cell in scene.stage.cells)
        for thing in scene.things:
            row = scene.places[thing.id].row
            under = [other for other in scene.things if scene.places[other.id].row == row + 1]
            reach = 0.75 * thing.dimensions[0]
            assert row == lowest or any(abs(other.location[0] - thing.location[0]) < reach for other in under)


@each_variant
def test_the_count_changes_neither_the_grid_nor_the_camera(name):
    few, many = build(name, 1, ["red"] * 6), build(name, 1, ["red"] * 15)
    assert few.stage.cells == many.stage.cells
    assert len(many.stage.cells) > 15
    assert np.array_equal(few.camera.world_to_camera, many.camera.world_to_camera)


@pytest.mark.parametrize("most", [0, 1, 15, 22, 200])
def test_a_grid_has_a_few_cells_to_spare(most):
    for seed, pitch in enumerate([(1, 1), (3.5, 1), (1, 2.2)] * 4):
        rows, columns = draw_shape(Draw(seed), "uniform_grid", most, pitch, 0.6 + seed / 10)
        assert most < rows * columns <= 1.3 * most + 10


@each_variant
def test_counts_0_1_and_200(name):
    styles, turn = styles_of(name), list(VARIANTS).index(name)
    requests = [(count, style, "384x256") for count in (0, 1) for style in styles]
    requests.append((200, styles[turn % len(styles)], ("1200x800", "800x1200", "960x960")[turn // 2 % 3]))
    for count, style, size in requests:
        options = Options.parse({"variant": name, "layout_style": style, "count": count, "size": size})
        assert sample(find_question("fixture.count"), 0, options).result.answer == count


@pytest.mark.parametrize("name", [name for name, variant in VARIANTS.items() if variant.broad_face])
def test_colour_questions(name):
    for seed, task in enumerate(("color_count", "line_color_count", "color_after_steps")):
        options = Options.parse({"variant": name, "size": SIZES[seed]})
        labelled = sample(find_question(f"fixture.{task}"), seed, options)
        assert labelled.scene.stage.variant == name
        assert labelled.result.answer >= 1


@pytest.mark.parametrize("seed", [6, 12, 24])
def test_no_sliver_between_the_mortar_stretches_a_bricks_box(seed):
    made = make_sample("fixture.count", seed, variant="brick_wall")
    for brick in made.record["trace"]["objects"]:
        x0, y0, x1, y1 = brick["bbox"]
        body = sliding_window_view(made.mask[y0:y1, x0:x1] == brick["id"], (3, 3)).all(axis=(2, 3))
        assert (np.ptp(np.nonzero(body), axis=1) + 3).prod() > 0.9 * (x1 - x0) * (y1 - y0)
