"""Remember with a wall which table it came from, and how that was read."""

import json
import os
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import bpy

from ...errors import InputError
from ...wall.table.read import Table, read_table
from ...wall.table.reading import TableOptions

SOURCE_PROPERTY = "scenetally_wall_source"
SCALE_PROPERTY = "scenetally_unit_scale"


@dataclass(frozen=True)
class WallSource:
    path: str  # absolute, at the time of the import
    options: TableOptions = field(default_factory=TableOptions)
    relative: str = ""  # such as //bricks.csv, which follows the .blend file when the project is copied
    settled: dict[int, str] = field(default_factory=dict)  # the text of the lines that were skipped or kept

    def locate(self) -> Path:
        """Find the table: beside the .blend file if it was named so and is there, or else where it was."""
        beside = Path(bpy.path.abspath(self.relative)) if self.relative and bpy.data.filepath else None
        return beside if beside and (os.path.exists(beside) or not os.path.exists(self.path)) else Path(self.path)

    def shown_path(self) -> str:
        return self.relative if self.relative and self.locate() == Path(bpy.path.abspath(self.relative)) else self.path

    def is_at(self, path: Path) -> bool:
        return os.path.realpath(self.locate()) == os.path.realpath(path)

    def with_options(self, given: TableOptions) -> "WallSource":
        """Let each option that is not at its default hold over the remembered one."""
        changed = {name: value for name, value in vars(given).items() if value != getattr(TableOptions(), name)}
        return replace(self, options=replace(self.options, **changed))

    def read(self) -> Table:
        path = self.locate()
        table = read_table(path, self.options)
        for line, text in table.settled.items():
            # Once rows are added above it, the same number is another line, and a brick could vanish.
            if self.settled.get(line, text) != text:
                raise InputError(
                    f"Cannot read {path}: line {line} has changed since it was skipped or kept. "
                    "Check --skip-line and --keep-line, and import the table again."
                )
        if self.relative and not os.path.exists(bpy.path.abspath(self.relative)):
            warning = f"There is no {self.relative} beside this file, so {path} was read."
            table = replace(table, bricks=replace(table.bricks, warnings=(warning, *table.bricks.warnings)))
        return table


def wall_source(wall: Any) -> WallSource | None:
    """Return the table that a wall came from, or None for an object that `build_wall` did not make."""
    if wall is None or wall.type != "MESH" or SOURCE_PROPERTY not in wall:
        return None
    stored = wall[SOURCE_PROPERTY]
    known = {each.name for each in fields(TableOptions)}
    every = {"length_unit": stored["length_unit"], "angle_unit": stored["angle_unit"]}
    every |= json.loads(stored.get("options", "{}"))
    options: Any = {
        name: tuple(each) if isinstance(each, list) else each for name, each in every.items() if name in known
    }
    relative = stored["relative"] if "relative" in stored else _relative_in_panel(wall, stored["path"])
    return WallSource(stored["path"], TableOptions(**options), relative, dict(json.loads(stored.get("settled", "[]"))))


def _relative_in_panel(wall: Any, path: str) -> str:
    """Release 0.1 stored only the absolute path. The Wall panel still has the path as it was given."""
    for scene in wall.users_scene:
        settings = getattr(scene, "scenetally_wall", None)
        if settings and settings.wall_name == wall.name and settings.filepath.startswith("//"):
            ending = settings.filepath.replace("\\", "/").lstrip("./")
            if path.replace("\\", "/").endswith(f"/{ending}"):
                return str(settings.filepath)
    return ""


def store_source(wall: Any, source: WallSource) -> None:
    # A path that is not valid UTF-8 cannot be stored as it is.
    path, relative = (text.encode(errors="replace").decode() for text in (source.path, source.relative))
    wall[SOURCE_PROPERTY] = {
        "path": path,
        "relative": relative,
        "length_unit": source.options.length_unit,
        "angle_unit": source.options.angle_unit,
        "options": json.dumps(asdict(source.options)),
        "settled": json.dumps(list(source.settled.items())),
    }


def unit_scale(scene: Any, wall: Any = None) -> float:
    """Return the metres in one of the scene's units. Release 0.1 built every wall in metres, and those stay so."""
    is_released = wall is not None and SOURCE_PROPERTY in wall and "options" not in wall[SOURCE_PROPERTY]
    if is_released or scene.unit_settings.system == "NONE":
        return 1.0
    # The setting is float32, in which 0.001 is 0.00100000005.
    return float(f"{scene.unit_settings.scale_length:.7g}")


def scale_warnings(scene: Any, wall: Any) -> list[str]:
    """Warn of a wall that was built for another Unit Scale than the scene has."""
    built = wall.data.get(SCALE_PROPERTY, 1.0) if wall_source(wall) else None
    if built in (None, unit_scale(scene)):
        return []
    return [f"The wall was built for a Unit Scale of {built:g}, but the scene has {unit_scale(scene):g}. Reload it."]
