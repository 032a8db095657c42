"""Generated stacks: their answers, their sizes, and what a second solver reads from them."""

import hashlib
import json
import re
from collections import Counter

import pytest
from depth_solver import heights_from_depth
from scenetally.addon.api import make_sample
from scenetally.addon.errors import InputError
from scenetally.addon.families.stack.goods import GOODS, goods_mesh
from scenetally.addon.families.stack.layout.plan import SEAM_SHARES
from scenetally.addon.tasks.checks import check_scene
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.prompts import prompt_fields, question_text
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.requests import plan_sample, possible_cases
from scenetally.addon.tasks.sampling import Origin, sample
from scenetally.addon.tasks.snapshot import Snapshot

TASKS = ("stack.count", "stack.missing")


def planned(task, seeds, **options):
    parsed = Options.parse(options)
    plans = (plan_sample(QUESTIONS[task], seed, parsed) for seed in range(seeds))
    return [(plan.stack_size, answer) for plan, _, answer in plans]


@pytest.mark.parametrize(
    ("task", "options"),
    [
        *((TASKS[index % 2], {"variant": name, "size": "800x600"}) for index, name in enumerate(GOODS)),
        ("stack.count", {"count": 300, "variant": "drums"}),
        ("stack.missing", {"rows": 12, "columns": 14, "height": 12, "variant": "bricks"}),
    ],
)
def test_another_solver_reads_every_height_from_the_depth_layer(task, options):
    made = make_sample(task, 1, layers=["depth"], **options)
    trace = made.record["trace"]
    heights = heights_from_depth(made.layers["depth"], trace["camera"])
    assert heights == trace["heights"]
    each = [height for row in heights for height in row]
    assert made.record["answer_gt"]["value"] == (sum(each) if task == TASKS[0] else sum(max(each) - h for h in each))


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("seed", range(3))
def test_a_sample_passes_every_check_and_boxes_the_highest_object_of_each_column(task, seed):
    options = Options.parse({"size": "400x300"})
    labelled = sample(QUESTIONS[task], seed, options)
    stored = Snapshot.loads(Snapshot.of(labelled, Origin(seed, options.params())).dumps())
    assert {check.status for check in check_scene(labelled, stored).checks} == {"pass"}

    countable = labelled.scene.countable
    near = min(countable[0].dimensions[:2]) / 2

    def covered(obj):
        steps = (other.location - obj.location for other in countable)
        return any(z > 0 and max(abs(x), abs(y)) < near for x, y, z in steps)

    assert labelled.result.target_ids == [obj.id for obj in countable if not covered(obj)]
    assert {obj["id"] for obj in labelled.facts["objects"]} == set(labelled.labels.mask.ravel().tolist()) - {0}
    assert sum(map(sum, labelled.facts["heights"])) == len(countable)


@pytest.mark.parametrize(("task", "low", "high"), [("stack.count", 20, 45), ("stack.missing", 4, 33)])
def test_answers_are_uniform_whatever_the_footprint(task, low, high):
    plans = planned(task, 800)
    counts = Counter(answer for _, answer in plans)
    assert sorted(counts) == list(range(low, high + 1))
    expected, freedom = len(plans) / len(counts), high - low
    assert sum((count - expected) ** 2 / expected for count in counts.values()) < freedom + 5 * (2 * freedom) ** 0.5
    assert {(size.rows, size.columns) for size, _ in plans} == {(3, 3), (3, 4), (4, 3), (4, 4)}
    for cells in (9, 12, 16):
        answers = [answer for size, answer in plans if size.rows * size.columns == cells]
        assert sum(answers) / len(answers) == pytest.approx((low + high) / 2, abs=2)


@pytest.mark.parametrize(("task", "count"), [("stack.count", "5..2016"), ("stack.missing", "0..1837")])
def test_every_answer_up_to_the_limit_gets_a_size_that_holds_it(task, count):
    ends = [plan for end in count.split("..") for plan in planned(task, 1, count=end)]
    for size, answer in planned(task, 150, count=count) + ends:
        cells = size.rows * size.columns
        assert cells + size.height - 1 <= size.objects <= cells * size.height
        assert answer == (size.objects if task == TASKS[0] else cells * size.height - size.objects)


@pytest.mark.parametrize(("task", "count"), [("stack.count", 14), ("stack.count", 50), ("stack.missing", 0)])
def test_rows_columns_and_height_are_as_asked(task, count):
    record = make_sample(task, 0, "400x300", rows=2, columns=5, height=5, count=count).record
    heights = record["trace"]["heights"]
    assert (len(heights), len(heights[0]), max(map(max, heights)), record["answer_gt"]["value"]) == (2, 5, 5, count)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rows": 12, "columns": 14, "size": "256x256"}, "at 256x256.*Raise the size, or lower rows or columns"),
        ({"count": 900, "size": "256x256"}, "Raise the size, or lower count"),
        ({"rows": 3, "columns": 3, "count": 109}, "give 10 to 108. Change count, or relax rows or columns"),
        ({"rows": 3, "columns": 3, "height": 2, "count": "10..19"}, "has the answer 19"),
        ({"height": 13}, r"height=13 is out of range for a stack, which takes 2\.\.12"),
        ({"count": 2017}, r"takes 5\.\.2016"),
    ],
)
def test_an_impossible_request_is_refused_before_any_scene_is_tried(options, message):
    with pytest.raises(InputError, match=message):
        possible_cases(QUESTIONS["stack.count"], Options.parse(options))


@pytest.mark.parametrize("task", TASKS)
def test_five_wordings_name_the_goods_and_the_prompt_states_the_conventions(task):
    question = QUESTIONS[task]
    labelled = sample(question, 0, Options.parse({"variant": "concrete_blocks", "size": "256x256"}))
    fields = prompt_fields(question, labelled.scene, {})
    texts = {question_text(question, "single", number, fields) for number in range(5)}
    assert len(texts) == 5
    assert all("concrete blocks" in text and not re.search("[{}_]", text) for text in texts)
    assert all("Every column is solid" in prompt for prompt in labelled.prompts.values())
    assert "each concrete block that is the top of a column" in labelled.prompts["answer_and_annotation"]


@pytest.mark.parametrize("name", GOODS)
def test_a_mesh_fills_the_size_of_its_goods(name):
    for share in SEAM_SHARES:
        low, high = goods_mesh(GOODS[name], share).bounds
        assert (low[2], high[2]) == pytest.approx((0, GOODS[name].size[2]), abs=1e-9)
        assert high - low == pytest.approx(GOODS[name].size, rel=0.005)


@pytest.mark.parametrize(
    ("task", "seed", "options", "digest"),
    [
        ("stack.count", 0, {}, "9f307922491d"),
        ("stack.count", 1, {"count": 150}, "3a76e3db802e"),
        ("stack.missing", 2, {}, "504f98e16dd9"),
        ("stack.missing", 3, {"variant": "drums"}, "050ad3828c56"),
    ],
)
def test_a_seed_gives_the_same_labels_everywhere(task, seed, options, digest):
    labelled = sample(QUESTIONS[task], seed, Options.parse(options))
    labels = [labelled.text, labelled.facts["heights"], labelled.facts["objects"], labelled.result.annotation]
    assert hashlib.sha256(json.dumps(labels).encode()).hexdigest()[:12] == digest
