"""The commands `wall build`, `wall check`, `wall export` and `wall schedule`."""

import argparse
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

from ...errors import InputError
from ...wall.bricks import DEFAULT_NAME, counted
from ...wall.checks.wall_checks import DEFAULT_TOLERANCE, check_wall, require_tolerance, unopened_report
from ...wall.rotations import ROTATIONS
from ...wall.schedule import DEFAULT_DENSITY, DEFAULT_GROUPING, make_schedule
from ...wall.table.numbers import DECIMAL_MARKS
from ...wall.table.read import Table, read_table
from ...wall.table.reading import AUTO, TableOptions
from ...wall.units import ANGLE_UNITS, LENGTH_UNITS
from ..common import DONE, Commands, print_csv, print_report, require_blender
from ..guard import run_guarded

_UNIT_FLAGS = (("--length-unit", LENGTH_UNITS), ("--angle-unit", ANGLE_UNITS))


def add_commands(commands: Commands) -> None:
    wall = commands.add_parser("wall", help="build, check, export or schedule a brick wall")
    actions = wall.add_subparsers(title="commands", metavar="COMMAND", required=True)

    build = actions.add_parser("build", help="turn a brick table into a .blend file")
    check = actions.add_parser("check", help="check a .blend file against its brick table")
    export = actions.add_parser("export", help="write a wall's bricks as a table")
    schedule = actions.add_parser("schedule", help="count a table's bricks, with their volume and weight")
    schedule.set_defaults(run=_schedule)
    for parser in (check, export):
        parser.add_argument("blend", type=Path, metavar="FILE.blend", help="the file that holds the wall")
    for parser in (build, check, schedule):
        _add_table_arguments(parser)
    for parser, output in ((build, "OUT.blend"), (export, "TABLE")):
        parser.add_argument("-o", "--output", type=Path, required=True, metavar=output, help="the file to write")
    for parser, run in ((build, _build), (check, _check), (export, _export)):
        parser.add_argument("--name", default=DEFAULT_NAME, help="the wall object's name (default: %(default)s)")
        parser.set_defaults(run=partial(_surviving_a_crash, run))

    build.add_argument("--template", type=Path, metavar="IN.blend", help="add the wall to a copy of this file")
    check.add_argument("--tolerance", type=float, default=DEFAULT_TOLERANCE, help="in metres (default: %(default)s)")
    check.add_argument("--literal", action="store_true", help="world boxes must be sx, sy, sz; allow no other mesh")
    check.add_argument("--buildable", action="store_true", help="also check support, order, balance and joints")
    check.add_argument("--json", action="store_true", help="print the report as JSON")

    export.add_argument("--evaluated", action="store_true", help="include modifiers, Geometry Nodes and instances")
    export.add_argument("--collection", default="", metavar="NAME", help="export the objects of this collection")
    export.add_argument("--all-columns", action="store_true", help="also write colours, texts and face attributes")
    for flag, units in _UNIT_FLAGS:
        explanation = f"(default: that of the table being replaced, or else {next(iter(units))})"
        export.add_argument(flag, choices=list(units), default=AUTO, help=explanation)

    by = "size, course or any column (default: %(default)s)"
    schedule.add_argument("--by", default=DEFAULT_GROUPING, metavar="COLUMN", help=by)
    schedule.add_argument(
        "--density", type=float, default=DEFAULT_DENSITY, metavar="KG_M3", help="(default: %(default)g)"
    )
    schedule.add_argument("-o", "--output", type=Path, metavar="OUT.csv", help="also write the schedule to this file")
    formats = schedule.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print the schedule as JSON")
    formats.add_argument("--csv", action="store_true", help="print the schedule as CSV")


def _add_table_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", type=Path, metavar="TABLE", help="a row for each brick: x,y,z,rx,ry,rz,sx,sy,sz")
    add = parser.add_argument_group("reading the table").add_argument
    for flag, units in _UNIT_FLAGS:
        explanation = f"for columns whose header names no unit (default: {next(iter(units))})"
        add(flag, choices=list(units), default=AUTO, help=explanation)
    add("--encoding", default="", metavar="NAME", help="such as cp1250, if the text is not Unicode or Windows-1252")
    add("--decimal", choices=list(DECIMAL_MARKS), default=AUTO, help="the decimal mark, which settles 1,200 and 1.200")
    add("--rotation", choices=list(ROTATIONS), default=AUTO, help="how rotations are written, if the header cannot say")
    for verb, explanation in (("skip", "leave out this line"), ("keep", "read this line as a brick")):
        lines: dict[str, Any] = {"dest": f"{verb}_lines", "type": int, "action": "append", "default": []}
        add(f"--{verb}-line", metavar="N", help=f"repeatable; {explanation}", **lines)
    add("--brick-size", default="", metavar="LxWxH", help="such as 215x102.5x65mm, for a table with no sizes")


