"""Units that a table states elsewhere than in its header's cells."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from .cells import DELIMITERS, split_line
from .columns import Column, parse_unit

_GROUP = re.compile(
    r"(?:(?:pos(?:ition)?|loc(?:ation)?|cent(?:er|re)|rot(?:ation)?|angle|size|dim(?:ension)?)s?\b)\s*(?:in\s)?(.*)",
    re.IGNORECASE,
)
_STATEMENT = re.compile(r"(?:(?:length|angle)[ _])?units?\s*[:=,;\t](.*)", re.IGNORECASE)
# Not after a number, as in "10 mm joints"; and "in" alone is a word.
_MENTION = re.compile(r"(?<![\d.])(?<!\d )(?:(?<![^\W_])(?!in\b|o\b|foot\b)[a-z]+|°|(?<=[(\[])in(?=[)\]]))")


def units_above(columns: Sequence[Column], lead: Sequence[str], delimiter: str) -> tuple[tuple[Column, ...], list[str]]:
    """Fill in missing column units from clear statements in the lines above the header. Also return notes on this."""
    notes = []
    for index in reversed(range(len(lead))):
        text = lead[index].lstrip("#/% ")
        splits = [split_line(text, separator) for separator in (delimiter, *DELIMITERS)]
        # Words line up with the columns only if there is exactly one for each.
        unaligned = [text] if delimiter == " " else splits[0]
        cells = next((cells for cells in splits if len(cells) == len(columns)), unaligned)
        units = _statement(text, columns) or unit_row(cells, columns)
        taken = {
            place: unit
            for place, (column, unit) in enumerate(zip(columns, units, strict=False))
            if column.is_geometry and not column.unit and unit in column.units
        }
        if taken:
            columns = [replace(column, unit=taken.get(place, column.unit)) for place, column in enumerate(columns)]
            notes.append(f"Took the units from line {index + 1}: {', '.join(dict.fromkeys(map(str, taken.values())))}.")
    return tuple(columns), notes


def unit_row(cells: Sequence[str], columns: Sequence[Column]) -> list[str | None]:
    """The units in a row such as `cm,cm,cm` or `Position (cm),,`, where an empty cell continues a merged one."""
    units: list[str | None] = []
    for column, cell in zip(columns, [*cells, *[""] * len(columns)], strict=False):
        group = _GROUP.fullmatch(cell.strip())
        unit = parse_unit(group[1] if group else cell)
        if column.is_geometry and cell.strip(" -") and not unit and not (group and not group[1]):
            return []
        if not column.is_geometry:
            units.append(None)
        else:
            units.append(unit if cell.strip() or not units else units[-1])
    return units


def _statement(text: str, columns: Sequence[Column]) -> list[str | None]:
    """The units in a line such as `Units: cm, deg`."""
    stated = _STATEMENT.fullmatch(text.replace('"', ""))
    units = {parse_unit(word) for word in re.findall(r"[^\s,;.]+", stated[1]) if word != "and"} if stated else set()
    if not units or None in units:
        return []
    fitting = ([unit for unit in units if unit in column.units] for column in columns)
    return [found[0] if len(found) == 1 else None for found in fitting]


def mentioned_units(texts: Iterable[tuple[int, str]]) -> dict[str, int]:
    """Map each unit that the numbered lines mention to the first line that does."""
    found: dict[str, int] = {}
    for line, text in texts:
        for word in _MENTION.findall(text.lower()):
            if unit := parse_unit(word):
                found.setdefault(unit, line)
    return found
