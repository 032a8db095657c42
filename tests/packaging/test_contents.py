"""The zip and the wheel hold all of the product and nothing else, under one version."""

import email
import os
import tomllib
import zipfile

import pytest
import scenetally
from packaging.requirements import Requirement


def product_files(source, *more_folders):
    folders = ("addon", "operators", "panels", *more_folders)
    paths = [*source.glob("*.py"), *(path for folder in folders for path in (source / folder).rglob("*"))]
    return {path.relative_to(source).as_posix() for path in paths if path.is_file() and path.suffix != ".pyc"}


def files_in(path):
    with zipfile.ZipFile(path) as opened:
        return {name for name in opened.namelist() if not name.endswith("/")}


@pytest.fixture
def metadata(wheel):
    with zipfile.ZipFile(wheel) as opened:
        return email.message_from_bytes(opened.read(f"scenetally-{scenetally.__version__}.dist-info/METADATA"))


def test_the_zip_holds_exactly_the_product(archive, source):
    assert files_in(archive) == product_files(source, "examples") | {"blender_manifest.toml", "LICENSE"}


def test_blender_alone_builds_the_same_zip_and_finds_ours_valid(run, archive, source, tmp_path):
    extension = os.environ["SCENETALLY_BLENDER"], "--command", "extension"
    profile = {"BLENDER_USER_RESOURCES": str(tmp_path / "profile")}
    run(*extension, "build", "--source-dir", source, "--output-dir", tmp_path, **profile)
    assert files_in(tmp_path / archive.name) == files_in(archive)
    assert "Success" in run(*extension, "validate", archive, **profile).stdout


def test_the_wheel_holds_exactly_the_product(wheel, source):
    shipped = {name for name in files_in(wheel) if ".dist-info/" not in name}
    assert shipped == {f"scenetally/{name}" for name in product_files(source)}


def test_the_versions_agree(source, metadata):
    manifest = tomllib.loads((source / "blender_manifest.toml").read_text())
    assert manifest["version"] == metadata["Version"] == scenetally.__version__


@pytest.mark.parametrize(
    ("platform", "machine", "pythons"),
    [
        ("linux", "x86_64", ["3.11", "3.13"]),
        ("linux", "aarch64", []),
        ("win32", "AMD64", ["3.11", "3.13"]),
        ("darwin", "arm64", ["3.11", "3.13"]),
        ("darwin", "x86_64", ["3.11"]),
    ],
)
def test_bpy_is_required_only_where_it_has_a_wheel(metadata, platform, machine, pythons):
    markers = [each.marker for each in map(Requirement, metadata.get_all("Requires-Dist")) if each.name == "bpy"]

    def requires_bpy(python):
        system = {"sys_platform": platform, "platform_machine": machine, "python_version": python}
        return any(marker.evaluate(system) for marker in markers)

    assert list(filter(requires_bpy, ["3.11", "3.12", "3.13", "3.14"])) == pythons
