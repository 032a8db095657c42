"""An asset's name and noun, and which nouns could be confused."""

import re
import unicodedata

from ..nouns import plural
from ..objects import TYPE_LOOK_ALIKES

LONGEST_NAME = 60
# Words of a file's name that tell its versions apart, and are no part of its noun.
_VERSION_WORD = re.compile(r"\d+|[a-z]|small|medium|large|big|(low|high)?poly|low|high|lod|scan|final|copy|model|mesh")


def as_name(text: str) -> str:
    """Spell text as options take it: lower-case words, joined by underscores."""
    kept = (each if unicodedata.category(each)[0] in "LMN" else " " for each in unicodedata.normalize("NFC", text))
    return "_".join("".join(kept).lower().split())


def noun_from(stem: str) -> str:
    """Guess a noun from a file's name: `RubberDuck_02` gives "rubber duck", and `jar_A_small` gives "jar"."""
    words = as_name(re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=\d)", " ", stem)).split("_")
    while len(words) > 1 and _VERSION_WORD.fullmatch(words[-1]):
        words.pop()
    while len(words) > 1 and words[0].isdigit():
        del words[0]
    return " ".join(words)


def sound_alike(one: str, other: str) -> bool:
    """Whether two nouns may name one thing, as "jar" and "jam jar" do, or things of a built-in look-alike group."""
    first, second = as_name(one).split("_"), as_name(other).split("_")
    if set(first) <= set(second) or set(second) <= set(first):
        return True
    if {first[-1], plural(first[-1])} & {second[-1], plural(second[-1])}:
        return True
    names = [{"_".join(words), words[-1]} for words in (first, second)]
    return any(all(own.intersection(group) for own in names) for group in TYPE_LOOK_ALIKES)
