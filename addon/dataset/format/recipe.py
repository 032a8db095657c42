"""What decides a dataset's records, and which sample belongs at each index."""

import shlex
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from ...errors import InputError
from ...scenes.random_stream import derive_seed
from ...tasks.options import Options
from ...tasks.question import Question
from ...tasks.registry import DEFAULT_TASKS, find_question, refuse_ignored_values, share_options
from ...tasks.sampling import possible_cases, sample
from .engine import Engine

# A task whose first few seeds all fail is taken to be impossible as asked.
TRIAL_SEEDS = 4


@dataclass(frozen=True)
class Recipe:
    """The number of samples, the device and the workers are no part of it: they change no record."""

    tasks: list[str]
    seed: int
    engine: str
    quality: str
    # As a record's `params`, before they are shared out among the tasks.
    options: dict[str, Any]
    blend: bool

    @classmethod
    def of(
        cls, tasks: Iterable[str], seed: int, engine: Engine, options: Mapping[str, Any], blend: bool = False
    ) -> "Recipe":
        """Check a request, and spell it in the one way that makes equal requests equal."""
        names = list(dict.fromkeys(find_question(task.strip()).name for task in tasks)) or list(DEFAULT_TASKS)
        quality = Engine.quality if engine.name == "draft" else engine.quality
        recipe = cls(names, seed, engine.name, quality, Options.parse(options).params(), blend)
        for question, own in recipe._shares:
            possible_cases(question, own)
        # Only for a request: a stored recipe is verified as it stands.
        refuse_ignored_values([question for question, _ in recipe._shares], Options.parse(options))
        return recipe

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Recipe | None":
        """None if it is damaged. Names are not looked up, as another version may have written them."""
        kinds = {"tasks": list, "seed": int, "engine": str, "quality": str, "options": dict, "blend": bool}
        if any(type(data.get(key)) is not kind for key, kind in kinds.items()):
            return None
        named = data["tasks"] and all(isinstance(task, str) for task in data["tasks"])
        return cls(**{key: data[key] for key in kinds}) if named else None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def needs_blender(self) -> bool:
        return self.blend or self.engine != "draft"

    def seed_at(self, index: int) -> int:
        return derive_seed(self.seed, index)

    def task_at(self, index: int) -> str:
        return self.tasks[index % len(self.tasks)]

    def request_at(self, index: int) -> tuple[Question, Options]:
        return self._shares[index % len(self.tasks)]

    def check_feasible(self) -> None:
        """Refuse a request that no scene can meet."""
        for first in range(len(self.tasks)):
            question, options = self.request_at(first)
            for trial in range(TRIAL_SEEDS):
                try:
                    sample(question, self.seed_at(first + trial * len(self.tasks)), options)
                    break
                except InputError:
                    if trial == TRIAL_SEEDS - 1:
                        raise
                except Exception:
                    # A fault of one sample, not of the request. The run reports it with its seed.
                    break

    def differences(self, asked: "Recipe") -> list[str]:
        mine, theirs = self._settings(), asked._settings()
        return [
            f"{key} is {mine.get(key, 'auto')} there and {theirs.get(key, 'auto')} here"
            for key in mine | theirs
            if mine.get(key) != theirs.get(key)
        ]

    def arguments(self) -> list[str]:
        """The flags of `generate` that ask for it."""
        words = [word for task in self.tasks for word in ("--task", task)]
        words += ["--seed", str(self.seed), "--engine", self.engine]
        words += ["--quality", self.quality] if self.quality != Engine.quality else []
        return words + option_flags(self.options) + (["--blend"] if self.blend else [])

    def __str__(self) -> str:
        return shlex.join(self.arguments())

    def _settings(self) -> dict[str, str]:
        return {
            "the task list": ",".join(self.tasks),
            "the seed": str(self.seed),
            "the engine": self.engine,
            "the quality": self.quality,
            "--blend": "on" if self.blend else "off",
            **{key: _spell(value) for key, value in self.options.items()},
        }

    @cached_property
    def _shares(self) -> list[tuple[Question, Options]]:
        questions = [find_question(task) for task in self.tasks]
        return list(zip(questions, share_options(questions, Options.parse(self.options)), strict=True))


def option_flags(options: Mapping[str, Any]) -> list[str]:
    words = []
    for key, value in options.items():
        words += ["--size", _spell(value)] if key == "size" else ["--set", f"{key}={value}"]
    return words


def _spell(value: Any) -> str:
    return "x".join(map(str, value)) if isinstance(value, list) else str(value)
