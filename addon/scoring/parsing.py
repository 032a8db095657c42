"""Find the answer and the annotation in a model's reply, in time linear in its length."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

MAX_REPLY_LENGTH = 1_000_000
MAX_PYTHON_LENGTH = 100_000
# Python takes quadratic time over the fields of an f-string.
MAX_PYTHON_BRACES = 100
MAX_OBJECTS_TRIED = 1000

_SOURCE_NAME = "<scenetally reply>"
# Python warns of odd escapes and numbers in what it parses. `catch_warnings` is unsafe in a trainer's threads.
warnings.filterwarnings("ignore", module=_SOURCE_NAME)

_END_OF_REASONING = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
_TAGGED = re.compile(r"<answer>\s*+([^<]+)</answer>", re.IGNORECASE)
_KEY = re.compile(r"""["'](?:answer|annotation)["']\s*:""")

# These patterns match the reversed text. Quotes start a string only where a key or value can stand, so a stray quote
# is harmless.
_ESCAPED = r"\\(?:\\\\)*(?!\\)"
_STRING = "|".join(rf"{q}(?!{_ESCAPED})[^{q}\n]*(?:{q}(?={_ESCAPED})[^{q}\n]*)*{q}" for q in "\"'")
_BRACE_OR_STRING = re.compile(rf"[{{}}]|(?<=[,:\]}}])\s*(?:{_STRING})(?=\s*[{{\[,:])")


@dataclass(frozen=True)
class Reply:
    answer: int | float | None
    annotation: Any
    final_keys: frozenset[Any]
    """The keys of the JSON object that ends the reply. It is empty if the reply ends in another way."""


def read_reply(text: str) -> Reply:
    text = text.rstrip()[-MAX_REPLY_LENGTH:]
    found, start, end = _last_object(text)
    reasoning = _last_match(_END_OF_REASONING, text)
    # The closing tag is ignored if nothing follows it, or if it is only quoted inside the JSON object.
    if reasoning and reasoning.end() < len(text) and not start < reasoning.start() < end:
        text = text[reasoning.end() :]
        found, start, end = _last_object(text)
    tagged = _last_match(_TAGGED, text)
    is_outranked = "answer" in found and tagged and tagged.start() < end
    answer = tagged[1] if tagged and not is_outranked else found.get("answer", text)
    is_final = text[end:].lstrip() in ("", "```")
    return Reply(as_number(decoded(answer)), found.get("annotation"), frozenset(found if is_final else ()))


def decoded(value: Any) -> Any:
    """Parse text as JSON or as a Python literal, giving None if it is neither. Other values are returned unchanged."""
    if not isinstance(value, str):
        return value
    text = value.strip()
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        if len(text) > MAX_PYTHON_LENGTH or text.count("{") > MAX_PYTHON_BRACES:
            return None
    try:
        return ast.literal_eval(ast.parse(text, _SOURCE_NAME, "eval"))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError, OverflowError):
        return None


def as_number(value: Any) -> int | float | None:
    """Return the value if it is a number that a float can hold, or else None. A bool is not a number here."""
    return value if type(value) in (int, float) and abs(value) < 1e308 else None


def _last_object(text: str) -> tuple[dict[Any, Any], int, int]:
    """Find the last outermost JSON object that has an answer or an annotation. Return it with its start and end."""
    likely = (span for span in _outermost_braces(text) if _KEY.search(text, *span))
    for start, end in islice(likely, MAX_OBJECTS_TRIED):
        value = decoded(text[start:end])
        if isinstance(value, dict) and ("answer" in value or "annotation" in value):
            return value, start, end
    return {}, 0, 0


def _outermost_braces(text: str) -> Iterator[tuple[int, int]]:
    """Yield the span of each outermost pair of braces, from the last to the first.

    The text is read backwards, so that a stray brace or quote in the reasoning cannot hide what follows it.
    """
    backwards, position = text[::-1], 0
    ends: list[int] = []
    enclosed: list[tuple[int, int]] = []
    while True:
        if not ends and (position := backwards.find("}", position)) < 0:
            return
        token = _BRACE_OR_STRING.search(backwards, position)
        if not token:
            # A closing brace has no opening one, so the spans that seemed to be inside it are outermost.
            yield from enclosed
            return
        position = token.end()
        if token[0] == "}":
            ends.append(len(text) - token.start())
        elif token[0] == "{":
            end = ends.pop()
            while enclosed and enclosed[-1][1] < end:
                enclosed.pop()
            if ends:
                enclosed.append((len(text) - position, end))
            else:
                yield len(text) - position, end


def _last_match(pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
    return max(pattern.finditer(text), key=re.Match.start, default=None)
