"""The draft engine: shade the view that made the labels. No bpy and no GL."""

import numpy as np

from ...errors import InputError
from ...geometry.arrays import Pixels
from ..film import HEADROOM, develop
from ..visibility.view import View
from .edges import finish
from .faces import looks_of, prepare_faces, seen_triangles
from .grid import sample_surface
from .light import light_of
from .natural.overprint import overprint, overprint_of
from .natural.patterning import lay_patterns, lay_stains
from .natural.sky import light_by_sky, sky_light
from .natural.surfaces import surfaces_of
from .occlusion import occlude
from .outlines import outlines_of
from .paint import has_paint, paint, without_paint
from .segments import cut_band, light_segments
from .shading import WIDEST, shade
from .shadows import cast_shadows

# The picture is shaded in bands of about this many pixels, which keeps the work in the CPU's cache.
BAND_PIXELS = 100_000
LEAST_ROWS = 16


def draft_image(view: View) -> Pixels:
    """Return the picture as (height, width, 3) sRGB."""
    film = view.scene.camera.film
    headroom = HEADROOM if film and view.scene.lighting.sky else 0
    image = _drawn(view, 0.5**headroom)
    return develop(image, film, headroom) if film else image


def _drawn(view: View, exposure: float) -> Pixels:
    width, height, light = view.lens.width, view.lens.height, light_of(view.scene)
    if width > WIDEST:
        raise InputError(f"The draft engine draws images up to {WIDEST:,} pixels wide. Lower the size.")
    image = np.empty((height, width, 3), np.uint8)
    if not len(view.screen.item):
        image[:] = [light.background >> shift & 255 for shift in (0, 8, 16)]
        return image
    looks, seen = looks_of(view), seen_triangles(view)
    prints = overprint_of(view, looks, seen) if view.scene.lighting.sky and has_paint(looks) else None
    if prints:
        looks = without_paint(looks)
    faces, painted = prepare_faces(view, looks, seen), has_paint(looks)
    grid = sample_surface(view, faces, light)
    cast_shadows(view, grid)
    occlude(grid, light, compiled=view.compiled)

    sky = view.scene.lighting.sky and sky_light(view.scene, view.scene.lighting.sky, exposure)
    surfaces = surfaces_of(view, seen)
    if surfaces:
        lay_stains(grid, surfaces, compiled=view.compiled)

    rows, outlines = max(BAND_PIXELS // width, LEAST_ROWS), outlines_of(view, seen)
    for top in range(0, height, rows):
        band = cut_band(view, faces, max(top - 1, 0), min(top + rows + 1, height))
        if painted:
            paint(view, looks, faces, band.segments)
        if sky:
            light_by_sky(band.segments, faces, light, sky, compiled=view.compiled)
        else:
            light_segments(band.segments, faces, light, compiled=view.compiled)
        shaded = shade(band, faces, grid, light, compiled=view.compiled)
        if prints:
            overprint(band, shaded, prints, compiled=view.compiled)
        if surfaces:
            lay_patterns(band, shaded, surfaces, compiled=view.compiled)
        finish(band, shaded, outlines, faces.words, image[top : top + rows], top - band.top, compiled=view.compiled)
    return image
