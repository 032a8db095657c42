"""One run of `generate`: start a dataset, or resume, extend and repair the one that is there."""

import json
import shlex
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import groupby, islice
from pathlib import Path

from ...errors import InputError
from ...files import when_free
from ..format.recipe import Recipe
from ..gallery import write_gallery
from ..store.assets import store_copy
from ..store.dataset import MAX_SAMPLES, RECORDS_FILE, RESTORE_INFO, DamagedInfo, Dataset
from ..store.folder import (
    FAILURES_FILE,
    append_line,
    describe,
    failed_indices,
    locked,
    open_to_write,
    sweep,
    write_info,
)
from ..verify.faults import recipe_of
from .ledger import Ledger
from .making import Failed
from .pool import Pool
from .recovery import recover
from .worker import WorkerResult

# So many new failures with no success between them are the machine's or the request's fault, not the seeds'.
MAX_FAILURES_IN_A_ROW = 25
LISTED_FAILURES = 10
CHECKING, WAITING, GENERATING, FINISHING = "checking", "waiting", "generating", "finishing"

# Told the phase, how many samples are done, and of how many.
Watcher = Callable[[str, int, int], None]


@dataclass
class Summary:
    total: int = 0
    # Found sound, and made in this run.
    kept: int = 0
    made: int = 0
    failed: int = 0
    # A sentence for each of the first failures.
    failures: list[str] = field(default_factory=list)
    # The indices of saved samples that are damaged.
    lost: list[int] = field(default_factory=list)
    stopped: bool = False


