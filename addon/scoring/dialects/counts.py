"""Read the count that a reply states, in any ordinary form. A reply that hedges between numbers has none."""

import re
from dataclasses import dataclass

# Only the end of a longer reply is searched. Its boxes and points are not counted in this.
MAX_PROSE_LENGTH = 20_000

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())}
_WORDS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_DIGIT_WORD = "|".join(_SMALL.split()[1:10])
_BELOW_100 = rf"(?:(?:{_TENS.replace(' ', '|')})(?:[- ](?:{_DIGIT_WORD}))?|{_SMALL.replace(' ', '|')})\b"
_SPELT = re.compile(rf"\b(?:(?:a|{_DIGIT_WORD}) hundred(?: (?:and )?{_BELOW_100})?|{_BELOW_100})")
_PRONOUN = re.compile(
    r"\b(?:each|every|the|this|that|which|no|any|another|other|last|first|next)\s+one\b"
    r"|\bone\s+(?:another|by\s+one|at\s+a\s+time)\b"
)
# Numbers that count nothing: colour codes, the names of rows, and "six-sided".
_NO_COUNT = re.compile(
    r"#[0-9a-f]{6}\b|\b(?:row|column|step|layer|image) #?\d++"
    r"|\b\d++-(?=[a-z])|\b\d++ ?%"
)
_LISTED = re.compile(r"^[ \t*]*+\d++[.)](?=[ \t]|$)", re.MULTILINE)
_DECORATION = re.compile(r"[*`$]|\\[()\[\],;!]|\\(?:text|mathrm|mathbf|textbf)\s*+\{([^{}]*+)\}")
_NUMBER = re.compile(
    r"(?<![\w.])(?:(?<![\d)] )-)?(?:\d{1,3}(?:,\d{3})++(?!\d)|\d{1,15}+)(?:\.\d{1,15}+)?(?!\w)", re.ASCII
)

_STATEMENT = re.compile(
    r"""["'](?:final[_ ])?(?:answer|count|total|total[_ ]count|number)["']\s*+:\s*+(\[[^]]*+\]|"[^"]*+"|[^,}\n]*+)"""
    r"|\\boxed\s*+\{([^{}]*+)\}|<(?:answer|count)>([^<]*+)</(?:answer|count)>|<\|begin_of_box\|>([^<]*+)<\|end_of_box\|>"
    r"|\b(?:answer|final(?: count)?)(?:\s*+[:=]|\s++is\b:?|(?=\n))\s*+((?:(?!answer|final|\\boxed|\. )[^\n<{])*+)"
)
_DOUBT = r"(?:or|maybe|perhaps|possibly|probably|(?:it )?(?:could|might|may) (?:also )?be)"
_BETWEEN_GUESSES = re.compile(rf"[\s,;/.]*+(?:(?:{_DOUBT}|and)[\s,]*+)*+")
_OTHER_GUESS = re.compile(rf"[\s,;.(]*+(?:(?:but )?{_DOUBT}[\s,]*+)++(?:even |there are )?\d")
_HEDGE = re.compile(
    rf"\d(?:\s*+[a-z-]++){{0,3}}?[\s,;.(]*+(?:\b(?:but )?{_DOUBT}[\s,]++)++(?:even |there are )?\d"
    r"|\d\s*+(?:to|[-–—~/]|\.\.|±)\s*+\d++(?![\d\s+-]*+=)|\bbetween \d++ and \d"
    r"|\b(?:at least|at most|(?:more|less|fewer) than|up to|over) \d|\d\+(?!\s*+\d)|\d or (?:more|fewer|less)"
)
_CONCLUSION = re.compile(
    r"(?:=|\btotal(?:l?ing| of| is|s| count is|(?: count)?:)?"
    r"|\b(?:count|number|difference|sum|result)(?: of [^.\d\n]{1,80}?)?(?: is|:))\s*+@"
    r"|@(?=[^.\d\n]{0,60}?\b(?:in total|in all|altogether))"
    r"|\b(?:so|therefore|thus|in total|altogether|overall|actually)\b[^.\d\n]{0,60}?@(?![^.\d\n]{0,60}\d)".replace(
        "@", r"(\d[\d,]*+)"
    )
)
_LEAD = re.compile(r"\b(?:there (?:are|is|would be|will be)|i (?:can )?(?:count|see))\s++(?:[a-z]++ )?(\d[\d,]*+)")
# Numbers that are not offered as the answer.
_ASIDE = re.compile(
    r"\b\d++ (?:rows?|columns?|layers?|belts?|colou?rs)\b(?: of \d++)?|\b\d++ (?:per|in each|each)\b|\bnot \d++"
)
_WHOLE_FIRST = re.compile(r"\D*+\d++ [a-z](?:(?! and )\D)*+\d")
_ONE_OF_SEVERAL = re.compile(r"\d(?:,\s*+\d{1,2}\b|\s[^.\d]{0,40}\band \d| and \d)")
_NOTHING = re.compile(
    r"^\W*+none\b|\bthere (?:are|is|would be) (?:no|none)\b|\b(?:see|shows?|contains?) no\b"
    r"|(?:not|n't) (?:see )?any\b"
)
_REFUSAL = re.compile(r"\bno (?:image|picture|way)\b|\bany (?:image|picture)\b")


