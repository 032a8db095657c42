"""The three places in which a carousel stands."""

from . import airport, inspection, warehouse

STATIONS = {place.STATION.name: place.STATION for place in (airport, inspection, warehouse)}
