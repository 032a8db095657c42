"""How the carousel's objects and stations look, judged on draft pixels and on their meshes."""

from dataclasses import replace

import numpy as np
import pytest
from scenetally.addon.families.carousel.planning.kinds import DEFAULT_TYPES
from scenetally.addon.families.carousel.sampler import CarouselPlan, PlannedObject
from scenetally.addon.families.carousel.variants import CAROUSEL_VARIANTS
from scenetally.addon.geometry.camera import Viewpoint, framing
from scenetally.addon.geometry.mesh import join
from scenetally.addon.geometry.shapes import at_height, quad
from scenetally.addon.geometry.surface.material import linear_rgb
from scenetally.addon.geometry.transform import rotation, translation
from scenetally.addon.raster.draft.image import draft_image
from scenetally.addon.raster.visibility.labels import label
from scenetally.addon.raster.visibility.view import look_at
from scenetally.addon.scenes.lighting import random_lighting
from scenetally.addon.scenes.objects import OBJECT_TYPES
from scenetally.addon.scenes.objects.object_type import FOOTPRINT, TALLEST
from scenetally.addon.scenes.palette import COLORS, STANDS_OUT, color_distance, color_name, lab
from scenetally.addon.scenes.random_stream import RandomStream
from scenetally.addon.scenes.scene import Item, Lighting, Scene

SIZES = (480, 320), (320, 480), (384, 384), (512, 256), (256, 512)
LINEAR = np.array([linear_rgb(f"#{value:02X}0000")[0] for value in range(256)])
EVEN_LIGHT = Lighting((), 1.0)

each_type = pytest.mark.parametrize("kind", OBJECT_TYPES.values(), ids=OBJECT_TYPES)
each_station = pytest.mark.parametrize("variant", CAROUSEL_VARIANTS.values(), ids=CAROUSEL_VARIANTS)


def carousel(variant, seed, pieces=()):
    plan = CarouselPlan(variant, {"inner": list(pieces), "outer": list(pieces)})
    return plan.build(SIZES[seed % len(SIZES)], RandomStream(seed), 0)


def portraits(mesh, turns, elevation, tint="#2D75E6"):
    """A row of copies at about their real size in an image."""
    items = tuple(
        Item(f"Copy {n}", mesh, translation(x=0.7 * n) @ rotation(z=turn), tint, n) for n, turn in enumerate(turns, 1)
    )
    subject = np.concatenate([item.world_vertices for item in items])
    camera = framing(subject, Viewpoint(0, elevation, 10), 100 * len(items), 110)
    return Scene(items, camera, random_lighting(RandomStream(1), 0, upright=False))


def lab_image(scene):
    return lab(LINEAR[draft_image(look_at(scene))])


def with_meshes(scene, **changes):
    return replace(scene, items=tuple(replace(item, mesh=replace(item.mesh, **changes)) for item in scene.items))


def pixels_changed_by_backs(scene):
    """In the mask, and in a picture under even light with flat faces."""
    flat = replace(scene, lighting=EVEN_LIGHT)
    views = [look_at(with_meshes(flat, smooth=False, two_sided=both)) for both in (False, True)]
    (mask, other_mask), (image, other_image) = [label(view).mask for view in views], map(draft_image, views)
    return (mask != other_mask).sum(), (np.abs(image.astype(int) - other_image).max(axis=2) > 8).sum()


def shared_planes(items):
    """The names of items in which a face that can be seen from above lies on another, which Cycles draws black."""
    corners = np.concatenate([item.world_vertices[item.mesh.triangles] for item in items])
    names = np.repeat([item.name for item in items], [len(item.mesh.triangles) for item in items])
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    planes = np.column_stack([normals, (normals * corners[:, 0]).sum(axis=1)]).round(5) + 0.0
    _, plane_of, counts = np.unique(planes, axis=0, return_inverse=True, return_counts=True)
    found = set()
    for plane in np.flatnonzero(counts > 2):
        members = np.flatnonzero((plane_of.ravel() == plane) & (normals[:, 2] > -0.1))
        faces = corners[members]
        outward = np.cross(np.roll(faces, -1, axis=1) - faces, normals[members, None])
        # Two triangles are apart if one of their six edges has the other triangle wholly outside it.
        depths = np.einsum("aek,bck->abec", outward, faces) - (outward * faces).sum(axis=2)[:, None, :, None]
        apart = (depths.min(axis=3) > -1e-7).any(axis=2)
        found.update(names[members[(~(apart | apart.T | np.eye(len(faces), dtype=bool))).any(axis=1)]])
    return found


def test_the_catalogue_is_complete():
    assert len(DEFAULT_TYPES) == 40
    assert sum(OBJECT_TYPES[name].broad_color for name in DEFAULT_TYPES) == 27
    assert list(CAROUSEL_VARIANTS) == ["airport_carousel", "inspection_carousel", "warehouse_carousel"]


def test_an_open_surface_and_a_shared_plane_are_noticed():
    assert min(pixels_changed_by_backs(portraits(quad(0.5, 0.5).inside_out(), [0], 45))) > 100
    assert shared_planes([Item("Cross", join(quad(1, 0.1), quad(0.1, 1)))]) == {"Cross"}


@each_type
def test_an_object_is_light_tinted_and_fits_its_room(kind):
    mesh = kind.mesh
    assert len(mesh.triangles) <= (700 if kind.name in DEFAULT_TYPES else 900)
    assert mesh.materials[0].color is None
    assert mesh.materials[0].shade == 1
    assert mesh.bounds[0, 2] == pytest.approx(0)
    assert mesh.bounds[1, 2] <= TALLEST + 1e-9
    assert np.hypot(*mesh.vertices[:, :2].T).max() <= FOOTPRINT / 2 + 1e-9
    assert len(kind.colors) >= 2
    assert set(kind.colors) <= set(COLORS)


