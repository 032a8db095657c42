"""Score one reply, directly or as a reward function for verl."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ..errors import InputError, unknown_name
from ..schema import ShapeError
from ..tasks.prompts import MODES
from .annotations import SCORERS, Size
from .parsing import Reply, as_number, decoded, read_reply

DEFAULT_MODE = "answer_and_annotation"
_KEYS_ASKED_FOR = {"answer_only": {"answer"}, "answer_and_annotation": {"answer", "annotation"}}


@dataclass(frozen=True)
class Score:
    answer: float
    annotation: float
    format: float
    overall: float


@dataclass(frozen=True)
class Truth:
    answer: int | float
    annotation_type: str
    annotation: Any
    size: Size

    @classmethod
    def of(cls, record: Mapping[str, Any]) -> "Truth":
        """Read a record, a row of the Parquet export or the verl export's ground truth, or raise ShapeError."""
        answer, annotation = _part(record, "answer_gt", "value"), _part(record, "annotation_gt", "type", "value")
        key = "image_sizes" if "image_sizes" in record else "images"
        # A row that pandas has read holds its lists as arrays.
        images = record.get(key)
        image = _part({key: next(iter(images), None)} if isinstance(images, Iterable) else {}, key, "width", "height")
        if (number := as_number(answer["value"])) is None:
            raise ShapeError().inside("answer_gt.value")
        if not isinstance(annotation["type"], str) or annotation["type"] not in SCORERS:
            raise ShapeError().inside("annotation_gt.type")
        try:
            size = float(image["width"]), float(image["height"])
        except (TypeError, ValueError, OverflowError):
            raise ShapeError().inside(key) from None
        return cls(number, annotation["type"], annotation["value"], size)

    def score(self, reply: Reply, mode: str) -> Score:
        answer = float(reply.answer == self.answer)
        annotation = SCORERS[self.annotation_type](reply.annotation, self.annotation, self.size)
        overall = answer if mode == "answer_only" else answer * (0.5 + 0.5 * annotation)
        return Score(answer, annotation, float(reply.final_keys == _KEYS_ASKED_FOR[mode]), overall)


def score_reply(reply: str | None, record: Mapping[str, Any], mode: str = DEFAULT_MODE) -> Score:
    """Score a model's text against a record. Each part is from 0 to 1, and None counts as an empty reply."""
    if mode not in MODES:
        raise unknown_name("mode", str(mode), MODES)
    if not isinstance(reply, str | None):
        raise InputError(f"A reply is the model's text, and this one is of type {type(reply).__name__}.")
    _refuse_sample(record)
    if not hasattr(record, "keys"):
        raise InputError(f"A record is a dict, and this one is of type {type(record).__name__}.")
    given = read_reply(reply or "")
    try:
        return Truth.of(record).score(given, mode)
    except ShapeError as error:
        raise InputError(f"The record to score against {error}.") from error


def compute_score(
    data_source: str,
    solution_str: str | None,
    ground_truth: str | Mapping[str, Any],
    extra_info: Any = None,
    **unused: Any,
) -> float:
    """Return a reply's overall score, with the signature that verl expects of a reward function.

    `ground_truth` is the verl export's, or a record, or a record's JSON. verl passes further keywords, which differ
    between its releases.
    """
    _refuse_sample(ground_truth)
    record = decoded(ground_truth)
    if not isinstance(record, Mapping):
        raise InputError(f"The ground truth of {data_source!r} is not one that `export --format verl` wrote.")
    return score_reply(solution_str, record, record.get("mode", DEFAULT_MODE)).overall


def ground_truth(record: Mapping[str, Any], mode: str) -> str:
    """Make the ground truth for the verl export: the parts of a record that `compute_score` needs, as JSON."""
    labels = {key: record[key] for key in ("answer_gt", "annotation_gt", "reward_contract")}
    return json.dumps({**labels, "image_sizes": image_sizes(record), "mode": mode})


def image_sizes(record: Mapping[str, Any]) -> list[dict[str, int]]:
    return [{"width": image["width"], "height": image["height"]} for image in record["images"]]


def _part(record: Mapping[str, Any], key: str, *inner_keys: str) -> Mapping[str, Any]:
    """Get a dictionary, which the Parquet export holds as JSON text, and make sure that it has these keys."""
    if key not in record:
        raise ShapeError(missing=True).inside(key)
    if not isinstance(part := decoded(record[key]), Mapping):
        raise ShapeError().inside(key)
    for inner in inner_keys:
        if inner not in part:
            raise ShapeError(missing=True).inside(f"{key}.{inner}")
    return part


def _refuse_sample(given: object) -> None:
    if isinstance(getattr(given, "record", None), Mapping):
        raise InputError("A reply is scored against a record, not a whole sample: pass `sample.record`.")