def _surviving_a_crash(command: Callable[[argparse.Namespace], int], arguments: argparse.Namespace) -> int:
    blend = arguments.template if command is _build else arguments.blend
    status = run_guarded(command, arguments) if blend else command(arguments)
    if status is not None:
        return status
    reason = f"Cannot open {blend}: Blender crashed on it. It is damaged, or too large for the memory."
    if command is _check:
        return print_report(unopened_report(reason, buildable=arguments.buildable), as_json=arguments.json)
    raise InputError(reason)


def _build(arguments: argparse.Namespace) -> int:
    if arguments.output.suffix.lower() != ".blend":
        raise InputError(f"Cannot write a wall to {arguments.output}: give it a name that ends in .blend.")
    table = _read_table(arguments)
    require_blender("wall build")
    from ...blender import blendfile
    from ...blender.wall.build import build_wall
    from ...blender.wall.preview import remove_preview
    from ...blender.wall.source import WallSource

    scene = blendfile.open_blend(arguments.template) if arguments.template else blendfile.open_empty()
    path, folder = (Path(os.path.abspath(each)) for each in (arguments.table, arguments.output.parent))
    relative = f"//{path.relative_to(folder).as_posix()}" if path.is_relative_to(folder) else ""
    remove_preview(scene)
    source = WallSource(str(arguments.table.absolute()), _options(arguments), relative, table.settled)
    _, losses = build_wall(scene, arguments.name, table.bricks, source)
    backup = Path(f"{arguments.output}1") if os.path.exists(arguments.output) else None
    blendfile.save_blend(arguments.output, backup=backup)
    _tell("Warning", losses)
    if backup:
        hint = "" if arguments.template else " To add the wall to a file, give that as --template."
        _tell("Note", [f"The earlier file is kept as {backup}.{hint}"])
    print(f"Built {counted(len(table.bricks), 'brick')} as {arguments.name!r} in {arguments.output}")
    return DONE


def _check(arguments: argparse.Namespace) -> int:
    require_tolerance(arguments.tolerance)
    bricks = _read_table(arguments).bricks
    require_blender("wall check")
    from ...blender.wall.read import find_wall, read_wall
    from ...blender.wall.source import scale_warnings, wall_source

    try:
        with _opened(arguments.blend) as scene:
            state, wall = read_wall(scene, arguments.name), find_wall(scene, arguments.name)
            source, warnings = wall_source(wall), scale_warnings(scene, wall)
    except InputError as error:
        return print_report(unopened_report(str(error), buildable=arguments.buildable), as_json=arguments.json)
    options = {name: getattr(arguments, name) for name in ("tolerance", "literal", "buildable")}
    report = check_wall(state, bricks, **options)
    _tell("Warning", warnings)
    if source and not report.passed and source.options != _options(arguments):
        _tell("Note", [f"The wall was built with other options: {_flags(source.options) or 'none'}."])
    return print_report(report, as_json=arguments.json)


def _export(arguments: argparse.Namespace) -> int:
    require_blender("wall export")
    from ...blender.wall.design import export_design

    options = {name: getattr(arguments, name) for name in ("evaluated", "collection", "all_columns")}
    units = arguments.length_unit, arguments.angle_unit
    with _opened(arguments.blend) as scene:
        bricks = export_design(scene, arguments.name, arguments.output, units, **options)
    _tell("Note", bricks.notes)
    _tell("Warning", bricks.warnings)
    print(f"Exported {counted(len(bricks), 'brick')} to {arguments.output}")
    return DONE


def _schedule(arguments: argparse.Namespace) -> int:
    schedule = make_schedule(_read_table(arguments).bricks, arguments.by, arguments.density)
    if arguments.output:
        schedule.save(arguments.output)
    if arguments.csv:
        print_csv(schedule.to_csv())
    else:
        print(schedule.dumps() if arguments.json else schedule.to_text())
    return DONE


def _options(arguments: argparse.Namespace) -> TableOptions:
    given: dict[str, Any] = {each.name: getattr(arguments, each.name) for each in fields(TableOptions)}
    given |= {name: tuple(given[name]) for name in ("skip_lines", "keep_lines")}
    return TableOptions(**given)


def _flags(options: TableOptions) -> str:
    changed = ((name, value) for name, value in vars(options).items() if value != getattr(TableOptions(), name))
    pairs = ((name, each) for name, value in changed for each in (value if isinstance(value, tuple) else [value]))
    return " ".join(f"--{name.replace('_', '-').removesuffix('s')} {value}" for name, value in pairs)


def _read_table(arguments: argparse.Namespace) -> Table:
    table = read_table(arguments.table, _options(arguments))
    _tell("Note", table.bricks.notes)
    _tell("Warning", table.bricks.warnings)
    return table


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    """Yield a file's scene. Blender opens many a damaged file, whose data then makes no sense when it is read."""
    from ...blender.blendfile import open_blend

    try:
        yield open_blend(path)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RuntimeError, MemoryError) as error:
        raise InputError(f"Cannot open {path}: it is damaged ({type(error).__name__}: {error}).") from error


def _tell(kind: str, remarks: Iterable[str]) -> None:
    for remark in remarks:
        print(f"{kind}: {remark}", file=sys.stderr)
