"""Export every object's box in YOLO's detection format, as shares of the image."""

from pathlib import Path

from ..format.paths import IMAGES
from ..format.types import Record
from .detection import each_picture
from .source import Source
from .splits import SPLITS


def write_yolo(source: Source, folder: Path) -> None:
    for split in SPLITS:
        for kind in ("images", "labels"):
            (folder / kind / split).mkdir(parents=True)
    for split, records in each_picture(source):
        name = f"{records[0]['index']:07d}.{IMAGES[records[0]['images'][0]['format']].suffix}"
        labels = "".join(_labels(source, source.fitted(record)) for record in records)
        (folder / "images" / split / name).write_bytes(source.image(records[0]))
        (folder / "labels" / split / name).with_suffix(".txt").write_bytes(labels.encode())
    # With no `path`, Ultralytics looks beside this file, so the folder can be moved.
    lines = [*(f"{split}: images/{split}" for split in SPLITS), f"nc: {len(source.classes)}"]
    lines += ["names:", *(f"  - {_quoted(name)}" for name in source.classes)] if source.classes else ["names: []"]
    (folder / "data.yaml").write_bytes("".join(f"{line}\n" for line in lines).encode())


def _labels(source: Source, record: Record) -> str:
    width, height = record["images"][0]["width"], record["images"][0]["height"]
    labels = ""
    for obj in record["trace"]["objects"]:
        x0, y0, x1, y1 = obj["bbox"]
        shares = (x0 + x1) / 2 / width, (y0 + y1) / 2 / height, (x1 - x0) / width, (y1 - y0) / height
        labels += f"{source.classes[obj['type']]} {' '.join(f'{share:.8f}' for share in shares)}\n"
    return labels


def _quoted(text: str) -> str:
    """Quote a YAML string in ASCII. JSON would not do, as YAML does not join the halves of an escaped emoji."""
    return '"{}"'.format("".join(c if " " <= c <= "~" and c not in '"\\' else f"\\U{ord(c):08x}" for c in text))
