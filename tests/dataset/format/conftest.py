import shutil

import pytest
from dataset_runs import SMALL
from scenetally.addon.cli.main import main

RECIPE = (*SMALL, "--task", "carousel.count,fixture.count", "--set", "count=16..18", "--workers", "1")
OUTPUTS = ("--layers", "depth,normal,amodal", "--image-format", "jpeg")


@pytest.fixture(scope="session")
def with_layers(tmp_path_factory):
    """Four samples with every layer and JPEG images. Do not change it."""
    folder = tmp_path_factory.mktemp("layers") / "set"
    assert main(["generate", "-o", str(folder), *RECIPE, *OUTPUTS, "--samples", "4"]) == 0
    return folder


@pytest.fixture
def layered(with_layers, tmp_path):
    return shutil.copytree(with_layers, tmp_path / "layered")


@pytest.fixture
def generate(cli, layered):
    """Run the command that made `layered`, perhaps with other outputs or in another folder."""
    return lambda *flags, outputs=OUTPUTS, folder=layered: cli("generate", "-o", folder, *RECIPE, *outputs, *flags)
