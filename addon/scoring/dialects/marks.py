"""Find the boxes and points in a reply, in any dialect's spelling, and leave its prose."""

import re
from dataclasses import dataclass

import numpy as np

from ...geometry.arrays import Floats

_NUMBER = r"-?\d{1,9}+(?:\.\d{1,20}+)?"
_NEXT = rf"\s*+,\s*+{_NUMBER}"
_TUPLE = re.compile(rf"[\[(]\s*+({_NUMBER}{_NEXT}(?:{_NEXT}{_NEXT})?)\s*+[\])]")
_POINT_TAG = re.compile(r"<points?\b([^<>]*+)>(?:[^<>]*+</points?>)?")
_ATTRIBUTES = re.compile(rf"""\bx(\d{{0,9}})=["']\s*+({_NUMBER})["']\s++y\1=["']\s*+({_NUMBER})["']""")
_COORDS = re.compile(r"""\bcoords=["']([^"']*+)""")
_EMPTY_LIST = re.compile(r"\[\s*+\]")
# One bare bracket, such as [6, 7], may be two guesses. A list of marks is nested, keyed or tagged.
_LISTED = re.compile(r"""[\[>]\s*+[\[(]|(?:box|point)(?:_2d)?["']\s*+:|<point""")
_FENCED = re.compile(r"```(.*?)(?:```|\Z)", re.DOTALL)
# What names a mark may hold numbers, such as "bolt 3", which are no answer.
_NAMES = re.compile(
    r"""["'](?:label|name|id|description|confidence|score)["']\s*+:\s*+(?:"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'|[\d.]++)"""
    r"|<ref>[^<]*+</ref>|\b(?:b?box|point)_2d\b"
)


@dataclass(frozen=True)
class Marks:
    """A reply's marks, in its own coordinates. Each kind is None if the reply does not give a list of it."""

    boxes: Floats | None
    points: Floats | None
    # Whether their number can be trusted. It cannot if a list or a tag is left open.
    is_complete: bool
    prose: str


def read_marks(text: str) -> Marks:
    is_listed, text = bool(_LISTED.search(text)), _NAMES.sub(" ", text)
    # A later fence corrects an earlier one.
    fences = [block for block in _FENCED.findall(text) if _TUPLE.search(block) or _EMPTY_LIST.search(block)]
    listing = fences[-1] if len(fences) > 1 else text
    rows = [list(map(float, re.findall(_NUMBER, numbers))) for numbers in _TUPLE.findall(listing)]
    rows += [point for attributes in _POINT_TAG.findall(text) for point in _tagged_points(attributes)]
    is_empty = not rows and bool(_EMPTY_LIST.search(listing))
    boxes, points = (np.array([row for row in rows if len(row) == size]).reshape(-1, size) for size in (4, 2))
    prose = _TUPLE.sub(" ", _POINT_TAG.sub(" ", text))
    prose, open_tags = re.subn(r"<points?\b[^<>]*+", " ", prose)
    is_closed = not open_tags and all(listing.count(left) <= listing.count(right) for left, right in ("[]", "{}"))
    if not is_closed:
        prose = re.sub(r"\[[\d\s.,]*+\Z", "", prose)
    is_complete = is_closed and (is_listed or len(rows) != 1)
    return Marks(
        boxes if len(boxes) or is_empty else None, points if len(points) or is_empty else None, is_complete, prose
    )


def _tagged_points(attributes: str) -> list[list[float]]:
    if coords := _COORDS.search(attributes):
        # Each image has its index, then an id, x and y for each point.
        images = [list(map(float, re.findall(_NUMBER, image))) for image in re.split(r"[\t;]", coords[1])]
        return [numbers[place : place + 2] for numbers in images for place in range(2, len(numbers) - 1, 3)]
    return [[float(x), float(y)] for _, x, y in _ATTRIBUTES.findall(attributes)]
