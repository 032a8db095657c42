"""Make samples on a Dask cluster. Finished files come back over the network, so no disk is shared.

Each Dask thread drives a worker process of its own: Blender runs only in a main thread, and may crash.
"""

import io
import logging
import os
import tempfile
import threading
import time
import uuid
import warnings
import zipfile
from collections.abc import Iterator, Mapping
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import asdict, astuple, replace
from typing import Any

from .... import __version__
from ...errors import InputError
from ...scenes.assets.library import open_library
from .gpus import slots_by_worker
from .own_scene import COPY_NAME
from .pool import POLL_SECONDS
from .worker import INSTALL_THE_SAME, Job, WorkerGroup, WorkerResult, generator_versions, require_versions

CONNECT_SECONDS = 15
RECOUNT_SECONDS = 2
JOBS_A_THREAD = 3

# On a Dask worker: the processes of each run.
_groups: dict[str, WorkerGroup] = {}
# And the folder that holds each run's assets or scene.
_folders: dict[str, "tempfile.TemporaryDirectory[str]"] = {}
_unpacking = threading.Lock()
# And each run's slots, as `slots_by_worker` gives them.
_slots: dict[str, dict[str, tuple[int, int]]] = {}

# Calls a function of this module on a worker. It travels as text, because the scheduler may have no Scene Tally from
# which to import a function, and because bytecode would crash a worker that joins with another Python.
_CALL = "__import__('pkgutil').resolve_name('scenetally.addon.dataset.generate.cluster:' + name)(*arguments)"
# What that raises on a worker that has no Scene Tally, or an older one.
_NOT_INSTALLED = (ImportError, AttributeError)


def require_same_dask(versions: Mapping[str, Any]) -> None:
    """Refuse a scheduler or a worker with another Python or Dask. `versions` is from `Client.get_versions`."""

    def relevant(found: Mapping[str, Any]) -> dict[str, str]:
        packages = found["packages"]
        return {"Python": ".".join(packages["python"].split(".")[:2]), "distributed": packages["distributed"]}

    own = relevant(versions["client"])
    workers = {f"The worker {address}": found for address, found in versions["workers"].items()}
    for who, found in {"The Dask scheduler": versions["scheduler"], **workers}.items():
        for name, version in relevant(found).items():
            if version != own[name]:
                raise InputError(
                    f"{who} has {name} {version}, and this run has {name} {own[name]}. Use the same one everywhere."
                )


