"""A process that times one job for each line of its input. It runs on release 0.1 and on this checkout alike."""

import hashlib
import importlib
import json
import resource
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import _scenes
import scenetally
from scenetally.addon.png import encode_image, encode_mask

MOVED = (Path(scenetally.__file__).parent / "addon/raster/visibility").is_dir()


def raster(module, name):
    """Release 0.1 kept these modules directly in `raster`."""
    old = "draft" if module == "draft.image" else module.split(".")[-1]
    return getattr(importlib.import_module(f"scenetally.addon.raster.{module if MOVED else old}"), name)


look_at, label = raster("visibility.view", "look_at"), raster("visibility.labels", "label")
draft_image = raster("draft.image", "draft_image")


def timed(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def write_sample(task, seed):
    sample = scenetally.make_sample(task, seed)
    image = encode_image(sample.image)
    record = json.dumps(sample.record | {"sha256": hashlib.sha256(image).hexdigest()})
    for name, content in (("image", image), ("mask", encode_mask(sample.mask)), ("record", record.encode())):
        path = Path(FOLDER.name, name)
        path.write_bytes(content)
        path.unlink()


def label_and_draw(scene):
    view = look_at(scene)
    label(view)
    draft_image(view)


def sampled_scene(task, seed):
    """The scene of a default sample, caught on its way to the rasterizer."""
    caught = []
    sys.setprofile(lambda frame, *_: frame.f_code is look_at.__code__ and caught.append(frame.f_locals["scene"]))
    scenetally.make_sample(task, seed)
    sys.setprofile(None)
    return replace(caught[-1])


def peak_memory(task, seed):
    scenetally.make_sample(task, seed, size=(4096, 4096))
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


FOLDER = tempfile.TemporaryDirectory()
JOBS = {
    "whole": lambda task, seed: timed(write_sample, task, seed),
    "small": lambda task, seed: timed(scenetally.make_sample, task, seed, (512, 512)),
    "labels": lambda task, seed: timed(lambda scene: label(look_at(scene)), sampled_scene(task, seed)),
    "scene": lambda name: timed(label_and_draw, getattr(_scenes, name)()),
    "memory": peak_memory,
}

for line in sys.stdin:
    job, *arguments = json.loads(line)
    print(JOBS[job](*arguments), flush=True)
