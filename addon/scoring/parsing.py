"""Find the final part of a reply, and the JSON object that the `trace` dialect asks for, in linear time."""

import ast
import json
import re
import warnings
from collections.abc import Iterable, Iterator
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

_START_OF_REASONING = re.compile(r"<think(?:ing)?>", re.IGNORECASE)
_END_OF_REASONING = re.compile(r"</think(?:ing)?>", re.IGNORECASE)
_TAGGED = re.compile(r"<answer>\s*+([^<]+)</answer>", re.IGNORECASE)
_KEY = re.compile(r"""["'](?:answer|annotation)["']\s*:""")
# The prompts' examples, however they are spaced. A bare {"answer": 2} is a real reply, so that one needs its lead-in.
_LEAD_IN = r"example\s++of\s++the\s++format[\s:*`]*+(?:json)?"
_EXAMPLE_MARKS = (
    r'(?: \{ "\w+" : )?(?: \[){2,3} 10 , 20 (?:\] , \[|,) 50 , 70[]\s,]++(?:"\w+" :)?[\[\s]++'
    r"90 , 30 (?:\] , \[|,) 140 , 80[]}\s]++"
)
_EXAMPLE = re.compile(
    (
        rf'{_LEAD_IN} \{{ "answer" : 2 \}}|(?:{_LEAD_IN} )?\{{ (?:"annotation" :{_EXAMPLE_MARKS}|'
        r'"points" : \[ \[ 30 , 45 \] , \[ 115 , 55 \] \] ), "answer" : 2 \}'
    ).replace(" ", r"\s*+"),
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.?])\s+|\n")
# A shorter sentence of a prompt could be a reply in its own right.
_SHORTEST_ECHO = 12

# These patterns match the reversed text. Quotes start a string only where a key or value can stand, so a stray quote
# is harmless.
_ESCAPED = r"\\(?:\\\\)*(?!\\)"
_STRING = "|".join(rf"{q}(?!{_ESCAPED})[^{q}\n]*(?:{q}(?={_ESCAPED})[^{q}\n]*)*{q}" for q in "\"'")
_BRACE_OR_STRING = re.compile(rf"[{{}}]|(?<=[,:\]}}])\s*(?:{_STRING})(?=\s*[{{\[,:])")


@dataclass(frozen=True)
class Reply:
    answer: int | float | None
    annotation: Any
    points: Any
    final_keys: frozenset[Any]
    """The keys of the JSON object that ends the reply. It is empty if the reply ends in another way."""


def final_part(text: str, prompts: Iterable[str] = ()) -> str:
    """Cut a reply down to what the model has settled on: without its reasoning, or any echo of these prompts."""
    text = _EXAMPLE.sub("", text.rstrip()[-MAX_REPLY_LENGTH:])
    for prompt in prompts:
        for sentence in _SENTENCE_END.split(prompt):
            if len(sentence) >= _SHORTEST_ECHO:
                text = text.replace(sentence, "")
    text = text.rstrip()
    if not (_START_OF_REASONING.search(text) or _END_OF_REASONING.search(text)):
        return text
    _, start, end = _last_object(text)
    # A tag is ignored if it is only quoted inside the JSON object, and so is a closing one that nothing follows.
    opened, closed = (
        [tag for tag in pattern.finditer(text) if not start < tag.start() < end]
        for pattern in (_START_OF_REASONING, _END_OF_REASONING)
    )
    after = closed[-1].end() if closed else 0
    unfinished = next((tag.start() for tag in opened if tag.start() >= after), len(text))
    return text[after if after < len(text) else 0 : unfinished].rstrip()


def read_reply(text: str) -> Reply:
    """Read the final part of a reply in the `trace` dialect."""
    found, _, end = _last_object(text)
    tagged = _last_match(_TAGGED, text)
    is_outranked = "answer" in found and tagged and tagged.start() < end
    answer = tagged[1] if tagged and not is_outranked else found.get("answer", text)
    is_final = text[end:].lstrip() in ("", "```")
    annotation, final_keys = found.get("annotation"), frozenset(found if is_final else ())
    return Reply(as_number(decoded(answer)), annotation, found.get("points", annotation), final_keys)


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
