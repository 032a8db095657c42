"""`add_question`, which makes a question from a user's `select` function."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..errors import InputError, unknown_name
from ..tasks.program import Result, Selection, TraceObject, count
from ..tasks.question import span
from ..tasks.registry import QUESTIONS, known_question, register_question
from .errors import PluginError, running_plugin

Select = Callable[[dict[str, Any]], Iterable[TraceObject] | None]

MAX_ANSWER = 1000
# `select` sees the same trace while sampling and while verifying, so it sees none of what follows from its result.
_HIDDEN_KEYS = {
    *("program", "question", "target_ids", "internal_query_id", "prompt_bundle", "generator_version"),
    *("task_name", "scenes_of", "edited", "look", "library", "difficulty"),
}


def add_question(
    name: str,
    *,
    scenes: str,
    wordings: Sequence[str],
    select: Select,
    marks: str = "object that you counted",
    conventions: str = "",
) -> None:
    """Add a counting question about the scenes of the task `scenes`.

    `select(trace)` returns the entries of `trace["objects"]` that count, or None to refuse the scene. `marks`
    finishes the prompt's "a box around each …", and `conventions` are sentences that follow every wording.
    """
    if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z0-9][\w.-]{0,62}", name, re.ASCII) or name == "auto":
        raise InputError(f"A question's name is up to 63 letters, digits, dots, dashes and underscores, not {name!r}.")
    if not (source := known_question(str(scenes))):
        raise unknown_name("task", str(scenes), (task for task, each in QUESTIONS.items() if not each.scenes_of))
    if source.scenes_of or not source.cases:
        raise InputError(f"{name} cannot borrow the scenes of {source.name}, which makes none of its own.")
    # A set has no order, so it would give a seed another wording in each process.
    texts = (wordings,) if isinstance(wordings, str) else tuple(wordings) if isinstance(wordings, Sequence) else ()
    if not texts or not all(isinstance(text, str) and text.strip() for text in texts):
        raise InputError(f"The wordings of {name} must be a list of one or more sentences.")
    if not (isinstance(marks, str) and marks.strip() and isinstance(conventions, str)):
        raise InputError(f"The marks and the conventions of {name} must each be one string.")
    if not callable(select):
        raise InputError(f"The select of {name} must be a function that takes a trace.")
    question = replace(
        source,
        name=name,
        id_ending=re.sub(r"\W", "_", name),
        summary=" ".join(texts[0].split()),
        cases=[replace(case, limits=span(0, MAX_ANSWER), widened=None) for case in source.cases],
        populate=None,
        program=lambda objects, /, **operands: _count_selected(name, select, objects.trace),
        wordings=texts,
        marks=marks,
        conventions=f"{conventions} {source.family.plugin_conventions}".strip(),
        decoys=(),
        scenes_of=source,
    )
    for other in filter(None, map(known_question, (name, question.task_id))):
        if other.name != name or not other.scenes_of:
            raise InputError(f"The name {name!r} clashes with the task {other.name}. Choose another.")
    register_question(question)


def _count_selected(name: str, select: Select, trace: Mapping[str, Any]) -> Result:
    # A copy, so that the function cannot change the labels, and gets the types that a stored record gives.
    copy = json.loads(json.dumps({key: value for key, value in trace.items() if key not in _HIDDEN_KEYS}))
    with running_plugin(name):
        returned = select(copy)
        chosen = list(returned) if isinstance(returned, Iterable) else None
    if returned is None:
        return Result(f"count({name}(objects))", 0, "bbox_set", [], [], f"The question {name} refuses this scene")
    known = {obj["id"] for obj in trace["objects"]}
    ids = [entry.get("id") if isinstance(entry, Mapping) else None for entry in chosen or ()]
    if (
        chosen is None
        or isinstance(returned, str | Mapping)
        or not all(type(each) is int and each in known for each in ids)
    ):
        raise _wrong_result(name, select, 'must return a list of entries of trace["objects"], or None')
    if len(set(ids)) < len(ids):
        raise _wrong_result(name, select, "returned one object twice")
    return count(Selection(f"{name}(objects)", [obj for obj in trace["objects"] if obj["id"] in ids], trace))


def _wrong_result(name: str, select: Select, fault: str) -> PluginError:
    code = getattr(select, "__code__", None)
    place = f" ({code.co_filename}, line {code.co_firstlineno})" if code else ""
    return PluginError(f"The select function of {name}{place} {fault}.")
