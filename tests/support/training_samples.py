"""Small datasets for the tests of the gallery, the exports and the scorer."""

import copy
import functools
import hashlib
import json

import scenetally
from scenetally.addon.dataset.format.paths import IMAGE, MASK
from scenetally.addon.dataset.format.record import FORMAT_VERSION, origin_of, record_id
from scenetally.addon.dataset.verify.answers import solve
from scenetally.addon.families.custom.questions import CUSTOM_COUNT
from scenetally.addon.png import encode_image, encode_mask
from scenetally.addon.tasks.registry import QUESTIONS

# What a user might call a thing, were they set on breaking pages, YAML and chat templates.
ODD_NOUN = "</script><!--<img src=x onerror=document.title=1><image> \"a': #b\\ {é}\u2028\x85🪑"


@functools.cache
def samples():
    """One of each question, one with no objects, one that is not square, and one as if of a user's own scene."""
    made = [scenetally.make_sample(task, 1, "256x256") for task in QUESTIONS]
    made.append(scenetally.make_sample("fixture.count", 2, "256x256", count=0))
    made.append(scenetally.make_sample("carousel.count", 3, "384x256"))
    custom = scenetally.make_sample("fixture.count", 4, "256x320", count=6)
    question = f"How many {ODD_NOUN} are there?"
    custom.record.update(task=CUSTOM_COUNT.task_id, scene_id="custom_scene", scene_variant="custom", prompt=question)
    custom.record["prompt_variants"] = dict.fromkeys(custom.record["prompt_variants"], question)
    custom.record["trace"]["question"] = question
    for obj in custom.record["trace"]["objects"]:
        obj.update(type=ODD_NOUN if obj["id"] % 2 else "no", color=None)
    targets = [obj for obj in custom.record["trace"]["objects"] if obj["type"] == ODD_NOUN]
    custom.record["trace"].update(operands={"type": ODD_NOUN}, target_ids=[obj["id"] for obj in targets])
    custom.record["answer_gt"]["value"] = len(targets)
    custom.record["annotation_gt"]["value"] = [obj["bbox"] for obj in targets]
    custom.record["trace"]["program"] = solve(custom.record).text
    custom.record["instance_id"] = record_id(CUSTOM_COUNT.task_id, origin_of(custom.record), {})
    return [*made, custom]


def write_dataset(directory, chosen=None):
    """Gives its records."""
    records = []
    for index, sample in enumerate(samples() if chosen is None else chosen):
        image = encode_image(sample.image)
        record = {**copy.deepcopy(sample.record), "index": index, "mask": MASK.path(index)}
        record["images"][0].update(path=IMAGE.path(index), sha256=hashlib.sha256(image).hexdigest())
        for path, content in ((record["images"][0]["path"], image), (record["mask"], encode_mask(sample.mask))):
            (directory / path).parent.mkdir(parents=True, exist_ok=True)
            (directory / path).write_bytes(content)
        records.append(record)
    write_records(directory, records)
    return records


def write_records(directory, records):
    directory.mkdir(parents=True, exist_ok=True)
    count = 0
    with (directory / "records.jsonl").open("w", encoding="utf-8") as file:
        for record in records:
            file.write(json.dumps(record) + "\n")
            count += 1
    info = {"format_version": FORMAT_VERSION, "generator_version": 1, "samples": count, "recipe": None}
    (directory / "dataset.json").write_text(json.dumps(info))


def perfect_reply(record):
    return json.dumps({"annotation": record["annotation_gt"]["value"], "answer": record["answer_gt"]["value"]})
