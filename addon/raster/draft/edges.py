"""Finish a band: anti-alias its edges, and draw the seams between objects.

The samples along each row smooth the steep edges. For an edge that runs more across than down, the triangles on two
pixels, one above the other, say at what height between their centres it passes, and so how much of one pixel belongs
to the other's colour.
"""

import numpy as np

from ...compiled import formula, kernel
from ...geometry.arrays import Ints, Pixels
from ..formulas import F, Value, choose, larger, smaller, whole
from ..visibility.screen import SAMPLES
from ..workspace import work_array
from .faces import OBJECT
from .outlines import Outlines, crossing
from .segments import Band
from .shading import Shaded

# A change of colour by fewer levels than this is not worth smoothing.
NOTICEABLE = 6
# Out of 256: how much darker the line is where two objects meet. Without it, touching faces of one colour merge.
SEAM = 100
RED_AND_BLUE, GREEN = 0xFF00FF, 0xFF00
# What a pixel is marked for: an edge below it, a seam below it, and a seam on its right.
EDGE, SEAM_BELOW, SEAM_BESIDE = 1, 2, 4
# The bits of a pixel's state: its left or right sample shows another object; it is smoothed from above or below.
OTHER_LEFT, OTHER_RIGHT, SMOOTHED = 1, 2, 4


