"""Where the camera stands: above a front corner of the stack, so that the tops and two sides show."""

from dataclasses import astuple

from ....geometry.camera import Viewpoint
from ....scenes.random_stream import RandomStream
from ..goods import Goods


def easiest_viewpoint(goods: Goods) -> Viewpoint:
    """Give the view that retries move toward. It is far off and fills the frame, which suits the smallest seams."""
    return Viewpoint(azimuth=37, elevation=goods.elevation, field_of_view=24, fill=0.95)


def random_viewpoint(goods: Goods, rng: RandomStream, ease: float) -> Viewpoint:
    """Draw a view from the front right."""
    azimuth, elevation = rng.uniform(27, 52), goods.elevation + rng.uniform(-6, 4)
    drawn = Viewpoint(azimuth, elevation, rng.uniform(30, 44), fill=rng.uniform(0.78, 0.92))
    pairs = zip(astuple(drawn)[:-1], astuple(easiest_viewpoint(goods))[:-1], strict=True)
    return Viewpoint(*(own + ease * (easy - own) for own, easy in pairs))
