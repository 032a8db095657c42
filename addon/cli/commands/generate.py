"""The `generate` command."""

import argparse
import json
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import asdict, replace
from pathlib import Path
from types import FrameType
from typing import Any

from ...dataset.format.engine import DEVICES, ENGINES, QUALITIES, Engine
from ...dataset.format.layers import LAYERS
from ...dataset.format.outputs import Outputs
from ...dataset.format.paths import IMAGES
from ...dataset.format.recipe import DEFAULT_SAMPLES, Recipe
from ...dataset.format.suites import SUITES
from ...dataset.generate.cluster import ClusterPool
from ...dataset.generate.own_scene import COPY_NAME, notes_on, prepare_scene
from ...dataset.generate.pool import LocalPool, Pool
from ...dataset.generate.run import Run, Summary
from ...dataset.generate.worker import Job
from ...dataset.store.assets import library_for
from ...dataset.store.dataset import Dataset
from ...dataset.store.folder import FAILURES_FILE
from ...errors import InputError
from ...families import DEFAULT_TASKS
from ...launch import take_over
from ...scenes.assets.library import COPY_FOLDER, Library
from ...tasks.options import Options, parse_words
from ...tasks.registry import find_question, why_no_assets
from ...variations.kinds import KINDS, kind_names
from ...wall.bricks import counted
from ..common import CHECK_FAILED, DONE, INTERRUPTED, Commands, add_plugin_flag, load_plugins
from ..progress import NOTE_MARK, JsonLines, meter_for_people

RESUME = "The same command goes on from there."


def add_commands(commands: Commands) -> None:
    parser = commands.add_parser(
        "generate",
        help="make a dataset; the same command again resumes, extends or repairs it",
        description="Make a dataset. The same command again resumes or repairs it, and a larger --samples extends it.",
    )
    add = parser.add_argument
    add("-o", "--output", type=Path, required=True, metavar="DIR", help="the dataset's folder")
    add("--task", action="append", default=[], metavar="NAME", help=f"repeatable (default: {' '.join(DEFAULT_TASKS)})")
    add("--samples", type=int, metavar="N", help=f"the total over all tasks (default: as before, or {DEFAULT_SAMPLES})")
    add("--seed", type=int, default=0, metavar="S", help="runs with different seeds share no sample (default: 0)")
    add("--engine", default=Engine.name, metavar="|".join(ENGINES), help="draws the images (default: %(default)s)")
    add("--size", metavar="WxH", help="of every image (default: drawn from the seed)")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="repeatable; `list` shows the options")
    add("--pairs", action="store_true", help="make samples in pairs that differ by one object")
    add("--balanced", action="store_true", help="spread answers, levels and variants evenly")
    add("--suite", default="", metavar="|".join(SUITES), help="make a frozen benchmark, in place of --task and --set")
    add("--assets", type=Path, metavar="LIBRARY", help="count your own models; `assets add` makes the library")
    add("--scene", type=Path, metavar="FILE.blend", help="vary a scene of your own, labelled with Label My Scene")
    add("--vary", action="append", default=[], metavar="NAMES", help=f"any of {','.join(KINDS)} (default: all)")
    add("--blend", action="store_true", help="also save each scene as a .blend file")
    add("--layers", action="append", default=[], metavar="NAMES", help=f"also save any of: {','.join(LAYERS)}")
    add("--image-format", default=Outputs.image_format, metavar="|".join(IMAGES), help="(default: %(default)s)")
    add("--quality", default=Engine.quality, metavar="|".join(QUALITIES), help="(default: %(default)s)")
    add("--device", default=Engine.device, metavar="|".join(DEVICES), help="for Cycles (default: %(default)s)")
    add("--workers", type=int, metavar="N", help="processes on this machine (default: by the engine, cores and GPUs)")
    add("--scheduler", metavar="ADDRESS", help="make the samples on this Dask cluster")
    # For `background.py`: progress as JSON, and the end of standard input stops the run.
    add("--supervised", action="store_true", help=argparse.SUPPRESS)
    add("--gpu-choice", type=json.loads, help=argparse.SUPPRESS)
    add_plugin_flag(parser)
    parser.set_defaults(run=_generate)


def _generate(arguments: argparse.Namespace) -> int:
    plugins = load_plugins(arguments)
    outputs = Outputs(arguments.image_format, arguments.layers)
    engine = Engine(arguments.engine, arguments.quality, arguments.device, outputs)
    options = parse_words([*arguments.set, *([] if arguments.size is None else [f"size={arguments.size}"])])
    sources = {each.path: each.source for each in plugins}
    job = Job({}, engine.device, plugins=sources, gpus=arguments.gpu_choice or _own_gpu_choice())
    if arguments.scene is None:
        library = str(arguments.output.absolute() / COPY_FOLDER)
        return _run(arguments, _generated_recipe(arguments, engine, options), replace(job, library=library))
    with tempfile.TemporaryDirectory(prefix="scenetally-", ignore_cleanup_errors=True) as folder:
        copy = Path(folder, COPY_NAME)
        return _run(arguments, _scene_recipe(arguments, engine, options, copy), replace(job, scene=str(copy)))


