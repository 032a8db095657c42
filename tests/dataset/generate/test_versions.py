"""Each task has a generator version of its own."""

import json

from dataset_runs import SHORT, edit_info, files_of, statuses
from scenetally import make_sample
from scenetally.addon.dataset.format.engine import Engine
from scenetally.addon.dataset.format.recipe import Recipe
from scenetally.addon.dataset.store.folder import describe


def test_a_new_version_of_another_task_leaves_a_dataset_extensible(again, dataset, raise_version):
    raise_version("carousel.between")
    assert "1 made now" in again("--samples", SHORT + 1)[1]
    assert statuses(dataset) == {}


def test_a_new_version_of_one_of_its_tasks_is_named(again, dataset, pristine, raise_version):
    raise_version("carousel.count")
    status, _, error = again("--samples", SHORT + 1)
    assert (status, "generator version 1 of carousel.count, and this is version 2" in error) == (2, True)
    assert files_of(dataset) == files_of(pristine)


def test_a_record_has_the_version_of_its_own_task(raise_version):
    before = make_sample("carousel.count", 0, "256x256").record
    raise_version("carousel.count")
    after = make_sample("carousel.count", 0, "256x256").record
    assert (after["trace"]["generator_version"], after["instance_id"] != before["instance_id"]) == (2, True)
    assert make_sample("fixture.count", 0, "256x256").record["trace"]["generator_version"] == 1


def test_dataset_json_lists_the_tasks_that_are_older_than_its_newest(tmp_path, raise_version):
    raise_version("carousel.count")
    described = describe(tmp_path, Recipe.of([], 0, Engine(), {}), 4)
    assert (described.info["generator_version"], described.info["task_versions"]) == (2, {"fixture.count": 1})
    assert [described.version_of(task) for task in ("fixture.count", "carousel.count")] == [1, 2]


def test_verify_holds_each_record_to_its_own_task_s_version(cli, dataset):
    edit_info(dataset, generator_version=2, task_versions={"fixture.count": 1})
    (check,) = (each for each in json.loads(cli("verify", dataset, "--json")[1])["checks"] if each["id"] == "recipe")
    assert [finding["record"] for finding in check["findings"]] == [1, 3, 5]
