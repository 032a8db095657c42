import io
import os

import numpy as np
import pytest
from PIL import Image
from scenetally import InputError
from scenetally.addon.console import quiet_stdout
from scenetally.addon.dataset.format.engine import Engine
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.sampling import Origin, sample


@pytest.fixture
def shown(bpy):
    from scenetally.addon.blender.samples.sample_scene import show_sample

    labelled = sample(QUESTIONS["fixture.count"], 2, Options({"size": (160, 128), "variant": ("locker_bank",)}))
    return labelled, show_sample(labelled, Origin(2, {}))


def settings_of(scene):
    owners = scene.render, scene.render.image_settings, scene.cycles, scene.eevee, scene.display.shading
    return [
        (each.identifier, getattr(owner, each.identifier))
        for owner in (*owners, scene.display, scene.view_settings)
        for each in owner.bl_rna.properties
        if each.type in ("ENUM", "STRING") or (each.type in ("INT", "FLOAT", "BOOLEAN") and not each.is_array)
    ]


def test_eevee_takes_its_settings(shown):
    from scenetally.addon.blender.render.engines import engine_settings
    from scenetally.addon.blender.render.image import apply_settings

    apply_settings(shown[1], engine_settings(Engine("eevee")))
    assert shown[1].render.engine.startswith("BLENDER_EEVEE")


# Without a GPU, EEVEE takes about a minute to compile its shaders, so only `make sweep` renders with it.
@pytest.mark.parametrize("name", ["cycles", "workbench", *["eevee"] * ("SCENETALLY_SWEEP" in os.environ)])
def test_an_engine_draws_the_same_scene_quietly_and_leaves_the_settings(shown, capfd, name):
    from scenetally.addon.blender.render.engines import check_engine
    from scenetally.addon.blender.render.image import render_png
    from scenetally.addon.raster.draft.image import draft_image

    try:
        check_engine(Engine(name))
    except InputError as error:
        pytest.skip(str(error))
    labelled, scene = shown
    scene.render.image_settings.file_format, scene.render.image_settings.color_depth = "OPEN_EXR", "32"
    scene.render.filepath, scene.render.use_border, scene.render.border_max_x = "//mine", True, 0.5
    scene.cycles.samples = 77
    before = settings_of(scene)
    # This flushes what Blender has printed so far, such as its banner.
    with quiet_stdout():
        capfd.readouterr()

    data = render_png(scene, Engine(name))

    assert tuple(capfd.readouterr()) == ("", "")
    assert settings_of(scene) == before
    image = Image.open(io.BytesIO(data))
    assert (image.size, image.mode, image.info) == ((160, 128), "RGB", {})
    assert np.corrcoef(np.ravel(image), draft_image(labelled.view).ravel())[0, 1] > 0.85


def test_cycles_repeats_its_bytes(shown):
    from scenetally.addon.blender.render.image import render_png

    assert render_png(shown[1], Engine(device="cpu")) == render_png(shown[1], Engine(device="cpu"))


def test_asking_for_a_gpu_without_one_is_refused(bpy):
    from scenetally.addon.blender.render.engines import check_engine, engine_settings, gpu_backend

    if gpu_backend():
        pytest.skip("This machine has a GPU")
    assert engine_settings(Engine(device="auto"))["cycles.device"] == "CPU"
    with pytest.raises(InputError, match="no GPU"):
        check_engine(Engine(device="gpu"))


def test_without_egl_the_process_survives_to_say_so(bpy, monkeypatch, tmp_path):
    from scenetally.addon.blender.render import engines

    if not bpy.app.build_platform.startswith(b"Linux"):
        pytest.skip("EGL is Linux's")
    monkeypatch.setenv("__EGL_VENDOR_LIBRARY_DIRS", str(tmp_path))
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "__EGL_VENDOR_LIBRARY_FILENAMES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(engines, "_gl_works", engines._gl_works.__wrapped__)
    with pytest.raises(InputError, match="libegl1"):
        engines.check_engine(Engine("workbench"))
