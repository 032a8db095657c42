"""The optional outputs of a sample. One row of LAYERS computes, stores and verifies each."""

from collections.abc import Iterable

from ....errors import unknown_name
from .amodal import AMODAL
from .depth import DEPTH
from .normal import NORMAL

LAYERS = {layer.name: layer for layer in (DEPTH, NORMAL, AMODAL)}


def layer_names(names: str | Iterable[str] | None) -> list[str]:
    """Check the layers that were asked for, as a list or with commas between, and put them in the table's order."""
    words = [] if names is None else [names] if isinstance(names, str) or not isinstance(names, Iterable) else names
    asked = {name.strip().lower() for word in words for name in str(word).split(",")} - {""}
    for name in sorted(asked - LAYERS.keys()):
        raise unknown_name("layer", name, LAYERS)
    return [name for name in LAYERS if name in asked]
