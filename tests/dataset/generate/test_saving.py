"""Samples saved from the sidebar, alone and beside generated ones."""

import shutil

import pytest
from dataset_runs import SHORT, SMALL, edit_info, edit_record, files_of, image, lines_of, set_lines, statuses
from scenetally.addon.dataset.format.engine import Engine
from scenetally.addon.dataset.generate.making import render_draft
from scenetally.addon.dataset.generate.saving import NewSample, append_samples
from scenetally.addon.dataset.store.dataset import Dataset
from scenetally.addon.dataset.store.folder import locked
from scenetally.addon.errors import InputError
from scenetally.addon.tasks.labelled import Labelled, Query
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.sampling import Origin, sample

DRAFT = Engine("draft")


def save(folder, seed=1, *, count=3, query=None, edited=False, write_blend=None):
    options = Options.parse({"size": "256x256", "count": count})
    labelled = sample(QUESTIONS["fixture.count"], seed, options)
    labelled = Labelled(labelled.scene, query) if query else labelled
    origin = Origin(seed, options.params(), edited=edited)
    picture = render_draft(labelled, origin, DRAFT, None)
    return append_samples(folder, [NewSample(labelled, origin, write_blend)], DRAFT, picture)[0]


def test_saved_samples_make_a_dataset_that_generate_can_add_to(cli, reference, tmp_path):
    folder = tmp_path / "new"
    records = [save(folder, seed) for seed in (1, 2)]
    assert list(Dataset.open(folder).records()) == records
    assert [(record["index"], record["saved"]) for record in records] == [(0, True), (1, True)]
    assert records[1]["instance_id"] in (folder / "index.html").read_text(encoding="utf-8")
    assert statuses(folder) == {}
    assert cli("generate", "-o", folder, *SMALL, "--seed", 5)[0] == 0
    assert Dataset.open(folder).info["recipe"] is None
    assert cli("generate", "-o", folder, *SMALL, "--samples", 4, "--workers", 1)[0] == 0
    assert list(Dataset.open(folder).records())[:2] == records
    assert lines_of(folder)[2:] == lines_of(reference)[2:4]
    assert statuses(folder) == {}


def test_an_edited_sample_keeps_its_blend(bpy, tmp_path):
    from scenetally.addon.blender.blendfile import save_blend

    folder = tmp_path / "new"
    with pytest.raises(InputError, match=r"saved with its \.blend"):
        save(folder, edited=True)
    assert not folder.exists()
    save(folder)
    record = save(folder, query=Query("custom.count", "single", {"type": "thing"}), edited=True, write_blend=save_blend)
    assert (folder / record["blend"]).read_bytes().startswith(b"BLENDER")
    assert statuses(folder) == {}


def test_a_duplicate_is_refused(dataset):
    save(dataset)
    before = files_of(dataset)
    with pytest.raises(InputError, match=f"already holds this sample, as record {SHORT}"):
        save(dataset)
    with pytest.raises(InputError, match="already holds this sample, as record 2"):
        save(dataset, Dataset.open(dataset).record(2)["instance_seed"], count="2..5")
    assert files_of(dataset) == before


def test_an_outdated_total_costs_no_record(dataset):
    edit_info(dataset, samples=2)
    assert save(dataset)["index"] == SHORT
    assert statuses(dataset) == {}


def test_a_busy_or_foreign_folder_is_refused(dataset, tmp_path):
    with locked(dataset), pytest.raises(InputError, match="Another run is writing"):
        save(dataset)
    with pytest.raises(InputError, match="something other than a dataset"):
        save(tmp_path)


def test_a_sample_that_cannot_be_written_leaves_nothing(dataset, pristine):
    (dataset / "saved").touch()
    with pytest.raises(InputError, match="Cannot write"):
        save(dataset)
    assert files_of(dataset).keys() == files_of(pristine).keys() | {"saved"}
    assert statuses(dataset) == {}


def test_resuming_extending_and_repairing_keep_a_saved_sample(again, dataset, pristine):
    set_lines(dataset, [*lines_of(dataset)[:4], lines_of(dataset)[4][:50]])
    record = save(dataset)
    assert record["index"] == SHORT
    assert "3 made now, 5 already there" in again("--samples", SHORT + 2)[1]
    assert lines_of(dataset)[:SHORT] == lines_of(pristine)
    assert Dataset.open(dataset).record(SHORT) == record
    assert statuses(dataset) == {}


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: set_lines(folder, lines_of(folder)[:SHORT]),
        lambda folder: edit_record(folder, SHORT, lambda record: record["answer_gt"].update(value=9)),
        lambda folder: edit_record(folder, SHORT, lambda record: record.pop("saved")),
        lambda folder: shutil.rmtree(folder / "saved"),
        lambda folder: edit_info(folder, samples=SHORT),
    ],
)
def test_a_saved_record_and_its_copy_restore_each_other(again, dataset, damage):
    save(dataset)
    whole = files_of(dataset)
    damage(dataset)
    assert again("--samples", SHORT)[0] == 0
    assert files_of(dataset) == whole


def test_a_damaged_saved_sample_is_never_overwritten_and_can_be_saved_again(again, dataset):
    save(dataset)
    whole = files_of(dataset)
    image(dataset, SHORT).write_bytes(b"damaged")
    status, _, error = again()
    assert (status, f"record {SHORT}" in error) == (1, True)
    assert files_of(dataset) == whole | {f"images/0000/{SHORT:07d}.png": b"damaged"}
    assert statuses(dataset) == {"files": "fail"}
    assert save(dataset)["index"] == SHORT
    assert files_of(dataset) == whole
