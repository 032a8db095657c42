"""Worker processes, as seen by their parent: send a job, read the reply, and replace one that dies or hangs."""

import json
import shutil
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from typing import IO, Any, Literal

from ... import launch
from ...errors import InputError
from ...tasks.registry import known_question
from ..format.files import EncodedSample
from .making import Failed, Outcome

ATTEMPTS = 3
# A worker counts as hung after this long, or after SLOWNESS times its slowest sample if that is longer.
TIMEOUT_SECONDS = 600.0
SLOWNESS = 50
# Nothing tells how long the first render will take.
FIRST_RENDER_SECONDS = 6 * 3600.0
# A fresh process now and then gives back whatever Blender or a GPU driver has leaked.
SAMPLES_A_PROCESS = 2000
SCRATCH_VARIABLE = "SCENETALLY_SCRATCH"
INSTALL_THE_SAME = "Install the same Scene Tally everywhere."
# Blender prints a banner before any Python runs, so a reply announces itself.
_MARK = b"scenetally-reply "


@dataclass(frozen=True)
class Job:
    recipe: dict[str, Any]
    device: str
    # The generator version of each task, which the worker's own must equal.
    versions: dict[str, int] = field(default_factory=dict)
    # The source of each plug-in file, by its path.
    plugins: dict[str, str] = field(default_factory=dict)
    # None only asks whether the worker could make this recipe's samples.
    index: int | None = None
    # The folder that holds the recipe's assets, once there are samples to make.
    library: str = ""
    # The fields of the user's GpuChoice, since workers start with factory settings.
    gpus: dict[str, Any] = field(default_factory=dict)
    # The worker's number among those on its machine, and how many those are.
    slot: int = 0
    slots: int = 1
    # The run's copy of a user's scene. With `prepare`, the job is only to make that copy.
    scene: str = ""
    prepare: dict[str, Any] | None = None


@dataclass(frozen=True)
class WorkerResult:
    """A worker's answer. A `failed` sample would fail again, a `crashed` one may not, and `refused` ends the run."""

    status: Literal["ready", "made", "failed", "crashed", "refused"]
    reason: str = ""
    # Each sample's "checksum", "line" and files, as "INDEX NAME". Once `ready`, what the worker has found.
    parts: dict[str, bytes] = field(default_factory=dict)

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> "WorkerResult":
        parts: dict[str, bytes] = {}
        for each in outcomes:
            if isinstance(each, Failed):
                return cls("failed", each.reason)
            own = {"checksum": each.checksum, "line": each.line, **each.files}
            parts |= {f"{each.index} {name}": content for name, content in own.items()}
        return cls("made", parts=parts)

    def outcome(self, index: int) -> Outcome:
        if self.status == "refused":
            raise InputError(self.reason)
        if self.status != "made":
            return Failed(index, self.reason)
        files = {key.partition(" ")[2]: part for key, part in self.parts.items() if key.startswith(f"{index} ")}
        return EncodedSample(index, files.pop("checksum"), files.pop("line"), files)


def generator_versions(tasks: Iterable[str]) -> dict[str, int]:
    """Give this process's version of each of the tasks that it knows."""
    return {task: question.version for task in tasks if (question := known_question(task))}


def require_versions(worker: str, wanted: dict[str, int], found: dict[str, int]) -> None:
    """Refuse a worker that lacks one of the run's tasks, or that would make other samples of it."""
    for task, version in wanted.items():
        if task not in found:
            raise InputError(
                f"{worker} does not know the task {task}. Give its plug-in as --plugin, or install it there."
            )
        if found[task] != version:
            raise InputError(
                f"{worker} has generator version {found[task]} of {task}, and this run has {version}. "
                + INSTALL_THE_SAME
            )


def send_result(stream: IO[bytes], result: WorkerResult) -> None:
    header = json.dumps([result.status, result.reason, {name: len(part) for name, part in result.parts.items()}])
    stream.write(b"".join([b"\n", _MARK, header.encode(), b"\n", *result.parts.values()]))
    stream.flush()


