"""A run is one file of replies, with the mode and the dialect in which it is read."""

import json
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from ...errors import InputError
from ...geometry.arrays import Ints
from ...schema import ShapeError
from ..dialects.table import DIALECTS, POINTS, Dialect, chosen
from ..reply_file import Entry, replies_in
from ..reward import Score, score_against
from ..samples import Sample


class Run:
    """The replies wait in `spool`, so that only their ids are held in memory."""

    def __init__(self, path: Path, spool: IO[bytes], asked: dict[str, str], defaults: dict[str, str]) -> None:
        self.path, self._spool = path, spool
        self.times_given: Counter[str] = Counter()
        self._offsets: dict[str, int] = {}
        written: dict[str, set[str]] = {"model": set(), "mode": set(), "dialect": set()}
        for entry in replies_in(path):
            self.times_given[entry.instance_id] += 1
            if entry.instance_id not in self._offsets:
                self._offsets[entry.instance_id] = spool.tell()
                spool.write(f"{json.dumps([entry.response, entry.cut_off])}\n".encode())
            for key, value in entry.settings.items():
                written[key].add(value)
        if not self._offsets:
            raise InputError(f"{path} holds no replies.")
        for key in ("mode", "dialect"):
            if len(written[key]) > 1 and key not in asked:
                names = " and ".join(map(repr, sorted(written[key])[:2]))
                raise InputError(f"{path} mixes the {key}s {names}. Keep them in two files, or choose with --{key}.")
        stated = {key: next(iter(values)) for key, values in written.items() if len(values) == 1}
        self.name = stated.get("model", path.stem)
        self.mode, self.dialect = settled(asked, defaults | stated)

    def entry(self, instance_id: str) -> Entry | None:
        if instance_id not in self._offsets:
            return None
        self._spool.seek(self._offsets[instance_id])
        return Entry(instance_id, *json.loads(self._spool.readline()))


def settled(asked: dict[str, str], defaults: dict[str, str]) -> tuple[str, Dialect]:
    """Choose the mode and the dialect. What was asked for wins, and a default mode that does not suit is dropped."""
    dialect, mode = (defaults | asked).get("dialect", "trace"), defaults.get("mode")
    suits = dialect in DIALECTS and mode in DIALECTS[dialect].modes
    return chosen(asked.get("mode", mode if suits else None), dialect)


def score_entry(entry: Entry, sample: Sample, mode: str, dialect: Dialect, mask: Ints | None) -> Score:
    """Score a reply. One that was cut off has no answer, as its last number may be from the middle of a thought."""
    if entry.cut_off:
        return Score(0.0, 0.0, 0.0, 0.0)
    try:
        return score_against(entry.response, sample.truth, mode, dialect, mask)
    except ShapeError as error:
        raise sample.damaged(error) from error


def scores_of(sample: Sample, runs: Sequence[Run]) -> Iterator[tuple[Run, Entry, Score]]:
    """Score each run's reply to a sample, if it has one."""
    replied = [(run, entry) for run in runs if (entry := run.entry(sample.facts.instance_id))]
    mask = sample.mask() if any(run.mode == POINTS for run, _ in replied) else None
    return ((run, entry, score_entry(entry, sample, run.mode, run.dialect, mask)) for run, entry in replied)


@contextmanager
def open_runs(paths: Sequence[Path], asked: dict[str, str], defaults: dict[str, str]) -> Iterator[list[Run]]:
    """Read files of replies, and give each a name of its own."""
    with ExitStack() as stack:
        runs = [Run(path, stack.enter_context(tempfile.TemporaryFile()), asked, defaults) for path in paths]
        for names in ([run.name for run in runs], [path.stem for path in paths], list(map(str, paths))):
            if len(set(names)) == len(runs):
                break
        else:
            raise InputError(f"{Counter(paths).most_common(1)[0][0]} is given twice.")
        for run, name in zip(runs, names, strict=True):
            run.name = name
        yield runs
