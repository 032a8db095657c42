"""Run `generate` in a process of its own, and watch it without ever waiting for it. This is for the sidebar."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Literal

from .. import launch
from ..dataset.generate.gpus import GpuChoice
from ..errors import InputError
from .common import DONE, INTERRUPTED
from .progress import JSON_MARK, NOTE_MARK, Progress

_ERROR_MARK = "scenetally: "
_ERROR_LINES = 12


def generate_command(
    directory: Path,
    *,
    tasks: Iterable[str] = (),
    samples: int | None = None,
    seed: int = 0,
    engine: str = "cycles",
    size: str | None = None,
    options: Iterable[str] = (),
    plugins: Iterable[str] = (),
    blend: bool = False,
    pairs: bool = False,
    balanced: bool = False,
    layers: Iterable[str] = (),
    image_format: str = "png",
    quality: str = "fast",
    device: str = "auto",
    workers: int | None = None,
    assets: Path | None = None,
    scene: Path | None = None,
    vary: Iterable[str] = (),
    gpus: GpuChoice | None = None,
) -> list[str]:
    """Give the command line for `BackgroundRun`. `options` are KEY=VALUE words; None leaves a flag at its default."""
    flags = {"output": directory, "samples": samples, "seed": seed, "engine": engine, "size": size}
    flags |= {"quality": quality, "device": device, "workers": workers, "image-format": image_format, "assets": assets}
    flags |= {"scene": scene, "gpu-choice": json.dumps(asdict(gpus)) if gpus else None}
    given = [*flags.items(), *(("task", task) for task in tasks), *(("set", word) for word in options)]
    given += [("plugin", path) for path in plugins] + [("layers", name) for name in layers]
    given += [("vary", kind) for kind in vary]
    words = [f"--{flag}={value}" for flag, value in given if value is not None]
    words += ["--blend"] * blend + ["--pairs"] * pairs + ["--balanced"] * balanced
    return launch.own_command("generate", "--supervised", *words)


@dataclass(frozen=True)
class RunStatus:
    state: Literal["running", "done", "cancelled", "failed"] = "running"
    progress: Progress = field(default_factory=Progress)
    # Why it failed, a sentence a line.
    error: str = ""
    notes: tuple[str, ...] = ()


class BackgroundRun:
    """A run of `generate`, which starts when it is created. If this process dies, the run and its workers end."""

    def __init__(self, command: list[str]) -> None:
        self._status = RunStatus()
        self._unread = b""
        self._errors: list[str] = []
        self._last_line = ""
        # A file, since a pipe blocks its writer when nobody polls and, on Windows, its reader when it is empty.
        try:
            descriptor, self._log_path = tempfile.mkstemp(prefix="scenetally-", suffix=".log")
            try:
                self._process = launch.start(command, subprocess.DEVNULL, descriptor, PYTHONIOENCODING="utf-8")
                self._log = open(self._log_path, "rb", buffering=0)  # noqa: SIM115
            finally:
                os.close(descriptor)
                self._remove_log()
        except OSError as error:
            raise InputError(f"Cannot start the run: {error}.") from error

    def poll(self) -> RunStatus:
        """Give the run's status without waiting."""
        if self._status.state != "running":
            return self._status
        code = self._process.poll()
        *lines, self._unread = (self._unread + self._log.read()).split(b"\n")
        for line in lines:
            self._read(line.decode(errors="replace").strip())
        if code is not None:
            self.cancel()
            self._log.close()
            self._remove_log()
            if code in (DONE, INTERRUPTED):
                self._status = replace(self._status, state="done" if code == DONE else "cancelled")
            else:
                error = "\n".join(self._errors) or f"The run ended with status {code}. {self._last_line}".strip()
                self._status = replace(self._status, state="failed", error=error)
        return self._status

    def cancel(self) -> None:
        """Ask the run to stop, keeping every finished sample. Go on polling until it has."""
        assert self._process.stdin
        self._process.stdin.close()

    def wait(self, timeout: float | None = None) -> RunStatus:
        """Wait until the run ends, or for `timeout` seconds."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout)
        return self.poll()

    def _read(self, line: str) -> None:
        if line.startswith(JSON_MARK):
            with suppress(ValueError):
                self._status = replace(self._status, progress=Progress(**json.loads(line.removeprefix(JSON_MARK))))
        elif line.startswith(_ERROR_MARK):
            self._errors = [*self._errors, line.removeprefix(_ERROR_MARK)][-_ERROR_LINES:]
        elif line.startswith(NOTE_MARK):
            self._status = replace(self._status, notes=(*self._status.notes, line.removeprefix(NOTE_MARK)))
        elif line:
            self._last_line = line

    def _remove_log(self) -> None:
        # Only Windows refuses while the file is open.
        with suppress(OSError):
            os.unlink(self._log_path)
