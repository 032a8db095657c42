"""Find code that is right on Linux and wrong on Windows, often in silence.

Usage: check_portability.py [ROOT]
"""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

from check_layers import source_files

# A shift this far overflows 32 bits as soon as it is given an index of a few thousand.
LONG_SHIFT = 21
NARROW_TYPES = {"int", "np.int_", "np.uint", "np.long"}
# Where each function takes a dtype, if it is not given by name.
DTYPE_PLACES = {"astype": 0, "array": 1, "asarray": 1, "empty": 1, "zeros": 1, "ones": 1, "fromiter": 1, "full": 2}
ENCODING_PLACES = {"read_text": 0, "write_text": 1}
POSIX_MODULES = {"fcntl", "grp", "pty", "pwd", "resource", "termios"}


def argument(call: ast.Call, name: str, place: int | None) -> ast.expr | None:
    if place is not None and place < len(call.args):
        return call.args[place]
    return next((keyword.value for keyword in call.keywords if keyword.arg == name), None)


def is_narrow_shift(node: ast.BinOp) -> bool:
    if not (isinstance(node.op, ast.LShift) and isinstance(node.right, ast.Constant)):
        return False
    shifted = ast.unparse(node.left)
    is_wide = isinstance(node.left, ast.Constant) or shifted.startswith("int(") or "int64" in shifted
    return node.right.value >= LONG_SHIFT and not is_wide


def is_narrow_power(node: ast.BinOp) -> bool:
    is_range = isinstance(node.left, ast.Call) and ast.unparse(node.left.func) == "np.arange"
    return isinstance(node.op, ast.Pow) and is_range and argument(node.left, "dtype", None) is None


def lacks_encoding(call: ast.Call, name: str) -> bool:
    if argument(call, "encoding", ENCODING_PLACES.get(name)):
        return False
    if name in ("run", "Popen", "check_output"):
        return argument(call, "text", None) is not None
    if name != "open":
        return name in ENCODING_PLACES
    is_builtin = isinstance(call.func, ast.Name)
    if (mode := argument(call, "mode", int(is_builtin))) is None:
        return is_builtin or not call.args
    return isinstance(mode, ast.Constant) and "b" not in str(mode.value)


def fault_of(node: ast.AST, tree: ast.Module) -> str | None:
    if isinstance(node, ast.BinOp) and is_narrow_shift(node):
        return "shift x.astype(np.int64) or int(x): numpy 1.x makes 32-bit integers on Windows"
    if isinstance(node, ast.BinOp) and is_narrow_power(node):
        return "give this range a dtype: numpy 1.x makes 32-bit integers on Windows"
    if isinstance(node, ast.Import) and node in tree.body and POSIX_MODULES & {each.name for each in node.names}:
        return "Windows has no such module"
    if isinstance(node, ast.Call):
        name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
        dtype = argument(node, "dtype", DTYPE_PLACES.get(name))
        if dtype and ast.unparse(dtype) in NARROW_TYPES:
            return "say np.int64: this type has 32 bits on Windows"
        if lacks_encoding(node, name):
            return "name the encoding: on Windows it is not UTF-8"
    return None


def faults_in(root: Path) -> Iterator[str]:
    for file in source_files(root):
        tree = ast.parse(file.read_bytes(), file)
        for node in ast.walk(tree):
            if fault := fault_of(node, tree):
                yield f"{file.relative_to(root).as_posix()}:{node.lineno}: {fault}"


if __name__ == "__main__":
    faults = dict.fromkeys(faults_in(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parent.parent))
    print("\n".join(faults) or "Nothing is known to differ on Windows.")
    sys.exit(1 if faults else 0)