class ClusterPool:
    def __init__(self, job: Job, address: str) -> None:
        self._job, self._address = job, address
        self._run = uuid.uuid4().hex
        self._client: Any = None
        self._under_way: dict[str, int] = {}
        self._files: list[Any] = []
        # The threads of each worker, by its address. None until the cluster has been checked.
        self._threads: dict[str, int] | None = None
        self._counted_at = -float("inf")

    def start(self, stop: threading.Event) -> None:
        if self._client:
            return
        try:
            import distributed
        except ImportError as error:
            raise InputError(
                '--scheduler needs Dask. In the source folder of Scene Tally, run pip install ".[cluster]"'
            ) from error
        # They log a traceback for every lost connection, which the run reports in a sentence.
        for logger in ("distributed.client", "tornado.application"):
            logging.getLogger(logger).setLevel(logging.CRITICAL)
        try:
            # Dask warns of any difference in versions. Those that matter are refused below.
            with warnings.catch_warnings(action="ignore"):
                self._client = distributed.Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"Cannot reach a Dask scheduler at {self._address}: {error}") from error
        self._finished = distributed.as_completed(loop=self._client.loop, with_results=True, raise_errors=False)
        self._count_workers()

    def capacity(self) -> int:
        if time.monotonic() - self._counted_at > RECOUNT_SECONDS:
            self._count_workers()
        return JOBS_A_THREAD * sum((self._threads or {}).values())

    def submit(self, index: int) -> None:
        job, key = asdict(replace(self._job, index=index, library="")), f"scenetally-{self._run}-{index}"
        with self._connected():
            scope = {"name": "work", "arguments": [self._run, job, *self._shared_files()]}
            self._finished.add(self._client.submit(eval, _CALL, scope, key=key, priority=-index))
        self._under_way[key] = index

    def collect(self) -> list[tuple[int, WorkerResult]]:
        deadline = time.monotonic() + POLL_SECONDS
        while not self._finished.has_ready() and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS / 20)
        batch = self._finished.next_batch(block=False)
        return [(self._under_way.pop(future.key), self._result(future, result)) for future, result in batch]

    def close(self) -> None:
        if self._client:
            # Should the scheduler be gone, the processes end by themselves after a while.
            with suppress(InputError), self._connected():
                self._run_on_workers("shut_down", self._run)
            self._client.close(timeout=CONNECT_SECONDS)
            self._client = None

    def _count_workers(self) -> None:
        """Check the cluster whenever workers have come or gone, and tell each which GPUs of its host are its own."""
        with self._connected():
            threads = self._client.nthreads()
            if threads != self._threads:
                # This exchanges only plain data, so it works with any Python.
                require_same_dask(self._client.get_versions())
                self._check_workers()
                self._run_on_workers("take_slots", self._run, slots_by_worker(threads))
        self._threads, self._counted_at = threads, time.monotonic()

    def _check_workers(self) -> None:
        for worker, found in self._run_on_workers("release").items():
            if isinstance(found, Exception):
                raise InputError(f"Scene Tally does not load on the worker {worker}: {found!r}.")
            if found != __version__:
                has = f"Scene Tally {found}" if found else "no Scene Tally, or an older one"
                raise InputError(f"The worker {worker} has {has}, and this run has {__version__}. {INSTALL_THE_SAME}")
        for worker, versions in self._run_on_workers("task_versions", list(self._job.versions)).items():
            # A plug-in's tasks are known only to the worker's own process, which checks them with every sample.
            require_versions(f"The worker {worker}", self._job.versions, self._job.versions | (versions or {}))

    def _run_on_workers(self, name: str, *arguments: Any) -> dict[str, Any]:
        """Give each worker's result, which is None if it lacks the function. One that has just left is left out."""
        results = self._client.run(eval, _CALL, {"name": name, "arguments": arguments}, on_error="return")
        return {
            worker: None if isinstance(result, _NOT_INSTALLED) else result
            for worker, result in results.items()
            if not isinstance(result, OSError | KeyError)
        }

    def _shared_files(self) -> list[Any]:
        """Give the future of an archive of the recipe's assets or scene, if any. Dask sends it to each worker once."""
        if (self._job.recipe.get("assets") or self._job.scene) and not self._files:
            archive = io.BytesIO()
            with zipfile.ZipFile(archive, "w") as files:
                if self._job.scene:
                    files.write(self._job.scene, COPY_NAME)
                else:
                    for name, content in open_library(self._job.library).files().items():
                        files.writestr(name, content)
            # As a task, unlike scattered data, it outlives the worker that first holds it. Dask warns of large ones.
            with warnings.catch_warnings(action="ignore"):
                self._files = [self._client.submit(bytes, archive.getvalue(), key=f"scenetally-{self._run}-files")]
        return self._files

    def _result(self, future: Any, result: Any) -> WorkerResult:
        if isinstance(result, CancelledError):
            return WorkerResult("refused", self._lost())
        if future.status == "error":
            # A worker that has only just joined may be of the wrong kind.
            try:
                self._count_workers()
            except InputError as error:
                return WorkerResult("refused", str(error))
            return WorkerResult("crashed", f"{result[0].__name__}: {result[1]}")
        return WorkerResult(*result)

    def _lost(self) -> str:
        return f"Lost the Dask scheduler at {self._address}."

    @contextmanager
    def _connected(self) -> Iterator[None]:
        if self._client.status != "running":
            raise InputError(self._lost())
        try:
            yield
        except (OSError, RuntimeError, CancelledError) as error:
            raise InputError(self._lost()) from error


def task_versions(tasks: list[str]) -> dict[str, int]:
    return generator_versions(tasks)


def release() -> str:
    return __version__


def take_slots(run: str, slots: dict[str, tuple[int, int]]) -> None:
    _slots[run] = slots


def work(run: str, job: dict[str, Any], archive: bytes = b"") -> tuple[Any, ...]:
    if archive:
        with _unpacking:
            if run not in _folders:
                folder = tempfile.TemporaryDirectory(prefix="scenetally-", ignore_cleanup_errors=True)
                zipfile.ZipFile(io.BytesIO(archive)).extractall(folder.name)
                _folders[run] = folder
        job = job | {
            "library": _folders[run].name,
            "scene": job["scene"] and os.path.join(_folders[run].name, COPY_NAME),
        }
    if run in _slots:
        from distributed import get_worker

        slot, slots = _slots[run].get(get_worker().address, (0, 1))
        job = job | {"slot": slot, "slots": slots}
    return astuple(_groups.setdefault(run, WorkerGroup()).ask(Job(**job)))


def shut_down(run: str) -> None:
    # The group stays listed, so that a job still on its way starts no new process.
    _groups.setdefault(run, WorkerGroup()).shut_down()
    with _unpacking:
        if run in _folders:
            _folders[run].cleanup()
