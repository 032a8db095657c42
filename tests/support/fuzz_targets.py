"""The parsers to fuzz. Each target takes a scratch folder, and gives a function of bytes and some valid inputs.

The function may raise nothing: an input is read, and then what was read must be usable, or it is refused.
"""

import json
import struct
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
import scenetally
from scenetally.addon import png
from scenetally.addon.dataset.exports.splits import Splitter
from scenetally.addon.dataset.format.jpeg import BrokenJpeg, jpeg_size
from scenetally.addon.dataset.format.types import as_record
from scenetally.addon.dataset.gallery.card import card_of
from scenetally.addon.dataset.store.dataset import Dataset, parse_record
from scenetally.addon.dataset.verify.faults import RecordChecker
from scenetally.addon.errors import InputError
from scenetally.addon.scenes.assets.library import NO_ASSETS, Library
from scenetally.addon.scenes.assets.manifest import parse_manifest, with_values
from scenetally.addon.scenes.assets.model import HASH_LENGTH
from scenetally.addon.scoring.dialects.table import DIALECTS
from scenetally.addon.scoring.reply_file import replies_in
from scenetally.addon.wall.table.read import read_table
from scenetally.addon.wall.table.reading import TableOptions
from training_samples import write_dataset

TASKS = (
    "fixture.count",
    "carousel.color_pairs",
    "carousel.color_transfer",
    "carousel.between",
    "pile.count",
    "stack.count",
)
TABLES = (
    "x,y,z,rx,ry,rz,sx,sy,sz\n0,0,0,0,0,90,0.2,0.1,0.05\n0.3,0,0,0,0,0,0.2,0.1,0.05\n",
    "Wall A\n# units: mm\nid;x [mm];y;z;rx;ry;rz (deg);sx;sy;sz;color;note\n"
    '1;1.000,5;0;0;0;0;0;215;102,5;65;#aa5533;"a;\nb"\n'
    "2;2;0;0;0;0;0;215;102,5;65;#fff;x\nTotal;1.002,5;0;0;0;0;0;430;205;130;;\n",
    "sep=\t\nx\ty\tz\tsx\tsy\tsz\trw\trx\try\trz\tunit\n1e-1\t0\t0\t2\t1\t1\t1\t0\t0\t0\tm\n",
    "# x y z rx ry rz sx sy sz\n0 0 0 0 0 0 0.2 0.1 0.05 # first\n1 0 0 0 0 0 0.2 0.1 0.05\n",
)
ODD_VALUES = (
    "0",
    "-1",
    "0.5",
    "1e308",
    "NaN",
    "9007199254740992",
    '"\\ud800"',
    '""',
    '"inner"',
    "[]",
    "[[]]",
    "{}",
    "null",
)
MANIFEST = f"""format = 1
left_out = ["jug"]
[assets.mug]
model = "{"a" * HASH_LENGTH}"
noun = "mug"  # as it is called
size = 0.1
up = "+z"
pile = false
credit = "A maker"
[assets."café_cup"]
model = "{"b" * HASH_LENGTH}"
noun = "cup"
plural = "cups"
color = "red"
[[look_alikes]]
nouns = ["mug", "cup"]
difference = "A handle."
[environments.studio]
image = "{"c" * HASH_LENGTH}"
"""


@cache
def _samples():
    return [scenetally.make_sample(task, 1, "256x256") for task in TASKS]


def _pick(choices, data):
    return choices[int.from_bytes(data, "big") % len(choices)]


def tables(folder):
    options = [TableOptions(), TableOptions(decimal="comma"), TableOptions(brick_size="215x102.5x65", skip_lines=(2,))]

    def read(data):
        (folder / "table.csv").write_bytes(data[1:])
        with suppress(InputError):
            assert np.isfinite(read_table(folder / "table.csv", _pick(options, data[:1])).bricks.values).all()

    example = b"".join((Path(__file__).parents[2] / "examples/bricks.csv").read_bytes().splitlines(True)[:6])
    return read, [b"\0" + table for table in (example, TABLES[0].encode("utf-16"), *map(str.encode, TABLES))]


def replies(folder):
    """The first byte picks a sample, a dialect and a mode."""
    forms = [(mode, name) for name, dialect in DIALECTS.items() for mode in dialect.modes]
    cases = [(sample, *form) for sample in _samples()[:3] for form in forms]

    def read(data):
        sample, mode, dialect = _pick(cases, data[:1])
        score = scenetally.score_reply(
            data[1:].decode(errors="replace"), sample.record, mode, dialect, mask=sample.mask
        )
        assert all(0 <= part <= 1 for part in (score.answer, score.annotation, score.overall, score.closeness))
        json.dumps([score.count, score.missed, score.doubled, score.invented], allow_nan=False)

    perfect = [scenetally.reply_for(sample.record, *form) for sample, *form in cases]
    spoken = (
        "<think>1, 2</think> There are twenty-one, or 1,200. \\boxed{3} **Answer:** 4.0 ```json\n{'answer': 1e3}```"
    )
    return read, [bytes([place]) + text.encode() for place, each in enumerate(perfect) for text in (each, spoken)]


