"""Write bricks as a table, and only over a file that holds no more than the new one."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...files import replacing
from ..bricks import ANGLE_COLUMNS, COLUMNS, Bricks, quoted
from ..colors import color_codes
from ..cuboids import batches
from ..table.columns import COLOR, parse_column
from ..table.read import Table, read_table
from ..table.reading import AUTO, TableOptions
from ..table.units import stated_units
from ..units import ANGLE_UNITS, LENGTH_UNITS

_OTHER_FORMATS = re.compile(
    r"\.(blend\d*|xl[st][xmb]?|f?ods|numbers|docx?|odt|pdf|json|xml|parquet|np[yz]|zip|gz|obj|fbx|stl|ply|gl(b|tf))"
)
_FORMULA = re.compile(r"[=@\t\r]|[+-](?![\d.]+(e[+-]?\d+)?$)")


def export_table(
    bricks: Bricks, path: Path, length_unit: str = AUTO, angle_unit: str = AUTO, imported: TableOptions | None = None
) -> list[str]:
    """Write the table, and return notes. `imported` says how the wall was read from this very path, if it was.

    A unit that is not given is that of the table being replaced, or else metres or radians.
    """
    require_table_name(path)
    earlier = _replaceable_table(path, bricks, imported).units if holds_text(path) else {}
    given = {role: angle_unit if role in ANGLE_COLUMNS else length_unit for role in COLUMNS}
    kept = {role: earlier.get(role) or _like(role, earlier) for role in COLUMNS if given[role] == AUTO}
    units = given | kept
    is_plain = not earlier and length_unit == angle_unit == AUTO
    write_table(bricks, path, None if is_plain else units)
    others = dict.fromkeys(unit for unit in kept.values() if unit not in ("m", "rad"))
    return [f"Kept the units of the earlier table: {', '.join(others)}."] if others else []


def _like(role: str, units: dict[str, str]) -> str:
    known = ANGLE_UNITS if role in ANGLE_COLUMNS else LENGTH_UNITS
    return next((unit for unit in units.values() if unit in known), next(iter(known)))


def require_table_name(path: Path) -> None:
    if _OTHER_FORMATS.fullmatch(path.suffix.lower()):
        raise InputError(f"Cannot write a table to {path}: give it a name that ends in .csv.")


def holds_text(path: Path) -> bool:
    """Whether there is a file with more in it than a byte-order mark and blanks."""
    if not os.path.isfile(path):
        return False
    return path.stat().st_size > 16 or bool(path.read_bytes().strip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"))


def _replaceable_table(path: Path, bricks: Bricks, imported: TableOptions | None) -> Table:
    def refusal(cause: str) -> InputError:
        return InputError(f"Cannot write a table to {path}: {cause}. Choose another name.")

    options = imported or TableOptions()
    if replace(options, length_unit=AUTO, angle_unit=AUTO) != TableOptions():
        raise refusal("the wall reads that table with options that would not fit the new one")
    try:
        table = read_table(path, options)
    except InputError as error:
        raise refusal("that file is no brick table, or needs options to be read") from error
    written = {*COLUMNS, *bricks.extras, *[COLOR] * (bricks.colors is not None)}
    if lost := [
        quoted(each.name) for each in table.header.columns if each.name and (each.role or each.name) not in written
    ]:
        hint = "" if bricks.extras or bricks.colors is not None else ". --all-columns writes those that the wall has"
        raise refusal(f"it would lose the column{'s' * (len(lost) > 1)} {', '.join(lost)}{hint}")
    for line, text in table.text.items():
        if any(map(str.isalnum, text)) and not stated_units(text, table.header.columns):
            raise refusal(f"it would lose the text on line {line}")
    if doubts := [warning for warning in table.bricks.warnings if "-unit" in warning]:
        raise refusal(f"its units are in doubt. {doubts[0].rstrip('.')}")
    return table


def write_table(bricks: Bricks, path: Path, units: dict[str, str] | None = None) -> None:
    """Write the nine columns, in the given units or else plainly, and then whatever else the bricks have."""
    names, values, digits = list(COLUMNS), bricks.values, ["%.12g"] * len(COLUMNS)
    if units:
        names = [f"{role} ({units[role]})" for role in COLUMNS]
        values = values / np.array([(LENGTH_UNITS | ANGLE_UNITS)[units[role]] for role in COLUMNS])[:, None]
        # Radians were rounded to about seven digits, which would make 90 degrees 90.0000002.
        values[3:6] = np.round(values[3:6], 4 if units["rz"] == "deg" else 12) + 0.0
    columns: dict[str, Sequence[str]] = {} if bricks.colors is None else {COLOR: color_codes(bricks.colors)}
    # A column such as `size_x` must not be read back as geometry.
    columns |= {
        f"{name} value" if _would_clash(name, columns) else name: cells for name, cells in bricks.extras.items()
    }
    row_format, others = ",".join(digits), list(map(csv_line, zip(*columns.values(), strict=True)))
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.write(csv_line([*names, *columns]) + "\n")
        for batch in batches(len(bricks)):
            rows = [row_format % tuple(row) for row in values[:, batch].T.tolist()]
            file.writelines(f"{row}\n" for row in (map("{},{}".format, rows, others[batch]) if others else rows))


def _would_clash(name: str, columns: Iterable[str]) -> bool:
    return parse_column(name).role in (*COLUMNS, COLOR, "rw") or name in columns


def csv_line(cells: Iterable[str]) -> str:
    """Join cells so that neither a spreadsheet nor the reader takes one for a formula or a remark."""
    guarded = (f"'{cell}" if _FORMULA.match(cell) else cell for cell in cells)
    return ",".join(
        '"' + cell.replace('"', '""') + '"' if re.search(r'[",\r\n;]|\s#|//', cell) else cell for cell in guarded
    )
