"""Describe a dataset whose dataset.json is lost, from its records and the recipe that is said to have made them."""

from pathlib import Path

from ...errors import InputError
from ...schema import ShapeError
from ..format.recipe import Recipe, option_flags
from ..format.record import task_name
from ..format.types import Record, as_record
from ..store.dataset import RECORDS_FILE, Dataset, parse_record
from ..store.folder import describe
from ..verify.faults import RecordChecker, is_saved


def recover(directory: Path, recipe: Recipe, fault: str) -> Dataset:
    """Describe the dataset if the recipe gives every generated record. Otherwise refuse, starting with `fault`."""
    dataset, samples, generated = describe(directory, recipe, 0), 0, False
    checker = RecordChecker(dataset, recipe.library)
    lines = dataset.lines() if (directory / RECORDS_FILE).is_file() else ()
    for raw in filter(None, (parse_record(line.raw) for line in lines)):
        try:
            record = as_record(raw)
        except ShapeError as error:
            raise InputError(f"{fault} Record {raw['index']} of {RECORDS_FILE} is damaged: it {error}.") from error
        if not checker.follows_recipe(record):
            raise InputError(f"{fault} {_misfit(checker, record)}")
        samples, generated = max(samples, record["index"] + 1), generated or not is_saved(record)
    if not samples:
        raise InputError(fault)
    return describe(directory, recipe if generated else None, samples)


def _misfit(checker: RecordChecker, record: Record) -> str:
    name = f"Record {record['index']}"
    departures = {} if is_saved(record) else checker.departures(record)
    if "generator_version" in departures:
        return f"{name} is of generator version {departures['generator_version'][0]}: use the release that made it."
    phrases = {
        "instance_seed": "another --seed" + " and --pairs" * ("pair" in record),
        "task": f"--task {task_name(record)}",
        "engine": f"--engine {record['engine']}",
        "quality": f"--quality {record.get('quality')}",
        "blend": "--blend" if "blend" in record else "no --blend",
        "layers": f"--layers {','.join(record['layers'])}" if "layers" in record else "no --layers",
        "image format": f"--image-format {record['images'][0]['format']}",
        "library": "other --assets" if "library" in record["trace"] else "no --assets",
        "scene": "another --scene",
        "vary": "another --vary",
        "params": " ".join(option_flags(record["params"])) or "no --size or --set",
    }
    if departures:
        return f"These flags differ: {name.lower()} was made with {', '.join(phrases[key] for key in departures)}."
    return f"{name} of {RECORDS_FILE} is damaged, or is not Scene Tally's."
