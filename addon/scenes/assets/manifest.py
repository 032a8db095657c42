"""Read and edit `assets.toml`, the file in which users describe a library's assets."""

import json
import re
import tomllib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from ...errors import InputError, unknown_name
from ..palette import COLORS
from .asset import AUTO, NO_COLOR, Entry
from .model import HASH_LENGTH, UP_TURNS
from .names import LONGEST_NAME, as_name

MANIFEST_FILE = "assets.toml"
FORMAT = 1
SMALLEST, LARGEST = 0.004, 5.0
HEADER = f"""\
# A Scene Tally library. Edit this file to describe your assets; `scenetally assets list` checks it.
#
# noun, plural   what questions call it. Assets that share a noun are counted together.
# size           its longest side, in metres.
# up, turn       which of its axes points up (+z, -y, ...), and a turn about the vertical in degrees.
# color          auto, none, or one of the ten named colours.
# repaint, pile, stack   set one to false to forbid that use.
# credit         the line that a dataset gives its maker.
#
# Nouns that could be confused are kept out of each other's questions by a table such as this:
# [[look_alikes]]
# nouns = ["mug", "beaker"]
# difference = "A mug has a handle, and a beaker has none."   # optional: lets piles mix them

format = {FORMAT}
"""


@dataclass(frozen=True)
class LookAlikes:
    nouns: tuple[str, ...]
    # A sentence that tells them apart. With one, a pile may mix them.
    difference: str = ""


@dataclass(frozen=True)
class MapEntry:
    """An environment map's table in the manifest."""

    image: str
    credit: str = ""
    source: str = ""


@dataclass(frozen=True)
class Manifest:
    assets: dict[str, Entry] = field(default_factory=dict)
    look_alikes: tuple[LookAlikes, ...] = ()
    environments: dict[str, MapEntry] = field(default_factory=dict)
    # Only in a dataset's copy: see `Library`.
    left_out: tuple[str, ...] = ()


def is_noun(value: Any) -> bool:
    words = isinstance(value, str) and value.isprintable() and value == value.strip() and len(value) <= LONGEST_NAME
    return words and as_name(value) not in ("", AUTO, *COLORS)


def _is_number(value: Any, low: float, high: float) -> bool:
    return type(value) in (int, float) and low <= value <= high


# For each key: a test of its value, and what the value must be.
Rule = tuple[Callable[[Any], Any], str]
_TEXT: Rule = lambda value: isinstance(value, str), "text in quotes"
_SWITCH: Rule = lambda value: isinstance(value, bool), "true or false"
_HASH: Rule = (
    lambda value: isinstance(value, str) and re.fullmatch(f"[0-9a-f]{{{HASH_LENGTH}}}", value),
    "the code that `assets add` wrote",
)
NOUN_RULE = f'up to {LONGEST_NAME} characters that name a thing and not a colour, such as "rubber duck"'
_ASSET_KEYS: dict[str, Rule] = {
    "model": _HASH,
    "noun": (is_noun, NOUN_RULE),
    "plural": (lambda value: value == "" or is_noun(value), NOUN_RULE),
    "size": (lambda value: _is_number(value, SMALLEST, LARGEST), f"a length in metres, {SMALLEST} to {LARGEST:g}"),
    "up": (lambda value: value in list(UP_TURNS), f"one of {', '.join(UP_TURNS)}"),
    "turn": (lambda value: _is_number(value, -360, 360), "an angle in degrees, -360 to 360"),
    "color": (lambda value: value in (AUTO, NO_COLOR, *COLORS), f"one of {', '.join((AUTO, NO_COLOR, *COLORS))}"),
    **dict.fromkeys(("repaint", "pile", "stack"), _SWITCH),
    **dict.fromkeys(("credit", "source"), _TEXT),
}
_MAP_KEYS = {"image": _HASH, "credit": _TEXT, "source": _TEXT}
_SET_KEYS: dict[str, Rule] = {
    "nouns": (
        lambda value: isinstance(value, list) and len(value) > 1 and all(isinstance(each, str) for each in value),
        'a list of two or more, such as ["mug", "beaker"]',
    ),
    "difference": _TEXT,
}
_TOP_KEYS: dict[str, Rule] = {
    "format": (lambda value: value == FORMAT, f"{FORMAT} in this Scene Tally"),
    "assets": (lambda value: isinstance(value, dict), "tables such as [assets.duck]"),
    "environments": (lambda value: isinstance(value, dict), "tables such as [environments.studio]"),
    "left_out": (lambda value: isinstance(value, list), "a list of names"),
    "look_alikes": (lambda value: isinstance(value, list), "written with double brackets, as [[look_alikes]]"),
}

# The path to a table, such as ("assets", "duck") or ("look_alikes", 0).
Table = tuple[str | int, ...]


