"""What stands in a baggage hall, a test room or a warehouse. The front of each faces −Y."""

from functools import cache

from ...geometry.mesh import Mesh
from ...geometry.shapes import curve, extrude, rounded_box, torus
from ...geometry.surface.material import Material
from ..patterns import printed
from ..patterns.sheet import perforated, tread_plate
from .furniture import carton, pallet
from .parts import about, assembled, both, face, slab, sticker, tube, turned
from .stock import BLACK_PLASTIC, CHROME, SHADOW, enamel, fabric, moulded, rubber, stainless, zinc


def _along_x(mesh: Mesh, *places: float) -> Mesh:
    return mesh.repeated([(x, 0, 0) for x in places])


def _wheel(radius: float, width: float) -> Mesh:
    """A wheel on the floor, whose axle runs along Y."""
    tyre = turned(rubber(), [(0, -width), (0.9 * radius, -width), (radius, 0), (0.9 * radius, width), (0, width)], 12)
    return tyre.turned(x=90).moved(z=radius)


@cache
def seats() -> Mesh:
    line = curve([(-0.27, 0.41), (-0.22, 0.45), (0.17, 0.39), (0.21, 0.5), (0.3, 0.82)], 1)
    shell = extrude([*line, *(line - (-0.018, 0.02))[::-1]], 0.48).moved(z=-0.24).turned(x=90, z=90)
    arm = tube(CHROME, [(0, -0.08, 0.34), (0, -0.24, 0.62), (0, 0.22, 0.62), (0, 0.12, 0.34)], 0.013, 1, 6)
    leg = tube(CHROME, [(0, -0.27, 0), (0, -0.1, 0.3), (0, 0.1, 0.3), (0, 0.3, 0)], 0.02, 1, 6)
    return assembled(
        _along_x(shell.of(moulded("#2F343C")), -0.825, -0.275, 0.275, 0.825),
        _along_x(arm, -1.1, -0.55, 0, 0.55, 1.1),
        _along_x(leg, -0.85, 0.85),
        slab(enamel("#3A3D41"), both(1.1), both(0.04), (0.3, 0.36)),
    )


@cache
def suitcase() -> Mesh:
    shell = moulded("#565E68")
    ribs = _along_x(slab(shell, both(0.012), both(0.124), (0.13, 0.57), 0.006), -0.12, -0.06, 0, 0.06, 0.12)
    handle = tube(
        CHROME, [(-0.08, 0.09, 0.6), (-0.08, 0.09, 0.8), (0.08, 0.09, 0.8), (0.08, 0.09, 0.6)], 0.008, sides=6
    )
    return assembled(
        rounded_box(0.42, 0.24, 0.58, 0.05).moved(z=0.06).of(shell),
        slab(BLACK_PLASTIC, both(0.212), both(0.008), (0.058, 0.642), 0.007),
        slab(BLACK_PLASTIC, both(0.07), (-0.045, -0.02), (0.64, 0.665)),
        _wheel(0.03, 0.014).repeated([(x, y, 0) for x in both(0.16) for y in both(0.08)]),
        ribs,
        handle,
    )


@cache
def trolley() -> Mesh:
    """A luggage trolley, side on, with a case on it."""
    half = [(-0.55, 0.14, 0.3), (-0.48, 0.2, 0.2), (0.3, 0.25, 0.17), (0.36, 0.25, 0.55), (0.5, 0.25, 0.98)]
    rungs = [
        tube(CHROME, [(x, -0.24, z), (x, 0.24, z)], 0.009, sides=6)
        for x, z in ((0.33, 0.35), (0.36, 0.55), (0.42, 0.74))
    ]
    return assembled(
        tube(CHROME, [*half, *((x, -y, z) for x, y, z in half[::-1])], 0.015, 1, 6),
        *rungs,
        slab(stainless(), (-0.46, 0.3), both(0.018), (0.17, 0.2)).repeated([(0, y, 0) for y in (-0.1, 0, 0.1)]),
        _wheel(0.08, 0.02).repeated([(0.28, -0.28, 0), (0.28, 0.28, 0), (-0.4, 0, 0)]),
        rounded_box(0.62, 0.42, 0.23, 0.05).moved(-0.06, 0, 0.205).of(fabric("#4A4440")),
        slab(BLACK_PLASTIC, (-0.372, 0.252), both(0.212), about(0.37, 0.012)),
    )


@cache
def barrier() -> Mesh:
    """Two posts with a strap between them."""
    post = turned(stainless(), [(0.17, 0), (0.17, 0.015), (0.04, 0.04), (0.03, 0.045), (0.03, 0.85)], 18)
    head = turned(BLACK_PLASTIC, [(0.033, 0.85), (0.033, 0.96), (0, 0.965)], 12)
    strap = slab(fabric("#26282C"), both(0.75), both(0.002), (0.88, 0.93))
    return assembled(_along_x(post, -0.75, 0.75), _along_x(head, -0.75, 0.75), strap)


