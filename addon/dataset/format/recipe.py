"""What decides a dataset's records, and which sample belongs at each index."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NotRequired, TypedDict

from ...errors import InputError, unknown_name
from ...families import DEFAULT_TASKS
from ...families.custom.questions import CUSTOM_COUNT
from ...scenes.assets.library import NO_ASSETS, Library
from ...scenes.random_stream import derive_seed
from ...schema import BigInt, ShapeError, validate
from ...tasks.experiments.balance import balanced
from ...tasks.options import HALF, LEVEL, SIZE, Options
from ...tasks.question import Question
from ...tasks.registry import find_question, option_names, options_of, refuse_ignored_values, share_options, used_assets
from ...tasks.requests import check_plan, check_request
from ...tasks.sampling import sample
from .engine import Engine
from .layers import layer_names
from .outputs import Outputs, Picture, image_format_name, jpeg_by_pillow
from .suites import SUITES

DEFAULT_SAMPLES = 10
# A task whose first few seeds all fail is taken to be impossible as asked.
TRIAL_SEEDS = 4


class SceneRecipe(TypedDict):
    """The user's scene that a dataset varies."""

    # Of what the scene holds, and of the files that it uses.
    digest: str
    # Another version may evaluate the scene differently.
    blender: str
    # The noun of each class. Those that are `fixed` cannot be taken out of the scene.
    classes: list[str]
    fixed: list[str]
    vary: list[str]


