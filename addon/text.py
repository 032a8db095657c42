"""Open a user's file as text."""

import io
import json
from pathlib import Path

from .errors import InputError


def open_text(
    path: Path, encoding: str = "", *, errors: str = "strict", newline: str | None = None
) -> io.TextIOWrapper:
    """Open a text file or a pipe for reading.

    With no `encoding`, it may be UTF-8, UTF-16 or UTF-32, with or without a byte-order mark. Opening can raise OSError,
    and reading UnicodeError.
    """
    file = path.open("rb")
    try:
        return io.TextIOWrapper(file, encoding or json.detect_encoding(file.peek(4)[:4]), errors, newline)
    except LookupError as error:
        file.close()
        raise InputError(f"Unknown encoding {encoding!r}. Use a name such as cp1250, shift_jis or gbk.") from error
