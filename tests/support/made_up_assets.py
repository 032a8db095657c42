"""A library that is written without Blender, from shapes whose measures are known."""

from dataclasses import replace

import numpy as np
from scenetally.addon.geometry.mesh import join
from scenetally.addon.geometry.shapes import box, cylinder, lathe, quad, sphere
from scenetally.addon.geometry.surface.material import Material
from scenetally.addon.geometry.surface.texture import Texture
from scenetally.addon.scenes.assets.library import file_of
from scenetally.addon.scenes.assets.manifest import HEADER, with_values
from scenetally.addon.scenes.assets.model import Measures, content_hash, encode_model

PLAIN = Material("#B0B0B0")
STRIPES = Texture(np.array([[(230, 40, 40, 255), (40, 60, 230, 255)]], np.uint8).repeat(4, axis=1))


def striped(mesh):
    uvs = (mesh.vertices[mesh.triangles][..., :2] / np.ptp(mesh.vertices) + 0.5).astype(np.float32)
    return replace(mesh.of(Material("#FFFFFF", texture=STRIPES)), uvs=uvs)


def add(folder, name, mesh, keys=(), **measured):
    mesh = mesh.moved(*-mesh.bounds.mean(axis=0))
    mesh = mesh.scaled(*[1 / np.ptp(mesh.bounds, axis=0).max()] * 3)
    usual = Measures(0.1, np.ptp(mesh.bounds, axis=0).tolist(), None, 0, None, 0, "#808080", 0, 1, {})
    content = encode_model(mesh, replace(usual, **measured))
    path, manifest = folder / file_of(content_hash(content)), folder / "assets.toml"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    text = manifest.read_text("utf-8") if manifest.exists() else HEADER
    values = {"noun": name, **dict(keys), "model": content_hash(content)}
    manifest.write_text(with_values(text, "assets", name, values), "utf-8")


def write_library(folder):
    plain = {"paint_slot": 0, "paint_share": 1}
    # A bowl of no thickness, inside out: open and concave.
    add(folder, "dish", lathe([(0, 0), (0.5, 0), (0.9, 0.3), (1, 0.7)], 12).inside_out().of(PLAIN), **plain)
    add(folder, "parcel", striped(box(4, 3, 2)), {"credit": "Parcel, CC0"}, stacks_as={"+z": "box"})
    add(folder, "tall_tin", striped(cylinder(1, 3)), {"noun": "tin", "plural": "tinnies"})
    add(folder, "flat_tin", striped(cylinder(1, 1.2)), {"noun": "tin"}, stacks_as={"+z": "drum"})
    add(folder, "berry", sphere(1, 10).of(Material("#E63232")), color="red", color_share=1)
    # Parts that pass through each other, under a name that is also built in.
    add(folder, "key", join(box(4, 1, 0.6), box(1, 2.5, 0.8).moved(x=1)).of(PLAIN))
    add(folder, "label", striped(quad(2, 1)))
    return folder