class StoredRecipe(TypedDict):
    tasks: list[str]
    seed: BigInt
    engine: str
    quality: str
    options: dict[str, Any]
    blend: bool
    layers: NotRequired[list[str]]
    image_format: NotRequired[Literal["png", "jpeg"]]
    pairs: NotRequired[bool]
    balanced: NotRequired[bool]
    suite: NotRequired[str]
    assets: NotRequired[str]
    scene: NotRequired[SceneRecipe]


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
    pairs: bool = False
    balanced: bool = False
    # The name of the suite that gave the tasks and options, if one did.
    suite: str = ""
    # The digest of the assets that the tasks draw on, and those assets where they are at hand.
    assets: str = ""
    library: Library = field(default=NO_ASSETS, compare=False, repr=False)
    scene: SceneRecipe | None = None

    @classmethod
    def of(
        cls,
        tasks: Sequence[str],
        seed: int,
        engine: Engine,
        options: Mapping[str, Any],
        blend: bool = False,
        *,
        pairs: bool = False,
        balanced: bool = False,
        suite: str = "",
        library: Library = NO_ASSETS,
    ) -> "Recipe":
        """Check a request, and normalize it so that equal requests give equal recipes."""
        if suite:
            if suite not in SUITES:
                raise unknown_name("suite", suite, SUITES)
            if tasks or options or library:
                raise InputError(
                    f"The suite {suite} has its own tasks and options. Leave out --task, --set, --size and --assets."
                )
            tasks, options, pairs, balanced = SUITES[suite].tasks, SUITES[suite].options, True, True
        names = list(dict.fromkeys(find_question(task.strip()).name for task in tasks)) or list(DEFAULT_TASKS)
        quality = Engine.quality if engine.name == "draft" else engine.quality
        questions, parsed = [find_question(name) for name in names], Options.parse(options, library)
        if pairs and HALF.name in parsed.values:
            raise InputError("--pairs makes both halves. Leave out the option half.")
        for question, own in zip(questions, share_options(questions, parsed), strict=True):
            check_request(question, own)
        refuse_ignored_values(questions, parsed)
        layers, image_format = layer_names(engine.outputs.layers), image_format_name(engine.outputs.image_format)
        recipe = cls(
            names, seed, engine.name, quality, parsed.params(), blend, layers, image_format, pairs, balanced, suite
        )
        used = used_assets(questions, parsed)
        return replace(recipe, assets=used.digest, library=used)

    @classmethod
    def for_scene(cls, seed: int, engine: Engine, options: Mapping[str, Any], blend: bool = False) -> "Recipe":
        """Check a request for variations of a user's scene. Its `scene` is left for a worker to find."""
        parsed = Options.parse(options)
        if others := sorted(parsed.values.keys() - {SIZE.name}):
            raise InputError(f"The option {others[0]} is for generated scenes. With a scene of your own, use --vary.")
        quality = Engine.quality if engine.name == "draft" else engine.quality
        layers, image_format = layer_names(engine.outputs.layers), image_format_name(engine.outputs.image_format)
        return cls([CUSTOM_COUNT.name], seed, engine.name, quality, parsed.params(), blend, layers, image_format)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Recipe | None":
        """Read a stored recipe, or give None if it is damaged. Its tasks need not be known to this process."""
        try:
            validate(data, StoredRecipe)
        except ShapeError:
            return None
        if "scene" in data and not data["scene"]["classes"]:
            return None
        return cls(**{key: data[key] for key in StoredRecipe.__annotations__ if key in data}) if data["tasks"] else None

    def to_json(self) -> dict[str, Any]:
        """Give the stored form. Optional keys at their default are left out, so that earlier releases can read it."""
        plain = Recipe(self.tasks, self.seed, self.engine, self.quality, self.options, self.blend)
        required = StoredRecipe.__required_keys__
        values = {key: getattr(self, key) for key in StoredRecipe.__annotations__}
        return {key: value for key, value in values.items() if key in required or value != getattr(plain, key)}

    @property
    def versions(self) -> dict[str, int]:
        """The generator version of each task in this release."""
        return {task: find_question(task).version for task in self.tasks}

    def outputs(self, encode_jpeg: Callable[[Picture], bytes] = jpeg_by_pillow) -> Outputs:
        return Outputs(self.image_format, tuple(layer_names(self.layers)), encode_jpeg)

    @property
    def needs_blender(self) -> bool:
        return self.blend or bool(self.scene) or self.engine != "draft"

    @property
    def samples_a_seed(self) -> int:
        return len(self.scene["classes"]) if self.scene else 2 if self.pairs else 1

    def indices_with(self, index: int) -> range:
        """Give the indices of the records that are made together with one: those of every class of its picture."""
        classes = len(self.scene["classes"]) if self.scene else 1
        return range(first := index - index % classes, first + classes)

    @property
    def usual_samples(self) -> int:
        """How many samples a new dataset gets if no number is given."""
        return SUITES[self.suite].samples if self.suite else DEFAULT_SAMPLES * len(self.indices_with(0))

    def check_samples(self, samples: int) -> None:
        """Refuse a number of samples that this recipe cannot give."""
        if self.suite and samples > (most := self.usual_samples):
            raise InputError(f"The suite {self.suite} has {most:,} samples. Another --seed gives a fresh copy of it.")
        if self.pairs and samples % 2:
            raise InputError(f"Pairs need an even number of samples, not {samples:,}.")

    def seed_at(self, index: int) -> int:
        return derive_seed(self.seed, index // self.samples_a_seed)

    def task_at(self, index: int) -> str:
        return self.tasks[index // self.samples_a_seed % len(self.tasks)]

    def request_at(self, index: int) -> tuple[Question, Options]:
        question = find_question(self.task_at(index))
        if self.scene:
            return question, Options.parse(self.options)
        names = *filter(question.takes, self.options), *option_names(question, self.library)
        own = {key: value for key, value in self.options.items() if key in names}
        options = options_of(question, Options.parse(own, self.library))
        if self.balanced:
            turn, place = divmod(index // self.samples_a_seed, len(self.tasks))
            options = balanced(question, options, self.seed, place, turn, in_pairs=self.pairs)
        return question, options.changed(HALF, (index % 2,)) if self.pairs else options

    def check_feasible(self) -> None:
        """Refuse a request that no scene can meet, at any of its levels. A suite is known to be feasible."""
        for first in () if self.suite or self.scene else range(len(self.tasks)):
            question = find_question(self.tasks[first])
            asked = replace(self, balanced=False, pairs=False).request_at(first)[1]
            for level in asked.get(LEVEL) or ():
                check_plan(question, self.seed, asked.changed(LEVEL, (level,)))
            for trial in range(TRIAL_SEEDS):
                index = (first + trial * len(self.tasks)) * self.samples_a_seed
                try:
                    sample(question, self.seed_at(index), self.request_at(index)[1])
                    break
                except InputError:
                    if trial == TRIAL_SEEDS - 1:
                        raise
                except Exception:
                    # A fault of one sample, not of the request. The run reports it with its seed.
                    break

    def differences(self, asked: "Recipe") -> list[str]:
        mine, theirs = self._settings(), asked._settings()
        if self.scene and asked.scene and self.scene["blender"] == asked.scene["blender"]:
            if self.scene["vary"] == asked.scene["vary"] and self.scene != asked.scene:
                return ["the scene, its labels or a file that it uses has changed since"]
            theirs["the scene"] = mine["the scene"]
        return [
            f"{key} is {mine.get(key, 'auto')} there and {theirs.get(key, 'auto')} here"
            for key in mine | theirs
            if mine.get(key) != theirs.get(key)
        ]

    def arguments(self) -> list[str]:
        """List the flags of `generate` that ask for this recipe."""
        words = [word for task in self.tasks for word in ("--task", task)]
        words += ["--pairs"] * self.pairs + ["--balanced"] * self.balanced
        words = ["--suite", self.suite] if self.suite else words
        words = ["--scene", "ORIGINAL.blend", "--vary", ",".join(self.scene["vary"])] if self.scene else words
        words += ["--seed", str(self.seed), "--engine", self.engine]
        words += ["--quality", self.quality] if self.quality != Engine.quality else []
        words += ["--layers", ",".join(self.layers)] if self.layers else []
        words += ["--image-format", self.image_format] if self.image_format != Recipe.image_format else []
        return words + option_flags({} if self.suite else self.options) + (["--blend"] if self.blend else [])

    def __str__(self) -> str:
        return shlex.join(self.arguments())

    def _settings(self) -> dict[str, str]:
        return {
            "the task list": ",".join(self.tasks),
            "the seed": str(self.seed),
            "the engine": self.engine,
            "the quality": self.quality,
            "--blend": "on" if self.blend else "off",
            "--pairs": "on" if self.pairs else "off",
            "--balanced": "on" if self.balanced else "off",
            "--suite": self.suite or "none",
            "--layers": ",".join(self.layers) or "none",
            "--image-format": self.image_format,
            "the library of assets": self.assets or "none",
            "the scene": self.scene["digest"][:8] if self.scene else "none",
            **({"Blender": self.scene["blender"], "--vary": ",".join(self.scene["vary"])} if self.scene else {}),
            **{key: _spell(value) for key, value in self.options.items()},
        }


def option_flags(options: Mapping[str, Any]) -> list[str]:
    words = []
    for key, value in options.items():
        words += ["--size", _spell(value)] if key == "size" else ["--set", f"{key}={value}"]
    return words


def _spell(value: Any) -> str:
    return "x".join(map(str, value)) if isinstance(value, list) else str(value)