def finish(
    band: Band, shaded: Shaded, outlines: Outlines, words: Ints, target: Pixels, skip: int, *, compiled: bool
) -> None:
    """Write the band's rows after the first `skip` into `target`. A row needs its neighbours in the band too."""
    (triangle, ids, centre), width, segments = shaded, band.width, band.segments
    pixels = work_array("pixels", centre.shape, np.int32)
    state, seams, marks = notes = work_array("notes", (3, (len(centre) + 7) // 8 * 8), np.uint8)
    pixels[:], notes[:] = centre, 0
    if compiled:
        scratch = state, seams, marks, marks.view(np.int64)
        _finish_each(band, shaded, outlines, words, pixels, *scratch, skip * width, target.reshape(-1))
        return
    outer = np.arange(band.inner, len(segments.pixel))
    for side in (OTHER_LEFT, OTHER_RIGHT):
        sample = outer[_side(segments.x[outer]) == side]
        pixel = segments.pixel[sample]
        pixels[pixel] = _with_sample(pixels[pixel], centre[pixel], segments.color[sample])
        state[pixel[words[segments.triangle[sample], OBJECT] != ids[pixel]]] |= side

    upper = np.flatnonzero(triangle[:-width] != triangle[width:])
    upper = upper[_differ(centre[upper], centre[upper + width]) | _are_two(ids[upper], ids[upper + width])]
    y, x = np.divmod(upper, width)
    down = crossing(outlines, triangle[upper], triangle[upper + width], F(x + 0.5), F(band.top + y + 0.5))
    for some, own, other in ((down > 0.5, upper + width, upper), (down < 0.5, upper, upper + width)):
        own, other = own[some], other[some]
        base = np.where(state[own] & SMOOTHED, pixels[own], centre[own])
        pixels[own] = blend_pixels(base, centre[other], whole(np.abs(down[some] - F(0.5)) * F(256)))
        state[own] |= SMOOTHED

    left = np.flatnonzero(_are_two(ids[:-1], ids[1:]))
    left, seam = left[(left + 1) % width > 0], _are_two(ids[upper], ids[upper + width])
    for before, step, share in ((upper[seam], width, down[seam]), (left, 1, _across(state[left], state[left + 1]))):
        for pixel, distance in ((before, share), (before + step, F(1) - share)):
            seams[pixel] = np.maximum(seams[pixel], _darkness(distance))
    dark = np.flatnonzero(seams)
    pixels[dark] = _darkened(pixels[dark], np.int32(seams[dark]))
    channels = pixels.astype("<i4").view(np.uint8).reshape(-1, width, 4)[skip : skip + len(target)]
    for channel in range(3):
        target[..., channel] = channels[..., channel]


@kernel
def _finish_each(
    band: Band,
    shaded: Shaded,
    outlines: Outlines,
    words: Ints,
    pixels: Ints,
    state: Ints,
    seams: Ints,
    marks: Ints,
    eight_marks: Ints,
    first: int,
    target: Pixels,
) -> None:
    top, _, width, _, segments, inner = band
    (triangle, ids, centre), index, has_seams = shaded, np.uint64, False
    for each in range(larger(inner, 0), len(segments.pixel)):
        pixel = index(segments.pixel[each])
        pixels[pixel] = _with_sample(pixels[pixel], centre[pixel], segments.color[each])
        state[pixel] |= _side(segments.x[each]) * (words[segments.triangle[each], OBJECT] != ids[pixel])

    for each in range(len(pixels) - width):
        below = index(each + width)
        is_edge = (triangle[each] != triangle[below]) & _differ(centre[each], centre[below])
        marks[each] = is_edge | _are_two(ids[each], ids[below]) << 1 | _are_two(ids[each], ids[each + 1]) << 2
    y, row_start = F(top + 0.5), 0
    for word in range(len(eight_marks)):
        left = eight_marks[word]
        while left:
            # The lowest byte that is set. A product with this constant has that byte's number at its top.
            lowest = (left | left >> 1 | left >> 2) & 0x0101010101010101
            lowest &= -lowest
            left &= ~(lowest * 255)
            before = index(8 * word + (lowest * 0x0001020304050607 >> 56))
            while np.int64(before) >= row_start + width:
                y, row_start = y + F(1), row_start + width
            mark, x, after = marks[before], np.int64(before) - row_start, before + index(width)
            if mark & (EDGE | SEAM_BELOW):
                down = crossing(outlines, triangle[before], triangle[after], F(x) + F(0.5), y)
                if down != F(0.5):
                    own, other = choose(down > F(0.5), after, before), choose(down > F(0.5), before, after)
                    base = choose(state[own] & SMOOTHED, pixels[own], centre[own])
                    pixels[own] = blend_pixels(base, centre[other], whole(np.abs(down - F(0.5)) * F(256)))
                    state[own] |= SMOOTHED
                if mark & SEAM_BELOW:
                    has_seams = _mark_seam(seams, before, after, down)
            if mark & SEAM_BESIDE and x + 1 < width:
                after = before + index(1)
                has_seams = _mark_seam(seams, before, after, _across(state[before], state[after]))
    # The band's last row has no row below it.
    for each in range(len(pixels) - width, len(pixels) - 1):
        if _are_two(ids[each], ids[each + 1]):
            has_seams = _mark_seam(seams, index(each), index(each + 1), _across(state[each], state[each + 1]))

    for each in range(len(pixels) if has_seams else 0):
        pixels[each] = _darkened(pixels[each], np.int32(seams[each]))
    for each in range(len(target) // 3):
        color = pixels[index(first + each)]
        target[3 * each], target[3 * each + 1], target[3 * each + 2] = color & 255, color >> 8 & 255, color >> 16


@formula
def _side(x: Value) -> Value:
    return choose(x - np.floor(x) > F(0.5), OTHER_RIGHT, OTHER_LEFT)


@formula
def _across(state: Value, next_state: Value) -> Value:
    """Return how far to the right of a pixel's centre its object ends, as its samples and the next pixel's tell."""
    return F(0.5) + F(np.int32(next_state & OTHER_LEFT) - np.int32(state >> 1 & 1)) * F(1 / SAMPLES)


@formula
def _mark_seam(seams: Ints, before: Value, after: Value, share: Value) -> bool:
    seams[before] = larger(_darkness(share), np.int32(seams[before]))
    seams[after] = larger(_darkness(F(1) - share), np.int32(seams[after]))
    return True


@formula
def _are_two(one: Value, other: Value) -> Value:
    """Whether two ids are those of two objects."""
    return (one != other) & (one > 0) & (other > 0)


@formula
def _differ(one: Value, other: Value) -> Value:
    red = np.abs(np.int32((one & 0xFF) - (other & 0xFF))) >= NOTICEABLE
    green = np.abs(np.int32((one & 0xFF00) - (other & 0xFF00))) >= NOTICEABLE << 8
    return red | green | (np.abs(np.int32(one - other)) >= NOTICEABLE << 16)


@formula
def _darkness(distance: Value) -> Value:
    return whole(F(SEAM) * smaller(F(1.15) - distance, F(1)))


@formula
def _with_sample(pixel: Value, centre: Value, sample: Value) -> Value:
    """Give an outer sample its share of a pixel, in place of the centre's colour."""
    rest = np.int32(256 - 256 // SAMPLES)
    return pixel - _darkened(centre, rest) + _darkened(sample, rest)


@formula
def blend_pixels(own: Value, other: Value, share: Value) -> Value:
    """Mix two packed pixels, with `share` out of 256 of the `other`."""
    kept, taken = np.uint32(256 - share), np.uint32(share)
    red_and_blue = np.uint32(np.uint32(own & RED_AND_BLUE) * kept + np.uint32(other & RED_AND_BLUE) * taken + 0x800080)
    green = np.uint32(np.uint32(own & GREEN) * kept + np.uint32(other & GREEN) * taken + 0x8000)
    return np.int32(red_and_blue >> 8 & RED_AND_BLUE | green >> 8 & GREEN)


@formula
def _darkened(pixel: Value, share: Value) -> Value:
    kept = np.uint32(256 - share)
    red_and_blue, green = np.uint32(np.uint32(pixel & RED_AND_BLUE) * kept), np.uint32(np.uint32(pixel & GREEN) * kept)
    return np.int32(red_and_blue >> 8 & RED_AND_BLUE | green >> 8 & GREEN)