def _receive_result(stream: IO[bytes]) -> WorkerResult | None:
    for line in stream:
        if line.startswith(_MARK) and line.endswith(b"\n"):
            status, reason, sizes = json.loads(line.removeprefix(_MARK))
            parts = {name: stream.read(size) for name, size in sizes.items()}
            return WorkerResult(status, reason, parts) if sum(map(len, parts.values())) == sum(sizes.values()) else None
    return None


class _Process:
    """One worker process, with a temporary folder that goes when it does."""

    def __init__(self, number: int) -> None:
        self.number, self.samples = number, 0
        with ExitStack() as undo:
            scratch = tempfile.mkdtemp(prefix="scenetally-")
            undo.callback(shutil.rmtree, scratch, ignore_errors=True)
            self._log = undo.enter_context(tempfile.TemporaryFile(buffering=0))
            folders = dict.fromkeys((SCRATCH_VARIABLE, "TMPDIR", "TEMP", "TMP"), scratch)
            self.child = launch.start(launch.own_command(launch.WORKER), subprocess.PIPE, self._log, **folders)
            self._undo = undo.pop_all()

    def ask(self, job: Job, seconds: float) -> WorkerResult:
        assert self.child.stdin
        assert self.child.stdout
        self.samples += 1
        self._log.seek(0)
        self._log.truncate()
        started, alarm = time.monotonic(), threading.Timer(seconds, self.child.kill)
        alarm.daemon = True
        alarm.start()
        try:
            with suppress(OSError):
                self.child.stdin.write(json.dumps(asdict(job)).encode() + b"\n")
                self.child.stdin.flush()
            if result := _receive_result(self.child.stdout):
                return result
            status = self.child.wait()
        finally:
            alarm.cancel()
        if time.monotonic() - started >= seconds:
            return WorkerResult("crashed", f"The worker gave no answer in {seconds:.0f} s.")
        self._log.seek(0)
        last_words = self._log.read(1 << 20).decode(errors="replace").strip().rpartition("\n")[2][:300]
        ending = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        return WorkerResult("crashed", f"The worker {ending}" + (f": {last_words}" if last_words else "."))

    def close(self) -> None:
        self.child.kill()
        with suppress(OSError), self.child:
            pass
        self.child.wait()
        self._undo.close()


class WorkerGroup:
    """Starts and reuses worker processes, one for each thread that calls `ask` at the same time.

    Their slots count up from the job's, and a new process takes over the slot of one that has ended.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[_Process] = []
        self._busy: set[_Process] = set()
        self._slowest = 0.0
        self._is_shut_down = False

    def ask(self, job: Job) -> WorkerResult:
        result = WorkerResult("crashed", "The run was stopped.")
        for _ in range(ATTEMPTS):
            if not (process := self._acquire()):
                break
            started = time.monotonic()
            result = process.ask(replace(job, slot=job.slot + process.number), self._timeout(job))
            if result.status == "made":
                self._slowest = max(self._slowest, time.monotonic() - started)
            self._release(process, keep=result.status != "crashed" and process.samples < SAMPLES_A_PROCESS)
            if result.status != "crashed":
                break
        return result

    def shut_down(self) -> None:
        """End every process at once. Threads that wait in `ask` return."""
        with self._lock:
            self._is_shut_down = True
            for process in self._busy:
                process.child.kill()
            while self._idle:
                self._idle.pop().close()

    def _timeout(self, job: Job) -> float:
        if job.index is not None and (job.recipe["engine"] != "draft" or job.scene) and not self._slowest:
            return FIRST_RENDER_SECONDS
        return max(TIMEOUT_SECONDS, SLOWNESS * self._slowest)

    def _acquire(self) -> _Process | None:
        with self._lock:
            if self._is_shut_down:
                return None
            while self._idle and self._idle[-1].child.poll() is not None:
                self._idle.pop().close()
            taken = {each.number for each in self._busy}
            process = self._idle.pop() if self._idle else _Process(next(n for n in count() if n not in taken))
            self._busy.add(process)
            return process

    def _release(self, process: _Process, *, keep: bool) -> None:
        with self._lock:
            self._busy.remove(process)
            if keep and not self._is_shut_down:
                self._idle.append(process)
                return
        process.close()
