"""Check a whole dataset, without Blender and without changing it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from ...report import MAX_FINDINGS, Check, Finding, Report, Status
from ..store.checksums import CHECKSUMS_FILE
from ..store.dataset import RECORDS_FILE, Dataset
from ..store.folder import failed_indices
from .faults import CHANGED
from .inspection import Inspection

# What each check says when it passes, and what its faults are called.
CHECKS = {
    "records": ("Every line is a whole record, in order", "in the lines of records.jsonl"),
    "recipe": ("Seeds, tasks and ids are those of the recipe", "against the recipe"),
    "files": ("Every file is there, whole, and its record's own", "in the files"),
    "boxes": ("Boxes, points and pixel counts agree with the masks", "between labels and masks"),
    "layers": ("Layers agree with the masks and the labels", "in the layers"),
    "assets": ("The copy of the assets is whole, and is the recipe's", "in the copy of the assets"),
    "answers": ("Answers, annotations and prompts agree with the traces", "between answers and traces"),
    "pairs": ("The halves of each pair differ by one object", "in the pairs"),
    "duplicates": ("No sample is there twice, and each picture_id names one image", "of duplication"),
    CHANGED: ("No other change was found since the samples were written", "that no other check objects to"),
}


class _Findings:
    """Counts every fault, and keeps the first few of each check."""

    def __init__(self) -> None:
        self._kept: defaultdict[str, list[Finding]] = defaultdict(list)
        self._totals: Counter[str] = Counter()

    def add(self, check: str, finding: Finding) -> None:
        self._totals[check] += 1
        if self._totals[check] <= MAX_FINDINGS:
            self._kept[check].append(finding)

    def check(self, name: str) -> Check:
        (passed, where), total = CHECKS[name], self._totals[name]
        if not total:
            return Check(name, "pass", passed)
        noun = ("change" if name == CHANGED else "fault") + "s" * (total > 1)
        status: Status = "warn" if name == CHANGED else "fail"
        return Check.of(name, status, f"{total:,} {noun} {where}", self._kept[name], total)


def verify(dataset: Dataset, watch: Callable[[int, int], None] = lambda done, total: None) -> Report:
    inspection, findings = Inspection(dataset), _Findings()
    for damage in inspection.damage(watch):
        text = damage.fault if damage.index is None else f"record {damage.index}: {damage.fault}"
        findings.add(damage.check, Finding(text, damage.line, damage.index))
    checks = {name: findings.check(name) for name in CHECKS if name not in inspection.unused}
    if unknown_tasks := inspection.unknown_tasks:
        names = ", ".join(map(ascii, sorted(unknown_tasks)[:MAX_FINDINGS]))
        checks["programs"] = Check("programs", "skip", f"No loaded plug-in has these, so they were not run: {names}")
    if not (dataset.directory / CHECKSUMS_FILE).exists():
        checks[CHANGED] = Check(CHANGED, "skip", f"There is no {CHECKSUMS_FILE} to compare with")
    return Report((_completeness(dataset.directory, inspection.present), *checks.values()))


def _completeness(directory: Path, present: bytearray) -> Check:
    samples, missing = len(present), present.count(0)
    if not missing:
        return Check("complete", "pass", f"All {samples:,} samples are there")
    failed = sum(index < samples and not present[index] for index in failed_indices(directory))
    message = f"{missing:,} of {samples:,} samples are not in {RECORDS_FILE}"
    message += f"; failures.jsonl says why {failed:,} could not be made" if failed else ""
    return Check.of("complete", "warn" if failed == missing < samples else "fail", message, _gaps(present))


def _gaps(present: bytearray) -> Iterator[Finding]:
    end = 0
    while (start := present.find(0, end)) >= 0:
        end = found if (found := present.find(1, start)) >= 0 else len(present)
        which = f"record {start} is" if end == start + 1 else f"records {start} to {end - 1} are"
        yield Finding(f"{which} missing", record=start)
