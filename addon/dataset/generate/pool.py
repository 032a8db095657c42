"""The interface of a pool of workers, and the pool that runs on this machine."""

import os
import threading
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from typing import Protocol

from ...errors import InputError
from .worker import Job, WorkerGroup, WorkerResult

POLL_SECONDS = 0.1
MAX_WORKERS = 256
MAX_DEFAULT_WORKERS = 32
# Blender's engines spread one image over many cores, and gain from more workers only on a large machine.
CORES_A_RENDER = 8
MAX_DEFAULT_RENDERS = 4


class Pool(Protocol):
    def start(self, stop: threading.Event) -> None:
        """Start the workers, or raise InputError if they cannot. Calling it again does nothing."""

    def capacity(self) -> int:
        """Give how many samples should be in progress. It is 0 while a cluster has no worker."""

    def submit(self, index: int) -> None: ...

    def collect(self) -> list[tuple[int, WorkerResult]]:
        """Give the samples that have finished, waiting at most POLL_SECONDS."""

    def close(self) -> None:
        """End all work at once. Calling it again does nothing."""


def default_workers(engine: str, gpus: int = 0) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if engine == "draft":
        return min(cores, MAX_DEFAULT_WORKERS)
    return gpus or min(max(cores // CORES_A_RENDER, 1), MAX_DEFAULT_RENDERS)


class LocalPool:
    def __init__(self, job: Job, workers: int | None) -> None:
        """Without a number of `workers`, it follows from the engine and from the GPUs that the first one finds."""
        if workers is not None and not 1 <= workers <= MAX_WORKERS:
            raise InputError(f"The number of workers is from 1 to {MAX_WORKERS}, not {workers}.")
        self._job, self._workers = job, workers or 0
        self._group = WorkerGroup()
        self._threads = ThreadPoolExecutor(1)
        self._under_way: dict[Future[WorkerResult], int] = {}
        self._started = False

    def start(self, stop: threading.Event) -> None:
        if self._started:
            return
        self._started = True
        trial = self._threads.submit(self._group.ask, self._job)
        while not wait([trial], POLL_SECONDS).done:
            if stop.is_set():
                return
        if (result := trial.result()).status != "ready":
            raise InputError(result.reason if result.status == "refused" else f"No worker starts. {result.reason}")
        self._workers = self._workers or default_workers(self._job.recipe["engine"], int(result.parts["gpus"]))
        self._job = replace(self._job, slots=self._workers)
        self._threads.shutdown()
        self._threads = ThreadPoolExecutor(self._workers)

    def capacity(self) -> int:
        # One in hand and one waiting, so that no worker stands still while the run writes.
        return 2 * self._workers

    def submit(self, index: int) -> None:
        self._under_way[self._threads.submit(self._group.ask, replace(self._job, index=index))] = index

    def collect(self) -> list[tuple[int, WorkerResult]]:
        done = wait(self._under_way, POLL_SECONDS, FIRST_COMPLETED).done
        return [
            (self._under_way.pop(future), future.result()) for future in sorted(done, key=self._under_way.__getitem__)
        ]

    def close(self) -> None:
        self._group.shut_down()
        self._threads.shutdown(cancel_futures=True)
