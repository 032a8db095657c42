"""Each of the pile's scene checks fails for the fault that it is about."""

from dataclasses import replace

import numpy as np
import pytest
from scenetally.addon.compiled import backend
from scenetally.addon.families.pile.regions import largest_region
from scenetally.addon.geometry.shapes import box
from scenetally.addon.geometry.transform import rotation, scaling, translation
from scenetally.addon.scenes.objects import LOOSE_TYPES
from scenetally.addon.scenes.scene import Item
from scenetally.addon.tasks.labelled import Labelled
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.sampling import sample

MM = 0.001
COIN = LOOSE_TYPES["plain_coin"].loose
FLAT = COIN.thickness / 2


@pytest.fixture(params=["numba", "numpy"])
def either_backend(request):
    with backend(request.param):
        yield


@pytest.fixture(scope="module")
def pile():
    options = {"size": "600x400", "variant": "drawer", "object_type": "plain_coin", "count": 6, "distractors": 6}
    return sample(QUESTIONS["pile.type_count"], 0, Options.parse(options))


def coin(number, x=0.0, z=FLAT, turn=None, **changes):
    matrix = translation(x, 0, z) @ (np.eye(4) if turn is None else turn)
    return replace(Item(f"Coin {number}", COIN.mesh, matrix, id=number, type="plain_coin"), **changes)


def failures(pile, *items, **changes):
    """The findings by check, with these items in the pile's drawer."""
    surroundings = [item for item in pile.scene.items if not item.id]
    edited = Labelled(replace(pile.scene, **{"items": (*surroundings, *items), **changes}), pile.query)
    checks = (check.run(edited) for check in pile.query.question.family.checks)
    return {check.id: " ".join(each.message for each in check.findings) for check in checks if check.findings}


def cover(mesh):
    """An item that lies on a coin at the origin."""
    return Item("Cover", mesh, translation(z=COIN.thickness))


def test_sound_piles_pass(pile, either_backend):
    assert not failures(pile, *pile.scene.countable)
    assert not failures(pile, coin(1), coin(2, x=COIN.length))


def test_an_object_that_floats_or_would_tip_fails(pile, either_backend):
    floating = failures(pile, coin(1, z=FLAT + 0.12 * COIN.thickness))
    assert floating == {"supported": f"Coin 1 floats, {120 * COIN.thickness:.2g} mm from the floor"}
    overhanging = coin(2, x=0.8 * COIN.length, z=3 * FLAT)
    assert "Coin 2 would fall or tip" in failures(pile, coin(1), overhanging)["supported"]
    assert "supported" not in failures(pile, coin(1), coin(2, x=0.1 * MM, z=3 * FLAT))


def test_an_object_outside_its_container_fails(pile):
    assert "is outside Drawer" in failures(pile, coin(1, x=1))["supported"]


def test_an_object_may_go_in_by_under_a_twentieth_of_its_thickness(pile, either_backend):
    assert not failures(pile, coin(1, z=FLAT - 0.04 * COIN.thickness))
    assert failures(pile, coin(1, z=FLAT - 0.06 * COIN.thickness)) == {"overlap": "Coin 1 goes into Drawer"}
    assert failures(pile, coin(1), coin(2, x=0.9 * COIN.length)) == {"overlap": "Coin 2 goes into Coin 1"}


def test_an_object_in_a_wall_or_in_its_own_copy_fails(pile):
    wall = max(x for x, _ in pile.scene.stage.outline) * MM
    assert failures(pile, coin(1, x=wall - 0.4 * COIN.length))["overlap"] == "Coin 1 goes into Drawer"
    assert "Coin 2 goes into Coin 1" in failures(pile, coin(1), coin(2))["overlap"]


def test_an_object_cut_into_scraps_fails(pile):
    bar = box(0.12 * COIN.length, 2 * COIN.length, 0.1 * MM)
    found = failures(pile, coin(1), cover(bar.placed([np.eye(4), rotation(z=90)])))
    assert "in one region" in found["distinct"]
    assert "visible" not in found


def test_a_look_alike_with_its_deciding_part_hidden_fails(pile):
    found = failures(pile, coin(1), cover(box(8 * MM, 8 * MM, 0.1 * MM)))
    assert list(found) == ["readable"]
    assert "tells it from a holed coin" in found["readable"]


def test_a_fastener_with_its_head_hidden_fails():
    options = {"size": "600x400", "variant": "table", "object_type": "long_nail", "count": 1}
    pile = sample(QUESTIONS["pile.count"], 0, Options.parse(options))
    (nail,) = pile.scene.countable
    lid = box(10 * MM, 10 * MM, 4 * MM).moved(z=nail.mesh.bounds[1, 2] - 3 * MM)
    found = failures(pile, nail, Item("Lid", lid, nail.matrix))
    assert list(found) == ["readable"]
    assert "of its head" in found["readable"]


def test_a_far_camera_fails(pile):
    camera = replace(pile.scene.camera, focal=tuple(each / 6 for each in pile.scene.camera.focal))
    assert "px are needed" in failures(pile, coin(1), camera=camera)["size"]


def test_an_applied_transform_changes_nothing(pile):
    applied = [replace(obj, mesh=obj.mesh.placed([obj.matrix]), matrix=np.eye(4)) for obj in pile.scene.countable]
    assert not failures(pile, *applied)


def test_a_changed_object_or_container_breaks_the_contract(pile):
    dented = COIN.mesh.with_vertices(COIN.mesh.vertices + (np.arange(len(COIN.mesh.vertices)) == 3)[:, None] * MM)
    for changed in (coin(1, turn=scaling(0.7, 0.7, 1)), coin(1, turn=scaling(0, 0, 0)), coin(1, mesh=dented)):
        assert "no longer has the shape and size" in failures(pile, changed)["contract"]
    assert "no type that can lie in a pile" in failures(pile, coin(1, type="umbrella"))["contract"]
    nut = LOOSE_TYPES["hex_nut"].loose
    assert "does not allow for" in failures(pile, coin(1, z=3 * MM, mesh=nut.mesh, type="hex_nut"))["contract"]
    assert "is gone" in failures(pile, items=pile.scene.items[1:])["contract"]
    stretched = replace(pile.scene.items[0], matrix=scaling(1.2, 1, 1))
    assert "another size" in failures(pile, items=(stretched, *pile.scene.items[1:]))["contract"]


def test_the_largest_region_is_scipys(either_backend):
    rng = np.random.default_rng(0)
    for share in (0, 0.2, 0.4, 0.5, 0.7, 1):
        mask = rng.random((23, 31)) < share
        sizes = np.bincount(pytest.importorskip("scipy.ndimage").label(mask, np.ones((3, 3)))[0].ravel())[1:]
        assert largest_region(mask) == sizes.max(initial=0)
