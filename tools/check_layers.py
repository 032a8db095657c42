"""Check that imports point one way, and that each library is imported only where it may be.

Usage: check_layers.py [ROOT]
"""

import ast
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

LOOSE_MODULES = "addon"
# From the top down. A part may import from its own line and from those below.
LAYERS = [
    {"__init__", "__main__", "registration", "panels", "operators"},
    {"addon.cli"},
    {"addon.blender"},
    {"addon.api"},
    {"addon.dataset", "addon.scoring"},
    {"addon.plugins"},
    {"addon.families", "addon.variations"},
    {"addon.tasks"},
    {"addon.raster"},
    {"addon.scenes", "addon.wall"},
    {"addon.geometry"},
    {LOOSE_MODULES},
]
DEPTHS = {part: depth for depth, layer in enumerate(LAYERS) for part in layer}
SOURCE_FOLDERS = ("addon", "operators", "panels")
OWN_NAMES = {"scenetally", "bl_ext", "registration", *SOURCE_FOLDERS}
BLENDER_LIBRARIES = {"bpy", "bpy_extras", "bmesh", "mathutils", "gpu", "gpu_extras", "blf", "addon_utils", "_cycles"}
BLENDER_PARTS = {"addon.blender", "operators", "panels", "registration"}
ALWAYS_PRESENT = {"numpy", *sys.stdlib_module_names}
# Modules that only a library loads, through an entry point, and which may therefore import it at once.
ENTRY_POINTS = {"addon/scoring/evaluate/inspect_task.py": "inspect_ai"}


@dataclass(frozen=True)
class Import:
    line: int
    path: list[str]
    """The dotted name, split. For a relative import it starts at the package's root."""
    is_relative: bool
    runs_on_load: bool


def imports_in(node: ast.AST, package: list[str], *, runs_on_load: bool = True) -> Iterator[Import]:
    if isinstance(node, ast.Import):
        for alias in node.names:
            yield Import(node.lineno, alias.name.split("."), False, runs_on_load)
    elif isinstance(node, ast.ImportFrom):
        start = package[: len(package) + 1 - node.level] if node.level else []
        module = node.module.split(".") if node.module else []
        for alias in node.names:
            yield Import(node.lineno, [*start, *module, alias.name], node.level > 0, runs_on_load)
    for child in ast.iter_child_nodes(node):
        yield from imports_in(child, package, runs_on_load=runs_on_load and not is_deferred(child, node))


def is_deferred(node: ast.AST, parent: ast.AST) -> bool:
    if isinstance(parent, ast.If):
        return ast.unparse(parent.test) in ("TYPE_CHECKING", "typing.TYPE_CHECKING") and node in parent.body
    return isinstance(parent, ast.FunctionDef | ast.AsyncFunctionDef)


def part_of(path: list[str], root: Path) -> str:
    if path[0] == "addon":
        part = ".".join(path[:2])
        return part if path[1:] and (part in DEPTHS or (root / "addon" / path[1]).is_dir()) else LOOSE_MODULES
    is_module = path[0] in SOURCE_FOLDERS or (root / f"{path[0]}.py").exists()
    return path[0] if is_module else "__init__"


def fault_of(found: Import, part: str, root: Path) -> str | None:
    library = found.path[0]
    if found.is_relative:
        target = part_of(found.path, root)
        if found.path != ["__version__"] and target in DEPTHS and DEPTHS[target] < DEPTHS[part]:
            return f"{part} must not import {target}, which is a layer above it"
    elif library in OWN_NAMES:
        return f"import {library} relatively: in Blender the package has another name"
    elif library in BLENDER_LIBRARIES:
        if part not in BLENDER_PARTS:
            return f"{library} may be imported only in {', '.join(sorted(BLENDER_PARTS))}"
    elif library not in ALWAYS_PRESENT and found.runs_on_load:
        return f"import {library} inside the function that needs it: Blender does not bundle it"
    return None


def family_fault(found: Import, importer: list[str]) -> str | None:
    """A family's folder is private. Only `custom` is known outside, as Label My Scene makes its scenes."""
    if not found.is_relative or found.path[:2] != ["addon", "families"] or len(found.path) < 4:
        return None
    family = found.path[2]
    if family == "custom" or importer[:3] in (found.path[:3], ["addon", "families", "__init__"]):
        return None
    return f"only the registry may know the {family} family: give Family a field for what is needed"


def source_files(root: Path) -> list[Path]:
    return sorted([*root.glob("*.py"), *(file for name in SOURCE_FOLDERS for file in (root / name).rglob("*.py"))])


def faults_in(root: Path) -> Iterator[str]:
    for file in source_files(root):
        name = file.relative_to(root)
        path = list(name.with_suffix("").parts)
        # addon/__init__.py registers the families, so it stands with them.
        part = "addon.families" if path == ["addon", "__init__"] else part_of(path, root)
        if part not in DEPTHS:
            yield f"{name.as_posix()}:1: {part} has no layer: add it to LAYERS in tools/check_layers.py"
            continue
        for found in imports_in(ast.parse(file.read_bytes(), name), package=path[:-1]):
            if found.path[0] == ENTRY_POINTS.get(name.as_posix()):
                continue
            if fault := fault_of(found, part, root) or family_fault(found, path):
                yield f"{name.as_posix()}:{found.line}: {fault}"


if __name__ == "__main__":
    faults = dict.fromkeys(faults_in(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parent.parent))
    print("\n".join(faults) or "The layers hold.")
    sys.exit(1 if faults else 0)
