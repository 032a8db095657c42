"""Check that parsed JSON has the shape that a TypedDict declares. Blender bundles no library for this."""

import json
import math
from collections.abc import Callable
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NewType,
    NotRequired,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from .errors import InputError

# A plain `int` must fit a double exactly, so that no arithmetic on it overflows. This one may have any size.
BigInt = NewType("BigInt", int)
Validator = Callable[[Any], None]


class ShapeError(InputError):
    """A value is missing or has the wrong form. Its text finishes the sentence "it …"."""

    def __init__(self, *, missing: bool = False) -> None:
        super().__init__()
        self.missing = missing
        self.path: list[str] = []

    def __str__(self) -> str:
        path = "".join(self.path).lstrip(".")
        return f"has no {path}" if self.missing else f"has a wrong value at {path}" if path else "has the wrong form"

    def inside(self, step: str) -> "ShapeError":
        self.path.insert(0, step)
        return self


_SCALARS: dict[Any, Callable[[Any], bool]] = {
    Any: lambda value: True,
    NoneType: lambda value: value is None,
    bool: lambda value: type(value) is bool,
    str: lambda value: type(value) is str,
    BigInt: lambda value: type(value) is int,
    int: lambda value: type(value) is int and abs(value) <= 2**53,
    float: lambda value: math.isfinite(value) if type(value) is float else type(value) is int and abs(value) <= 2**53,
}


def validate(value: Any, kind: Any) -> None:
    """Raise ShapeError unless the value is of this type. Keys that a TypedDict does not declare are allowed.

    `Annotated[list[X], 4]` is a list of exactly four values.
    """
    _validator(kind)(value)


def require_portable(value: Any) -> None:
    """Raise ShapeError for what Python's parser accepts and other programs do not: NaN, infinity, a lone surrogate."""
    error = ShapeError()
    try:
        if _is_portable(value):
            return
        while isinstance(value, dict | list) and not _is_portable(value):
            inner = value.items() if isinstance(value, dict) else enumerate(value)
            key, value = next(pair for pair in inner if not _is_portable(pair))
            error.path.append(f".{key}" if str(key).isidentifier() else f"[{key!a}]")
    except RecursionError:
        pass
    raise error


def _is_portable(value: Any) -> bool:
    try:
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except ValueError:
        return False
    return True


@cache
def _validator(kind: Any) -> Validator:
    origin, arguments = get_origin(kind), get_args(kind)
    if is_typeddict(kind):
        return _typed_dict(kind)
    if origin is Annotated:
        return _list(get_args(arguments[0])[0], arguments[1])
    if origin is list:
        return _list(arguments[0], None)
    if origin is dict:
        return _dict(arguments[1])
    if origin in (Union, UnionType):
        return _union(arguments)
    return _scalar((lambda value: value in arguments) if origin is Literal else _SCALARS[kind])


def _scalar(fits: Callable[[Any], bool]) -> Validator:
    def check(value: Any) -> None:
        if not fits(value):
            raise ShapeError

    return check


def _typed_dict(kind: Any) -> Validator:
    fields = []
    for key, hint in get_type_hints(kind, include_extras=True).items():
        is_wrapped = get_origin(hint) is NotRequired
        fields.append((key, _validator(get_args(hint)[0] if is_wrapped else hint), key in kind.__required_keys__))

    def check(value: Any) -> None:
        if type(value) is not dict:
            raise ShapeError
        for key, inner, required in fields:
            try:
                if key in value:
                    inner(value[key])
                elif required:
                    raise ShapeError(missing=True)
            except ShapeError as error:
                raise error.inside(f".{key}") from None

    return check


def _list(kind: Any, length: int | None) -> Validator:
    inner = _validator(kind)

    def check(value: Any) -> None:
        if type(value) is not list or length not in (None, len(value)):
            raise ShapeError
        for index, each in enumerate(value):
            try:
                inner(each)
            except ShapeError as error:
                raise error.inside(f"[{index}]") from None

    return check


def _dict(kind: Any) -> Validator:
    inner = _validator(kind)

    def check(value: Any) -> None:
        if type(value) is not dict:
            raise ShapeError
        for key, each in value.items():
            try:
                inner(each)
            except ShapeError as error:
                raise error.inside(f"[{key!a}]") from None

    return check


def _union(kinds: tuple[Any, ...]) -> Validator:
    choices = [_validator(kind) for kind in kinds]

    def check(value: Any) -> None:
        errors = []
        for choice in choices:
            try:
                return choice(value)
            except ShapeError as error:
                errors.append(error)
        # The choice that fitted for longest is the one that was meant.
        raise max(errors, key=lambda error: len(error.path))

    return check
