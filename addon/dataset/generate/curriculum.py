"""A stream of samples whose level follows how well a model does."""

import copy
import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypedDict

from ...errors import InputError
from ...files import write_whole
from ...plugins.loading import load_installed_for
from ...scenes.assets.library import NO_ASSETS, open_library
from ...scenes.random_stream import derive_seed
from ...schema import BigInt, ShapeError, validate
from ...tasks.options import LEVEL, LEVELS, Options
from ...tasks.registry import find_question, known_question, share_options
from ...tasks.requests import check_plan
from ...tasks.sampling import NoFairScene
from .in_memory import Sample, make_sample

# So many seeds in a row without a fair scene are the request's fault.
MOST_FAILED_SEEDS = 10


class TaskState(TypedDict):
    level: int
    # Whether each of the latest answers at that level was right.
    recent: list[bool]


class State(TypedDict):
    seed: BigInt
    drawn: int
    tasks: dict[str, TaskState]


class Curriculum:
    """Gives samples of several tasks in turn, each at a level of its own.

    Once a task has `window` answers at its level, the level rises if a share of at least `raise_at` of the latest
    `window` is right, and falls if at most `lower_at` is. `options` are those of `make_sample`, and `level` among them
    gives the levels to move through.
    """

    def __init__(
        self,
        tasks: str | Sequence[str],
        seed: int = 0,
        *,
        window: int = 16,
        raise_at: float = 0.75,
        lower_at: float = 0.25,
        layers: str | Sequence[str] = (),
        assets: str | os.PathLike[str] | None = None,
        **options: Any,
    ) -> None:
        names = [name.strip() for name in (tasks.split(",") if isinstance(tasks, str) else tasks)]
        if not names or window < 1 or not 0 <= lower_at < raise_at <= 1:
            raise InputError("A curriculum needs a task, a window of 1 or more, and 0 <= lower_at < raise_at <= 1.")
        load_installed_for(names)
        questions, parsed = (
            list(dict.fromkeys(map(find_question, names))),
            Options.parse({LEVEL.name: LEVELS, **options}, open_library(assets) if assets else NO_ASSETS),
        )
        self._ladder = parsed.get(LEVEL) or LEVELS
        self._options: dict[str, dict[str, Any]] = {}
        for question, own in zip(questions, share_options(questions, parsed), strict=True):
            if not question.levels:
                raise InputError(f"{question.name} has no levels.")
            for level in self._ladder:
                check_plan(question, 0, own.changed(LEVEL, (level,)))
            self._options[question.name] = {**own.params(), "layers": layers, "assets": assets}
        self._window, self._raise_at, self._lower_at = window, raise_at, lower_at
        first = self._ladder[0]
        self._state = State(
            seed=BigInt(seed), drawn=0, tasks={task: {"level": first, "recent": []} for task in self._options}
        )

    @property
    def levels(self) -> dict[str, int]:
        """Each task's present level."""
        return {task: state["level"] for task, state in self._state["tasks"].items()}

    def next(self) -> Sample:
        """Make a sample of the next task, at its present level."""
        state = self._state
        task = list(self._options)[state["drawn"] % len(self._options)]
        options: dict[str, Any] = self._options[task] | {LEVEL.name: state["tasks"][task]["level"]}
        state["drawn"] += 1
        seeds = [derive_seed("curriculum", state["seed"], state["drawn"], each) for each in range(MOST_FAILED_SEEDS)]
        for seed in seeds[:-1]:
            with suppress(NoFairScene):
                return make_sample(task, seed, **options)
        return make_sample(task, seeds[-1], **options)

    def report(self, sample: Sample | Mapping[str, Any], correct: bool) -> None:
        """Note whether the answer to a sample, or to its record, was right. One of an earlier level is ignored."""
        record: Mapping[str, Any] = sample.record if isinstance(sample, Sample) else sample
        question = known_question(record["task"])
        if not question or question.name not in self._options:
            raise InputError(f"{record['task']} is no task of this curriculum.")
        state = self._state["tasks"][question.name]
        if record["params"].get(LEVEL.name) != state["level"]:
            return
        recent = state["recent"] = [*state["recent"], bool(correct)][-self._window :]
        share = sum(recent) / len(recent)
        step = (share >= self._raise_at) - (share <= self._lower_at)
        place = self._ladder.index(state["level"]) + step
        if step and len(recent) == self._window and 0 <= place < len(self._ladder):
            state["level"], state["recent"] = self._ladder[place], []

    def state_dict(self) -> State:
        """Give the state as plain data, for a trainer's checkpoint."""
        return copy.deepcopy(self._state)

    def load_state_dict(self, state: State) -> None:
        """Go on from where a curriculum of the same tasks and levels was."""
        try:
            validate(state, State)
        except ShapeError as error:
            raise InputError(f"This is no state of a curriculum: it {error}.") from error
        levels = {task: each["level"] for task, each in state["tasks"].items()}
        if levels.keys() != self._options.keys() or not set(levels.values()) <= set(self._ladder):
            raise InputError(f"The state has other tasks or levels than this curriculum: {levels}.")
        self._state = copy.deepcopy(state)

    def save(self, path: str | os.PathLike[str]) -> None:
        write_whole(Path(path), json.dumps(self._state))

    def load(self, path: str | os.PathLike[str]) -> None:
        try:
            state = json.loads(Path(path).read_bytes())
        except (OSError, ValueError) as error:
            raise InputError(f"Cannot read a curriculum's state from {path}: {error}.") from error
        self.load_state_dict(state)
