"""Make one sample's record and files, in memory. Only the process that holds a dataset's lock writes them."""

import hashlib
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...errors import InputError
from ...png import encode_image, encode_mask
from ...raster.draft.image import draft_image
from ...tasks.labelled import Labelled
from ...tasks.sampling import Origin, sample
from ..format.engine import Engine
from ..format.recipe import Recipe
from ..format.record import make_record, sample_path
from ..store.checksums import checksum
from ..store.dataset import encode_record

# Gives the image as a PNG, and saves a .blend at the path if there is one.
Renderer = Callable[[Labelled, Origin, Engine, Path | None], bytes]


@dataclass(frozen=True)
class EncodedSample:
    index: int
    checksum: bytes
    line: bytes
    image: bytes
    mask: bytes
    # Empty where there is none.
    blend: bytes = b""

    def files(self) -> dict[str, bytes]:
        contents = {"images": self.image, "masks": self.mask, "blends": self.blend}
        return {sample_path(kind, self.index): content for kind, content in contents.items() if content}


@dataclass(frozen=True)
class Failed:
    index: int
    reason: str


Outcome = EncodedSample | Failed


def render_draft(labelled: Labelled, origin: Origin, engine: Engine, blend: Path | None) -> bytes:
    return encode_image(draft_image(labelled.view))


def make(recipe: Recipe, index: int, device: str, render: Renderer) -> Outcome:
    """An InputError that gets out of here, such as a full disk, is no fault of this sample and ends the run."""
    question, options = recipe.request_at(index)
    origin = Origin(recipe.seed_at(index), options.params())
    try:
        labelled = sample(question, origin.seed, options)
    except InputError as error:
        return Failed(index, str(error))
    engine = Engine(recipe.engine, recipe.quality, device)
    if not recipe.blend:
        return pack(labelled, origin, index, engine, render(labelled, origin, engine, None))
    with tempfile.TemporaryDirectory(prefix="scenetally-") as folder:
        blend = Path(folder, "sample.blend")
        image = render(labelled, origin, engine, blend)
        return pack(labelled, origin, index, engine, image, blend.read_bytes())


def pack(
    labelled: Labelled,
    origin: Origin,
    index: int,
    engine: Engine,
    image: bytes,
    blend: bytes = b"",
    *,
    saved: bool = False,
    look: str | None = None,
) -> EncodedSample:
    sha256 = hashlib.sha256(image).hexdigest()
    record = make_record(labelled, origin, index=index, engine=engine.name, sha256=sha256, look=look)
    record |= {"blend": sample_path("blends", index)} if blend else {}
    record |= {"saved": True} if saved else {}
    record["trace"] = record.pop("trace")
    files = image, encode_mask(labelled.labels.mask), blend
    return EncodedSample(index, checksum(record, files), encode_record(record), *files)