def reply_files(folder):
    def read(data):
        (folder / "replies.jsonl").write_bytes(data)
        with suppress(InputError):
            for entry in replies_in(folder / "replies.jsonl"):
                "".join([entry.instance_id, entry.response, *entry.settings.values()]).encode()

    line = '{"instance_id": "a", "response": "3 \\ud83e\\ude91", "model": "m", "dialect": "glm", "cut_off": true}\n'
    return read, [line.encode(), line.encode("utf-16")]


def records(folder):
    """The first byte picks a record. In each line after it, two bytes pick a value, and the rest is its new JSON.

    A single byte there picks an odd value, and what is not JSON deletes the value.
    """
    lines = list(map(json.dumps, write_dataset(folder, _samples())))
    checker = RecordChecker(Dataset.open(folder))

    def places(value):
        for key in value if isinstance(value, dict) else range(len(value))[:2] if isinstance(value, list) else ():
            yield value, key
            yield from places(value[key])

    def read(data):
        parse_record(data)
        record = json.loads(_pick(lines, data[:1]))
        for line in data[1:].split(b"\n")[:3]:
            holder, key = _pick(list(places(record)) or [({}, "")], line[:2])
            try:
                holder[key] = json.loads(line[2:] if len(line) > 3 else _pick(ODD_VALUES, line[2:]))
            except (ValueError, RecursionError):
                del holder[key]
        with suppress(InputError):
            record = as_record(parse_record(json.dumps(record).encode()))
            json.dumps([record, card_of(record)], allow_nan=False, ensure_ascii=False).encode()
            Splitter().add(record)
            checker.faults(record)
            mode = _pick(DIALECTS["qwen3"].modes, data[1:3])
            scenetally.prompt_for(record, mode, "qwen3")
            scenetally.score_reply(scenetally.reply_for(record, mode, "qwen3"), record, mode, "qwen3")

    return read, [bytes([place, 0, 11 * place, place]) for place in range(len(ODD_VALUES))]


def pngs(folder):
    """Each input is read as a file, and as a header and rows that are packed with the right checksums."""

    def chunk(kind, body):
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    def read(data):
        packed = chunk(b"IHDR", data[:13]) + chunk(b"IDAT", zlib.compress(data[13:])) + chunk(b"IEND", b"")
        for content in (data, png.SIGNATURE + packed):
            for decode in (png.decode_mask, png.decode_image):
                with suppress(png.BrokenPng):
                    assert png.png_size(png.without_metadata(content)) == decode(content).shape[1::-1]

    rows = b"".join(bytes([method, 1, 2, 3, 4, 5, 6]) for method in range(5))
    headers = struct.pack(">IIBBBBB", 3, 5, 16, 0, 0, 0, 0), struct.pack(">IIBBBBB", 2, 5, 8, 2, 0, 0, 0)
    return read, [png.encode_mask(np.eye(3)), *(header + rows for header in headers)]


def jpegs(folder):
    def read(data):
        with suppress(BrokenJpeg):
            assert all(0 <= side < 1 << 16 for side in jpeg_size(data))

    return read, [
        bytes.fromhex("ffd8 ffe0 0004 0000 ffc0 000b 08 0002 0003 01 011100 ffda 0008 01 0100 003f00 00 ffd9")
    ]


def manifests(folder):
    """What is read must come out the same when it is written, and an edit must change just its own key."""

    def read(data):
        text = data.decode(errors="replace")
        try:
            library = Library.parse(text, "assets.toml", NO_ASSETS.read)
        except InputError:
            return
        assert Library.parse(library.manifest, "copy", NO_ASSETS.read).digest == library.digest
        for name, entry in parse_manifest(text, "assets.toml").assets.items():
            with suppress(InputError):
                edited = parse_manifest(with_values(text, "assets", name, {"credit": "new"}), "assets.toml")
                assert vars(edited.assets[name]) == vars(entry) | {"credit": "new"}

    lines = MANIFEST.replace('"A maker"', '"""A maker\nsize = 1\n"""').replace(
        'up = "+z"', "source = '''\ncredit = 1'''"
    )
    return read, [MANIFEST.encode(), lines.encode()]


TARGETS = {target.__name__: target for target in (tables, replies, reply_files, records, pngs, jpegs, manifests)}
