"""Every question. `make sweep` runs the first test over thousands of seeds."""

import json
import os
import re
from collections import Counter
from dataclasses import replace

import pytest
from brute_force import solve
from scenetally.addon.families import DEFAULT_TASKS
from scenetally.addon.geometry.transform import translation
from scenetally.addon.scenes.palette import COLORS
from scenetally.addon.scenes.random_stream import RandomStream
from scenetally.addon.tasks.checks import check_scene
from scenetally.addon.tasks.labelled import Labelled
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.prompts import prompt_fields, question_text, wordings
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.requests import plan_sample
from scenetally.addon.tasks.sampling import Origin, sample
from scenetally.addon.tasks.snapshot import Snapshot

SWEEP = bool(os.environ.get("SCENETALLY_SWEEP"))

ANSWERS = {
    "fixture.count": [(6, 15)],
    "fixture.color_count": [(3, 10)],
    "fixture.line_color_count": [(1, 6), (1, 6)],
    "fixture.color_after_steps": [(1, 9)],
    "carousel.count": [(1, 8), (1, 10)],
    "carousel.type_count": [(0, 5), (0, 5)],
    "carousel.color_count": [(0, 5), (0, 5)],
    "carousel.color_type_count": [(0, 5), (0, 5)],
    "carousel.type_arithmetic": [(1, 5), (1, 12)],
    "carousel.color_transfer": [(2, 8), (2, 12)],
    "carousel.type_transfer": [(2, 8), (2, 12)],
    "carousel.color_pairs": [(0, 4), (0, 4)],
    "carousel.type_pairs": [(0, 4), (0, 4)],
    "carousel.between": [(1, 5), (1, 5)],
}


@pytest.mark.parametrize("task", ANSWERS)
def test_samples_pass_every_check_and_another_solver_agrees(task):
    for seed in range((5000 if task in DEFAULT_TASKS else 1000) if SWEEP else 4):
        labelled = sample(QUESTIONS[task], seed, Options())
        result = labelled.result
        assert solve(labelled.scene, task, labelled.query.operands) == (result.answer, sorted(result.target_ids)), seed
        stored = Snapshot.loads(Snapshot.of(labelled, Origin(seed, {})).dumps())
        assert {check.status for check in check_scene(labelled, stored).checks} == {"pass"}, seed


@pytest.mark.parametrize("task", ANSWERS)
def test_answers_are_uniform_in_each_case(task):
    cases = {}
    for seed in range(1000):
        _, query, answer = plan_sample(QUESTIONS[task], seed, Options())
        case = query.query_id, query.operands.get("belt"), query.operands.get("destination")
        cases.setdefault(case, Counter())[answer] += 1
    assert sorted((min(counts), max(counts)) for counts in cases.values()) == ANSWERS[task]
    for counts in cases.values():
        expected, freedom = counts.total() / len(counts), max(counts) - min(counts)
        chi_square = sum((count - expected) ** 2 / expected for count in counts.values())
        assert len(counts) == freedom + 1
        assert chi_square < freedom + 5 * (2 * freedom) ** 0.5


@pytest.mark.parametrize("task", ANSWERS)
def test_there_are_five_wordings_and_each_names_its_operands(task):
    question = QUESTIONS[task]
    for seed in range(8):
        plan, query, _ = plan_sample(question, seed, Options())
        fields = prompt_fields(question, plan.build((256, 256), RandomStream(seed), 0), query.operands)
        numbers = range(len(wordings(question, query.query_id)))
        texts = {question_text(question, query.query_id, number, fields) for number in numbers}
        assert len(texts) >= 5
        for text in texts:
            assert not re.search(r"[{}_]|mailboxs|  ", text)
            for value in query.operands.values():
                if value in ("inner", "outer"):
                    assert value.upper() in text
                elif isinstance(value, str) and value in COLORS:
                    assert f"{value} ({COLORS[value]})" in text


@pytest.mark.parametrize("task", ANSWERS)
def test_the_example_has_the_shape_of_a_reply_whatever_the_answer(task):
    examples = set()
    for count in QUESTIONS[task].cases[0].answers[-2:]:
        labelled = sample(QUESTIONS[task], 0, Options.parse({"count": count}))
        examples.add(labelled.prompts["answer_and_annotation"].rpartition("format: ")[2])
    (example,) = examples
    annotation = json.loads(example)["annotation"]
    assert type(annotation) is type(labelled.result.annotation)
    if isinstance(annotation, dict):
        assert list(annotation) == list(labelled.result.annotation)


@pytest.mark.parametrize(
    ("task", "operand", "look_alike"),
    [
        ("carousel.color_count", {"color": "red"}, {"tint": COLORS["maroon"]}),
        ("carousel.type_count", {"type": "cube"}, {"type": "dice"}),
    ],
)
def test_a_look_alike_breaks_the_contract(task, operand, look_alike):
    labelled = sample(QUESTIONS[task], 0, Options())
    query = replace(labelled.query, operands=labelled.query.operands | operand)
    items = tuple(replace(item, **look_alike) if item.id == 1 else item for item in labelled.scene.items)
    edited = Labelled(replace(labelled.scene, items=items), query)
    contract = check_scene(edited, Snapshot.of(edited, Origin(0, {}, edited=True)))["contract"]
    assert contract.status == "fail"
    assert "could be taken for" in contract.findings[0].message


def contract_after(task, edit):
    labelled = sample(QUESTIONS[task], 0, Options())
    edited = Labelled(replace(labelled.scene, items=tuple(edit(labelled.scene))), labelled.query)
    return check_scene(edited, Snapshot.of(edited, Origin(0, {}, edited=True)))["contract"]


def test_a_marker_over_another_object_breaks_the_contract():
    def swap_markers(scene):
        there = scene.find("Marker B").location - scene.find("Marker A").location
        return (replace(it, matrix=translation(*there) @ it.matrix) if it.sign == "A" else it for it in scene.items)

    assert any(
        "could be taken to mark" in each.message for each in contract_after("carousel.between", swap_markers).findings
    )


def test_a_belt_without_arrows_breaks_the_contract_where_order_matters():
    def no_arrows(scene):
        return (item for item in scene.items if item.sign != "arrow")

    assert "arrows" in contract_after("carousel.color_pairs", no_arrows).findings[0].message
    assert contract_after("carousel.count", no_arrows).status == "pass"


def test_missing_decoys_only_warn_in_an_edited_scene():
    def all_green(scene):
        return (replace(item, tint=COLORS["green"]) if item.id else item for item in scene.items)

    assert contract_after("carousel.color_count", all_green).status == "warn"
