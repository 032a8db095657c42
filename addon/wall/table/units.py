"""Give each column its unit, from the header, the text around it, the options or the other columns, in that order."""

import re
from collections.abc import Mapping, Sequence

from ...geometry.arrays import Ints
from ..bricks import COLUMNS, SIZE_COLUMNS
from ..units import ANGLE_UNITS, LENGTH_UNITS, parse_unit
from .cells import DELIMITERS, split_line
from .columns import Column
from .reading import AUTO, Reading

_SUBJECTS = {"pos(ition)?|loc(ation)?|cent(er|re)": COLUMNS[:3], "size|dim(ension)?": SIZE_COLUMNS}
_OTHER_WORDS = re.compile(r"(unit|length|angle|rot|rotation|id|name|colou?r)s?|and|are|all")
# Not after a number, as in "10 mm joints"; and "in" alone is a word.
_MENTION = re.compile(r"(?<![\d.])(?<!\d )(?:(?<![^\W_])(?!in\b|o\b|foot\b)[a-z]+|°|(?<=[(\[])in(?=[)\]]))")


def stated_units(line: str, columns: Sequence[Column]) -> list[tuple[str, str]]:
    """List the roles and their units in a line such as `mm,mm,mm,deg`, `Size (cm),,` or `# units: mm, deg`."""
    text, stated, unit = line.lower().lstrip("#/% "), [], ""
    if len(text) > 500 or not any(map(parse_unit, re.findall(r"[a-z]+|°", text))):
        return []
    splits = [split_line(text, delimiter) for delimiter in DELIMITERS]
    cells = next((cells for cells in splits if len(cells) == len(columns)), max(splits[:4], key=len))
    over = [(column, cell) for column, cell in zip(columns, cells, strict=False) if column.units]
    if len(cells) > 3 and all(parse_unit(cell) or not cell.strip(" -[]()") for _, cell in over):
        # An empty cell continues a merged one.
        units = [(column, unit := parse_unit(cell) if cell.strip() else unit) for column, cell in over]
        return [(column.role, unit) for column, unit in units if unit in column.units]
    roles: Sequence[str] = ()
    words = " ".join(cell for _, cell in over) if len(cells) == len(columns) and " " not in cells[:1] else text
    for word in re.findall(r"[^\W_]+|°", re.sub(r"(?<=\w) in (?=\w)", " ", words)):
        if subject := [group for name, group in _SUBJECTS.items() if re.fullmatch(f"({name})s?", word)]:
            roles, unit = (*(() if unit else roles), *subject[0]), ""
        elif parse_unit(word):
            unit = parse_unit(word)
            fitting = [column.role for column in columns if unit in column.units]
            stated += [(role, unit) for role in fitting if role in roles or not roles or unit in ANGLE_UNITS]
        elif not _OTHER_WORDS.fullmatch(word):
            return []
    return stated


def settle_units(columns: Sequence[Column], text: Mapping[int, str], start: int, reading: Reading) -> dict[str, str]:
    """Map each role to its unit, if anything names one. The rows begin at `start`, and `text` is all else."""
    units = {column.role: column.unit for column in columns if column.units and column.unit}
    from_header, statements = {*units}, {line: stated_units(text[line], columns) for line in text}
    for line, stated in statements.items():
        if taken := {role: unit for role, unit in stated if role not in units and line < start}:
            reading.notes.append(f"Took the units from line {line}: {', '.join(dict.fromkeys(taken.values()))}.")
            units |= taken
    for kind, known in (("length", LENGTH_UNITS), ("angle", ANGLE_UNITS)):
        option, named = getattr(reading.options, f"{kind}_unit"), sorted({*units.values()} & {*known})
        bare = [column.role for column in columns if column.units is known and column.role not in units]
        if option != AUTO and (other := " or ".join(unit for unit in named if unit != option)):
            reading.warnings.append(f"Where the header says {other}, that holds instead of {option}.")
        elif option == AUTO and bare and len(named) > 1:
            raise reading.error(f"it mixes {' and '.join(named)} but gives no unit for {bare[0]}: give --{kind}-unit")
        elif option == AUTO and bare and named:
            reading.notes.append(f"There is no unit for {', '.join(bare)}: read as {named[0]}, like the others.")
        elif option == AUTO and bare:
            _doubt_mentions(text, kind, [*known], reading)
        units |= dict.fromkeys(bare if option != AUTO or named else (), "".join(named) if option == AUTO else option)
    for line, stated in statements.items():
        said = {(role, unit) for role, unit in stated if role not in from_header or line > start}
        for unit in {unit for role, unit in said if units.get(role, unit if unit in ("m", "rad") else "") != unit}:
            reading.fault(line, f"it says {unit}, unlike the rest. Put the units in the header, or --skip-line {line}")
    return units


def _doubt_mentions(text: Mapping[int, str], kind: str, known: Sequence[str], reading: Reading) -> None:
    mentions = {parse_unit(word): line for line in reversed([*text]) for word in _MENTION.findall(text[line].lower())}
    reading.warnings += [
        f"Line {mentions[unit]} speaks of {unit}, but the {kind}s were read as {known[0]}. Check --{kind}-unit."
        for unit in known[1:]
        if unit in mentions
    ]


def check_unit_column(name: str, cells: Sequence[str], lines: Ints, units: Mapping[str, str], reading: Reading) -> None:
    """Refuse a column of units unless the rows are read in them. It may be about another column, such as a joint."""
    for known in (LENGTH_UNITS, ANGLE_UNITS):
        named = {parse_unit(cell) for cell in set(cells)} & {*known}
        kind, role = ("length", "x") if known is LENGTH_UNITS else ("angle", "rz")
        if len(named) > 1 or (named - {"m", "rad"} and role not in units):
            row = next(row for row, cell in enumerate(cells) if parse_unit(cell) in named - {"m", "rad"})
            cure = "Convert the rows to one unit" if len(named) > 1 else f"Give --{kind}-unit"
            reading.fault(lines[row], f"the row says {cells[row]}, but a unit is not read from there. {cure}", name)
        elif role in units and named - {units[role]}:
            reading.warnings.append(
                f"The column {name!r} says {min(named)}, but the {kind}s were read as {units[role]}."
            )
