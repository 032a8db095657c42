"""What `assets add` makes of users' files."""

import os
import shutil

import numpy as np
import pytest
from dataset_runs import files_of
from made_up_models import EXPORTERS
from scenetally.addon.geometry.surface.material import decode_srgb
from scenetally.addon.scenes.assets.library import open_library
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import QUESTIONS, options_of
from scenetally.addon.tasks.requests import look_of


def colors_by_height(mesh):
    """The linear colour and the alpha at the highest and the lowest face's middle."""
    heights, found = mesh.vertices[mesh.triangles][..., 2].mean(axis=1), []
    for face in (heights.argmax(), heights.argmin()):
        material = mesh.materials[mesh.slots[face]]
        color = np.append(material.albedo() * (1 if mesh.colors is None else mesh.colors[face].mean(axis=0)), 1)
        if material.texture:
            pixels = material.texture.pixels[::-1]
            column, row = (mesh.uvs[face].mean(axis=0) % 1 * pixels.shape[1::-1]).astype(int)
            color *= np.append(decode_srgb(pixels[row, column, :3] / 255), pixels[row, column, 3] / 255)
        found.append(color)
    return np.array(found)


@pytest.mark.parametrize("suffix", EXPORTERS)
def test_each_format_gives_the_same_upright_model(imported, suffix):
    if suffix == "usdc" and not (imported.folder / "tower_usdc.usdc").exists():
        pytest.skip(f"This Blender was built without {suffix}")
    asset = imported.assets[f"tower_{suffix}"]
    mesh = asset.mesh
    assert asset.size == pytest.approx(0.3, rel=0.01)
    assert np.allclose(mesh.bounds, np.outer((-1, 1), (1.9 / 6, 1 / 6, 0.5)), atol=1e-3)
    assert mesh.vertices[np.abs(mesh.vertices[:, 0]) > 0.2, 2].max() < -0.3
    if suffix not in ("stl", "ply"):
        assert np.allclose(colors_by_height(mesh), [(0, 0, 1, 1), (1, 0, 0, 1)], atol=0.02)
        assert not asset.colors


@pytest.mark.parametrize(
    ("name", "top", "foot"),
    [
        ("mapped", (0.5, 0, 0, 1), (0, 0, 0.5, 1)),
        ("mapped_glb", (0.5, 0, 0, 1), (0, 0, 0.5, 1)),
        ("procedural", (0, 0, 1, 1), (0, 1, 0, 1)),
        ("ball", (0, 0, 1, 1), (1, 0, 0, 1)),
    ],
)
def test_colours_come_through(imported, name, top, foot):
    assert np.allclose(colors_by_height(imported.assets[name].mesh), [top, foot], atol=0.02)


def test_a_cut_out_keeps_its_holes(imported):
    asset = imported.assets["cut_out"]
    assert colors_by_height(asset.mesh)[:, 3].tolist() == [0, 1]
    assert asset.mesh.materials[0].texture.cutout
    assert asset.measures.holes == pytest.approx(0.5, abs=0.05)


def test_a_scan_is_simplified_and_keeps_its_shape(imported):
    asset = imported.assets["ball"]
    assert 500 < len(asset.mesh.triangles) <= 600
    assert np.allclose(np.linalg.norm(asset.mesh.vertices, axis=1), 0.5, atol=0.01)
    assert asset.size == 0.08


def test_a_blend_file_gives_what_it_renders_and_runs_nothing(imported):
    asset = imported.assets["scripted"]
    assert asset.measures.extents == [1, 0.5, 0.5]
    assert (asset.color, asset.can_be_painted) == ("green", True)
    assert not (imported.folder / "ran").exists()
    assert [imported.assets[name].measures.extents[0] for name in ("left", "right")] == [1, pytest.approx(1 / 6, 1e-3)]


def test_shapes_are_told_apart(imported):
    forms = {
        name: imported.assets[name].measures.stacks_as.get("+z") for name in ("mapped", "can", "ball", "tower_obj")
    }
    assert forms == {"mapped": "box", "can": "drum", "ball": None, "tower_obj": None}
    assert [imported.assets[name].measures.pieces for name in ("apart", "tower_glb")] == [2, 1]


def test_faults_are_named_and_spoil_nothing_else(imported):
    assert imported.status == 1
    for words in (
        "broken.glb was not added",
        "empty.stl was not added. It is empty",
        "gone.png is missing",
        "apart.mtl, are missing",
    ):
        assert words in imported.errors
    assert imported.assets["untextured"].entry.credit == "Made up, CC0"
    assert not imported.assets.keys() & {"broken", "empty"}


def test_a_librarys_map_lights_the_natural_look_alone(imported):
    question, library = QUESTIONS["fixture.count"], open_library(imported.library)
    natural, plain = (options_of(question, Options.parse({"look": look}, library)) for look in ("natural", "plain"))
    (sky,) = look_of(question, 0, natural).environments
    assert (sky.name, sky.file[:10]) == ("sky", b"#?RADIANCE")
    assert not plain.assets


def test_adding_again_keeps_the_users_edits(imported, cli, tmp_path):
    files, library = tmp_path / imported.folder.name, tmp_path / "library"
    shutil.copytree(imported.library, library)
    (files / "other").mkdir(parents=True)
    shutil.copy(imported.folder / "tower_stl.stl", files / "can.stl")
    shutil.copy(imported.folder / "tower_stl.stl", files)
    shutil.copy(imported.folder / "can.stl", files / "other")
    manifest = library / "assets.toml"
    manifest.write_text(manifest.read_text().replace('noun = "can"', 'noun = "tin"  # mine'))
    status, output, _ = cli("assets", "add", files, "-o", library)
    assert status == 0
    assert [line.partition(":")[0] for line in output.splitlines()[:3]] == [
        "updated can",
        "added can_2",
        "unchanged tower_stl",
    ]
    can = open_library(library).by_name["can"]
    assert (can.noun, can.size, can.entry.model) == ("tin", 0.3, imported.assets["tower_stl"].entry.model)
    assert 'noun = "tin"  # mine' in manifest.read_text()


def test_a_crash_costs_one_file_and_leaves_no_library(imported, cli, tmp_path, monkeypatch):
    monkeypatch.setattr("scenetally.addon.blender.assets.adding.PATIENCE_SECONDS", 0)
    status, _, error = cli("assets", "add", imported.folder / "can.stl", "-o", tmp_path / "library")
    assert status == 2
    assert "can.stl was not added. Blender crashed or hung" in error
    assert not (tmp_path / "library").exists()


def test_a_folder_that_holds_other_things_is_refused(imported, cli):
    status, _, error = cli("assets", "add", imported.folder / "can.stl", "-o", imported.folder)
    assert status == 2
    assert "holds something other than a library" in error


@pytest.mark.skipif(os.name == "nt", reason="Windows lets only some users make symbolic links")
def test_adding_to_a_library_of_links_leaves_the_original_alone(cli, imported, tmp_path):
    before, model = files_of(imported.library), imported.folder / "tower_stl.stl"
    copy = shutil.copytree(imported.library, tmp_path / "copy", copy_function=os.symlink)
    assert cli("assets", "add", model, "-o", copy, "--noun", "spire")[0] == 0
    assert "spire" in open_library(copy).by_noun
    shutil.rmtree(copy / "models")
    (copy / "models").symlink_to(imported.library / "models")
    assert "is a link to another folder" in cli("assets", "add", model, "-o", copy)[2]
    assert files_of(imported.library) == before
