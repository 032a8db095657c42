"""What the gallery, the exports and the scorer share when they read stored records."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from ..errors import InputError
from ..tasks.registry import find_question
from .record import Record
from .store import Dataset

T = TypeVar("T")


def each_record(dataset: Dataset, read: Callable[[Record], T]) -> Iterator[T]:
    """`read` of every record in turn. A record that lacks what `read` needs is an error that names it."""
    for record in dataset.records():
        try:
            value = read(record)
        except InputError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
            cause = f"has no {error}" if isinstance(error, KeyError) else f"has a wrong value ({error})"
            raise damaged(dataset, f"Record {record['index']} {cause}") from error
        yield value


def damaged(dataset: Dataset, fault: str) -> InputError:
    return InputError(f"{fault}. Run `scenetally verify` on {dataset.directory} to list what is damaged.")


def task_name(record: Record) -> str:
    """Such as `fixture.count`. A task of a later release goes by its id."""
    try:
        return find_question(record["task"]).name
    except InputError:
        return str(record["task"])
