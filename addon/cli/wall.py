"""The commands `wall build`, `wall check` and `wall export`."""

import argparse
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from ..errors import InputError
from ..wall.bricks import DEFAULT_NAME, Bricks, counted
from ..wall.checks.wall_checks import DEFAULT_TOLERANCE, WallScene, check_wall, require_tolerance, unopened_report
from ..wall.table.columns import ANGLE_UNITS, LENGTH_UNITS
from ..wall.table.read import AUTO, read_table
from ..wall.table.write import export_wall
from .common import DONE, Commands, print_report, require_blender


def add_commands(commands: Commands) -> None:
    wall = commands.add_parser("wall", help="build, check or export a brick wall")
    actions = wall.add_subparsers(title="commands", metavar="COMMAND", required=True)

    build = actions.add_parser("build", help="turn a brick table into a .blend file")
    check = actions.add_parser("check", help="check a .blend file against its brick table")
    export = actions.add_parser("export", help="write a wall's bricks as a table")
    for parser in (check, export):
        parser.add_argument("blend", type=Path, metavar="FILE.blend", help="the file that holds the wall")
    for parser in (build, check):
        parser.add_argument("table", type=Path, metavar="TABLE", help="a row for each brick: x,y,z,rx,ry,rz,sx,sy,sz")
        for option, units in (("--length-unit", LENGTH_UNITS), ("--angle-unit", ANGLE_UNITS)):
            explanation = f"for columns whose header names no unit (default: {next(iter(units))})"
            parser.add_argument(option, choices=list(units), default=AUTO, help=explanation)
    for parser, output in ((build, "OUT.blend"), (export, "TABLE")):
        parser.add_argument("-o", "--output", type=Path, required=True, metavar=output, help="the file to write")
    for parser, run in ((build, _build), (check, _check), (export, _export)):
        parser.add_argument("--name", default=DEFAULT_NAME, help="the wall object's name (default: %(default)s)")
        parser.set_defaults(run=run)

    build.add_argument("--template", type=Path, metavar="IN.blend", help="add the wall to a copy of this file")
    check.add_argument("--tolerance", type=float, default=DEFAULT_TOLERANCE, help="in metres (default: %(default)s)")
    check.add_argument("--literal", action="store_true", help="world boxes must be sx, sy, sz; allow no other mesh")
    check.add_argument("--json", action="store_true", help="print the report as JSON")


def _build(arguments: argparse.Namespace) -> int:
    if arguments.output.suffix.lower() != ".blend":
        raise InputError(f"Cannot write a wall to {arguments.output}: give it a name that ends in .blend.")
    bricks = _read_table(arguments)
    require_blender("wall build")
    from ..blender import blendfile
    from ..blender.wall import build as wall_build

    scene = blendfile.open_blend(arguments.template) if arguments.template else blendfile.open_empty()
    source = wall_build.WallSource(str(arguments.table.absolute()), arguments.length_unit, arguments.angle_unit)
    _, losses = wall_build.build_wall(scene, arguments.name, bricks, source)
    backup = Path(f"{arguments.output}1") if os.path.exists(arguments.output) else None
    blendfile.save_blend(arguments.output, backup=backup)
    _tell("Warning", losses)
    if backup:
        hint = "" if arguments.template else " To add the wall to a file, give that as --template."
        _tell("Note", [f"The earlier file is kept as {backup}.{hint}"])
    print(f"Built {counted(len(bricks), 'brick')} as {arguments.name!r} in {arguments.output}")
    return DONE


def _check(arguments: argparse.Namespace) -> int:
    require_tolerance(arguments.tolerance)
    bricks = _read_table(arguments)
    require_blender("wall check")
    try:
        scene = _read_scene(arguments)
    except InputError as error:
        report = unopened_report(str(error))
    else:
        report = check_wall(scene, bricks, tolerance=arguments.tolerance, literal=arguments.literal)
    return print_report(report, as_json=arguments.json)


def _export(arguments: argparse.Namespace) -> int:
    require_blender("wall export")
    count, warnings = export_wall(_read_scene(arguments), arguments.output)
    _tell("Warning", warnings)
    print(f"Exported {counted(count, 'brick')} to {arguments.output}")
    return DONE


def _read_table(arguments: argparse.Namespace) -> Bricks:
    bricks = read_table(arguments.table, arguments.length_unit, arguments.angle_unit)
    _tell("Note", bricks.notes)
    _tell("Warning", bricks.warnings)
    return bricks


def _read_scene(arguments: argparse.Namespace) -> WallScene:
    from ..blender import blendfile
    from ..blender.wall import read as wall_read

    return wall_read.read_wall(blendfile.open_blend(arguments.blend), arguments.name)


def _tell(kind: str, remarks: Iterable[str]) -> None:
    for remark in remarks:
        print(f"{kind}: {remark}", file=sys.stderr)