@cache
def stool() -> Mesh:
    seat = turned(
        rubber("#2F3236"), [(0, 0.5), (0.16, 0.5), (0.175, 0.53), (0.165, 0.56), (0.12, 0.572), (0, 0.575)], 22
    )
    leg = tube(CHROME, [(0.08, 0, 0.5), (0.22, 0, 0)], 0.012, sides=6).around(4)
    return assembled(seat, leg, torus(0.17, 0.008, 18, 5).moved(z=0.18).of(CHROME))


@cache
def tool_chest() -> Mesh:
    paint = enamel("#5F6F80")
    drawer = slab(paint, both(0.37), (-0.245, -0.2), (0, 0.122))
    pull = slab(stainless(), both(0.33), (-0.262, -0.24), (0.09, 0.11))
    levels = [(0, 0, 0.12 + 0.13 * level) for level in range(5)]
    return assembled(
        slab(paint.shaded(0.6), both(0.4), both(0.23), (0.1, 0.79)),
        slab(rubber(), both(0.41), both(0.24), (0.79, 0.805)),
        drawer.repeated(levels),
        pull.repeated(levels),
        _wheel(0.05, 0.018).repeated([(x, y, 0) for x in both(0.33) for y in both(0.18)]),
        sticker(printed.drawing(), 0.297).turned(z=12).moved(0.12, 0, 0.806),
    )


@cache
def crates() -> Mesh:
    """Two open stacking boxes."""
    plastic = moulded("#6F747A")
    walls = [slab(plastic, both(0.295), about(y, 0.012), (0, 0.2)) for y in both(0.19)]
    walls += [slab(plastic, about(x, 0.012), both(0.185), (0, 0.2)) for x in both(0.29)]
    rims = [slab(plastic, both(0.305), about(y, 0.026), (0.19, 0.215)) for y in both(0.194)]
    rims += [slab(plastic, about(x, 0.026), both(0.182), (0.19, 0.215)) for x in both(0.293)]
    label = sticker(printed.barcode(), 0.12).turned(x=90).moved(0, -0.197, 0.1)
    box = assembled(*walls, *rims, face(plastic.shaded(0.7), both(0.29), both(0.19), 0.012), label)
    return box.repeated([(0, 0, 0), (0.004, 0.003, 0.212)])


@cache
def floor_mat() -> Mesh:
    return assembled(slab(Material("#3A3C3F", "rubber", texture=tread_plate()), both(0.6), both(0.3), (0, 0.012)))


@cache
def loaded_pallet() -> Mesh:
    places = (-0.36, -0.2, 0, 2), (0.08, -0.19, 0, -3), (-0.35, 0.15, 0, 0), (0.1, 0.17, 0, 4), (-0.2, 0.1, 0.301, 14)
    return assembled(pallet(), *(carton().turned(z=turn).moved(x, y, z + 0.144) for x, y, z, turn in places))


@cache
def racking() -> Mesh:
    slotted = Material("#4F6480", "enamel", texture=perforated(0.05, 0.16, 0))
    post = slab(slotted, both(0.035), both(0.03), (0, 1.9)).repeated([(x, y, 0) for x in both(1.1) for y in both(0.3)])
    levels = (0.16, 0.85, 1.54)
    beams = slab(enamel("#B9704A"), both(1.07), both(0.02), (-0.08, 0)).repeated(
        [(0, y, z) for y in both(0.3) for z in levels]
    )
    shelves = slab(zinc(), both(1.06), both(0.28), (-0.02, 0.002)).repeated([(0, 0, z) for z in levels])
    places = (-0.8, 0, 3), (-0.33, 0, -4), (0.2, 0, 6), (0.78, 0, 0), (-0.7, 1, -2), (0.1, 1, 5), (0.6, 1, -3)
    stock = [carton().turned(z=turn).moved(x, -0.08, levels[level] + 0.002) for x, level, turn in places]
    return assembled(post, beams, shelves, *stock)


@cache
def clipboard() -> Mesh:
    return assembled(
        slab(Material("#8A6F52", "card"), both(0.115), both(0.08), (0, 0.003)),
        sticker(printed.writing(16, 20), 0.145, 0.205).turned(z=91).moved(0.004, 0, 0.0034),
        slab(CHROME, (-0.11, -0.088), both(0.04), (0.003, 0.012)),
    )


@cache
def scanner() -> Mesh:
    """A barcode reader on its side."""
    grip = tube(BLACK_PLASTIC, [(0.07, -0.012, 0.016), (0.01, 0, 0.018), (-0.03, 0, 0.02)], 0.016, 1, 8)
    head = rounded_box(0.05, 0.085, 0.05, 0.016).moved(-0.048, -0.006).of(moulded("#55595E"))
    return assembled(grip, head, slab(SHADOW, (-0.064, -0.032), (-0.051, -0.04), (0.012, 0.038)))


@cache
def radio() -> Mesh:
    grille = face(Material("#3A3C40", "polymer", texture=perforated(0.004, 0.3, 0.5)), (-0.06, 0), both(0.02), 0.0323)
    aerial = tube(rubber(), [(0.03, 0.016, 0.018), (0.11, 0.016, 0.016)], 0.005, sides=6)
    return assembled(slab(BLACK_PLASTIC, (-0.075, 0.035), both(0.028), (0, 0.032), 0.008), grille, aerial)
