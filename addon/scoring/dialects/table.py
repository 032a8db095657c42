"""The modes and the dialects, and each dialect's coordinates."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from ...errors import InputError, unknown_name
from ...geometry.arrays import Floats
from ..annotations import Size
from . import writing

ANSWER_ONLY, BOXES, POINTS = MODES = ("answer_only", "answer_and_annotation", "answer_and_points")

_QWEN_PATCH = 28
_QWEN_PIXELS = (4 * _QWEN_PATCH**2, 16384 * _QWEN_PATCH**2)


class _Unstated(str):
    """A default that reads as a name, and can be told from the same name when a caller gives it."""


# Stands for the dialect's first mode. For `trace` that is this one.
DEFAULT_MODE: str = _Unstated(BOXES)
DEFAULT_DIALECT: str = _Unstated("trace")


@dataclass(frozen=True)
class Dialect:
    name: str
    # The first is the default.
    modes: tuple[str, ...]
    # The coordinates of the bottom right corner of an image of this size.
    extent: Callable[[Size], Size] = lambda size: size
    y_first: bool = False
    decimals: int = 0
    # What follows the question to ask for marks. It may hold {noun}, {key}, {corners} and {scale}.
    request: str = ""
    # What its own spelling of a box and of a point holds.
    box_key: str = ""
    point_key: str = ""
    write_marks: writing.MarkWriter = writing.json_list
    # How the answer is asked for, and how it is given.
    ask_answer: str = 'End your reply with "Answer: N", where N is an integer.'
    state_answer: str = "Answer: {}"

    def key(self, mode: str) -> str:
        return self.point_key if mode == POINTS else self.box_key

    def to_pixels(self, marks: Floats, size: Size) -> Floats:
        """Convert boxes or points, as rows of 4 or 2 numbers, to the image's pixels."""
        corners = marks.reshape(len(marks), marks.shape[1] // 2, 2)[..., :: -1 if self.y_first else 1]
        return np.sort(corners * size / self.extent(size), axis=1).reshape(marks.shape)

    def from_pixels(self, marks: Floats, size: Size) -> list[list[float]]:
        corners = marks.reshape(len(marks), marks.shape[1] // 2, 2) * self.extent(size) / size
        # Halves go down, so that a pixel's centre is written as that pixel.
        rounded = np.abs(np.round(corners - 1e-7, self.decimals))[..., :: -1 if self.y_first else 1]
        return list(rounded.reshape(marks.shape).astype(float if self.decimals else np.int64).tolist())

    def slack(self, size: Size) -> Floats:
        """Give half a step of its coordinates along x and y, in the image's pixels."""
        return np.asarray(0.5 * 0.1**self.decimals * np.array(size) / self.extent(size))


def qwen_size(size: Size) -> Size:
    """Give the size to which Qwen2.5-VL's processor brings an image, with that processor's default limits."""
    least, most = _QWEN_PIXELS
    patches = [round(side / _QWEN_PATCH) for side in size]
    if (area := math.prod(patches) * _QWEN_PATCH**2) > most:
        patches = [math.floor(side / math.sqrt(math.prod(size) / most) / _QWEN_PATCH) for side in size]
    elif area < least:
        patches = [math.ceil(side * math.sqrt(least / math.prod(size)) / _QWEN_PATCH) for side in size]
    return max(patches[0], 1) * _QWEN_PATCH, max(patches[1], 1) * _QWEN_PATCH


def _thousand(size: Size) -> Size:
    return 1000, 1000


_ALL_MODES = (BOXES, POINTS, ANSWER_ONLY)
_AS_JSON = 'Locate each {noun}, and output a JSON list of entries like {{"{key}": {corners}, "label": "name"}}.{scale}'
_POINT_TO = "Point to each {noun}."

TRACE = Dialect("trace", _ALL_MODES)
DIALECTS = {
    dialect.name: dialect
    for dialect in (
        TRACE,
        Dialect("plain", (ANSWER_ONLY,), ask_answer="", state_answer="{}."),
        Dialect("qwen2.5", _ALL_MODES, qwen_size, request=_AS_JSON, box_key="bbox_2d", point_key="point_2d"),
        Dialect("qwen3", _ALL_MODES, _thousand, request=_AS_JSON, box_key="bbox_2d", point_key="point_2d"),
        Dialect("gemini", _ALL_MODES, _thousand, y_first=True, request=_AS_JSON, box_key="box_2d", point_key="point"),
        Dialect(
            "molmo",
            (POINTS, ANSWER_ONLY),
            lambda size: (100, 100),
            decimals=1,
            request=_POINT_TO,
            point_key="<point",
            write_marks=writing.molmo_points,
        ),
        Dialect(
            "molmo2",
            (POINTS, ANSWER_ONLY),
            _thousand,
            request=_POINT_TO,
            point_key="coords=",
            write_marks=writing.molmo2_points,
        ),
        Dialect(
            "internvl",
            (BOXES, ANSWER_ONLY),
            _thousand,
            request="Provide the bounding box of each <ref>{noun}</ref>, as <box>[{corners}]</box>.{scale}",
            box_key="<box>",
            write_marks=writing.internvl_boxes,
        ),
        Dialect(
            "glm",
            (BOXES, ANSWER_ONLY),
            _thousand,
            request="Give the bounding box of each {noun}, in a list like [{corners}].{scale}",
            box_key=writing.GLM_OPEN,
            write_marks=writing.glm_boxes,
            ask_answer="End your reply with the answer, as an integer.",
            state_answer=f"<answer>{writing.GLM_OPEN}{{}}{writing.GLM_CLOSE}</answer>",
        ),
    )
}


def chosen_for(exported: Mapping[str, str], mode: str, dialect: str) -> tuple[str, Dialect]:
    """Choose as `chosen` does, but let an export's row fill in what the caller leaves unstated."""
    stated = exported.get("mode"), exported.get("dialect", TRACE.name)
    # A row of `trace` with an older mode has always been read in the default mode.
    if isinstance(dialect, _Unstated) and (stated[0] == POINTS or stated[1] != TRACE.name):
        return chosen(stated[0] if isinstance(mode, _Unstated) else mode, stated[1])
    return chosen(mode, dialect)


def chosen(mode: str | None, dialect: str) -> tuple[str, Dialect]:
    """Look a dialect up, and give the mode to use with it: the one that is named, or else its first."""
    if not isinstance(dialect, str) or dialect not in DIALECTS:
        raise unknown_name("dialect", str(dialect), DIALECTS)
    found = DIALECTS[dialect]
    if mode is None or isinstance(mode, _Unstated):
        return found.modes[0], found
    if mode not in MODES:
        raise unknown_name("mode", str(mode), MODES)
    if mode not in found.modes:
        raise InputError(f"The dialect {dialect} has no mode {mode}. Use {' or '.join(found.modes)}.")
    return mode, found
