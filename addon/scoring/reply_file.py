"""Read a file of replies."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from ..text import open_text

_EXAMPLE = '{"instance_id": "...", "response": "..."}'
# An indented array has only its bracket on the first line.
_ARRAY = re.compile(r'\s*\[\s*(?:[{"\]]|$)')


@dataclass(frozen=True)
class Entry:
    instance_id: str
    response: str
    cut_off: bool = False
    # The `model`, `mode` and `dialect` that `evaluate` writes beside a reply.
    settings: dict[str, str] = field(default_factory=dict)


def replies_in(path: Path) -> Iterator[Entry]:
    for number, line in enumerate(lines_of(path), 1):
        if text := line.rstrip():
            yield parse_entry(text, f"{path}, line {number}")


def lines_of(path: Path) -> Iterator[str]:
    try:
        # Ids and numbers are ASCII, so a byte of another encoding in the reasoning changes no score.
        with open_text(path, errors="replace") as lines:
            # Files that were joined have a byte-order mark each.
            yield from (line.lstrip("\ufeff") for line in lines)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error


def parse_entry(line: str, place: str) -> Entry:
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
    # Without a dialect, a key "mode" is another program's own.
    keys = ("model", "mode", "dialect") if "dialect" in entry else ("model",)
    settings = {key: _whole(entry[key]) for key in keys if isinstance(entry.get(key), str)}
    return Entry(_whole(instance_id), _whole(response or ""), entry.get("cut_off") is True, settings)


def _whole(text: str) -> str:
    """Replace lone surrogates, which no file can hold. A reply that was cut off in an emoji may end with one."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)