def _generated_recipe(arguments: argparse.Namespace, engine: Engine, options: Mapping[str, Any]) -> Recipe:
    if arguments.vary:
        raise InputError("--vary changes a scene of your own. Name its file with --scene.")
    tasks = [task for names in arguments.task for task in names.split(",")]
    design = {"pairs": arguments.pairs, "balanced": arguments.balanced, "suite": arguments.suite}
    library = library_for(arguments.output, arguments.assets)
    recipe = Recipe.of(tasks, arguments.seed, engine, options, arguments.blend, library=library, **design)
    _note_assets(arguments, recipe, library)
    return recipe


def _scene_recipe(arguments: argparse.Namespace, engine: Engine, options: Mapping[str, Any], copy: Path) -> Recipe:
    for flag in ("task", "pairs", "balanced", "suite", "assets"):
        if getattr(arguments, flag):
            raise InputError(f"--{flag} is for generated scenes. Leave it out with --scene.")
    recipe, vary = Recipe.for_scene(arguments.seed, engine, options, arguments.blend), kind_names(arguments.vary)
    if arguments.vary and not vary:
        raise InputError(f"--vary names nothing. Choose from: {', '.join(KINDS)}.")
    scene, notes = prepare_scene(arguments.scene, copy, vary, pack=arguments.scheduler is not None)
    _note(*notes)
    return replace(recipe, scene=scene)


def _run(arguments: argparse.Namespace, recipe: Recipe, job: Job) -> int:
    job = replace(job, recipe=recipe.to_json(), versions=recipe.versions)
    pool, stop = _pool(arguments, job), threading.Event()
    if arguments.supervised:
        threading.Thread(target=_stop_at_end_of, args=(take_over(0), stop), daemon=True).start()
    with _stopped_by_signals(stop), closing(JsonLines() if arguments.supervised else meter_for_people()) as meter:
        run = Run(arguments.output, recipe, arguments.samples, pool, meter.update, stop)
        try:
            summary = run.finish()
        except InputError as error:
            if done := run.summary.kept + run.summary.made:
                raise InputError(f"{error} {done:,} of {run.summary.total:,} samples are kept. {RESUME}") from error
            raise
    if recipe.scene:
        # A damaged record is left only by a run that reports a fault.
        with suppress(InputError):
            _note(*notes_on(Dataset.open(arguments.output), len(recipe.scene["classes"])))
    return _tell(summary, arguments.output)


def _note(*notes: str) -> None:
    for note in notes:
        print(f"{NOTE_MARK}{note}", file=sys.stderr)


def _own_gpu_choice() -> dict[str, Any]:
    """Under `blender --command`, this process has the user's Preferences."""
    if not sys.modules.get("bpy"):
        return {}
    from ...blender.render.engines import gpu_choice

    return asdict(gpu_choice())


def _note_assets(arguments: argparse.Namespace, recipe: Recipe, library: Library) -> None:
    if library and not (arguments.assets and arguments.assets.exists()):
        gone = f"{arguments.assets} is gone, so the" if arguments.assets else "The"
        _note(f"{gone} dataset's own copy of its assets is used.")
    for task in recipe.tasks:
        if reason := why_no_assets(find_question(task), Options.parse(recipe.options, library)):
            _note(f"{reason} It shows built-in objects.")


def _pool(arguments: argparse.Namespace, job: Job) -> Pool:
    if arguments.scheduler is None:
        return LocalPool(job, arguments.workers)
    if arguments.workers is not None:
        _note("--workers has no effect with --scheduler, where each Dask thread is a worker.")
    return ClusterPool(job, arguments.scheduler)


def _tell(summary: Summary, directory: Path) -> int:
    done = summary.kept + summary.made
    faults = list(summary.failures)
    if summary.failed:
        faults.append(f"{counted(summary.failed, 'sample')} could not be made; see {directory / FAILURES_FILE}.")
    if summary.lost:
        records = ", ".join(map(str, summary.lost))
        faults.append(f"Saved samples are damaged, and only saving them again can mend them: record {records}.")
    if summary.stopped:
        kept = f" with {done:,} of {summary.total:,} samples" if summary.total else ""
        faults.append(f"Stopped{kept}. {RESUME}")
    else:
        made = f"{summary.made:,} made now, {summary.kept:,} already there"
        print(f"{directory} holds {counted(done, 'sample')} ({made}). Open {directory / 'index.html'}", flush=True)
    for fault in faults:
        print(f"scenetally: {fault}", file=sys.stderr)
    return INTERRUPTED if summary.stopped else CHECK_FAILED if faults else DONE


def _stop_at_end_of(descriptor: int, stop: threading.Event) -> None:
    with suppress(OSError):
        while os.read(descriptor, 1024):
            pass
    stop.set()


@contextmanager
def _stopped_by_signals(stop: threading.Event) -> Iterator[None]:
    """Let Ctrl-C or a scheduler's SIGTERM end the run between two samples. A second one ends it at once."""

    def handle(number: int, frame: FrameType | None) -> None:
        if stop.is_set():
            raise KeyboardInterrupt
        stop.set()

    with ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                # Blender's own handler is one that Python can neither see nor put back.
                undo.callback(signal.signal, number, signal.signal(number, handle) or signal.SIG_DFL)
        yield