@dataclass(frozen=True)
class Run:
    directory: Path
    recipe: Recipe
    # None keeps the number that the dataset was last asked for.
    samples: int | None
    pool: Pool
    watch: Watcher
    stop: threading.Event
    summary: Summary = field(default_factory=Summary)

    def finish(self) -> Summary:
        with closing(self.pool):
            if self.samples is not None and not 1 <= self.samples <= MAX_SAMPLES:
                raise InputError(f"The number of samples is from 1 to {MAX_SAMPLES:,}, not {self.samples:,}.")
            self.recipe.check_samples(self.samples or 0)
            # All that can be refused is refused before anything is written.
            if self._existing() is None:
                self.recipe.library.files()
                self.recipe.check_feasible()
                self.pool.start(self.stop)
            if not self.stop.is_set():
                with locked(self.directory):
                    self._complete(self._existing())
        summary = self.summary
        summary.stopped = self.stop.is_set() and not 0 < summary.total <= summary.kept + summary.made
        return summary

    def _complete(self, existing: Dataset | None) -> None:
        before = existing.samples if existing else 0
        asked = self.samples or before or self.recipe.usual_samples
        dataset = describe(self.directory, self.recipe, before or asked)
        if not (self.directory / RECORDS_FILE).exists():
            write_info(existing or dataset)
        sweep(self.directory)
        store_copy(self.directory, self.recipe.library)
        ledger = Ledger(dataset)
        for checked, _ in enumerate(ledger.survey(), 1):
            self.watch(CHECKING, checked, max(before, checked))
            if self.stop.is_set():
                return
        ledger.extend(asked)
        self.summary.total, self.summary.kept, self.summary.lost = len(ledger), ledger.finished, ledger.lost
        if ledger.lacking:
            if existing and not ledger.finished:
                self.recipe.check_feasible()
            self.pool.start(self.stop)
        # Saved samples alone do not tie a dataset to a recipe.
        unbound = existing and existing.info["recipe"] is None and not ledger.lacking
        write_info(describe(self.directory, None if unbound else self.recipe, len(ledger)))
        try:
            self._generate(ledger)
        except BaseException:
            # The first error is the one to tell: on a full disk these may fail too.
            with suppress(InputError, OSError):
                self._wrap_up(ledger)
            raise
        self._wrap_up(ledger)

    def _wrap_up(self, ledger: Ledger) -> None:
        self.pool.close()
        self.watch(FINISHING, ledger.finished, len(ledger))
        ledger.close()
        # A damaged record, which the gallery may refuse, is left only by a run that already reports a fault.
        with suppress(*([InputError] if ledger.finished < len(ledger) else [])):
            write_gallery(self.directory)

    def _generate(self, ledger: Ledger) -> None:
        summary = self.summary
        # One job makes all the records of a picture. It goes by the first index that is wanted.
        jobs = (list(wanted) for _, wanted in groupby(ledger.wanted(), self.recipe.indices_with))
        under_way: dict[int, list[int]] = {}
        known_to_fail = failed_indices(self.directory)
        when_free((self.directory / FAILURES_FILE).unlink, True)
        left, in_a_row = ledger.lacking, 0
        self.watch(GENERATING, summary.kept, summary.total)
        while left and not self.stop.is_set():
            capacity = self.pool.capacity()
            for wanted in islice(jobs, max(capacity - len(under_way), 0)):
                self.pool.submit(wanted[0])
                under_way[wanted[0]] = wanted
            # Finished samples first, as a refusal ends the run.
            for first, result in sorted(self.pool.collect(), key=lambda each: each[1].status != "made"):
                left -= len(wanted := under_way.pop(first))
                self._store(ledger, wanted, result)
                in_a_row = 0 if result.status == "made" else in_a_row + (first not in known_to_fail)
                if in_a_row >= MAX_FAILURES_IN_A_ROW and left:
                    raise InputError(f"Gave up after {in_a_row} samples in a row failed. The last: {result.reason}")
            self.watch(GENERATING if capacity else WAITING, summary.kept + summary.made, summary.total)

    def _store(self, ledger: Ledger, wanted: list[int], result: WorkerResult) -> None:
        for index in self.recipe.indices_with(wanted[0]):
            outcome = result.outcome(index)
            if isinstance(outcome, Failed):
                if index in wanted:
                    ledger.give_up(index)
                    self._note(outcome)
            # The picture's other records are replaced too, in case another machine shaded it differently.
            elif index < len(ledger) and not ledger.is_saved(index):
                ledger.add(outcome)
                self.summary.made += index in wanted

    def _note(self, failure: Failed) -> None:
        index, task, seed = failure.index, self.recipe.task_at(failure.index), self.recipe.seed_at(failure.index)
        entry = {"index": index, "task": task, "instance_seed": seed, "reason": failure.reason}
        append_line(self.directory / FAILURES_FILE, json.dumps(entry).encode() + b"\n")
        self.summary.failed += 1
        if len(self.summary.failures) < LISTED_FAILURES:
            self.summary.failures.append(f"Sample {index} ({task}, seed {seed}) failed: {failure.reason}")

    def _existing(self) -> Dataset | None:
        """Open the dataset in the folder, if there is one. Refuse it unless this run may add to it."""
        try:
            dataset = open_to_write(self.directory)
        except DamagedInfo as error:
            return recover(self.directory, self.recipe, str(error))
        if dataset is None or dataset.info["recipe"] is None:
            return dataset
        if (recipe := recipe_of(dataset)) is None:
            return recover(self.directory, self.recipe, f"The recipe in {self.directory} is damaged. {RESTORE_INFO}")
        if differences := recipe.differences(self.recipe):
            raise InputError(
                f"{self.directory} holds a dataset of another recipe: {'; '.join(differences)}. "
                f"Choose another folder, or go on with it by: {recipe}"
                + (f" --assets {shlex.quote(str(self.directory))}" if recipe.assets else "")
            )
        for task, version in recipe.versions.items():
            if (stored := dataset.version_of(task)) != version:
                raise InputError(
                    f"{self.directory} was made by generator version {stored} of {task}, and this is "
                    f"version {version}, which gives other samples. Use the release that made it, or another folder."
                )
        return dataset
