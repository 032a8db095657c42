"""Choose between the two back ends, numba and plain numpy, and compile numba's kernels when they are first called.

A step that has both forms is written as

    @kernel
    def _total_compiled(values): ...  # loops over scalars

    total = _total_compiled(values) if use_numba() else values.sum()

Importing this module, or one that declares kernels, does not import numba.
"""

import hashlib
import importlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from types import CodeType, FunctionType
from typing import Any, TypeVar, cast

import numpy as np

from .errors import InputError

Function = TypeVar("Function", bound=Callable[..., Any])

VARIABLE = "SCENETALLY_BACKEND"
BACKENDS = ("numba", "numpy")
OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True}
NOTICE = "Compiling Scene Tally's kernels for this machine. It takes about half a minute, and the result is kept."

# Each formula that is not yet known to numba, with the function that kernels run in its place.
_waiting: dict[Callable[..., Any], Callable[..., Any]] = {}


def use_numba() -> bool:
    """Whether to run the compiled kernels: by default wherever numba loads, except inside Blender."""
    chosen = os.environ.get(VARIABLE)
    if not chosen:
        in_blender = getattr(getattr(sys.modules.get("bpy"), "app", None), "binary_path", "")
        return not in_blender and not _numba_fault()
    if chosen not in BACKENDS:
        raise InputError(f"{VARIABLE} is {chosen!r}. Set it to {' or '.join(BACKENDS)}.")
    if chosen == "numba" and (fault := _numba_fault()):
        raise InputError(f"{VARIABLE} is numba, which does not load ({fault}). Install numba, or set it to numpy.")
    return chosen == "numba"


@contextmanager
def backend(name: str) -> Iterator[None]:
    """Use the named back end within the block, and in the processes that it starts."""
    before = os.environ.get(VARIABLE)
    os.environ[VARIABLE] = name
    try:
        yield
    finally:
        if before is None:
            del os.environ[VARIABLE]
        else:
            os.environ[VARIABLE] = before


def formula(function: Function) -> Function:
    """Let kernels call a function. It stays plain Python too, so numpy code can give it whole arrays."""
    _waiting[function] = function
    return function


def on_scalars(scalar_form: Callable[..., Any]) -> Callable[[Function], Function]:
    """Like `formula`, for a function of arrays that kernels must spell another way."""

    def declare(function: Function) -> Function:
        _waiting[function] = scalar_form
        return function

    return declare


def kernel(function: Function) -> Function:
    """Compile a function on its first call. It may call formulas, but not other kernels.

    Its arithmetic is exactly numpy's, and dividing by zero gives infinity. Each new combination of argument types
    (dtype, dimensions, contiguity, writability) is compiled afresh, so always pass the same ones.
    """
    compiled = cache(lambda: _compile(function))

    @wraps(function)
    def call(*arguments: Any) -> Any:
        return compiled()(*arguments)

    return cast(Function, call)


@cache
def _numba_fault() -> ImportError | None:
    """Say why numba does not load. One that a trainer has brought may be installed, yet refuse that trainer's numpy."""
    try:
        importlib.import_module("numba")
    except ImportError as error:
        return error
    return None


def _compile(function: Any) -> Any:
    import numba
    from numba.extending import overload

    while _waiting:
        name, body = _waiting.popitem()
        overload(name, {**OPTIONS, "forceinline": True}, strict=False)(_always(body))
    # numba's cache watches only the kernel's own file. This name changes with every formula and constant it uses.
    function.__qualname__ += "_" + hashlib.sha256(repr(list(_ingredients(function))).encode()).hexdigest()[:12]
    try:
        dispatcher = numba.njit(cache=True, **OPTIONS)(function)
    except RuntimeError:
        # Neither the package's folder nor the user's cache folder can be written.
        dispatcher = numba.njit(**OPTIONS)(function)
    _listen().dispatchers.append(dispatcher)
    return dispatcher


def _always(body: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *types: body


def _ingredients(function: FunctionType) -> Iterator[Any]:
    code = function.__code__
    yield code.co_code, code.co_names, [each for each in code.co_consts if not isinstance(each, CodeType)]
    for name in code.co_names:
        value = function.__globals__.get(name)
        if isinstance(value, FunctionType) and value is not function:
            yield from _ingredients(value)
        elif isinstance(value, int | float | tuple | np.ndarray | np.generic):
            yield np.asarray(value, object).tolist()


@cache
def _listen() -> Any:
    """Start to watch for the first of our kernels that is not in the cache."""
    from numba.core import event

    class Announcer(event.Listener):  # type: ignore[misc]
        dispatchers: list[Any] = []
        announced = False

        def on_start(self, started: Any) -> None:
            if not self.announced and started.data["dispatcher"] in self.dispatchers:
                self.announced = True
                print(NOTICE, file=sys.stderr, flush=True)

        def on_end(self, ended: Any) -> None:
            pass

    announcer = Announcer()
    event.register("numba:compile", announcer)
    return announcer
