"""Read numbers as people and spreadsheets write them. `1,234` and `1.234` need the table's other cells to decide."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ...geometry.arrays import Floats
from ..bricks import quoted

DECIMAL_MARKS = {"point": ".", "comma": ","}
SPREADSHEET_ERROR = re.compile(r"#(?:[¡¿]?[^\W\d_][\w/]*[!?]|N/[AD]|NV|#+)|Err:\d+")

_TYPOGRAPHY = str.maketrans("−‐‑‒–—﹣－\xa0\u2009\u202f’．", "--------   '.", "\u200b\u200e\u200f")
_PLAIN = re.compile(r"[+-]?(?:\d++[.,]?\d*+|[.,]\d+)(?:[eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([., '])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
_TWO_READINGS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
# What follows or precedes a mark that cannot be a thousands separator.
_SURELY_DECIMAL = r"(?:(?!\d{3}(?![\deE]))\d|(?<=\d{4}.)|(?<=0.)(?<!\d0.)|(?<=\d[ ']\d{3}.))"


def _tidy(cell: str) -> str:
    """Undo typography, and the `'1` and `="1"` with which a spreadsheet keeps a number as text."""
    return cell.translate(_TYPOGRAPHY).strip().removeprefix('="').strip("'\"")


def count_numbers(cells: Sequence[str]) -> int:
    return sum(bool(_PLAIN.fullmatch(text) or _GROUPED.fullmatch(text)) for text in map(_tidy, cells[:100]))


def mark_meanings(text: str, delimiter: str, option: str) -> dict[str, bool]:
    """Say of each mark that the numbers in `text` settle whether it is a decimal mark, rather than for thousands."""
    decimal = {mark for mark in ".," if re.search(f"[{mark}]{_SURELY_DECIMAL}", text)}
    if mark := DECIMAL_MARKS.get(option):
        return {} if decimal and mark not in decimal else {each: each == mark for each in ".,"}
    if grouping := set(re.findall(r"([.,])\d{3}[.,]", text)):
        return {} if grouping & decimal or len(grouping) > 1 else {mark: mark not in grouping for mark in ".,"}
    if "," in decimal:
        return {} if "." in decimal else {",": True}
    # Among decimal points, a spreadsheet puts "1,234" in quotes only to group thousands.
    if decimal and delimiter == ",":
        return {".": True, ",": False}
    return {".": True} if decimal or delimiter in ", " else {}


def read_numbers(cells: Sequence[str], meanings: dict[str, bool]) -> Floats:
    """Parse cells. The result is NaN or infinite where a cell is no number, or could be two."""
    text = "\t".join(cells)
    mark = next((mark for mark, is_decimal in meanings.items() if is_decimal), "")
    if not re.search(f"[^0-9eE+\\- \t{mark}]", text) and text.count("\t") < len(cells):
        with suppress(ValueError):
            return np.array(text.replace(",", ".").split("\t"), dtype=np.float64)
    value_of = {cell: float(_for_python(_tidy(cell), meanings).replace(",", ".")) for cell in set(cells)}
    return np.array([value_of[cell] for cell in cells], np.float64)


def _for_python(text: str, meanings: dict[str, bool]) -> str:
    if doubt := _TWO_READINGS.fullmatch(text):
        return {True: text, False: text.replace(doubt[1], ""), None: "nan"}[meanings.get(doubt[1])]
    if grouped := _GROUPED.fullmatch(text):
        return text.replace(grouped[1], "")
    return text if _PLAIN.fullmatch(text) else "nan"


def why_no_number(cell: str, text_of_all: str) -> str:
    text = _tidy(cell)
    if _TWO_READINGS.fullmatch(text):
        both = all(re.search(f"[{mark}]{_SURELY_DECIMAL}", text_of_all) for mark in ".,")
        cause = "the table uses both decimal marks, so " * both
        return f"{cause}{quoted(text)} is ambiguous: give the right --decimal, point or comma"
    if not text or SPREADSHEET_ERROR.fullmatch(text):
        return f"{quoted(text)} is a spreadsheet error, not a number" if text else "the cell is empty"
    if count_numbers([text]) or text.lower().lstrip("+-") in ("nan", "inf", "infinity"):
        return f"{quoted(text)} is not a finite number"
    hint = "; a unit belongs in the header, as in x (mm)" if re.search(r"\d ?([cm]?m|in|ft|deg|rad|°)$", text) else ""
    return f"{quoted(text)} is not a number{hint}"
