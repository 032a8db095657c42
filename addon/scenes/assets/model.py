"""An imported model, and the file in which a library keeps it: a numpy archive that is named by its content."""

import hashlib
import io
import json
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from ...errors import InputError
from ...geometry.mesh import CORNER_FIELDS, Mesh
from ...geometry.surface.finishes import FINISHES
from ...geometry.surface.material import Material
from ...geometry.surface.texture import Texture

MODEL_FORMAT = 1
HASH_LENGTH = 24
# The most triangles that a model keeps, unless the user says otherwise.
USUAL_TRIANGLES = 5000
# The turns about X and Y that bring each direction of a model to the top.
UP_TURNS = {"+z": (0, 0), "-z": (180, 0), "+y": (90, 0), "-y": (-90, 0), "+x": (0, -90), "-x": (0, 90)}


@dataclass(frozen=True)
class Measures:
    """What was found out about a model when it was imported. Shares are of the surface that shows from outside."""

    # Its longest side in metres, as far as its file tells.
    size: float
    # The sides of its bounding box, as shares of the longest.
    extents: list[float]
    # Its one named colour, if it has one, and the share that has it.
    color: str | None
    color_share: float
    # The plain material that covers nearly all of it, if one does, and its share.
    paint_slot: int | None
    paint_share: float
    # Its mean colour as #RRGGBB, from which its surroundings must stand out.
    mean: str
    # The share that cut-outs remove.
    holes: float
    # How many parts lie apart from each other.
    pieces: int
    # "box" or "drum", for each direction that may be up when it is stacked.
    stacks_as: dict[str, str]


def content_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:HASH_LENGTH]


def encode_model(mesh: Mesh, measures: Measures) -> bytes:
    """Encode a mesh that is centred on the origin, with a longest side of 1."""
    textures = list(dict.fromkeys(each.texture for each in mesh.materials if each.texture))
    header = {
        "format": MODEL_FORMAT,
        "measures": asdict(measures),
        "materials": [
            [each.color, each.finish, textures.index(each.texture) if each.texture else None] for each in mesh.materials
        ],
        "cutouts": [each.cutout for each in textures],
    }
    arrays: dict[str, Any] = {
        "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
        "vertices": mesh.vertices.astype("<f4"),
        "triangles": mesh.triangles.astype("<i4"),
        "slots": mesh.slots.astype("<i4"),
        **{name: values.astype("<f4") for name in CORNER_FIELDS if (values := getattr(mesh, name)) is not None},
        **{f"texture_{number}": each.pixels for number, each in enumerate(textures)},
    }
    buffer = io.BytesIO()
    np.savez_compressed(buffer, **arrays)
    return buffer.getvalue()


def decode_measures(content: bytes) -> Measures:
    with np.load(io.BytesIO(content)) as arrays:
        return Measures(**_header(arrays)["measures"])


def decode_mesh(content: bytes) -> Mesh:
    """Decode the mesh. It is two-sided, as Cycles sees it, so it need not be closed."""
    with np.load(io.BytesIO(content)) as arrays:
        header = _header(arrays)
        textures = [Texture(arrays[f"texture_{number}"], cutout) for number, cutout in enumerate(header["cutouts"])]
        materials = tuple(
            Material(color, finish if finish in FINISHES else "paint", texture=None if at is None else textures[at])
            for color, finish, at in header["materials"]
        )
        corners = {name: arrays[name] for name in CORNER_FIELDS if name in arrays}
        triangles, slots = (arrays[name].astype(np.intp) for name in ("triangles", "slots"))
        return Mesh(arrays["vertices"].astype(float), triangles, slots, materials, two_sided=True, **corners)


def _header(arrays: Any) -> dict[str, Any]:
    header: dict[str, Any] = json.loads(arrays["header"].tobytes())
    if header["format"] > MODEL_FORMAT:
        raise InputError("The library holds a model that a newer Scene Tally imported. Update Scene Tally.")
    return header
