"""What can vary from one picture of a user's scene to the next."""

from collections.abc import Iterable

from ..errors import unknown_name

KINDS = {
    "camera": "Move the camera around the counted objects, keeping them in view",
    "lights": "Change the direction, strength and warmth of the lights and the world",
    "presence": "Leave out some of the counted objects, so that the answers spread",
    "seed": "Change the seeds of Geometry Nodes and particle systems",
    "frame": "Take another frame of the animation",
}


def kind_names(words: Iterable[str]) -> list[str]:
    """Check the kinds that were asked for, with or without commas, and give them in their usual order."""
    names = {name.strip().lower() for word in words for name in word.split(",")} - {""}
    for name in sorted(names - KINDS.keys()):
        raise unknown_name("kind of variation", name, KINDS)
    return [name for name in KINDS if name in names]
