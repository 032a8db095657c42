"""The gallery's index.html. It holds the first shard of cards, and one small number a sample by which it filters.

The long lists stay text when a page is read back, so that adding a sample costs little however many it has.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from ..format.layers import LAYERS
from ..format.paths import FILES_A_FOLDER
from .card import Card
from .parts import SHARED, joined, script_value, viewer

SHARD_SIZE = 120
# The samples on a page, which is also how many share a script of masks. It divides SHARD_SIZE.
PAGE_SIZE = 24
SCRIPTS = ("sample.js", "numbers.js", "layers.js", "viewer.js", "filters.js", "browse.js")
FACETS = ("task", "variant", "level", "look", "occlusion", "distractors", "clutter", "size")


@dataclass
class Page:
    samples: int = 0
    # Each menu's choices.
    choices: dict[str, list[str | None]] = field(default_factory=lambda: {name: [] for name in FACETS})
    # The number of each kind of sample. A kind is an answer and a choice in each menu, such as "12,0,3".
    kinds: dict[str, int] = field(default_factory=dict)
    # Pieces of the list of each sample's kind, in which a comma follows each number.
    kind_of: list[str] = field(default_factory=list)
    layers: set[str] = field(default_factory=lambda: {"image", "mask"})
    first_shard: list[str] = field(default_factory=list)

    @classmethod
    def parse(cls, html: bytes, records_size: int) -> "Page | None":
        """Read a page back. Give None unless this release made it, from records of this size."""
        before, after = _template(records_size)
        if not (html.startswith(before) and html.endswith(after)):
            return None
        try:
            declarations = html[len(before) : -len(after)].decode().split(";\n")[:-1]
            data = dict(each.removeprefix("const ").split(" = ", 1) for each in declarations)
            choices, kinds, layers = (json.loads(data[name]) for name in ("FACETS", "KINDS", "LAYERS"))
            numbered, kind_of = dict(zip(kinds, range(len(kinds)), strict=True)), data["KIND_OF"][1:-1]
            return cls(
                kind_of.count(","), dict(choices), numbered, [kind_of], set(layers), split_cards(data["FIRST_SHARD"])
            )
        except (ValueError, KeyError):
            return None

    def count(self, cards: Sequence[Card]) -> None:
        """Enter more samples in the menus and the histogram."""
        self.samples += len(cards)
        self.layers.update(*(card["files"] for card in cards))
        self.kind_of.append("".join(f"{self.kinds.setdefault(self._kind(card), len(self.kinds))}," for card in cards))

    def html(self, records_size: int) -> bytes:
        values = {
            "FACETS": list(self.choices.items()),
            "KINDS": list(self.kinds),
            "LAYERS": [name for name in ("image", "mask", *LAYERS) if name in self.layers],
            "SHARD_SIZE": SHARD_SIZE,
            "PAGE_SIZE": PAGE_SIZE,
            "SHARDS_A_FOLDER": FILES_A_FOLDER,
        }
        texts = {name: script_value(value) for name, value in values.items()}
        texts |= {"KIND_OF": f"[{''.join(self.kind_of)}]", "FIRST_SHARD": joined_cards(self.first_shard)}
        before, after = _template(records_size)
        return before + "".join(f"const {name} = {text};\n" for name, text in texts.items()).encode() + after

    def _kind(self, card: Card) -> str:
        for name, choices in self.choices.items():
            if card[name] not in choices:
                choices.append(card[name])
        return ",".join(map(str, (card["answer"], *(each.index(card[name]) for name, each in self.choices.items()))))


def joined_cards(cards: Sequence[str]) -> str:
    """Spell a list with one card a line."""
    return "[\n" + "".join(f"{card},\n" for card in cards) + "]"


def split_cards(text: str) -> list[str]:
    return [line[:-1] for line in text.split("\n") if line.endswith(",")]


def _template(records_size: int) -> tuple[bytes, bytes]:
    """Give what stands before and after the data."""
    before, after = _assembled().split("/* DATA */")
    return f"{before}// Made from {records_size} bytes of records.\n".encode(), after.encode()


@cache
def _assembled() -> str:
    here = Path(__file__).parent
    page = joined(here / "page.html").replace("/* STYLE */", joined(SHARED / "base.css", here / "style.css"))
    notes = '<p id="pointed" role="status"></p><p id="unnumbered"></p>'
    layers = '<div class="layers" role="group" aria-label="Layer"></div><p id="legend"></p>'
    page = page.replace("/* VIEWER */", viewer("Labels", notes, layers))
    return page.replace("/* SCRIPT */", joined(SHARED / "dom.js", SHARED / "zoom.js", *map(here.joinpath, SCRIPTS)))
