"""Show how far a command is: as a bar on a terminal, as plain lines elsewhere, or as JSON for a program."""

import json
import sys
import time
from collections import deque
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any

from ..dataset.generate.run import WAITING

# The rate is taken over this many of the latest moments at which samples finished, at least half a second apart.
RATE_WINDOW = 120
FIRST_LINE_SECONDS = 2.0
MAX_LINE_SECONDS = 60.0
JSON_SECONDS = 0.5
JSON_MARK = "scenetally-progress "
NOTE_MARK = "Note: "


@dataclass(frozen=True)
class Progress:
    phase: str = "starting"
    done: int = 0
    total: int = 0
    # `rate` is in samples a second. Both are None until enough samples have finished to measure it.
    rate: float | None = None
    seconds_left: float | None = None

    def __str__(self) -> str:
        if self.phase == WAITING:
            return f"Waiting for the cluster's workers, with {self.done:,} of {self.total:,} done"
        text = f"{self.phase.capitalize()} {self.done:,} of {self.total:,}"
        return f"{text}, {self.pace}" if self.pace else text

    @property
    def pace(self) -> str:
        if not self.rate or self.seconds_left is None:
            return ""
        rate = f"{self.rate:,.1f} a second" if self.rate >= 1 else f"{1 / self.rate:,.1f} s each"
        return f"{rate}, {spell_duration(self.seconds_left)} left"


def spell_duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours} h {minutes} min" if hours else f"{minutes} min {rest} s" if minutes else f"{rest} s"


class Meter:
    """Turns counts into a rate and a time left, and prints them as plain lines at growing intervals."""

    def __init__(self) -> None:
        self.latest = Progress()
        self._marks: deque[tuple[float, int]] = deque(maxlen=RATE_WINDOW)
        self._pause = FIRST_LINE_SECONDS
        self._shown_at = time.monotonic()

    def update(self, phase: str, done: int, total: int) -> None:
        now, rate = time.monotonic(), self.latest.rate
        if phase != self.latest.phase:
            self._marks.clear()
            rate = None
        if not self._marks or (done > self._marks[-1][1] and now - self._marks[-1][0] >= 0.5):
            self._marks.append((now, done))
            since, before = self._marks[0]
            rate = (done - before) / (now - since) if done > before else None
        self.latest = Progress(phase, done, total, rate, (total - done) / rate if rate else None)
        # A closed terminal or a full log must not end a run.
        with suppress(OSError):
            self._show(now)

    def close(self) -> None:
        pass

    def _show(self, now: float) -> None:
        if now - self._shown_at >= self._pause:
            self._shown_at, self._pause = now, min(1.5 * self._pause, MAX_LINE_SECONDS)
            print(self.latest, file=sys.stderr, flush=True)


class Bar(Meter):
    def __init__(self) -> None:
        from tqdm import tqdm

        super().__init__()
        shape = "{desc} {percentage:3.0f}%|{bar}| {n:,}/{total:,}{postfix}"
        self._bar: Any = tqdm(total=1, bar_format=shape, leave=False, dynamic_ncols=True, delay=0.1, miniters=0)

    def close(self) -> None:
        self._bar.close()

    def _show(self, now: float) -> None:
        progress = self.latest
        self._bar.total = max(progress.total, 1)
        self._bar.set_description_str(
            "Waiting for workers" if progress.phase == WAITING else progress.phase.capitalize(), False
        )
        self._bar.set_postfix_str(progress.pace, False)
        self._bar.update(progress.done - self._bar.n)


class JsonLines(Meter):
    def __init__(self) -> None:
        super().__init__()
        self._shown = Progress()

    def close(self) -> None:
        with suppress(OSError):
            self._print()

    def _show(self, now: float) -> None:
        if self.latest != self._shown and (
            now - self._shown_at >= JSON_SECONDS or self.latest.phase != self._shown.phase
        ):
            self._shown_at = now
            self._print()

    def _print(self) -> None:
        self._shown = self.latest
        print(JSON_MARK + json.dumps(asdict(self.latest)), file=sys.stderr, flush=True)


def meter_for_people() -> Meter:
    if sys.stderr.isatty():
        with suppress(ImportError):
            return Bar()
    return Meter()
