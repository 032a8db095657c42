"""Choosing GPUs. No test needs one: the cards are made up, and nothing is rendered on them."""

import json
from dataclasses import asdict

import pytest
from scenetally import InputError
from scenetally.addon.dataset.format.engine import Engine
from scenetally.addon.dataset.generate import worker
from scenetally.addon.dataset.generate.gpus import Gpu, GpuChoice, chosen_gpus, share_of, slots_by_worker
from scenetally.addon.dataset.generate.pool import default_workers

CARDS = [Gpu(backend, f"{backend}_{number}", number > 0) for backend in ("CUDA", "OPTIX") for number in range(3)]


def ids(gpus):
    return [gpu.id for gpu in gpus]


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        (GpuChoice(), ["OPTIX_0", "OPTIX_1", "OPTIX_2"]),
        (GpuChoice("CUDA", ["CUDA_0", "OPTIX_1"]), ["CUDA_1", "CUDA_2"]),
        (GpuChoice("METAL", ["OPTIX_2"]), ["OPTIX_0", "OPTIX_1"]),
        (GpuChoice("CUDA", ["CUDA_0", "CUDA_1", "CUDA_2"]), []),
    ],
)
def test_the_users_backend_and_ticks_decide(choice, expected):
    assert ids(chosen_gpus(CARDS, choice)) == expected


@pytest.mark.parametrize(
    ("workers", "expected"),
    [(1, [[0, 1, 2]]), (2, [[0, 2], [1]]), (3, [[0], [1], [2]]), (5, [[0], [1], [2], [0], [1]])],
)
def test_workers_share_a_gpu_only_if_there_are_too_few(workers, expected):
    assert [share_of(range(3), slot, workers) for slot in range(workers)] == expected
    assert share_of([], 0, workers) == []


def test_each_gpu_gets_a_worker():
    assert default_workers("cycles", gpus=6) == 6


def test_the_threads_of_a_cluster_are_numbered_host_by_host():
    threads = {"tcp://a:2": 1, "tcp://b:1": 2, "tcp://a:1": 2}
    assert slots_by_worker(threads) == {"tcp://a:1": (0, 3), "tcp://a:2": (2, 3), "tcp://b:1": (0, 2)}


def test_a_new_process_takes_the_slot_of_one_that_ended():
    group = worker.WorkerGroup()
    try:
        first, second = group._acquire(), group._acquire()
        group._release(first, keep=False)
        third = group._acquire()
        assert (first.number, second.number, third.number) == (0, 1, 0)
        for process in (second, third):
            group._release(process, keep=False)
    finally:
        group.shut_down()


@pytest.fixture
def engines(bpy, monkeypatch):
    """The module, in a Blender that has found CARDS."""
    from scenetally.addon.blender.render import engines

    preferences = engines.cycles_preferences()
    if not {"CUDA", "OPTIX"} <= {entry[0] for entry in preferences.get_device_types(bpy.context)}:
        pytest.skip("This Blender was built without CUDA and OptiX")
    monkeypatch.setattr(engines, "_found_gpus", lambda: CARDS)
    yield engines
    preferences.devices.clear()
    preferences.compute_device_type = "NONE"


def test_a_worker_ticks_only_its_own_gpu_and_denoises_on_it(bpy, engines):
    from scenetally.addon.blender.render.image import apply_settings

    assert engines.take_gpus(GpuChoice("CUDA", ["CUDA_0"]), 1, 2) == 2
    preferences, scene = engines.cycles_preferences(), bpy.context.scene
    assert (preferences.compute_device_type, ids(each for each in preferences.devices if each.use)) == (
        "CUDA",
        ["CUDA_2"],
    )
    apply_settings(scene, engines.engine_settings(Engine()))
    assert (scene.cycles.device, scene.cycles.denoising_use_gpu) == ("GPU", True)
    apply_settings(scene, engines.engine_settings(Engine(device="cpu")))
    assert (scene.cycles.device, scene.cycles.denoising_use_gpu) == ("CPU", False)
    engines.take_gpus(GpuChoice("CUDA"), 0, 3)
    apply_settings(scene, engines.engine_settings(Engine()))
    assert (scene.cycles.device, scene.cycles.denoising_use_gpu) == ("GPU", False)


def test_with_every_gpu_unticked_none_is_used(engines):
    assert engines.take_gpus(GpuChoice("CUDA", ids(CARDS)), 0, 1) == 0
    assert engines.engine_settings(Engine())["cycles.device"] == "CPU"
    with pytest.raises(InputError, match="Every GPU is unticked"):
        engines.check_engine(Engine(device="gpu"))


def test_the_panel_passes_the_users_choice_to_each_worker(bpy, engines, cli, monkeypatch, tmp_path):
    from scenetally.operators.dataset import current_run

    engines.take_gpus(GpuChoice("CUDA", ["CUDA_1"]), 0, 1)
    choice, commands, jobs = asdict(engines.gpu_choice()), [], []
    assert (choice["backend"], "CUDA_1" in choice["unticked"], "CUDA_0" in choice["unticked"]) == ("CUDA", True, False)
    monkeypatch.setattr(current_run, "start", lambda command, **more: commands.append(command))
    bpy.ops.scenetally.generate_dataset(directory=str(tmp_path), samples=4, engine="draft", size="256x256", workers=2)
    # The run's own process starts with factory settings.
    engines.take_gpus(GpuChoice(), 0, 1)
    ask = worker._Process.ask
    monkeypatch.setattr(worker._Process, "ask", lambda self, job, seconds: jobs.append(job) or ask(self, job, seconds))
    assert cli(*(word for word in commands[0][commands[0].index("generate") :] if word != "--supervised"))[0] == 0
    assert {json.dumps(job.gpus) for job in jobs} == {json.dumps(choice)}
    assert {(job.slot, job.slots) for job in jobs if job.index is not None} == {(0, 2), (1, 2)}
