"""Make one sample's record and files, in memory. Only the process that holds a dataset's lock writes them."""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...errors import InputError
from ...raster.draft.image import draft_image
from ...tasks.labelled import Labelled
from ...tasks.sampling import Origin, sample
from ..format.engine import Engine
from ..format.files import EncodedSample, encode_sample
from ..format.outputs import Picture
from ..format.recipe import Recipe

# Gives the image, and saves a .blend at the path if there is one.
Renderer = Callable[[Labelled, Origin, Engine, Path | None], Picture]


@dataclass(frozen=True)
class Failed:
    index: int
    reason: str


Outcome = EncodedSample | Failed


def render_draft(labelled: Labelled, origin: Origin, engine: Engine, blend: Path | None) -> Picture:
    return draft_image(labelled.view)


def make(recipe: Recipe, index: int, engine: Engine, render: Renderer) -> Outcome:
    """Make one sample. An InputError that this raises, such as a full disk, holds for every sample and ends the run."""
    question, options = recipe.request_at(index)
    origin = Origin.of(question, recipe.seed_at(index), options)
    try:
        labelled = sample(question, origin.seed, options)
    except InputError as error:
        return Failed(index, str(error))
    if not recipe.blend:
        image = engine.outputs.image_file(render(labelled, origin, engine, None))
        return encode_sample(labelled, origin, index, engine, image)
    with tempfile.TemporaryDirectory(prefix="scenetally-") as folder:
        blend = Path(folder, "sample.blend")
        image = engine.outputs.image_file(render(labelled, origin, engine, blend))
        return encode_sample(labelled, origin, index, engine, image, blend.read_bytes())
