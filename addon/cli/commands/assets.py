"""The `assets` commands: add models to a library, and list what it holds."""

import argparse
import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from ...scenes.assets.asset import Asset
from ...scenes.assets.library import Library, open_library
from ...scenes.assets.manifest import MANIFEST_FILE
from ...scenes.assets.model import UP_TURNS, USUAL_TRIANGLES
from ...tasks.options import Options
from ...tasks.registry import QUESTIONS
from ...wall.bricks import counted
from ..common import BAD_INPUT, CHECK_FAILED, DONE, Commands, require_blender

if TYPE_CHECKING:
    from ...blender.assets.adding import Outcome


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser("assets", help="make a library of your own models, for generate --assets")
    own = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    adding = own.add_parser(
        "add",
        help="import models and environment maps into a library",
        description="Import glTF, GLB, OBJ, STL, PLY, FBX, USD and .blend models, and .hdr and .exr environment maps.",
    )
    add = adding.add_argument
    add("paths", type=Path, nargs="+", metavar="FILE_OR_FOLDER", help="a folder is searched with its subfolders")
    add("-o", "--output", type=Path, required=True, metavar="LIBRARY", help="the library's folder, new or not")
    add("--noun", metavar="WORD", help="what questions call each of them (default: from each file's name)")
    add("--max-triangles", type=int, default=USUAL_TRIANGLES, metavar="N", help="(default: %(default)s)")
    add("--up", choices=[axis.strip("+") for axis in UP_TURNS], help="the axis to turn upward, for models that lie")
    add("--credit", metavar="TEXT", help="the line that a dataset gives their maker")
    adding.set_defaults(run=_add)

    listing = own.add_parser("list", help="check a library, and show its assets and the tasks that each suits")
    listing.add_argument("library", type=Path, metavar="LIBRARY", help="a library's folder, or a dataset's")
    listing.add_argument("--json", action="store_true", help="print JSON")
    listing.set_defaults(run=_list)

    # The process that `add` starts. Without `help`, it is not listed.
    converting = own.add_parser("convert")
    converting.add_argument("folder", metavar="LIBRARY", type=Path)
    converting.set_defaults(run=_convert)


def _add(arguments: argparse.Namespace) -> int:
    require_blender("assets add", "A library that was made elsewhere needs no Blender.")
    from ...blender.assets.adding import add_sources, find_sources

    up = arguments.up and arguments.up.rjust(2, "+")
    given = {"noun": arguments.noun and arguments.noun.strip(), "up": up, "credit": arguments.credit}
    values = {key: value for key, value in given.items() if value is not None}
    outcomes = add_sources(find_sources(arguments.paths), arguments.output, values, arguments.max_triangles, _tell)
    refused = sum(each.status == "refused" for each in outcomes)
    if refused == len(outcomes):
        return BAD_INPUT
    held = counted(len(open_library(arguments.output).assets), "asset")
    print(f"{arguments.output} holds {held}. Set nouns, sizes and credits in {arguments.output / MANIFEST_FILE}")
    return CHECK_FAILED if refused else DONE


def _tell(outcome: "Outcome") -> None:
    converted = outcome.converted
    if converted.error:
        print(f"scenetally: {outcome.path} was not added. {converted.error}", file=sys.stderr, flush=True)
        return
    about = "an environment map"
    if not converted.is_map:
        before, after = converted.triangles
        about = f'"{outcome.noun}", {counted(after, "triangle")}' + (f" from {before:,}" if before > after else "")
    print(f"{outcome.status} {outcome.name}: {about}", flush=True)
    for warning in converted.warnings:
        print(f"Warning: {outcome.path}: {warning}", file=sys.stderr, flush=True)


def _convert(arguments: argparse.Namespace) -> NoReturn:
    require_blender("assets add")
    from ...blender.assets.converting import serve

    serve(arguments.folder)
    # The bpy 4.2 wheel crashes in an orderly exit once it has read glTF.
    os._exit(DONE)


def _list(arguments: argparse.Namespace) -> int:
    library = open_library(arguments.library)
    library.files()
    assets = [_describe(asset, library) for asset in library.assets]
    maps = [{"name": name, "credit": entry.credit} for name, entry in library.environments.items()]
    if arguments.json:
        sets = [{"nouns": each.nouns, "difference": each.difference} for each in library.look_alikes]
        print(json.dumps({"assets": assets, "look_alikes": sets, "environments": maps}, indent=2))
        return DONE
    rows = [("name", "noun", "size", "triangles", "colour", "families"), *map(_row, assets)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
    for each in library.look_alikes:
        print(f"Look-alikes: {', '.join(each.nouns)}")
    if maps:
        print(f"Environment maps: {', '.join(library.environments)}")
    return DONE


def _describe(asset: Asset, library: Library) -> dict[str, Any]:
    options = Options({}, library)
    obstacles = {name: each.assets.obstacle(asset, options) for name, each in QUESTIONS.items() if each.assets}
    return {
        "name": asset.name,
        "noun": asset.noun,
        "plural": library.plural(asset.noun),
        "size": asset.size,
        "triangles": len(asset.mesh.triangles),
        "textured": any(each.texture for each in asset.mesh.materials),
        "color": asset.color,
        "repainted": asset.can_be_painted,
        "credit": asset.entry.credit,
        "model": asset.entry.model,
        "tasks": [name for name, obstacle in obstacles.items() if not obstacle],
        "refused": {name: f"It {obstacle}." for name, obstacle in obstacles.items() if obstacle},
    }


def _row(asset: dict[str, Any]) -> tuple[str, ...]:
    families = ", ".join(dict.fromkeys(task.partition(".")[0] for task in asset["tasks"]))
    color = "any" if asset["repainted"] else asset["color"] or "-"
    return asset["name"], asset["noun"], f"{asset['size']:g} m", f"{asset['triangles']:,}", color, families
