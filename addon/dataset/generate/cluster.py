"""Make samples on a Dask cluster. Finished files come back over the network, so no disk is shared.

Each Dask thread drives a worker process of its own: Blender runs only in a main thread, and may crash.
"""

import io
import logging
import tempfile
import threading
import time
import uuid
import warnings
import zipfile
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import asdict, astuple, replace
from typing import Any

from ...errors import InputError
from ...scenes.assets.library import open_library
from ...tasks.registry import QUESTIONS
from .pool import POLL_SECONDS
from .worker import INSTALL_THE_SAME, Job, WorkerGroup, WorkerResult, require_versions

CONNECT_SECONDS = 15
RECOUNT_SECONDS = 2
JOBS_A_THREAD = 3

# On a Dask worker: the processes of each run.
_groups: dict[str, WorkerGroup] = {}
# And the folder that holds each run's assets.
_libraries: dict[str, "tempfile.TemporaryDirectory[str]"] = {}
_unpacking = threading.Lock()


class ClusterPool:
    def __init__(self, job: Job, address: str) -> None:
        self._job, self._address = job, address
        self._run = uuid.uuid4().hex
        self._client: Any = None
        self._under_way: dict[str, int] = {}
        self._assets: list[Any] = []
        self._threads, self._counted_at = 0, -float("inf")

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
            self._client = distributed.Client(self._address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"Cannot reach a Dask scheduler at {self._address}: {error}") from error
        self._finished = distributed.as_completed(loop=self._client.loop, with_results=True, raise_errors=False)
        with self._connected():
            workers = self._client.run(_remotely("generator_versions"), on_error="ignore")
        for worker, versions in workers.items():
            if versions is None:
                raise InputError(f"The worker {worker} has no Scene Tally, or an older one. {INSTALL_THE_SAME}")
            # A plug-in's tasks are known only to the worker's own process, which checks them with every sample.
            require_versions(f"The worker {worker}", self._job.versions, self._job.versions | versions)

    def capacity(self) -> int:
        if time.monotonic() - self._counted_at > RECOUNT_SECONDS:
            with self._connected():
                self._threads, self._counted_at = sum(self._client.nthreads().values()), time.monotonic()
        return JOBS_A_THREAD * self._threads

    def submit(self, index: int) -> None:
        job, key = asdict(replace(self._job, index=index, library="")), f"scenetally-{self._run}-{index}"
        with self._connected():
            arguments = self._run, job, *self._shared_assets()
            self._finished.add(self._client.submit(_remotely("work"), *arguments, key=key, priority=-index))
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
                self._client.run(_remotely("shut_down"), self._run, on_error="ignore")
            self._client.close(timeout=CONNECT_SECONDS)
            self._client = None

    def _shared_assets(self) -> list[Any]:
        """Give the future of an archive of the recipe's assets, if it has any. Dask sends it to each worker once."""
        if self._job.recipe.get("assets") and not self._assets:
            archive = io.BytesIO()
            with zipfile.ZipFile(archive, "w") as files:
                for name, content in open_library(self._job.library).files().items():
                    files.writestr(name, content)
            # As a task, unlike scattered data, it outlives the worker that first holds it. Dask warns of large ones.
            with warnings.catch_warnings(action="ignore"):
                self._assets = [self._client.submit(bytes, archive.getvalue(), key=f"scenetally-{self._run}-assets")]
        return self._assets

    def _result(self, future: Any, result: Any) -> WorkerResult:
        if isinstance(result, CancelledError):
            return WorkerResult("refused", self._lost())
        if future.status == "error":
            return WorkerResult("crashed", f"{result[0].__name__}: {result[1]}")
        if result is None:
            return WorkerResult(
                "refused", "A worker that joined the cluster has no Scene Tally. Install it everywhere."
            )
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


def _remotely(name: str) -> Callable[..., Any]:
    """Call a function of this module on a worker. The result is None if the worker has no Scene Tally.

    A nested function travels as code, so the scheduler itself needs no Scene Tally.
    """

    def call(*arguments: Any) -> Any:
        import importlib

        try:
            module = importlib.import_module("scenetally.addon.dataset.generate.cluster")
        except ImportError:
            return None
        return getattr(module, name)(*arguments)

    return call


def generator_versions() -> dict[str, int]:
    return {name: question.version for name, question in QUESTIONS.items()}


def work(run: str, job: dict[str, Any], assets: bytes = b"") -> tuple[Any, ...]:
    if assets:
        with _unpacking:
            if run not in _libraries:
                folder = tempfile.TemporaryDirectory(prefix="scenetally-", ignore_cleanup_errors=True)
                zipfile.ZipFile(io.BytesIO(assets)).extractall(folder.name)
                _libraries[run] = folder
        job = job | {"library": _libraries[run].name}
    return astuple(_groups.setdefault(run, WorkerGroup()).ask(Job(**job)))


def shut_down(run: str) -> None:
    # The group stays listed, so that a job still on its way starts no new process.
    _groups.setdefault(run, WorkerGroup()).shut_down()
    with _unpacking:
        if run in _libraries:
            _libraries[run].cleanup()
