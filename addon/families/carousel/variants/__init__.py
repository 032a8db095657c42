"""The three places in which a carousel stands."""

from . import airport, inspection, warehouse

CAROUSEL_VARIANTS = {place.VARIANT.name: place.VARIANT for place in (airport, inspection, warehouse)}
