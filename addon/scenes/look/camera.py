"""A camera as someone holds it, and its faults."""

from dataclasses import replace

from ...geometry.camera import Film, Viewpoint
from ..random_stream import RandomStream


def hand_held(viewpoint: Viewpoint, rng: RandomStream, ease: float = 0, *, roll: float = 3.5) -> Viewpoint:
    """Vary a viewpoint: nearer or farther, off centre, and rolled by up to `roll` degrees. At `ease` 1 it is as given.

    `framing` still keeps the whole subject in the picture.
    """
    free = 1 - ease
    return replace(
        viewpoint,
        field_of_view=viewpoint.field_of_view * (1 + free * rng.uniform(-0.1, 0.6)),
        roll=viewpoint.roll + free * (rng.around(roll) + rng.around(roll)) / 2,
        fill=viewpoint.fill * (1 - free * rng.uniform(0, 0.08)),
        off_center=(free * rng.around(0.9), free * rng.around(0.9)),
    )


def random_film(rng: RandomStream) -> Film:
    """Draw a camera's faults. They are slight enough to leave every named colour what it is."""
    warmth, exposure = rng.uniform(-0.018, 0.028), rng.uniform(0.97, 1.1)
    return Film(
        gain=(exposure * (1 + warmth), exposure * (1 + rng.around(0.007)), exposure * (1 - warmth)),
        saturation=rng.uniform(0.8, 0.94),
        contrast=rng.uniform(0.14, 0.34),
        vignette=rng.uniform(0.1, 0.26),
        vignette_center=(rng.around(0.7), rng.around(0.6)),
        blur=rng.uniform(0.02, 0.1),
        noise=rng.uniform(0.7, 2.2),
        seed=rng.integer(0, 2**30),
    )
