"""Hold a record's labels against what its question's program gives on its trace. No file is read."""

from collections.abc import Iterator

from ...tasks.program import Result, everything
from ...tasks.registry import find_question
from ..format.record import ANNOTATION_REWARDS, Record


def solve(record: Record) -> Result:
    trace = record["trace"]
    return find_question(record["task"]).program(everything(trace["objects"]), **trace["operands"])


def label_faults(record: Record, result: Result) -> Iterator[str]:
    trace = record["trace"]
    answer, contract = record["answer_gt"]["value"], record["reward_contract"]["annotation"]
    if record["answer_gt"] != {"type": "integer", "value": result.answer} or isinstance(answer, bool):
        yield f"its answer is {answer!r}, and its trace gives {result.answer}"
    if record["annotation_gt"] != {"type": result.annotation_type, "value": result.annotation}:
        yield "its annotation is not the one that its trace gives"
    if contract != {"id": ANNOTATION_REWARDS[result.annotation_type], "type": result.annotation_type}:
        yield f"its reward_contract is not that of a {result.annotation_type}"
    if trace["target_ids"] != result.target_ids:
        yield f"its target_ids are {trace['target_ids']}, and its trace gives {result.target_ids}"
