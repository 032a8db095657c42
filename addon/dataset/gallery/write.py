"""Write the page and its shards in one pass over the records, or add a few records to them."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import count, islice
from pathlib import Path

from ...files import when_free, write_whole
from ..format.paths import FILES_A_FOLDER
from ..format.types import Record
from ..store.dataset import Dataset
from ..store.derived import read_derived, write_derived
from .card import card_of
from .masks import COPIED, update_masks
from .page import PAGE_SIZE, SHARD_SIZE, Page, joined_cards, split_cards
from .parts import script_value

PAGE_FILE = "index.html"


def write_gallery(directory: Path) -> None:
    dataset, page = Dataset.open(directory), Page()
    _add(directory, page, [], dataset.records(), dataset.records_stat())
    _remove_scripts(directory, "", start=max(-(-page.samples // SHARD_SIZE), 1))
    _remove_scripts(directory, "masks-", start=-(-page.samples // PAGE_SIZE))


def extend_gallery(directory: Path, added: Iterable[Record], before: os.stat_result, after: os.stat_result) -> None:
    """Add the records that took records.jsonl from `before` to `after`. An outdated gallery is written anew."""
    page, last_shard = Page.parse(read_derived(directory / PAGE_FILE, before), before.st_size), []
    if page:
        number, length = divmod(page.samples, SHARD_SIZE)
        with suppress(OSError, ValueError):
            last_shard = (
                split_cards(_script_path(directory, "", number).read_text("ascii")) if number else page.first_shard
            )
        if len(last_shard) == length:
            return _add(directory, page, last_shard, added, after)
    return write_gallery(directory)


def _add(directory: Path, page: Page, shard: list[str], records: Iterable[Record], stat: os.stat_result) -> None:
    """Write the shards from the last, unfilled one on, and then the page. `shard` has that one's cards as text."""
    cards = map(card_of, records)
    while new := list(islice(cards, SHARD_SIZE - len(shard))):
        number, first_changed = page.samples // SHARD_SIZE, len(shard) // PAGE_SIZE * PAGE_SIZE
        page.count(new)
        shard = [*shard, *map(script_value, new)]
        for start in range(first_changed, len(shard), PAGE_SIZE):
            files = [path for card in shard[start : start + PAGE_SIZE] for path in _copied_files(card)]
            update_masks(
                directory, _script_path(directory, "masks-", (number * SHARD_SIZE + start) // PAGE_SIZE), files
            )
        if number:
            _update(_script_path(directory, "", number), f"shard({joined_cards(shard)});\n".encode())
        else:
            page.first_shard = shard
        shard = shard if len(shard) < SHARD_SIZE else []
    write_derived(directory / PAGE_FILE, page.html(stat.st_size), stat)


def _copied_files(card: str) -> list[str]:
    # Only this key is parsed, as a card may list a thousand objects.
    files, _ = json.JSONDecoder().raw_decode(card.partition(',"files":')[2])
    return [files[name] for name in COPIED if name in files]


def _script_path(directory: Path, prefix: str, number: int) -> Path:
    return directory / "gallery" / f"{prefix}{number // FILES_A_FOLDER:04d}" / f"{number:07d}.js"


def _update(path: Path, content: bytes) -> None:
    """Leave an unchanged shard alone, so that copying an extended dataset again moves only what is new."""
    if not path.is_file() or path.read_bytes() != content:
        write_whole(path, content, durable=False)


def _remove_scripts(directory: Path, prefix: str, start: int) -> None:
    for number in count(start):
        try:
            when_free(_script_path(directory, prefix, number).unlink)
        except FileNotFoundError:
            return
