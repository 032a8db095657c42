"""Runs in Blender: make a dataset in the background."""

import bpy
from hands import FOLDER, click, fill_in, new_file, until
from readings import dataset_run

DATASET = FOLDER / "dataset"


def start_a_dataset():
    fill_in("scenetally_dataset", directory=str(DATASET), engine="draft", samples=100_000, size="400x400", workers=1)
    yield from click("generate_dataset")
    assert dataset_run().is_running
    with (FOLDER / "processes.txt").open("a") as file:
        print(dataset_run().run._process.pid, file=file)


def starts_and_cancels_a_dataset():
    yield from start_a_dataset()
    yield from until(lambda: dataset_run().status.progress.done)
    yield from click("cancel_dataset", across=0.75)
    yield from until(lambda: not dataset_run().is_running)
    assert dataset_run().status.state == "cancelled"
    assert (DATASET / "records.jsonl").stat().st_size


def resumes_it_until_another_file_is_opened():
    done = len((DATASET / "records.jsonl").read_text().splitlines())
    yield from start_a_dataset()
    yield from until(lambda: dataset_run().status.progress.done > done)
    run = dataset_run().run
    bpy.ops.wm.read_homefile(load_ui=False)
    yield from until(lambda: run.poll().state == "cancelled")
    assert not dataset_run().is_running


def quits_while_it_runs():
    yield from start_a_dataset()


STEPS = (
    new_file,
    starts_and_cancels_a_dataset,
    resumes_it_until_another_file_is_opened,
    quits_while_it_runs,
)
