"""Runs in Blender: label a scene of the user's own."""

from hands import choose_job, click, fill_in, new_file
from readings import snapshot


def labels_a_collection():
    yield from choose_job("own")
    fill_in("scenetally_label", collection="Collection", noun="box")
    yield from click("label_scene")
    assert snapshot().answer == 1


STEPS = (
    new_file,
    labels_a_collection,
)
