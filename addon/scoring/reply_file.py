"""Read a file of replies."""

import codecs
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError

_EXAMPLE = '{"instance_id": "...", "response": "..."}'
# An indented array has only its bracket on the first line.
_ARRAY = re.compile(r'\s*\[\s*(?:[{"\]]|$)')


def replies_in(path: Path) -> Iterator[tuple[str, str]]:
    """Yield each line's instance id and response."""
    try:
        with path.open("rb") as file:
            is_utf16 = file.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
            # Ids and numbers are ASCII, so a byte of another encoding in the reasoning changes no score.
            with io.TextIOWrapper(file, "utf-16" if is_utf16 else "utf-8", errors="replace") as lines:
                for number, line in enumerate(lines, 1):
                    if text := line.lstrip("\ufeff").rstrip():
                        yield _entry(text, f"{path}, line {number}")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error


def _entry(line: str, place: str) -> tuple[str, str]:
    if _ARRAY.match(line):
        raise InputError(f"{place} starts a JSON array. Write one object a line, with no array around them: {_EXAMPLE}")
    try:
        entry = json.loads(line)
    except (ValueError, RecursionError) as error:
        column = f", column {error.colno}" if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"{place}{column} is not valid JSON. Each line is one object: {_EXAMPLE}") from error
    if not isinstance(entry, dict):
        raise InputError(f"{place} is not a JSON object. Each line is one object: {_EXAMPLE}")
    for key in ("instance_id", "response"):
        if key not in entry:
            raise InputError(f'{place} has no "{key}". Each line is one object: {_EXAMPLE}')
    instance_id, response = entry["instance_id"], entry["response"]
    if not isinstance(instance_id, str):
        raise InputError(f'{place}: "instance_id" must be a string, as in records.jsonl.')
    if not isinstance(response, str | None):
        raise InputError(f'{place}: "response" must be the model\'s text as a string, or null.')
    return instance_id, response or ""
