"""Where the camera stands: above a front corner of the stack, so that the tops and two sides show."""

from dataclasses import astuple

from ...geometry.camera import Viewpoint
from ...scenes.random_stream import RandomStream

# The view that retries move toward. It is far off and fills the frame, so the smallest seams are as large as can be.
EASIEST = Viewpoint(azimuth=38, elevation=33, field_of_view=26, fill=0.95)


def random_viewpoint(rng: RandomStream, ease: float) -> Viewpoint:
    """Draw a view from the front right."""
    drawn = Viewpoint(rng.uniform(27, 52), rng.uniform(28, 40), rng.uniform(30, 44), fill=rng.uniform(0.76, 0.9))
    return Viewpoint(*(own + ease * (easy - own) for own, easy in zip(astuple(drawn), astuple(EASIEST), strict=True)))