def parse_manifest(text: str, file: str) -> Manifest:
    """Parse a manifest, or refuse it with the `file`, the line and the cause."""
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        match = re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", str(error))
        place = f"line {match[2]}, column {match[3]}" if match else f"line {len(text.splitlines())}"
        raise InputError(f"{file}, {place}: this is not TOML: {match[1] if match else error}.") from error

    def refuse(table: Table, key: str, cause: object) -> InputError:
        lines = _lines(text)
        line = lines.get((*table, key)) or lines.get(table)
        return InputError(f"{file}{f', line {line}' if line else ''}: {cause}")

    def checked(table: Table, values: Any, rules: Mapping[str, Rule], *required: str) -> dict[str, Any]:
        if not isinstance(values, dict):
            raise refuse(table, "", f"{table[-1]} must be a table of keys.")
        if table and isinstance(name := table[-1], str) and (name != as_name(name) or name in ("", AUTO)):
            raise refuse(table, "", f"{name!r} is no name for an asset. Use lower-case words with underscores.")
        for key, value in values.items():
            if key not in rules:
                raise refuse(table, key, unknown_name("key", key, rules))
            if not rules[key][0](value):
                raise refuse(table, key, f"{key} is {rules[key][1]}, not {value!r}.")
        for key in required:
            if key not in values:
                raise refuse(table, "", f"this table has no {key}.")
        return {key: float(value) if type(value) is int else value for key, value in values.items()}

    checked((), data, _TOP_KEYS)
    assets = {
        name: Entry(**checked(("assets", name), values, _ASSET_KEYS, "model", "noun"))
        for name, values in sorted(data.get("assets", {}).items())
    }
    spellings: dict[tuple[str, str], str] = {}
    for name, entry in assets.items():
        for key, value in (("noun", entry.noun), ("plural", entry.plural)):
            if value and (other := spellings.setdefault((key, as_name(entry.noun)), value)) != value:
                raise refuse(("assets", name), key, f"the {key} is {value!r} here, and {other!r} for another asset.")
    nouns = {name: entry.noun for name, entry in assets.items()} | {as_name(e.noun): e.noun for e in assets.values()}
    sets = []
    for number, values in enumerate(data.get("look_alikes", ())):
        table = "look_alikes", number
        own = checked(table, values, _SET_KEYS, "nouns")
        if unknown := [each for each in own["nouns"] if as_name(each) not in nouns]:
            raise refuse(table, "nouns", unknown_name("noun", unknown[0], dict.fromkeys(nouns.values())))
        members = tuple(sorted({nouns[as_name(each)] for each in own["nouns"]}))
        # Two assets may share a noun.
        if len(members) > 1:
            sets.append(LookAlikes(members, " ".join(own.get("difference", "").split())))
    maps = {
        name: MapEntry(**checked(("environments", name), values, _MAP_KEYS, "image"))
        for name, values in sorted(data.get("environments", {}).items())
    }
    return Manifest(assets, tuple(sets), maps, tuple(map(str, data.get("left_out", ()))))


def spell_table(header: str, values: Mapping[str, Any]) -> str:
    return f"\n{header}\n" + "".join(spell_value(key, value) for key, value in values.items())


def header_of(kind: str, name: str) -> str:
    return f"[{kind}.{name if name.isascii() else json.dumps(name, ensure_ascii=False)}]"


def with_values(text: str, kind: str, name: str, values: Mapping[str, Any]) -> str:
    """Set some keys of a table, or add the table. Every other line, and so every comment, stays as it is."""
    if (kind, name) not in _lines(text):
        return text.removesuffix("\n") + "\n" + spell_table(header_of(kind, name), values)
    for key, value in values.items():
        places, lines = _lines(text), [line + "\n" for line in text.removesuffix("\n").split("\n")]
        if number := places.get((kind, name, key)):
            end = _statement_end(lines, number - 1)
            comment = re.search(r"\s+#[^\"']*$", lines[end - 1].rstrip())
            lines[number - 1 : end] = [spell_value(key, value).rstrip() + (comment[0] if comment else "") + "\n"]
        else:
            lines.insert(places[kind, name], spell_value(key, value))
        text = "".join(lines)
    return text


def spell_value(key: str, value: Any) -> str:
    # JSON spells these values as TOML does, except for one control character.
    return f"{key} = {json.dumps(value, ensure_ascii=False)}\n".replace("\x7f", "\\u007f")


def _lines(text: str) -> dict[Table, int]:
    """Find the line of each table and key, which tomllib does not tell."""
    lines: dict[Table, int] = {}
    table: Table = ()
    sets, end, all_lines = 0, 0, [line + "\n" for line in text.split("\n")]
    while end < len(all_lines):
        number, line, end = end + 1, all_lines[end].rstrip(), _statement_end(all_lines, end)
        if header := re.fullmatch(r"\s*(\[\[?)([^\[\]]+)\]\]?\s*(#.*)?", line):
            table = tuple(part.strip().strip("\"'") for part in header[2].split("."))
            lines.setdefault(table[:1], number)
            if header[1] == "[[":
                table, sets = (*table, sets), sets + 1
            lines.setdefault(table, number)
        elif key := re.match(r"\s*[\"']?([\w-]+)[\"']?\s*=", line):
            lines.setdefault((*table, key[1]), number)
    return lines


def _statement_end(lines: Sequence[str], start: int) -> int:
    """Give the index after the statement that starts on a line. A text or a list may run over several."""
    if opening := re.match(r"""[^#=]*=\s*(\[|"{3}|'{3})""", lines[start]):
        closing = opening[1].replace("[", "]")
        for end in (index + 1 for index in range(start, len(lines)) if closing in lines[index]):
            with suppress(tomllib.TOMLDecodeError):
                tomllib.loads("".join(lines[start:end]))
                return end
    return start + 1