@dataclass(frozen=True)
class Count:
    value: int | float | None
    # True also where the numbers that the reply gives do not settle on one.
    is_stated: bool = True


_UNSTATED, _UNSETTLED = Count(None, is_stated=False), Count(None)


def read_count(prose: str) -> Count:
    """Read the last answer that is marked as one, or else the number that the sentences settle on."""
    text = _in_digits(prose[-MAX_PROSE_LENGTH:])
    statements = [(match, _settled(match[match.lastindex or 0])) for match in _STATEMENT.finditer(text)]
    statements = [(match, count) for match, count in statements if count.is_stated]
    if not statements:
        return _settled(text)
    last, count = statements[-1]
    if _OTHER_GUESS.match(text, last.end()):
        return _UNSETTLED
    if len(statements) > 1:
        before, earlier = statements[-2]
        gap = text[before.end() : last.start()]
        # Two keys of one JSON object, such as "count" and "answer", are not two guesses.
        is_one_object = before[1] and last[1] and "}" not in gap
        if earlier != count and not is_one_object and _BETWEEN_GUESSES.fullmatch(gap.strip("{}")):
            return _UNSETTLED
    return count


def _in_digits(prose: str) -> str:
    def value(match: re.Match[str]) -> str:
        total = 0
        for word in re.split("[- ]", match[0]):
            total = max(total, 1) * 100 if word == "hundred" else total + _WORDS.get(word, 0)
        return str(total)

    text = _DECORATION.sub(lambda match: match[1] or "", prose.lower().replace("−", "-").replace("\xa0", " "))
    # One line that starts "6. " is an answer. Several are a numbered list.
    if len(_LISTED.findall(text)) > 1:
        text = _LISTED.sub(" ", text)
    return _NO_COUNT.sub(" ", _SPELT.sub(value, _PRONOUN.sub(" ", text)))


def _settled(text: str) -> Count:
    text = _ASIDE.sub(" ", text)
    numbers = [_value(each) for each in _NUMBER.findall(text)]
    if not numbers:
        return Count(0) if _NOTHING.search(text) and not _REFUSAL.search(text) else _UNSTATED
    conclusion = max(_CONCLUSION.finditer(text), key=re.Match.end, default=None)
    start = conclusion.start(conclusion.lastindex or 0) if conclusion else 0
    # Doubts on the way do not matter, once the reply has come to a conclusion.
    if any(hedge.end() > start for hedge in _HEDGE.finditer(text)):
        return _UNSETTLED
    if len(set(numbers)) == 1:
        return Count(numbers[0])
    if conclusion:
        return Count(_number_at(text, start))
    leads = [_number_at(text, match.start(1)) for match in _LEAD.finditer(text)]
    # A whole and its parts, as in "7 bolts: 3 on the left and 4 on the right".
    if numbers[0] == sum(numbers[1:]) and _WHOLE_FIRST.match(text):
        return Count(numbers[0])
    is_only_lead = len(set(leads)) == 1 and not _ONE_OF_SEVERAL.search(text)
    return Count(leads[0]) if is_only_lead else _UNSETTLED


def _number_at(text: str, start: int) -> int | float | None:
    number = _NUMBER.match(text, start)
    return _value(number[0]) if number else None


def _value(spelt: str) -> int | float:
    value = float(spelt.replace(",", "")[:300])
    return int(value) if value.is_integer() else value
