import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenetally.addon.errors import InputError
from scenetally.addon.geometry import shapes
from scenetally.addon.geometry.camera import Viewpoint, framing
from scenetally.addon.geometry.contact import touching_pairs
from scenetally.addon.geometry.mesh import join
from scenetally.addon.geometry.outlines import circle, rectangle, star
from scenetally.addon.geometry.plate import open_area, plate
from scenetally.addon.geometry.surface.material import Material

L_SHAPE = [(0, 0), (0, 2), (1, 2), (1, 1), (2, 1), (2, 0), (1, 0)]


def unmatched_edges(mesh):
    edges = Counter(
        (a, b) for corners in mesh.triangles.tolist() for a, b in zip(corners, np.roll(corners, 1), strict=True)
    )
    return [edge for edge, times in edges.items() if edges.get(edge[::-1]) != times]


@pytest.mark.parametrize(
    ("mesh", "volume"),
    [
        (shapes.box(1, 2, 3), 6),
        (shapes.box(1, 2, 3).scaled(x=-1), 6),
        (shapes.box(1, 1, 1).repeated([(0, 0, 0), (3, 0, 0)]), 2),
        (shapes.rounded_box(1, 2, 3, 0.05), 6),
        (shapes.extrude(L_SHAPE, 2, bevel=0.02), 6),
        (shapes.extrude(star(2, 1), 1), 10 * math.sin(math.pi / 5)),
        (shapes.cylinder(1, 2, segments=48), 2 * math.pi),
        (shapes.sphere(1, 48), 4 * math.pi / 3),
        (shapes.torus(2, 0.5, 48, 32), math.pi**2),
        (shapes.sweep(shapes.curve([(0, 0, 0), (0, 0, 1), (0, 0, 3)]), 0.5, 32), 0.75 * math.pi),
    ],
)
def test_solids_are_closed_and_face_outward(mesh, volume):
    assert not unmatched_edges(mesh)
    assert np.linalg.det(mesh.vertices[mesh.triangles]).sum() / 6 == pytest.approx(volume, rel=0.02)


def test_curved_faces_are_smooth_and_corners_stay_sharp():
    mesh = shapes.cylinder(1, 2)
    normals, corners = mesh.corner_normals, mesh.vertices[mesh.triangles]
    side = np.ptp(corners[..., 2], axis=1) > 0
    assert np.allclose(np.abs(normals[~side, :, 2]), 1)
    assert ((normals[side] * corners[side] * (1, 1, 0)).sum(axis=2) > 0.998).all()


def test_joining_puts_the_tinted_material_first():
    steel, paint = Material("#AAAAAA"), Material(None)
    joined = join(*(shapes.quad(1, 1).of(each) for each in (steel, paint.shaded(0.5), paint)))
    assert [joined.materials[slot] for slot in joined.slots[::2]] == [steel, paint.shaded(0.5), paint]
    assert joined.materials[0] == paint


@given(st.sets(st.tuples(st.integers(-4, 4), st.integers(-2, 2)), min_size=1), st.booleans())
def test_a_plate_has_its_cutouts_and_no_cracks(cells, round_holes):
    outline = circle(0.3, 12) if round_holes else rectangle(0.8, 0.4)
    face = plate(12, 6, [outline + np.array((x + y % 2 / 2 + y * 3e-16, y)) for x, y in sorted(cells)])
    assert open_area(face, 12, 6) == pytest.approx(len(cells) * (0.27 if round_holes else 0.32))
    on_rim = (np.abs(face.vertices[:, :2]) == (6, 3)).any(axis=1)
    inner_edges = [edge for edge in unmatched_edges(face) if not on_rim[list(edge)].all()]
    assert len(inner_edges) == len(cells) * len(outline)


@pytest.mark.parametrize(("offsets", "message"), [([(0, 0), (0.5, 0)], "too close"), ([(1.8, 0)], "past the edge")])
def test_impossible_cutouts_are_refused(offsets, message):
    with pytest.raises(InputError, match=message):
        plate(4, 4, [circle(0.4) + offset for offset in offsets])


@pytest.mark.parametrize(
    ("other", "touches"),
    [
        (shapes.torus(1, 0.2), True),
        (shapes.torus(1, 0.2).moved(x=2.3), True),
        (shapes.torus(1, 0.2).moved(1.8, 1.8), False),
        (shapes.sphere(0.6), False),
        (shapes.torus(1, 0.2).turned(x=90).moved(x=1), False),
    ],
)
def test_contact_is_judged_on_the_surfaces(other, touches):
    meshes = [(mesh.vertices, mesh.triangles) for mesh in (shapes.torus(1, 0.2), other)]
    assert list(touching_pairs(meshes)) == ([(0, 1)] if touches else [])


@given(st.floats(-180, 180), st.floats(0, 80), st.sampled_from([(1200, 800), (800, 1200)]))
def test_the_camera_frames_its_subject(azimuth, elevation, size):
    subject = shapes.box(3, 2, 1).vertices
    pixels = framing(subject, Viewpoint(azimuth, elevation, 40, fill=0.9), *size).project(subject) / size
    assert np.abs(pixels - 0.5).max() == pytest.approx(0.45, abs=0.01)
