"""Reward functions, each with the signature that its trainer expects."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import InputError
from .dialects.table import DEFAULT_MODE
from .parsing import decoded
from .reward import Score, score_reply
from .truth import flattened, reading_record


def score_as_exported(reply: str | None, truth: Any, source: str = "this sample") -> Score:
    """Score a reply against an export's ground truth or row, or a record, in the mode and dialect that it names."""
    row = decoded(truth)
    if not isinstance(row, Mapping) and not hasattr(row, "record"):
        raise InputError(f"The ground truth of {source} is not one that `scenetally export` wrote.")
    with reading_record(row):
        record = flattened(row)
    return score_reply(reply, record, record.get("mode", DEFAULT_MODE))


def compute_score(
    data_source: str,
    solution_str: str | None,
    ground_truth: str | Mapping[str, Any],
    extra_info: Any = None,
    *,
    graded: bool = False,
    **unused: Any,
) -> float:
    """Give verl a reply's reward. verl passes further keywords, which differ between its releases."""
    return _reward(score_as_exported(solution_str, ground_truth, repr(data_source)), graded)


def trl_reward(
    prompts: Any = None,
    completions: Sequence[Any] = (),
    completion_ids: Any = None,
    *,
    graded: bool = False,
    **columns: Any,
) -> list[float]:
    """Give TRL a reward for each completion, which is text or chat messages.

    The labels are in the column `ground_truth`, as the exports write it, or are records in the column `record`.
    """
    truths = columns.get("ground_truth", columns.get("record"))
    if truths is None or isinstance(truths, str) or len(truths) != len(completions):
        raise InputError(
            "trl_reward needs a `ground_truth` for each completion. Train on `export --format trl`, and leave "
            "remove_unused_columns off."
        )
    scores = (score_as_exported(_text(each), truth) for each, truth in zip(completions, truths, strict=True))
    return [_reward(score, graded) for score in scores]


def easyr1_reward(reward_input: Any, graded: bool = False) -> Any:
    """Give EasyR1 the parts of a reward: for one input if `REWARD_TYPE` is sequential, or for a batch of them."""
    if isinstance(reward_input, list | tuple):
        return [easyr1_reward(each, graded) for each in reward_input]
    if not isinstance(reward_input, Mapping) or not {"response", "ground_truth"} <= reward_input.keys():
        raise InputError("easyr1_reward takes a dict with `response` and `ground_truth`, or a list of them.")
    score = score_as_exported(reward_input["response"], reward_input["ground_truth"])
    return {"overall": _reward(score, graded), "format": score.format, "accuracy": score.answer}


def _reward(score: Score, graded: bool) -> float:
    return score.graded if graded else score.overall


def _text(completion: Any) -> Any:
    """Give the text of a completion's last message from the model."""
    if isinstance(completion, list | tuple):
        spoken = [message for message in completion if message.get("role", "assistant") == "assistant"]
        completion = spoken[-1].get("content") if spoken else None
    if isinstance(completion, list):
        return "".join(part.get("text") or "" for part in completion)
    return completion
