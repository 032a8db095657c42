"""What decides a dataset's records, and which sample belongs at each index."""

import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal, NotRequired, TypedDict

from ...errors import InputError
from ...families import DEFAULT_TASKS
from ...scenes.random_stream import derive_seed
from ...schema import BigInt, ShapeError, validate
from ...tasks.options import SIZE, Options
from ...tasks.question import Question
from ...tasks.registry import find_question, options_of, refuse_ignored_values, share_options
from ...tasks.sampling import possible_cases, sample
from .engine import Engine
from .layers import layer_names
from .outputs import Outputs, Picture, image_format_name, jpeg_by_pillow

# A task whose first few seeds all fail is taken to be impossible as asked.
TRIAL_SEEDS = 4


class StoredRecipe(TypedDict):
    tasks: list[str]
    seed: BigInt
    engine: str
    quality: str
    options: dict[str, Any]
    blend: bool
    layers: NotRequired[list[str]]
    image_format: NotRequired[Literal["png", "jpeg"]]


@dataclass(frozen=True)
class Recipe:
    """The settings that decide a dataset's records. The number of samples, device and workers are not among them."""

    tasks: list[str]
    seed: int
    engine: str
    quality: str
    # As a record's `params`, before they are shared out among the tasks.
    options: dict[str, Any]
    blend: bool
    layers: list[str] = field(default_factory=list)
    image_format: str = "png"

    @classmethod
    def of(
        cls,
        tasks: Iterable[str],
        seed: int,
        engine: Engine,
        options: Mapping[str, Any],
        blend: bool = False,
    ) -> "Recipe":
        """Check a request, and normalize it so that equal requests give equal recipes."""
        names = list(dict.fromkeys(find_question(task.strip()).name for task in tasks)) or list(DEFAULT_TASKS)
        quality = Engine.quality if engine.name == "draft" else engine.quality
        questions, parsed = [find_question(name) for name in names], Options.parse(options)
        for question, own in zip(questions, share_options(questions, parsed), strict=True):
            possible_cases(question, own)
        refuse_ignored_values(questions, parsed)
        layers, image_format = layer_names(engine.outputs.layers), image_format_name(engine.outputs.image_format)
        return cls(names, seed, engine.name, quality, parsed.params(), blend, layers, image_format)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Recipe | None":
        """Read a stored recipe, or give None if it is damaged. Its tasks need not be known to this process."""
        try:
            validate(data, StoredRecipe)
        except ShapeError:
            return None
        return cls(**{key: data[key] for key in StoredRecipe.__annotations__ if key in data}) if data["tasks"] else None

    def to_json(self) -> dict[str, Any]:
        """Give the stored form. Optional keys at their default are left out, so that earlier releases can read it."""
        plain = Recipe(self.tasks, self.seed, self.engine, self.quality, self.options, self.blend)
        required = StoredRecipe.__required_keys__
        return {key: value for key, value in asdict(self).items() if key in required or value != getattr(plain, key)}

    @property
    def versions(self) -> dict[str, int]:
        """The generator version of each task in this release."""
        return {task: find_question(task).version for task in self.tasks}

    def outputs(self, encode_jpeg: Callable[[Picture], bytes] = jpeg_by_pillow) -> Outputs:
        return Outputs(self.image_format, tuple(layer_names(self.layers)), encode_jpeg)

    @property
    def needs_blender(self) -> bool:
        return self.blend or self.engine != "draft"

    def seed_at(self, index: int) -> int:
        return derive_seed(self.seed, index)

    def task_at(self, index: int) -> str:
        return self.tasks[index % len(self.tasks)]

    def request_at(self, index: int) -> tuple[Question, Options]:
        question = find_question(self.task_at(index))
        own = {key: value for key, value in self.options.items() if key in (SIZE.name, *question.option_names)}
        return question, options_of(question, Options.parse(own))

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
        """List the flags of `generate` that ask for this recipe."""
        words = [word for task in self.tasks for word in ("--task", task)]
        words += ["--seed", str(self.seed), "--engine", self.engine]
        words += ["--quality", self.quality] if self.quality != Engine.quality else []
        words += ["--layers", ",".join(self.layers)] if self.layers else []
        words += ["--image-format", self.image_format] if self.image_format != Recipe.image_format else []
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
            "--layers": ",".join(self.layers) or "none",
            "--image-format": self.image_format,
            **{key: _spell(value) for key, value in self.options.items()},
        }


def option_flags(options: Mapping[str, Any]) -> list[str]:
    words = []
    for key, value in options.items():
        words += ["--size", _spell(value)] if key == "size" else ["--set", f"{key}={value}"]
    return words


def _spell(value: Any) -> str:
    return "x".join(map(str, value)) if isinstance(value, list) else str(value)
