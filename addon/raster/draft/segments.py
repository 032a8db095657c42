"""Cut a band of rows into segments, and light each one: once in full sun, and once in shadow.

A segment is as many pixels of a run as would get the same colour: one where the face is curved or textured, and more
where it is flat. A pixel's outer sample is a segment of its own, where it shows another triangle than the centre does.
"""

from typing import NamedTuple

import numpy as np

from ...compiled import formula, kernel
from ...geometry.arrays import Floats, Ints, expand
from ..formulas import F, Value, smaller
from ..visibility.screen import SAMPLES, Runs, first_pixel
from ..visibility.view import View
from ..workspace import work_array
from .faces import COLOR, FINISH, LENGTH, NORMAL_X, NORMAL_Y, NORMAL_Z, Faces, on_plane, three_of
from .light import Light, colors_of, terms_of

# The kernel lights this many segments at a time, eight at once. It keeps each quantity at a fixed offset in one
# record, by which the compiler knows that they do not overlap.
CHUNK = 256
SCRATCH = np.dtype([("floats", F, (11, CHUNK)), ("ints", np.int32, (2, CHUNK))])


class Segments(NamedTuple):
    """Segments in the order of their pixels, and after them the outer samples in the same order."""

    triangle: Ints
    # The first pixel, counted within the band, and the number of pixels.
    pixel: Ints
    length: Ints
    # The middle, on the screen.
    x: Floats
    y: Floats
    # First the packed colour of the surface. Once lit, the packed sRGB pixel in the sun, and that in shadow.
    color: Ints
    shadowed: Ints


class Band(NamedTuple):
    """The rows [top, bottom) of a picture."""

    top: int
    bottom: int
    width: int
    runs: Runs
    segments: Segments
    # How many of the segments are not outer samples.
    inner: int


def cut_band(view: View, faces: Faces, top: int, bottom: int) -> Band:
    width = view.lens.width
    first, last = np.searchsorted(view.runs.start, (top * width * SAMPLES, bottom * width * SAMPLES)).tolist()
    runs = Runs(view.runs.start[first : last + 1], view.runs.triangle[first:last])
    room = work_array("segments", (len(Segments._fields), (bottom - top) * width + 2 * (last - first) + 1), np.int32)
    segments = Segments(room[0], room[1], room[2], room[3].view(F), room[4].view(F), room[5], room[6])
    inner, count = (_cut_each if view.compiled else _cut)(Band(top, bottom, width, runs, segments, 0), faces.words)
    return Band(top, bottom, width, runs, Segments._make(part[:count] for part in segments), inner)


def light_segments(segments: Segments, faces: Faces, light: Light, *, compiled: bool) -> None:
    if compiled:
        _light_each(segments, faces, light, np.empty(1, SCRATCH))
        return
    triangle, x, y = segments.triangle.astype(np.intp), segments.x, segments.y
    finish = faces.words[triangle, FINISH]
    terms = terms_of(light, x, y, normal_at(faces.numbers, triangle, x, y), finish)
    sunlit, shadowed = colors_of(light, segments.color, finish, terms)
    segments.color[:], segments.shadowed[:] = sunlit, shadowed


