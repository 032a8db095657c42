"""The fast reader for rows that hold only plain numbers."""

import numpy as np

from ...geometry.arrays import Floats
from ..cuboids import batches
from .numbers import shows_decimal_mark
from .text import Lines

_MAX_EXPONENT = 22  # the largest power of ten that a float holds exactly
_POWERS_OF_TEN = np.array([float(10**exponent) for exponent in range(_MAX_EXPONENT + 1)])


def read_plain(lines: Lines, delimiter: str, width: int) -> Floats | None:
    """Parse plain rows into (width, N) values. Return None if any line needs the slower reader, which finds faults."""
    sample = lines[:1000].block().decode()
    mark = "," if delimiter != "," and "," in sample else "."
    if not lines or ((delimiter not in ", " or mark == ",") and not shows_decimal_mark(sample, mark)):
        return None
    table = np.empty((width, len(lines)))
    for batch in batches(len(lines)):
        values = _as_integers(lines[batch], delimiter, mark, width)
        if values is None and mark == ".":
            values = _as_floats(lines[batch], delimiter, width)
        if values is None:
            return None
        table[:, batch] = values.T
    return table


def _as_floats(lines: Lines, delimiter: str, width: int) -> Floats | None:
    if not lines[0].strip():
        return None
    try:
        values = np.loadtxt(list(lines), delimiter=delimiter.strip(" ") or None, comments=None, ndmin=2)
    except (ValueError, TypeError):
        return None
    return values if values.shape == (len(lines), width) and np.isfinite(values).all() else None


def _as_integers(lines: Lines, delimiter: str, mark: str, width: int) -> Floats | None:
    """Read -1.25e3 as -125 and 3, and scale afterwards: numpy reads integers ten times as fast as floats."""
    text = lines.block().replace(b"E", b"e")
    characters = np.frombuffer(text, np.uint8)
    is_sign = (characters == ord("-")) | (characters == ord("+"))
    # Every character but a digit or a sign is a stop; all stops but the decimal marks end an integer.
    stops = np.flatnonzero((characters - np.uint8(ord("0")) > 9) & ~is_sign)
    kinds = characters[stops]
    if not delimiter.isascii() or kinds.tobytes().translate(None, f"e\n{mark}{delimiter}".encode()):
        return None
    is_mark = kinds == ord(mark)
    end_stops = np.flatnonzero(~is_mark)
    before = end_stops - 1
    ends, has_mark = stops[end_stops], is_mark[before]
    starts = np.concatenate([[0], ends[:-1] + 1])
    signed = is_sign[starts]
    well_formed = (
        np.count_nonzero(has_mark) == np.count_nonzero(is_mark)
        and np.count_nonzero(signed) == np.count_nonzero(is_sign)
        and (ends - starts - has_mark - signed).min() > 0
    )
    if not well_formed:
        return None

    to_spaces = bytes.maketrans(f"e\n{delimiter}".encode(), b"   ")
    integers = np.fromstring(text.translate(to_spaces, mark.encode()), np.int64, sep=" ")
    # An integer that is too long for 64 bits is read as the largest one.
    if len(integers) != len(ends) or max(int(integers.max()), -int(integers.min())) >= 10**18:
        return None
    decimals, enders = (ends - stops[before] - 1) * has_mark, kinds[end_stops]
    if b"e" in text:
        mantissas = np.flatnonzero(enders == ord("e"))
        if has_mark[mantissas + 1].any() or np.any(enders[mantissas + 1] == ord("e")):
            return None
        decimals[mantissas] -= integers[mantissas + 1]
        enders[mantissas] = enders[mantissas + 1]
        kept = np.ones(len(integers), bool)
        kept[mantissas + 1] = False
        integers, decimals, enders = integers[kept], decimals[kept], enders[kept]
    if len(integers) != width * len(lines) or np.any(enders[width - 1 :: width] != ord("\n")):
        return None
    if decimals.min() < -_MAX_EXPONENT or decimals.max() > _MAX_EXPONENT:
        return None
    values: Floats = integers / _POWERS_OF_TEN[np.maximum(decimals, 0)]
    if decimals.min() < 0:
        values *= _POWERS_OF_TEN[np.maximum(-decimals, 0)]
    return values.reshape(-1, width)
