"""A pattern, how it is laid on a mesh, and the steps that patterns are drawn with. Values are sRGB from 0 to 1."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ...geometry.arrays import Floats, Ints
from ...geometry.mesh import Mesh
from ...geometry.surface.texture import Texture

SIZE = 512
# The two axes along which a face takes its pattern, by the axis that it faces.
_PLANES = np.array([(2, 1), (0, 2), (0, 1)])


@dataclass(frozen=True, eq=False)
class Pattern(Texture):
    """A texture with a real size: one repeat covers `metres`, across and up."""

    metres: tuple[float, float] = (1, 1)


def pattern(values: Floats, width: float = 1, height: float | None = None) -> Pattern:
    """Make a pattern from grey (rows, columns) or coloured (rows, columns, 3) values."""
    pixels = np.full((*values.shape[:2], 4), 255, np.uint8)
    pixels[..., :3] = (np.atleast_3d(values).clip(0, 1) * 255 + 0.5).astype(np.uint8)
    return Pattern(pixels, metres=(width, height or width * values.shape[0] / values.shape[1]))


def mapped(mesh: Mesh, shift: float = 0, scale: float = 1) -> Mesh:
    """Lay each material's pattern on a mesh at its real size times `scale`, along the axes that a face is nearest to.

    Copies with another `shift` show another part of it.
    """
    if not any(material.texture for material in mesh.materials):
        return mesh
    sizes = np.array([each.texture.metres if isinstance(each.texture, Pattern) else (1, 1) for each in mesh.materials])
    corners = mesh.vertices[mesh.triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    plane = _PLANES[(np.abs(normals) * (1, 1.05, 1.1)).argmax(axis=1)]
    uvs = np.take_along_axis(corners, plane[:, None], axis=2) / (scale * sizes[mesh.slots, None])
    return replace(mesh, uvs=uvs + np.array((0.37, 0.61)) * shift)


def stretched(mesh: Mesh) -> Mesh:
    """Stretch one repeat of a pattern over a mesh, as seen along Z."""
    low, high = mesh.bounds[:, :2]
    return replace(mesh, uvs=(mesh.vertices[mesh.triangles, :2] - low) / (high - low))


def dice(seed: int) -> np.random.RandomState:
    """Return numpy's oldest generator, whose values never change between versions."""
    return np.random.RandomState(seed)


def rgb(color: str) -> Floats:
    return np.array(list(bytes.fromhex(color[1:])), np.float32) / 255


@lru_cache(maxsize=12)
def noise(seed: int, coarsest: float, finest: float = 1, stretch: float = 1, size: int = SIZE) -> Floats:
    """Return noise that tiles, with a deviation of 1 and features from `coarsest` down to `finest` texels high.

    They are `stretch` times as wide.
    """
    frequency = np.hypot(np.fft.fftfreq(size)[:, None], np.fft.rfftfreq(size) * stretch)
    strength = np.exp(-((frequency * finest) ** 2)) / np.hypot(frequency, 0.5 / coarsest) ** 1.15
    field = np.fft.irfft2(strength * np.exp(2j * np.pi * dice(seed).random_sample(strength.shape)), (size, size))
    return np.asarray((field - field.mean()) / field.std(), np.float32)


def ramp(values: ArrayLike, start: float, stop: float) -> Floats:
    """Return 0 where `values` is at `start` and 1 where it is at `stop`, eased between."""
    share = ((np.asarray(values, np.float32) - start) / (stop - start)).clip(0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def blend(under: ArrayLike, over: ArrayLike, share: Floats) -> Floats:
    """Mix two colours or coloured pictures by a grey picture."""
    return np.asarray(under + (np.asarray(over) - under) * share[..., None])


def embossed(height: Floats) -> Floats:
    """Return the light and shade of a relief that is lit from the top of the picture."""
    return np.asarray(np.roll(height, -1, axis=0) - np.roll(height, 1, axis=0))


def courses(columns: int, rows: int, shift: float = 0, size: int = SIZE) -> tuple[Floats, Ints]:
    """Divide a picture into blocks, each row `shift` blocks on from the last.

    Return each texel's distance from the nearest joint, in texels, and the number of its block.
    """
    place = (np.arange(size, dtype=np.float32) + 0.5) / size
    row, down = np.divmod(place[:, None] * rows, 1)
    column, across = np.divmod(place * columns + row * shift, 1)
    joint = np.minimum(np.minimum(across, 1 - across) / columns, np.minimum(down, 1 - down) / rows) * size
    return joint, (row * columns + column % columns).astype(np.intp)


def pebbles(seed: int, count: int, size: int = SIZE) -> tuple[Floats, Ints]:
    """Divide a picture into `count` by `count` uneven cells.

    Return how far each texel is inside its cell, from 0 at the edge to about 1, and the number of that cell.
    """
    offsets = dice(seed).random_sample((2, count, count)).astype(np.float32)
    place = (np.arange(size, dtype=np.float32) + 0.5) * count / size
    nearest, second = np.full((2, size, size), 9, np.float32)
    numbers = np.zeros((size, size), np.intp)
    for down in (-1, 0, 1):
        for across in (-1, 0, 1):
            rows, columns = place.astype(np.intp)[:, None] + down, place.astype(np.intp) + across
            number = rows % count * count + columns % count
            y, x = rows + offsets[0].take(number) - place[:, None], columns + offsets[1].take(number) - place
            distance = np.sqrt(x * x + y * y).astype(np.float32)
            numbers = np.where(distance < nearest, number, numbers)
            nearest, second = np.minimum(nearest, distance), np.minimum(second, np.maximum(nearest, distance))
    return second - nearest, numbers


def each_its_own(seed: int, numbers: Ints, *colors: str) -> Floats:
    """Give each numbered block a colour somewhere along `colors`."""
    place = dice(seed).random_sample(numbers.max() + 1) * (len(colors) - 1)
    table = np.stack([np.interp(place, range(len(colors)), part) for part in np.array(list(map(rgb, colors))).T], 1)
    return np.asarray(table.astype(np.float32)[numbers])


def scratches(seed: int, count: int, length: float, spread: float = 180, size: int = SIZE) -> Floats:
    """Return fine, slightly bent lines of up to `length` texels, within `spread` degrees of level, from 0 to 1."""
    x, y, turn, bend, reach, depth = dice(seed).random_sample((6, count, 1))
    along = np.linspace(-0.5, 0.5, 2 * int(length))
    angle = np.radians((2 * turn - 1) * spread) + (bend - 0.5) * 0.4 * along
    columns, rows = (
        (start * size + along * length * reach**2 * way).astype(np.intp) % size
        for start, way in ((x, np.cos(angle)), (y, np.sin(angle)))
    )
    lines = np.zeros((size, size), np.float32)
    lines[rows, columns] = depth * (1 - 3 * along**2)
    return np.asarray(0.6 * lines + 0.25 * (np.roll(lines, 1, axis=0) + np.roll(lines, 1, axis=1)))
