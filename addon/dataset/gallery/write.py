"""Write the page and its shards in one pass over the records.

The page holds the first shard, and one small number a sample by which it filters. It loads other shards on demand.
"""

from collections import Counter
from itertools import count, islice
from pathlib import Path

from ...files import replacing, write_whole
from ..format.layers import LAYERS
from ..format.paths import FILES_A_FOLDER
from ..store.dataset import Dataset
from .card import Card, card_of
from .masks import COPIED, update_masks
from .parts import SHARED, joined, script_value, viewer

SHARD_SIZE = 120
# The samples on a page, which is also how many share a script of masks. It divides SHARD_SIZE.
PAGE_SIZE = 24
SCRIPTS = ("sample.js", "numbers.js", "layers.js", "viewer.js", "filters.js", "browse.js")
FACETS = ("task", "variant", "level", "look", "occlusion", "distractors", "clutter", "size")


def write_gallery(directory: Path) -> None:
    cards = map(card_of, Dataset.open(directory).records())
    before, after = _template().split("/* DATA */")
    places: dict[tuple[int, ...], int] = {}
    choices: dict[str, dict[str | None, int]] = {name: {} for name in FACETS}
    totals: Counter[int] = Counter()
    first_shard: list[Card] = []
    kinds_of_file = {"image", "mask"}
    with replacing(directory / "index.html", durable=False) as scratch, scratch.open("wb") as page:
        page.write(f"{before}const KIND_OF = [\n".encode())
        for number in count():
            shard = list(islice(cards, SHARD_SIZE))
            if not shard:
                break
            kinds = [places.setdefault(_kind(card, choices), len(places)) for card in shard]
            totals.update(kinds)
            page.write(f"{','.join(map(str, kinds))},\n".encode())
            kinds_of_file.update(*(card["files"] for card in shard))
            _update_masks(directory, number, shard)
            if number:
                _update(_script_path(directory, "", number), f"shard({script_value(shard)});\n".encode())
            else:
                first_shard = shard
        constants = {
            "FACETS": [[name, list(names)] for name, names in choices.items()],
            "KINDS": [[answer, totals[place], *chosen] for (answer, *chosen), place in places.items()],
            "FIRST_SHARD": first_shard,
            "LAYERS": [name for name in ("image", "mask", *LAYERS) if name in kinds_of_file],
            "SHARD_SIZE": SHARD_SIZE,
            "PAGE_SIZE": PAGE_SIZE,
            "SHARDS_A_FOLDER": FILES_A_FOLDER,
        }
        declarations = "".join(f"const {name} = {script_value(value)};\n" for name, value in constants.items())
        page.write(f"];\n{declarations}{after}".encode())
    _remove_scripts(directory, "", start=max(number, 1))
    _remove_scripts(directory, "masks-", start=-(-totals.total() // PAGE_SIZE))


def _update_masks(directory: Path, number: int, shard: list[Card]) -> None:
    for start in range(0, len(shard), PAGE_SIZE):
        page = shard[start : start + PAGE_SIZE]
        files = [card["files"][name] for card in page for name in COPIED if name in card["files"]]
        update_masks(directory, _script_path(directory, "masks-", (number * SHARD_SIZE + start) // PAGE_SIZE), files)


def _template() -> str:
    here = Path(__file__).parent
    page = joined(here / "page.html").replace("/* STYLE */", joined(SHARED / "base.css", here / "style.css"))
    notes = '<p id="pointed" role="status"></p><p id="unnumbered"></p>'
    layers = '<div class="layers" role="group" aria-label="Layer"></div><p id="legend"></p>'
    page = page.replace("/* VIEWER */", viewer("Labels", notes, layers))
    return page.replace("/* SCRIPT */", joined(SHARED / "dom.js", SHARED / "zoom.js", *map(here.joinpath, SCRIPTS)))


def _kind(card: Card, choices: dict[str, dict[str | None, int]]) -> tuple[int, ...]:
    """Give a sample's answer, and the number of its choice in each menu. New choices are added."""
    return card["answer"], *(names.setdefault(card[name], len(names)) for name, names in choices.items())


def _script_path(directory: Path, prefix: str, number: int) -> Path:
    return directory / "gallery" / f"{prefix}{number // FILES_A_FOLDER:04d}" / f"{number:07d}.js"


def _update(path: Path, content: bytes) -> None:
    """Leave an unchanged shard alone, so that copying an extended dataset again moves only what is new."""
    if not path.is_file() or path.read_bytes() != content:
        write_whole(path, content, durable=False)


def _remove_scripts(directory: Path, prefix: str, start: int) -> None:
    for number in count(start):
        try:
            _script_path(directory, prefix, number).unlink()
        except FileNotFoundError:
            return
