"""A worker process: it answers jobs from standard input, and ends when that does."""

import json
import os
import queue
import shutil
import sys
import threading
import traceback
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NoReturn

from ..dataset.format.engine import Engine
from ..dataset.format.outputs import Outputs
from ..dataset.format.recipe import Recipe
from ..dataset.generate.gpus import GpuChoice
from ..dataset.generate.making import Failed, Outcome, Renderer, make, render_draft
from ..dataset.generate.worker import (
    SCRATCH_VARIABLE,
    Job,
    WorkerResult,
    generator_versions,
    require_versions,
    send_result,
)
from ..errors import InputError
from ..launch import survive_broken_pipes, take_over
from ..plugins.loading import PluginFile, load_file, load_installed_for
from ..scenes.assets.library import open_library
from .common import require_blender

# On a cluster the parent outlives the run, so a worker that is no longer needed leaves by itself.
IDLE_SECONDS = 300

_leaving = threading.Lock()


def serve() -> NoReturn:
    survive_broken_pipes()
    jobs: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(take_over(0), jobs), daemon=True).start()
    with suppress(queue.Empty, OSError), open(take_over(1), "wb") as results:
        while True:
            send_result(results, answer(Job(**json.loads(jobs.get(timeout=IDLE_SECONDS)))))
    _leave()


def answer(job: Job) -> WorkerResult:
    try:
        if job.prepare:
            return _prepared(Path(job.scene), **job.prepare)
        for path, source in job.plugins.items():
            load_file(PluginFile(path, source))
        load_installed_for(job.versions)
        require_versions("A worker", job.versions, generator_versions(job.versions))
        recipe = Recipe(**job.recipe)
        if recipe.scene:
            require_blender("generate --scene")
        engine = Engine(recipe.engine, recipe.quality, job.device, _outputs(recipe))
        gpus = _take_gpus(job) if engine.name == "cycles" and engine.device != "cpu" else 0
        render = _blender_renderer(engine) if recipe.needs_blender else render_draft
        if job.index is None:
            return WorkerResult("ready", parts={"gpus": b"%d" % gpus})
        if recipe.scene:
            return WorkerResult.of(_variation(Path(job.scene), recipe, job.index, engine))
        if recipe.assets:
            recipe = replace(recipe, library=open_library(job.library))
            if recipe.library.digest != recipe.assets:
                raise InputError(f"The assets in {job.library} were changed during the run.")
        return WorkerResult.of([make(recipe, job.index, engine, render)])
    except (InputError, OSError) as error:
        return WorkerResult("refused", str(error))
    except Exception as error:
        return WorkerResult("crashed", _describe(error))


def _prepared(copy: Path, path: str, vary: list[str], pack: bool) -> WorkerResult:
    require_blender("generate --scene")
    from ..blender.variations.source import prepare

    return WorkerResult("ready", parts={"scene": json.dumps(prepare(Path(path), copy, vary, pack=pack)).encode()})


def _variation(copy: Path, recipe: Recipe, index: int, engine: Engine) -> Sequence[Outcome]:
    from ..blender.variations.picture import make_variation
    from ..blender.variations.source import open_copy

    assert recipe.scene
    scene, blocks = open_copy(copy, recipe.scene)
    try:
        return make_variation(scene, blocks, recipe, index, engine)
    except InputError as error:
        # One seed or frame may pass a limit that the others keep.
        return [Failed(index, str(error))]


def _outputs(recipe: Recipe) -> Outputs:
    if not sys.modules.get("bpy"):
        return recipe.outputs()
    from ..blender.render.jpeg import jpeg_encoder

    return recipe.outputs(jpeg_encoder())


def _require_blender(engine: str) -> None:
    command = "generate --blend" if engine == "draft" else f"generate --engine {engine}"
    require_blender(command, "`--engine draft`, without `--blend`, needs no Blender.")


def _take_gpus(job: Job) -> int:
    _require_blender("cycles")
    from ..blender.render.engines import take_gpus

    return take_gpus(GpuChoice(**job.gpus), job.slot, job.slots)


@cache
def _blender_renderer(engine: Engine) -> Renderer:
    _require_blender(engine.name)
    from ..blender import blendfile
    from ..blender.render import engines
    from ..blender.samples import sample_scene as samples

    engines.check_engine(engine)
    blendfile.open_empty()
    return samples.render_sample


def _describe(error: Exception) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({os.path.basename(place.filename)}, line {place.lineno})"


def _listen(descriptor: int, jobs: "queue.SimpleQueue[bytes]") -> None:
    """Read jobs from the parent. This runs in a thread, so that the parent's death ends even a long render."""
    try:
        with open(descriptor, "rb") as lines:
            for line in lines:
                jobs.put(line)
    finally:
        _leave()


def _leave() -> NoReturn:
    # Both threads may notice the parent's death, and one must not exit while the other is still deleting.
    with _leaving:
        shutil.rmtree(os.environ[SCRATCH_VARIABLE], ignore_errors=True)
        os._exit(0)