def _cut(band: Band, words: Ints) -> tuple[int, int]:
    start, triangle = band.runs.start - band.runs.start[0], band.runs.triangle
    first, longest = first_pixel(start), words[triangle, LENGTH]
    run, place = expand(np.zeros(len(triangle), np.intp), -(-np.diff(first) // longest))
    pixel = first[run] + place * longest[run]
    length, inner = np.minimum(longest[run], first[run + 1] - pixel), len(run)
    # A run that starts within a pixel leaves an outer sample to itself or to the run before.
    cut = np.flatnonzero(start % SAMPLES)
    is_right = start[cut] % SAMPLES - 1
    run, pixel = np.append(run, cut - 1 + is_right), np.append(pixel, start[cut] // SAMPLES)
    row, x = np.divmod(pixel, band.width)
    x = x + np.append(length / 2, (2 * is_right + 0.5) / SAMPLES)
    values = triangle[run], pixel, length, x, band.top + row + 0.5, words[triangle, COLOR][run]
    for part, value in zip(band.segments, values, strict=False):
        part[: len(value)] = value
    return inner, len(run)


@kernel
def _cut_each(band: Band, words: Ints) -> tuple[int, int]:
    top, _, width, runs, segments, _ = band
    count: Value = 0
    row: Value = 0
    index = np.uint64
    for run in range(len(runs.triangle)):
        row += runs.start[run] == (top + row + 1) * width * SAMPLES
        pixel = first_pixel(np.uint32(runs.start[run] - (top + row) * width * SAMPLES))
        last = first_pixel(np.uint32(runs.start[run + 1] - (top + row) * width * SAMPLES))
        triangle, y = runs.triangle[run], F(top + row) + F(0.5)
        while pixel < last:
            length = smaller(np.int64(words[triangle, LENGTH]), last - pixel)
            _write(segments, count, triangle, row * width + pixel, F(2 * pixel + length) * F(0.5), y, words)
            segments.length[index(count)] = length
            count, pixel = count + 1, pixel + length
    inner, row = count, 0
    for run in range(1, len(runs.triangle)):
        row += runs.start[run] == (top + row + 1) * width * SAMPLES
        start = np.uint32(runs.start[run] - (top + row) * width * SAMPLES)
        pixel, is_right = start // SAMPLES, start % SAMPLES >> 1
        triangle, x = runs.triangle[index(run - 1 + is_right)], F(SAMPLES * pixel + 2 * is_right + 0.5) * F(1 / SAMPLES)
        # It is written in any case, and then kept or not: a branch here is seldom foreseen.
        _write(segments, count, triangle, row * width + pixel, x, F(top + row) + F(0.5), words)
        count += start % SAMPLES > 0
    return inner, count


@formula
def _write(segments: Segments, place: int, triangle: Value, pixel: int, x: Value, y: Value, words: Ints) -> None:
    index = np.uint64(place)
    segments.triangle[index], segments.pixel[index] = triangle, pixel
    segments.x[index], segments.y[index], segments.color[index] = x, y, words[triangle, COLOR]


@kernel
def _light_each(segments: Segments, faces: Faces, light: Light, scratch: Value) -> None:
    floats, ints = scratch[0].floats, scratch[0].ints
    for first in range(0, len(segments.x), CHUNK):
        count = smaller(CHUNK, len(segments.x) - first)
        for each in range(count):
            index = np.uint64(first + each)
            triangle, x, y = segments.triangle[index], segments.x[index], segments.y[index]
            floats[0, each], floats[1, each] = x, y
            floats[2, each], floats[3, each], floats[4, each] = normal_at(faces.numbers, triangle, x, y)
            ints[0, each], ints[1, each] = segments.color[index], faces.words[triangle, FINISH]
        for each in range(count):
            normal = floats[2, each], floats[3, each], floats[4, each]
            terms = terms_of(light, floats[0, each], floats[1, each], normal, ints[1, each])
            floats[5, each], floats[6, each], floats[7, each], floats[8, each], floats[9, each], floats[10, each] = (
                terms
            )
        for each in range(count):
            terms = (
                floats[5, each],
                floats[6, each],
                floats[7, each],
                floats[8, each],
                floats[9, each],
                floats[10, each],
            )
            ints[0, each], ints[1, each] = colors_of(light, ints[0, each], ints[1, each], terms)
        for each in range(count):
            index = np.uint64(first + each)
            segments.color[index], segments.shadowed[index] = ints[0, each], ints[1, each]


@formula
def normal_at(numbers: Floats, triangle: Value, x: Value, y: Value) -> tuple[Value, Value, Value]:
    return (
        on_plane(three_of(numbers, triangle, NORMAL_X), x, y),
        on_plane(three_of(numbers, triangle, NORMAL_Y), x, y),
        on_plane(three_of(numbers, triangle, NORMAL_Z), x, y),
    )
