"""Render settings for each of Blender's engines, and whether this machine can run them."""

import importlib
import subprocess
import sys
from functools import cache
from typing import Any

import bpy

from ...console import quiet_stderr, quiet_stdout
from ...dataset.format.engine import Engine
from ...dataset.generate.gpus import BACKENDS, Gpu, GpuChoice, chosen_gpus, share_of
from ...errors import InputError

# Samples for each quality. Without a denoiser, Cycles needs many more for a clean image.
CYCLES_SAMPLES = {"fast": 4, "best": 64}
UNDENOISED_SAMPLES = {"fast": 64, "best": 512}
# Bare metal and fine patterns need more. A narrower filter keeps them sharp, since the film adds its own blur.
NATURAL_SAMPLES, NATURAL_FILTER_WIDTH = {"fast": 8, "best": 64}, 1.25
EEVEE_SAMPLES = {"fast": 4, "best": 64}
GL_PROBE_SECONDS = 120

_GL_PROBE = """
import bpy
bpy.ops.wm.read_homefile(use_factory_startup=True)
render = bpy.context.scene.render
render.engine, render.resolution_x, render.resolution_y = "BLENDER_WORKBENCH", 8, 8
bpy.ops.render.render()
print("scenetally: GL works", flush=True)
"""


def check_engine(engine: Engine) -> None:
    """Refuse an engine that cannot run here, before any work is done."""
    if engine.name == "cycles" and engine.device == "gpu" and not gpu_backend():
        cause = (
            "Every GPU is unticked in the Preferences" if _found_gpus() else "Blender finds no GPU that Cycles can use"
        )
        raise InputError(f"{cause}. Choose the device auto or cpu.")
    if engine.name in ("eevee", "workbench") and not _gl_works():
        raise InputError(
            f"The {engine.name} engine needs OpenGL through EGL, which Blender cannot start here. On Debian or Ubuntu, "
            "run: apt-get install libegl1 libegl-mesa0 libgl1-mesa-dri. The cycles and draft engines need no GL."
        )


def engine_settings(engine: Engine, *, natural: bool = False) -> dict[str, Any]:
    """Return an engine's render settings, keyed by their property paths from a Blender scene."""
    if engine.name == "workbench":
        return {
            "render.engine": "BLENDER_WORKBENCH",
            "display.render_aa": "FXAA" if engine.quality == "fast" else "16",
            "display.shading.light": "STUDIO",
            "display.shading.color_type": "MATERIAL",
            "display.shading.show_shadows": True,
            "display.shading.shadow_intensity": 0.3,
            # Workbench's own lights are dim beside the scene's.
            "view_settings.exposure": 0.9,
        }
    if engine.name == "eevee":
        return {
            "render.engine": "BLENDER_EEVEE" if bpy.app.version >= (5, 0) else "BLENDER_EEVEE_NEXT",
            "eevee.taa_render_samples": EEVEE_SAMPLES[engine.quality],
        }
    if "cycles" not in _add_ons():
        raise InputError("Cycles is switched off. Enable Cycles Render Engine under Add-ons in the Preferences.")
    fast = engine.quality == "fast"
    denoised = bool(importlib.import_module("_cycles").with_openimagedenoise)
    samples = (NATURAL_SAMPLES if natural else CYCLES_SAMPLES) if denoised else UNDENOISED_SAMPLES
    gpus = [] if engine.device == "cpu" else ticked_gpus()
    settings = {
        "render.engine": "CYCLES",
        "cycles.device": "GPU" if gpus else "CPU",
        "cycles.samples": samples[engine.quality],
        **({"cycles.filter_width": NATURAL_FILTER_WIDTH} if natural else {}),
        "cycles.use_adaptive_sampling": not (fast and denoised),
        "cycles.adaptive_threshold": 0.03 if fast else 0.01,
        "cycles.max_bounces": 3 if fast else 8,
        "cycles.caustics_reflective": False,
        "cycles.caustics_refractive": False,
        "cycles.use_light_tree": False,
        "cycles.use_denoising": denoised,
    }
    if denoised:
        settings |= {
            "cycles.denoiser": "OPENIMAGEDENOISE",
            "cycles.denoising_use_gpu": any(gpu.denoises for gpu in gpus),
            "cycles.denoising_prefilter": "FAST" if fast else "ACCURATE",
            "cycles.denoising_quality": "BALANCED" if fast else "HIGH",
        }
    return settings


def cycles_preferences() -> Any:
    return _add_ons()["cycles"].preferences


def _add_ons() -> Any:
    preferences: Any = bpy.context.preferences
    return preferences.addons


def gpu_choice() -> GpuChoice:
    """Read the user's choice of GPUs. This asks no driver, since an unstable one may crash Blender."""
    if "cycles" not in _add_ons():
        return GpuChoice()
    preferences = cycles_preferences()
    return GpuChoice(preferences.compute_device_type, [each.id for each in preferences.devices if not each.use])


def ticked_gpus() -> list[Gpu]:
    return chosen_gpus(_found_gpus(), gpu_choice())


def gpu_backend() -> str | None:
    return next((gpu.backend for gpu in ticked_gpus()), None)


def take_gpus(choice: GpuChoice, slot: int, slots: int) -> int:
    """Tick only this worker's share of the chosen GPUs, and give how many were chosen. It changes the Preferences."""
    gpus, preferences = chosen_gpus(_found_gpus(), choice), cycles_preferences()
    own = {gpu.id for gpu in share_of(gpus, slot, slots)}
    preferences.devices.clear()
    for gpu in _found_gpus():
        entry = preferences.devices.add()
        entry.id, entry.type, entry.use = gpu.id, gpu.backend, gpu.id in own
    preferences.compute_device_type = gpus[0].backend if gpus else "NONE"
    return len(gpus)


@cache
def _found_gpus() -> list[Gpu]:
    cycles = importlib.import_module("_cycles")
    offered = [entry[0] for entry in cycles_preferences().get_device_types(bpy.context) if entry[0] in BACKENDS]
    with quiet_stdout(), quiet_stderr():
        # Each backend lists the CPU too.
        devices = [each for backend in offered for each in cycles.available_devices(backend) if each[1] == backend]
    return [Gpu(backend=each[1], id=each[2], denoises=each[5]) for each in devices]


@cache
def _gl_works() -> bool:
    """Whether OpenGL can start. A child process tries it, because Blender aborts when there is no EGL."""
    if not bpy.app.background:
        return True
    blender = [bpy.app.binary_path, "--background", "--factory-startup", "--python-expr"]
    command = [*(blender if bpy.app.binary_path else [sys.executable, "-c"]), _GL_PROBE]
    try:
        probe = subprocess.run(command, capture_output=True, timeout=GL_PROBE_SECONDS, check=False)
    except (OSError, subprocess.TimeoutExpired):
        return False
    return b"scenetally: GL works" in probe.stdout
