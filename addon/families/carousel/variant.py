"""The definition of a carousel variant."""

from collections.abc import Callable
from dataclasses import dataclass

from ...scenes.random_stream import RandomStream
from ...scenes.scene import Item
from .belt import Belt


@dataclass(frozen=True)
class CarouselVariant:
    """A named place for a carousel.

    `furnish(belts, azimuth, rng)` returns its items as seen from that side, including one named for each belt.
    """

    name: str
    furnish: Callable[[tuple[Belt, ...], float, RandomStream], list[Item]]
