"""What the gallery, the exports and the scorer share when they read stored records."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar

from ...errors import InputError
from ...tasks.registry import find_question
from ...tasks.sampling import GENERATOR_VERSION
from ..format.record import Record
from ..verify.answers import label_faults, solve
from .dataset import Dataset

T = TypeVar("T")
# What reading a value of the wrong shape raises.
MISSHAPEN = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError)


def each_record(dataset: Dataset, read: Callable[[Record], T]) -> Iterator[T]:
    """`read` of every record in turn. A record that lacks what `read` needs is an error that names it."""
    for record in dataset.records():
        with naming_faults(partial(damaged, dataset, record)):
            value = read(record)
        yield value


def check_labels(dataset: Dataset, record: Record) -> None:
    """Refuse labels that the trace contradicts. Those of a question that this release cannot ask are trusted."""
    try:
        result = solve(record)
    except InputError:
        return
    except MISSHAPEN:
        if record["trace"].get("generator_version", GENERATOR_VERSION) == GENERATOR_VERSION:
            raise
        return
    if fault := next(label_faults(record, result), None):
        raise damaged(dataset, record, f"is damaged: {fault}")


@contextmanager
def naming_faults(error_for: Callable[[str], InputError]) -> Iterator[None]:
    """`error_for` is given the end of the sentence "the record …"."""
    try:
        yield
    except InputError:
        raise
    except KeyError as error:
        raise error_for(f"has no {error}") from error
    except MISSHAPEN as error:
        raise error_for(f"has a wrong value ({error})") from error


def damaged(dataset: Dataset, record: Record, fault: str) -> InputError:
    return InputError(f"Record {record['index']} of {dataset.directory} {fault}. Run verify to list what is damaged.")


def task_name(record: Record) -> str:
    """Such as `fixture.count`. A task of a later release goes by its id."""
    try:
        return find_question(record["task"]).name
    except InputError:
        return str(record["task"])