@each_type
def test_an_object_shows_no_back_and_shares_no_plane(kind):
    # Perspective adds to the turn, toward the sides of the image.
    turns = np.linspace(-1, 1, 4) * (kind.turn + 20)
    for elevation in (30, 68):
        assert pixels_changed_by_backs(portraits(kind.mesh, turns, elevation)) == (0, 0)
    assert not shared_planes([Item(kind.name, kind.mesh)])


@pytest.mark.parametrize("name", [name for name, kind in OBJECT_TYPES.items() if kind.broad_color])
def test_a_color_type_shows_its_color_and_no_other(name):
    kind = OBJECT_TYPES[name]
    assert kind.colors == tuple(COLORS)
    for fixed in (material.color for material in kind.mesh.materials if material.color):
        assert min(color_distance(fixed, named) for named in COLORS.values()) >= STANDS_OUT
    scene = portraits(kind.mesh, (-kind.turn, kind.turn), 45, COLORS["red"])
    pixels = lab_image(scene)[label(look_at(scene)).mask > 0]
    named = lab(np.array([linear_rgb(color) for color in COLORS.values()]))
    distances = np.linalg.norm(pixels[:, None] - named, axis=2)
    # Red is the hardest: in shade it turns into maroon.
    assert ((distances.argmin(axis=1) == list(COLORS).index("red")) & (distances.min(axis=1) < 30)).mean() > 0.5


@each_station
def test_a_variant_is_light_sound_and_fills_the_image(variant):
    for seed in range(len(SIZES)):
        scene = carousel(variant, seed)
        assert sum(len(item.mesh.triangles) for item in scene.items) <= 4000
        assert not scene.stage.faults(scene)
        assert not any(color_name(item.tint) for item in scene.items if "line" not in item.name)
        assert not shared_planes(scene.items)
        assert pixels_changed_by_backs(scene) == (0, 0)
        assert (look_at(scene).item_map >= 0).all()


@each_station
def test_the_carousel_fills_the_frame(variant):
    for seed in range(10):
        scene = carousel(variant, seed)
        outline = scene.camera.project(scene.find("Housing").world_vertices)
        assert (np.ptp(outline, axis=0) / (scene.camera.width, scene.camera.height)).max() > 0.72


@each_station
def test_every_color_stands_out_from_what_is_behind_it(variant):
    for seed in range(10):
        scene = carousel(
            variant, seed, [PlannedObject("cylinder", color) for color in RandomStream(seed).shuffled(COLORS)]
        )
        mask, loaded = label(look_at(scene)).mask, lab_image(scene)
        empty = lab_image(replace(scene, items=tuple(item for item in scene.items if not item.id)))
        for obj in scene.countable:
            seen = mask == obj.id
            distances = np.linalg.norm(empty[seen] - np.median(loaded[seen], axis=0), axis=1)
            # The rest are rails, joints and the edges between belt and deck.
            assert (distances >= STANDS_OUT).mean() >= 0.75, (seed, obj.color)


@each_station
def test_the_deck_parts_the_belts_on_all_sides(variant):
    for seed in range(len(SIZES)):
        scene = carousel(variant, seed)
        inner, outer = scene.stage.belts
        image = lab_image(replace(scene, items=tuple(item for item in scene.items if not item.sign)))
        directions = np.exp(1j * np.linspace(0, 2 * np.pi, 60)).view(float).reshape(-1, 2)
        lines = (directions * axes for axes in (inner.semi_axes, np.mean([inner.semi_axes, outer.semi_axes], axis=0)))
        belt, deck = (scene.camera.project(at_height(line, inner.height)).astype(int).T for line in lines)
        assert (image[deck[1], deck[0], 0] - np.median(image[belt[1], belt[0], 0])).min() > STANDS_OUT


def test_the_top_of_a_tall_object_on_the_outer_belt_stays_clear_of_the_inner_one():
    for seed in range(30):
        scene = carousel(CAROUSEL_VARIANTS["airport_carousel"], seed)
        inner, outer = scene.stage.belts
        tops = at_height(outer.at(np.linspace(0, outer.length, 60))[0], outer.height + TALLEST)
        rays = tops - scene.camera.position
        behind = tops - rays * TALLEST / rays[:, 2:]
        assert inner.locate(behind[:, :2])[0].min() > inner.width / 2


@each_station
def test_no_furniture_hides_or_shades_a_belt(variant):
    for seed in range(30):
        scene = carousel(variant, seed)
        belts = [replace(scene.find(belt.name), id=n) for n, belt in enumerate(scene.stage.belts, 1)]
        furniture = [item for item in scene.items if "belt" not in item.name and item.name != "Housing"]
        x, y, z = scene.lighting.suns[0].toward_light
        sun = Viewpoint(np.degrees(np.arctan2(x, -y)), np.degrees(np.arcsin(z)), 3)
        for camera in (scene.camera, framing(belts[1].world_vertices, sun, 128, 128)):
            bare = with_meshes(Scene((*belts, *furniture), camera, EVEN_LIGHT), two_sided=True)
            assert [seen.hidden_by for seen in label(look_at(bare)).items.values()] == [None, None], seed


@each_station
def test_a_station_varies(variant):
    scenes = [carousel(variant, seed) for seed in range(40)]
    for name in ("Floor", "Housing", "Outer belt"):
        assert len({scene.find(name).tint for scene in scenes}) >= 3
