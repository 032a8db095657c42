"""Each check of a stack fails on a scene that deserves it."""

from dataclasses import replace

import numpy as np
import pytest
from scenetally.addon.dataset.format.record import make_record
from scenetally.addon.dataset.verify.answers import answer_faults
from scenetally.addon.families.stack.goods import goods_mesh
from scenetally.addon.families.stack.layout.pallet import pallets
from scenetally.addon.families.stack.stage import Stack
from scenetally.addon.geometry.camera import Viewpoint, framing
from scenetally.addon.geometry.shapes import box
from scenetally.addon.geometry.transform import rotation, scaling, translation
from scenetally.addon.scenes.scene import Item, Lighting, Scene
from scenetally.addon.schema import ShapeError
from scenetally.addon.tasks.labelled import Labelled, Query
from scenetally.addon.tasks.sampling import Origin

STEPS = [[1, 1, 1], [2, 2, 1], [3, 3, 2]]


def stack_of(heights, edit=lambda item: [item], task="stack.count", elevation=38, size=(480, 360), variant="cartons"):
    """Seen from the front right. An object is named by its row, column and layer, as "213"."""
    stack = Stack(variant, len(heights), len(heights[0]))
    items = [Item("Pallet", pallets(*np.add(stack.footprint, 0.12)))]
    for (row, column), height in np.ndenumerate(heights):
        for layer in range(height):
            place = translation(*stack.to_pallet(np.array((column + 0.5, row + 0.5, layer))))
            name, mesh = f"{row + 1}{column + 1}{layer + 1}", goods_mesh(stack.goods, 0.1)
            items.append(Item(name, mesh, place, id=len(items), type=stack.goods.type))
    camera = framing(np.concatenate([item.world_vertices for item in items]), Viewpoint(38, elevation, 30), *size)
    scene = Scene(tuple(new for item in items for new in edit(item)), camera, Lighting((), 1), stack)
    return Labelled(scene, Query(task, "single", {}, min_visible=0.35))


def failures(labelled):
    checks = (check.run(labelled) for check in labelled.query.question.family.checks)
    return {check.id: " ".join(each.message for each in check.findings) for check in checks if check.status == "fail"}


def on(name, change):
    return lambda item: change(item) if item.name == name else [item]


def moved(name, matrix):
    return on(name, lambda item: [replace(item, matrix=item.matrix @ matrix)])


@pytest.mark.parametrize("variant", ["cartons", "drums"])
@pytest.mark.parametrize(("task", "answer"), [("stack.count", 16), ("stack.missing", 11)])
def test_a_plain_stack_passes(task, answer, variant):
    labelled = stack_of(STEPS, task=task, variant=variant)
    assert (failures(labelled), labelled.result.answer, labelled.facts["heights"]) == ({}, answer, STEPS)


@pytest.mark.parametrize(
    ("check", "words", "edit"),
    [
        ("in_frame", "out of frame", moved("313", translation(z=5))),
        ("overlap", "313 overlaps Copy", on("313", lambda item: [item, replace(item, name="Copy", id=99)])),
        ("overlap", "313 overlaps 323", moved("313", translation(x=0.06))),
        ("supported", "322 has a gap under it", on("321", lambda item: [])),
        ("supported", "stack: it is 3 cm from the nearest", moved("313", translation(z=0.03))),
        ("supported", "313 does not fill", moved("313", translation(x=-0.4))),
        ("supported", "313 does not fill", moved("313", rotation(z=90))),
        ("supported", "321 does not fill", moved("321", scaling(0.5, 0.5, 1))),
        ("contract", "The pallet is missing", on("Pallet", lambda item: [])),
        ("contract", "313 is no carton", on("313", lambda item: [replace(item, type="crate")])),
    ],
)
def test_a_check_fails_after_its_edit(check, words, edit):
    assert words in failures(stack_of(STEPS, edit))[check]


def test_a_top_behind_higher_columns_is_too_hidden():
    found = failures(stack_of([[4, 4, 4], [1, 1, 4], [4, 4, 4]]))
    assert "221 (row 2, column 2), 0% shows" in found["visible"]
    assert "221" in found["readable"]


def test_a_top_that_shows_but_meets_no_seam_cannot_be_read():
    found = failures(stack_of([[2, 2], [1, 2]], elevation=65))
    assert found == {"readable": "No chain of seams gives the height of the column of 211 (row 2, column 1)"}


def test_a_sunken_top_is_read_from_the_columns_behind_it():
    assert failures(stack_of([[2, 2, 2], [2, 1, 2], [2, 2, 2]], elevation=65)) == {}


def test_no_height_can_be_read_when_the_foot_of_the_stack_is_screened():
    screen = Item("Screen", box(1.3, 0.02, 0.2).moved(y=-0.5)), Item("Other", box(0.02, 1, 0.2).moved(x=0.65))
    found = failures(stack_of([[3] * 3] * 3, on("Pallet", lambda item: [item, *screen])))
    assert list(found) == ["readable"]
    assert found["readable"].count("No chain") == 9


def test_seams_from_straight_above_are_too_close():
    assert "px are needed" in failures(stack_of(STEPS, elevation=89))["size"]


def test_an_empty_cell_must_show_the_deck():
    assert failures(stack_of([[1, 1, 0], [2, 2, 1], [3, 3, 2]])) == {}
    assert "the empty cell in row 3, column 1" in failures(stack_of([[3, 3, 3], [3, 3, 3], [0, 3, 3]]))["readable"]


def test_an_empty_outer_row_leaves_open_what_is_missing():
    heights = [[0, 0, 0], [2, 2, 1], [3, 3, 2]]
    assert failures(stack_of(heights)) == {}
    assert "outer row or column is empty" in failures(stack_of(heights, task="stack.missing"))["contract"]


@pytest.mark.parametrize("task", ["stack.count", "stack.missing"])
@pytest.mark.parametrize(
    "heights",
    [
        [[1, 1, 1], [2, 2, 1], [3, 2, 3]],
        [[1, 1, 1], [2, 2, 1]],
        [[1, 1, 1], [2, 2, 1], [3, 3, 2, 0]],
        [[1, 1, 1], [2, 2, 1], [3, 3, 2], [1, 1, 1]],
        [],
    ],
)
def test_verify_finds_heights_that_contradict_the_objects(task, heights):
    record = make_record(stack_of(STEPS, task=task), Origin(0, {}))
    assert not list(answer_faults(record))
    record["trace"]["heights"] = heights
    assert list(answer_faults(record))


def test_verify_finds_heights_that_are_no_numbers():
    record = make_record(stack_of(STEPS), Origin(0, {}))
    record["trace"]["heights"] = [["1"]]
    with pytest.raises(ShapeError, match=r"trace\.heights"):
        list(answer_faults(record))
