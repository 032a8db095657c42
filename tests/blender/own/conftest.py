import pytest
from own_scenes import Workshop


@pytest.fixture
def shop(bpy, tmp_path):
    return Workshop(bpy, tmp_path)
