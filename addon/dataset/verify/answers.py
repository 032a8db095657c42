"""Compare a record's labels with what its question's program gives on its trace. No file is read."""

import inspect
import re
from collections.abc import Iterator
from typing import Any

from ...schema import ShapeError, validate
from ...tasks.program import Result, Selection, count
from ...tasks.prompts import FIELD, wordings
from ...tasks.question import Question, program_operands
from ...tasks.registry import known_question
from ..format.record import ANNOTATION_REWARDS
from ..format.types import Record
from ..store.dataset import Dataset


def solve(record: Record) -> Result | None:
    """Run a record's program again. Give None if its question is unknown, or has changed too much since.

    A trace of the present version that its program cannot read raises ShapeError.
    """
    question, trace = known_question(record["task"]), record["trace"]
    if question is None:
        return None
    try:
        _validate_trace(question, record)
    except ShapeError:
        if trace["generator_version"] == question.version:
            raise
        return None
    return question.solve(trace)


def label_faults(record: Record, result: Result | None) -> Iterator[str]:
    """Compare the labels with the program's result. Without one, a plug-in's labels must still count their targets."""
    trace = record["trace"]
    if result is None and "task_name" in trace:
        result = count(Selection("", [obj for obj in trace["objects"] if obj["id"] in trace["target_ids"]], trace))
    if result is None:
        return
    if result.refusal:
        yield "its question refuses its scene"
        return
    if (answer := record["answer_gt"]["value"]) != result.answer:
        yield f"its answer is {answer!r}, and its trace gives {result.answer}"
    if (record["annotation_gt"]["type"], record["annotation_gt"]["value"]) != (
        result.annotation_type,
        result.annotation,
    ):
        yield "its annotation is not the one that its trace gives"
    rule = record["reward_contract"]["annotation"]
    if (rule["id"], rule["type"]) != (ANNOTATION_REWARDS[result.annotation_type], result.annotation_type):
        yield f"its reward_contract is not that of a {result.annotation_type}"
    if trace["target_ids"] != result.target_ids:
        yield f"its target_ids are {trace['target_ids']}, and its trace gives {result.target_ids}"


def answer_faults(record: Record) -> Iterator[str]:
    """Check the labels, the program's text and the prompts."""
    trace, result, question = record["trace"], solve(record), known_question(record["task"])
    yield from label_faults(record, result)
    if result and question and trace["generator_version"] == question.version and trace["program"] != result.text:
        yield f"its program is {trace['program']}, and its operands give {result.text}"
    plain, annotated = record["prompt_variants"]["answer_only"], record["prompt_variants"]["answer_and_annotation"]
    if record["prompt"] != annotated or not all(trace["question"] in prompt for prompt in (plain, annotated)):
        yield "its prompts do not ask the question of its trace"


def checked_records(dataset: Dataset) -> Iterator[Record]:
    """Yield a dataset's records, and refuse one whose labels or prompts its trace contradicts, or whose id is taken."""
    first_with: dict[str, int] = {}
    for record in dataset.records():
        try:
            fault = next(answer_faults(record), None)
        except ShapeError as error:
            raise dataset.damaged(record, error) from error
        if (first := first_with.setdefault(record["instance_id"], record["index"])) != record["index"]:
            fault = f"its instance_id is that of record {first}"
        if fault:
            raise dataset.damaged(record, f"is damaged: {fault}")
        yield record


def plugin_change(record: Record) -> str | None:
    """For an intact record of a plug-in's question, say how the plug-in has changed since, if it has."""
    question, trace = known_question(record["task"]), record["trace"]
    if not (question and question.scenes_of):
        return None
    if trace.get("scenes_of") != question.scenes_of.name:
        return f"it was made from the scenes of {trace.get('scenes_of')}"
    patterns = (".*".join(map(re.escape, FIELD.split(text)[::2])) for text in wordings(question, record["query_id"]))
    if not any(re.fullmatch(pattern, trace["question"], re.DOTALL) for pattern in patterns):
        return "its question is none of the wordings"
    return next(label_faults(record, solve(record)), None)


def _validate_trace(question: Question, record: Record) -> None:
    trace = record["trace"]
    try:
        validate(trace, question.family.trace_type or dict[str, Any])
        try:
            inspect.signature(question.program).bind(None, **program_operands(trace["operands"]))
        except TypeError:
            raise ShapeError().inside(".operands") from None
    except ShapeError as error:
        raise error.inside("trace") from None
