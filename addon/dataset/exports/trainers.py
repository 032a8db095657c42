"""The columns of each Parquet export, and the files that a trainer or a harness needs beside them."""

import json
import re
from pathlib import Path

from ...scoring.dialects.prompts import prompt_for
from ...scoring.dialects.replies import reply_for
from ...scoring.truth import IMAGE_TAG, PROMPT_COLUMNS, ground_truth, image_sizes
from ..format.facts import difficulty_of, pair_id
from ..format.record import task_name
from ..format.types import RawRecord, Record
from ..store.dataset import RECORDS_FILE
from .source import Source
from .tables import Row, write_rows

ENCODED_COLUMNS = ("answer_gt", "annotation_gt", "reward_contract")
NAME_COLUMNS = ("instance_id", "domain", "task", "scene_id", "query_id", "scene_variant")

_EASYR1_REWARD = '''"""The reward for EasyR1."""

from scenetally import easyr1_reward as compute_score

REWARD_NAME = "scenetally"
REWARD_TYPE = "batch"
'''
_LMMS_FUNCTIONS = '''"""The functions of the lmms-eval tasks in this folder."""

import scenetally


def doc_to_visual(doc):
    return [image.convert("RGB") for image in doc["images"]]


def process_results(doc, results):
    score = scenetally.score_reply(results[0], doc, doc["mode"])
    return {"accuracy": score.answer, "closeness": score.closeness, "overall": score.overall}
'''
_LMMS_TASK = """\
task: scenetally_{split}
dataset_path: parquet
dataset_kwargs:
  data_files:
    test: {files}
test_split: test
output_type: generate_until
doc_to_visual: !function scenetally_task.doc_to_visual
doc_to_text: prompt
doc_to_target: target
process_results: !function scenetally_task.process_results
generation_kwargs:
  max_new_tokens: {tokens}
  # lmms-eval would otherwise stop a reply at its first blank line.
  until: []
  temperature: 0
  do_sample: false
metric_list:
  - {{metric: accuracy, aggregation: mean, higher_is_better: true}}
  - {{metric: closeness, aggregation: mean, higher_is_better: true}}
  - {{metric: overall, aggregation: mean, higher_is_better: true}}
metadata:
  version: 1
"""


def write_parquet(source: Source, folder: Path) -> None:
    lines = source.dataset.lines()

    def row(record: Record, images: Row) -> Row:
        values: RawRecord = record
        return {
            **images,
            "image_sizes": image_sizes(record),
            **{name: IMAGE_TAG + _as_text(values["prompt_variants"][mode]) for mode, name in PROMPT_COLUMNS.items()},
            **{key: json.dumps(values[key]) for key in ENCODED_COLUMNS},
            **{key: values[key] for key in NAME_COLUMNS},
            "trace_ref": json.dumps({"shard_id": RECORDS_FILE, "line_index": next(lines).number - 1}),
            "prompt": IMAGE_TAG + _prompt(source, record),
            "ground_truth": _truth(source, record),
            **_facts(record),
        }

    write_rows(source, folder, row)


def write_verl(source: Source, folder: Path) -> None:
    def row(record: Record, images: Row) -> Row:
        return {
            # verl reports its validation scores by data source.
            "data_source": f"scenetally/{task_name(record)}",
            "prompt": [_message("user", IMAGE_TAG + _prompt(source, record))],
            **images,
            "ability": "counting",
            "reward_model": {"style": "rule", "ground_truth": _truth(source, record)},
            "extra_info": {"index": record["index"], **_facts(record)},
        }

    write_rows(source, folder, row)


def write_trl(source: Source, folder: Path) -> None:
    def row(record: Record, images: Row) -> Row:
        prompt = [_message("user", _prompt(source, record))]
        return {"prompt": prompt, **images, "ground_truth": _truth(source, record), **_facts(record)}

    write_rows(source, folder, row)


def write_sft(source: Source, folder: Path) -> None:
    def row(record: Record, images: Row) -> Row:
        reply = reply_for(record, source.settings.mode, source.settings.dialect, steps=True)
        return {
            "prompt": [_message("user", _prompt(source, record))],
            "completion": [_message("assistant", _as_text(reply))],
            **images,
            "ground_truth": _truth(source, record),
            **_facts(record),
        }

    write_rows(source, folder, row)


def write_easyr1(source: Source, folder: Path) -> None:
    def row(record: Record, images: Row) -> Row:
        problem = IMAGE_TAG + _prompt(source, record)
        return {"problem": problem, "answer": _truth(source, record), **images, **_facts(record)}

    write_rows(source, folder, row)
    (folder / "reward.py").write_bytes(_EASYR1_REWARD.encode())


def write_lmms_eval(source: Source, folder: Path) -> None:
    settings, longest = source.settings, 0

    def row(record: Record, images: Row) -> Row:
        nonlocal longest
        longest = max(longest, len(reply_for(record, settings.mode, settings.dialect)))
        return {
            "prompt": _prompt(source, record),
            **images,
            "target": str(record["answer_gt"]["value"]),
            "mode": settings.mode,
            "ground_truth": _truth(source, record),
            **_facts(record),
        }

    write_rows(source, folder, row)
    (folder / "scenetally_task.py").write_bytes(_LMMS_FUNCTIONS.encode())
    files = {split: [f"{split}.parquet"] for split in sorted(source.sizes)}
    for split, names in {**files, "all": [name for (name,) in files.values()]}.items():
        # Some models spend a token on each character of a coordinate. The rest is room to reason.
        task = _LMMS_TASK.format(split=split, files=json.dumps(names), tokens=longest + 1024)
        (folder / f"scenetally_{split}.yaml").write_bytes(task.encode())


def _facts(record: Record) -> Row:
    points = {obj["id"]: obj["point"] for obj in record["trace"]["objects"]}
    return {
        "instance_id": record["instance_id"],
        "task": record["task"],
        "scene_variant": record["scene_variant"],
        "task_name": task_name(record),
        "points": [points[each] for each in record["trace"]["target_ids"] if each in points],
        "difficulty": difficulty_of(record),
        "pair_id": pair_id(record),
    }


def _truth(source: Source, record: Record) -> str:
    return ground_truth(record, source.settings.mode, source.settings.dialect)


def _message(role: str, content: str) -> dict[str, str]:
    return {"role": role, "content": content}


def _prompt(source: Source, record: Record) -> str:
    return _as_text(prompt_for(record, source.settings.mode, source.settings.dialect))


def _as_text(text: str) -> str:
    """Put a space into any tag for a picture or a sound, which a user's noun may hold and a trainer would act on."""
    return re.sub("<(image|video|audio)>", r"<\1 >", text.encode(errors="replace").decode())
