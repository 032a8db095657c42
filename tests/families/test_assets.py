"""Assets on carousels, in piles and in stacks, with no Blender."""

import numpy as np
import pytest
from made_up_assets import add, write_library
from scenetally import InputError, make_pair, make_sample
from scenetally.addon.families.pile.asset_plans import shell_of
from scenetally.addon.geometry.shapes import box, sphere
from scenetally.addon.scenes.assets.library import open_library
from scenetally.addon.tasks.fairness import violations
from scenetally.addon.tasks.options import OBJECT_TYPE, Options
from scenetally.addon.tasks.registry import QUESTIONS, share_options
from scenetally.addon.tasks.requests import plan_sample
from scenetally.addon.tasks.sampling import sample

SIZE = "480x360"
TASKS = [name for name, question in QUESTIONS.items() if question.assets]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    return write_library(tmp_path_factory.mktemp("library"))


def scene(library, task, seed=0, **options):
    question = QUESTIONS[task]
    (own,) = share_options([question], Options.parse({"size": SIZE, **options}, open_library(library)))
    return sample(question, seed, own)


def objects(labelled, key):
    return {obj.get(key) for obj in labelled.facts["objects"]}


@pytest.mark.parametrize("task", TASKS)
def test_every_question_shows_assets_and_keeps_its_decoys(library, task):
    small = {"count": 2, "distractors": 2} if task.startswith("pile") and task != "pile.count" else {}
    labelled = scene(library, task, **small | ({"count": 8} if task == "pile.count" else {}))
    assert objects(labelled, "asset") - {None}
    assert not list(violations(labelled, labelled.query.question.decoys))


def test_every_asset_of_a_noun_counts_under_the_manifests_plural(library):
    record = make_sample("carousel.type_count", 1, SIZE, assets=library, object_type="tin", count=5).record
    trace = record["trace"]
    tins = [obj for obj in trace["objects"] if obj["type"] == "tin" and obj["belt"] == trace["operands"]["belt"]]
    assert {obj["asset"] for obj in tins} == {"tall_tin", "flat_tin"}
    assert len(tins) == record["answer_gt"]["value"] == 5
    assert "tinnies" in record["prompt"]
    assert objects(scene(library, "carousel.count", object_type="Tall Tin"), "asset") == {"tall_tin"}


def test_a_built_in_name_means_the_asset_for_that_request_alone(library):
    before = make_sample("carousel.count", 3, SIZE, object_type="key").record
    own = make_sample("carousel.count", 3, SIZE, object_type="key", assets=library).record
    assert {obj["asset"] for obj in own["trace"]["objects"]} == {"key"}
    assert own["instance_id"] != before["instance_id"]
    assert make_sample("carousel.count", 3, SIZE, object_type="key").record == before
    with pytest.raises(InputError, match="Unknown object_type 'parcel'"):
        make_sample("carousel.count", 3, object_type="parcel")


def test_a_request_for_a_built_in_type_is_not_changed_by_a_library(library):
    one, other = (make_sample("carousel.type_count", 2, SIZE, object_type="cup", assets=at) for at in (None, library))
    assert one.record == other.record


@pytest.mark.parametrize(
    ("task", "name", "reason"),
    [
        ("pile.count", "label", "next to no thickness"),
        ("stack.count", "dish", "not shaped like a closed box"),
        ("carousel.color_count", "parcel", "no single named colour"),
        ("carousel.color_count", "key", "no single named colour"),
        ("pile.color_count", "berry", "no other berry has a clearly different colour"),
    ],
)
def test_an_unsuitable_asset_is_refused_by_name(library, task, name, reason):
    with pytest.raises(InputError, match=f"{task}: the asset {name} .*{reason}"):
        make_sample(task, 0, assets=library, object_type=name)


def test_colour_questions_repaint_only_plain_materials(library):
    for seed in range(4):
        labelled = scene(library, "carousel.color_count", seed, object_type="berry")
        assert labelled.query.operands["color"] == "red"
        for obj in labelled.scene.countable:
            assert obj.asset in ("berry", "dish")
            assert obj.materials[0].color == obj.tint


def test_look_alikes_stay_apart_unless_a_sentence_tells_them(tmp_path):
    library = write_library(tmp_path)
    with (library / "assets.toml").open("a") as file:
        file.write('\n[[look_alikes]]\nnouns = ["tin", "parcel", "berry"]\n')
    for seed in range(3):
        assert not objects(scene(library, "carousel.type_count", seed, object_type="tin"), "type") & {"parcel", "berry"}
    with (library / "assets.toml").open("a") as file:
        file.write('difference = "A tin is round."\n')
    pile = scene(library, "pile.type_count", object_type="tin", count=2, distractors=2)
    assert pile.query.operands["look_alike"] in ("parcel", "berry")
    assert "A tin is round." in pile.prompts["answer_only"]


def test_a_crowded_pile_is_made_of_assets_that_fit(tmp_path):
    add(tmp_path, "rod", box(12, 1, 1))
    add(tmp_path, "ball", sphere(1, 8))
    question = QUESTIONS["pile.count"]
    options = Options.parse({"size": SIZE, "count": 250}, open_library(tmp_path))
    with pytest.raises(InputError, match="250 balls does not fit"):
        plan_sample(question, 0, options.changed(OBJECT_TYPE, ("ball",)))
    assert {plan_sample(question, seed, options)[1].operands["type"] for seed in range(4)} == {"rod"}


def test_the_vocabulary_takes_assets(library):
    only = scene(library, "carousel.type_count", only="flat_tin,parcel,dish,heart")
    assert objects(only, "asset") <= {"flat_tin", "parcel", "dish", None}
    assert objects(only, "type") <= {"tin", "parcel", "dish", "heart"}
    assert not objects(scene(library, "carousel.between", without="tin,red"), "type") & {"tin", "berry"}


def test_the_natural_look_leaves_an_assets_materials(library):
    natural = scene(library, "carousel.count", object_type="key", look="natural")
    assert {obj.mesh.materials for obj in natural.scene.countable} == {
        open_library(library).by_name["key"].mesh.materials
    }


def test_a_pair_of_assets_differs_by_one(library):
    one, other = make_pair("stack.count", 0, SIZE, assets=library, object_type="parcel", count=12)
    assert abs(one.record["answer_gt"]["value"] - other.record["answer_gt"]["value"]) == 1


def test_a_field_has_the_inside_of_a_closed_model_and_not_the_hollow_of_an_open_one(library):
    assets = open_library(library).by_name
    for name, is_inside in (("parcel", True), ("dish", False)):
        shell = shell_of(assets[name])
        distances, origin = shell.field
        middle = (shell.vertices.min(axis=1) + shell.vertices.max(axis=1)) / 2
        assert (distances[tuple(np.rint((middle - origin) / shell.cell).astype(int))] < 0) == is_inside
