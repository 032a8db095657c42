"""Cycles at `--quality fast` against factory settings, and against a 256-sample reference. Exits 1 on a miss.

The two slow renders are of a crop, placed at random in each picture.
"""

import sys
import tempfile
import time
from pathlib import Path

import bpy
import numpy as np
from _samples import cpu_seconds, requests, verdict
from scenetally.addon.blender.render.engines import engine_settings
from scenetally.addon.blender.render.image import render_png, temporarily
from scenetally.addon.blender.samples.sample_scene import show_sample
from scenetally.addon.console import quiet_stdout
from scenetally.addon.dataset.format.engine import Engine
from scenetally.addon.scenes.random_stream import RandomStream
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.sampling import Origin, sample

MIN_SAVING = 30
MIN_PSNR = 38
REFERENCE_CROP = 112
FACTORY_CROP = 48
FAST = Engine("cycles", "fast", "cpu")


def pixels_of(path):
    image = bpy.data.images.load(str(path))
    pixels = np.array(image.pixels[:]).reshape(image.size[1], image.size[0], 4)[..., :3]
    bpy.data.images.remove(image)
    return pixels


def render_crop(scene, settings, left, bottom, side, path):
    width, height = scene.render.resolution_x, scene.render.resolution_y
    border = {"min_x": left / width, "min_y": bottom / height}
    border |= {"max_x": (left + side) / width, "max_y": (bottom + side) / height}
    crop = {f"render.border_{name}": value + 1e-5 for name, value in border.items()}
    crop |= {"render.use_border": True, "render.use_crop_to_border": True, "render.filepath": str(path)}
    with temporarily(scene, settings | crop), quiet_stdout():
        bpy.ops.render.render(write_still=True, scene=scene.name)


def measure(task, seed, options, factory, path):
    """CPU seconds for fast and for factory settings, and the mean squared error of fast."""
    scene = show_sample(sample(QUESTIONS[task], seed, options), Origin(seed, options.params()), FAST)
    start = time.process_time()
    path.write_bytes(render_png(scene, FAST))
    fast_cost = time.process_time() - start

    width, height = options.size
    left, bottom = (RandomStream(task, seed, side).integer(0, side - REFERENCE_CROP) for side in (width, height + 1))
    bottom = min(bottom, height - REFERENCE_CROP)
    ours = pixels_of(path)[bottom : bottom + REFERENCE_CROP, left : left + REFERENCE_CROP]
    reference = factory | {"cycles.samples": 256, "cycles.use_adaptive_sampling": False, "cycles.seed": 1}
    render_crop(scene, reference, left, bottom, REFERENCE_CROP, path)
    error = ((ours - pixels_of(path)) ** 2).mean()

    # The set-up is paid once for a picture, not once for each crop.
    set_up = cpu_seconds(render_crop, scene, factory | {"cycles.samples": 1}, left, bottom, FACTORY_CROP, path)
    crop_cost = cpu_seconds(render_crop, scene, factory, left, bottom, FACTORY_CROP, path)
    return fast_cost, set_up + (crop_cost - set_up) * width * height / FACTORY_CROP**2, error


def main():
    untouched = bpy.data.scenes.new("Factory settings")
    factory = {path: untouched.path_resolve(path) for path in engine_settings(FAST)} | {"render.engine": "CYCLES"}
    every = list(requests())
    groups = {"fixtures": every[:24], "carousels": every[24:33]}
    means = []
    print("Cycles, in CPU time")
    with tempfile.TemporaryDirectory() as folder:
        for name, batch in groups.items():
            means.append(np.mean([measure(*each, factory, Path(folder, "image.png")) for each in batch], axis=0))
            fast, slow, error = means[-1]
            print(f"  {name}: fast {fast:.1f} s, factory {slow:.0f} s, {-10 * np.log10(error):.1f} dB", flush=True)
    fast, slow, error = np.mean(means, axis=0)
    saving, psnr = slow / fast, -10 * np.log10(error)
    print(f"  both: {saving:.0f}× cheaper (target {MIN_SAVING}×) {verdict(saving >= MIN_SAVING)}")
    print(f"  both: {psnr:.1f} dB (target {MIN_PSNR}) {verdict(psnr >= MIN_PSNR)}")
    return int(saving < MIN_SAVING or psnr < MIN_PSNR)


if __name__ == "__main__":
    sys.exit(main())
