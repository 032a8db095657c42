"""Models in every format, made with bpy and added to one library by one command."""

import json
import subprocess
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from types import SimpleNamespace

import made_up_models as models
import pytest
from scenetally.addon import launch
from scenetally.addon.cli.main import main
from scenetally.addon.scenes.assets.library import open_library


@pytest.fixture(scope="session")
def imported(extension, tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    command = [models.__file__ if word.endswith("launch.py") else word for word in launch.own_command(str(folder))]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    (folder / "broken.glb").write_bytes(b"glTF" + bytes(40))
    (folder / "empty.stl").touch()
    (folder / "apart.mtl").unlink()
    gltf = json.loads((folder / "tower_gltf.gltf").read_text())
    gltf["images"][0]["uri"], gltf["asset"]["copyright"] = "gone.png", "Made up, CC0"
    (folder / "untextured.gltf").write_text(json.dumps(gltf))
    library, output, errors = tmp_path_factory.mktemp("library"), StringIO(), StringIO()
    with redirect_stdout(output), redirect_stderr(errors):
        status = main(["assets", "add", str(folder), "-o", str(library), "--max-triangles", "600"])
    return SimpleNamespace(
        folder=folder,
        library=library,
        status=status,
        errors=errors.getvalue(),
        assets=open_library(library).by_name,
    )
