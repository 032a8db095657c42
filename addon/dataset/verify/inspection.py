"""Go through a dataset and find its damage. `verify` lists all of it, and an export stops at the first."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ...errors import InputError
from ...plugins.errors import PluginError
from ...schema import ShapeError
from ...tasks.registry import known_question
from ..format.paths import SAVED
from ..format.record import task_name
from ..format.types import RawRecord, Record, as_record
from ..store.assets import copy_faults
from ..store.dataset import Dataset, parse_record
from ..store.folder import loose_indices
from .duplicates import Duplicates
from .faults import CHANGED, Fault, RecordChecker, is_saved, recipe_of
from .pairs import pair_faults


@dataclass(frozen=True)
class Damage:
    check: str
    fault: str
    index: int | None = None
    line: int | None = None


class Inspection:
    def __init__(self, dataset: Dataset, *, may_be_trimmed: bool = False) -> None:
        """A trimmed dataset may lack its recipe, its copy of the assets, and the files of .blends and layers."""
        self._dataset, self._may_be_trimmed = dataset, may_be_trimmed
        self._checker, self._duplicates = RecordChecker(dataset, may_be_trimmed=may_be_trimmed), Duplicates()
        # The last index, and its record if that was generated and is sound.
        self._last = -1
        self._before: Record | None = None
        # These are filled in on the way. `unused` names the checks that this dataset has no use for.
        self.lines = 0
        self.present = bytearray(max(dataset.samples, max(loose_indices(dataset.directory, SAVED), default=-1) + 1))
        self.unknown_tasks: set[str] = set()
        self.unused = {"layers"} if self._checker.is_in_pairs else {"layers", "pairs"}

    def damage(self, watch: Callable[[int, int], None] = lambda done, total: None) -> Iterator[Damage]:
        try:
            for line in self._dataset.lines():
                self.lines += 1
                watch(self.lines, max(len(self.present), self.lines))
                if (raw := parse_record(line.raw)) is None:
                    yield Damage("records", f"line {line.number} is not a whole record", line=line.number)
                    continue
                for check, fault in dict.fromkeys(self._faults(raw, line.number)):
                    yield Damage(check, fault, raw["index"], line.number)
        except PluginError:
            raise
        except InputError as error:
            yield Damage("records", str(error))
        yield from (Damage("duplicates", fault, index) for index, fault, _ in self._duplicates.faults())
        if (recipe := recipe_of(self._dataset)) and recipe.assets and not self._may_be_trimmed:
            yield from (Damage("assets", fault) for fault in copy_faults(self._dataset.directory, recipe.assets))
        else:
            self.unused.add("assets")

    def _faults(self, raw: RawRecord, line: int) -> list[Fault]:
        index, record, samples = raw["index"], None, len(self.present)
        try:
            record = as_record(raw)
        except ShapeError as error:
            faults = [("records", f"it {error}")]
        else:
            faults = self._checker.faults(record)
            self.unused -= {"layers"} & record.keys()
            if not known_question(record["task"]):
                self.unknown_tasks.add(task_name(record))
        if index < samples and self.present[index]:
            faults.append(("duplicates", f"it is there again on line {line}"))
        else:
            if record:
                self._duplicates.add(record)
            if index <= self._last:
                faults.append(("records", f"line {line} is out of order"))
        if index < samples:
            self.present[index] = 1
        elif not is_saved(raw):
            faults.append(("records", f"dataset.json counts only {samples:,} samples"))
        sound = record if record and not is_saved(raw) and all(check == CHANGED for check, _ in faults) else None
        if self._checker.is_in_pairs and sound and self._before and (self._last, 1) == (index - 1, index % 2):
            faults += [("pairs", fault) for fault in pair_faults(self._dataset, self._before, sound)]
        self._last, self._before = index, sound
        return faults


def require_sound(dataset: Dataset) -> int:
    """Refuse a dataset that `verify` fails, unless it is only unfinished or trimmed. Give its number of records."""
    inspection = Inspection(dataset, may_be_trimmed=True)
    for damage in inspection.damage():
        if damage.check != CHANGED:
            place = f"Record {damage.index} of " * (damage.index is not None) + str(dataset.directory)
            raise InputError(f"{place} is damaged: {damage.fault.rstrip('.')}. Run verify to list what is damaged.")
    return inspection.lines
