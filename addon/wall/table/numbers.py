"""Numbers as people and spreadsheets write them.

Most cells can be read one way only. `1,234` and `1.234` cannot, so the table's other cells decide.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ...geometry.arrays import Floats
from .faults import quoted

SPREADSHEET_ERROR = re.compile(r"#(?:[¡¿]?[^\W\d_][\w/]*[!?]|N/[AD]|NV|#+)|Err:\d+")

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("−‐‑‒–—﹣－", "-")
    | dict.fromkeys("\xa0\u2009\u202f", " ")
    | dict.fromkeys("\u200b\u200e\u200f", "")
    | {"’": "'", "．": "."}
)
_PLAIN = re.compile(r"[+-]?(?:\d++([.,])?\d*+|([.,])\d+)(?:[eE][+-]?\d+)?")
_TWO_READINGS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([., '])\d{3}(?:\2\d{3})*)(?:(?!\2)([.,])(\d*))?")
_WRAPPED = re.compile(r'="(.*)"|\'(.*)')
_NOT_PLAIN = re.compile(r"[^0-9.,eE+\- \n]")
_SURELY_DECIMAL = {
    mark: re.compile(rf"[{mark}](?:(?!\d{{3}}(?![\deE]))\d|(?<=\d{{4}}.)|(?<=0.)(?<!\d0.))") for mark in ".,"
}


def is_number(cell: str) -> bool:
    text = _tidy(cell)
    return bool(_PLAIN.fullmatch(text) or _GROUPED.fullmatch(text))


def shows_decimal_mark(text: str, mark: str) -> bool:
    """Whether some number in `text` has `mark` where it cannot be a thousands separator."""
    return bool(_SURELY_DECIMAL[mark].search(text))


def why_no_number(cell: str) -> str:
    text = _tidy(cell)
    if not text:
        return "the cell is empty"
    if SPREADSHEET_ERROR.fullmatch(text):
        return f"{quoted(text)} is a spreadsheet error, not a number"
    if is_number(text) or text.lower().lstrip("+-") in ("nan", "inf", "infinity"):
        return f"{quoted(text)} is not a finite number"
    hint = "; a unit belongs in the header, as in x (mm)" if re.search(r"\d ?([cm]?m|in|ft|deg|rad|°)$", text) else ""
    return f"{quoted(text)} is not a number{hint}"


def _tidy(cell: str) -> str:
    text = cell.translate(_TYPOGRAPHY).strip()
    wrapped = _WRAPPED.fullmatch(text)
    return (wrapped[1] or wrapped[2] or "").strip("'") if wrapped else text


@dataclass
class NumberReader:
    """Reads one table's cells, and learns from them which decimal and thousands separators it uses."""

    delimiter: str
    decimal_marks: set[str] = field(default_factory=set)
    group_marks: set[str] = field(default_factory=set)

    def read(self, cells: Sequence[str]) -> tuple[Floats, list[tuple[int, str]]]:
        """Parse cells. Return their values, NaN where there is none, and the (index, text) of ambiguous cells.

        Ambiguous cells are read as decimals for now. Call `factor` for each once the whole table is read.
        """
        text = "\n".join(cells).replace("−", "-")
        marks = [mark for mark in ".," if mark in text]
        if len(marks) < 2 and not _NOT_PLAIN.search(text) and all(shows_decimal_mark(text, mark) for mark in marks):
            try:
                values = np.array(text.replace(",", ".").split("\n"), dtype=np.float64)
            except ValueError:
                pass
            else:
                if len(values) == len(cells):
                    self.decimal_marks.update(marks)
                    return np.where(np.isinf(values), np.nan, values), []

        texts = {cell: _tidy(cell) for cell in set(cells)}
        value_of = {cell: self._read_one(text) for cell, text in texts.items()}
        doubtful = {cell for cell, text in texts.items() if _TWO_READINGS.fullmatch(text)}
        doubts = [(index, texts[cell]) for index, cell in enumerate(cells) if cell in doubtful]
        return np.array([value_of[cell] for cell in cells]), doubts

    def _read_one(self, text: str) -> float:
        if plain := _PLAIN.fullmatch(text):
            if (mark := plain[1] or plain[2]) and not _TWO_READINGS.fullmatch(text):
                self.decimal_marks.add(mark)
            value = float(text.replace(",", "."))
        elif grouped := _GROUPED.fullmatch(text):
            whole, group_mark, mark, fraction = grouped.groups("")
            self.group_marks.add(group_mark)
            self.decimal_marks.update(mark)
            value = float(f"{whole.replace(group_mark, '')}.{fraction}")
        else:
            return math.nan
        return value if math.isfinite(value) else math.nan

    def factor(self, text: str) -> float:
        """Resolve a cell like `1,234`: 1 if its separator is decimal, 1000 if it groups thousands, or else NaN."""
        mark = text[-4]
        decimal, grouping = mark in self.decimal_marks, mark in self.group_marks
        if decimal != grouping:
            return 1 if decimal else 1000
        if not decimal and mark == "." and self.delimiter in ", " and "," not in self.decimal_marks:
            return 1
        # A spreadsheet puts "1,234" in quotes among decimal points only to group thousands.
        if not decimal and mark == self.delimiter and "." in self.decimal_marks:
            return 1000
        return math.nan


def why_ambiguous(text: str) -> str:
    whole = text[:-4] + text[-3:]
    return f"{quoted(text)} is ambiguous: write {whole} if it is that many, or {text}0 if the mark is a decimal one"
