"""One row of the carousel's variants."""

from collections.abc import Callable
from dataclasses import dataclass

from ...scenes.random_stream import RandomStream
from ...scenes.scene import Item
from .belt import Belt


@dataclass(frozen=True)
class CarouselVariant:
    """`furnish(belts, azimuth, draw)` gives the place, as seen from that side, with an item named for each belt."""

    name: str
    furnish: Callable[[tuple[Belt, ...], float, RandomStream], list[Item]]
