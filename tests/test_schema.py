"""Validation names the first key that is wrong, and leaves our own bugs to show as what they are."""

from dataclasses import replace
from typing import Annotated, Literal, NotRequired, TypedDict

import pytest
from scenetally.addon.schema import BigInt, ShapeError, validate
from scenetally.addon.tasks.registry import QUESTIONS, register_question
from training_samples import samples, write_dataset


class Inner(TypedDict):
    kind: Literal["a"]
    pair: Annotated[list[float], 2]


class Outer(TypedDict):
    number: int
    seed: BigInt
    inner: list[Inner] | None
    names: NotRequired[dict[str, str]]


GOOD = {"number": 1, "seed": 10**30, "inner": [{"kind": "a", "pair": [1, 2.5]}], "unknown": object()}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"number": True}, "has a wrong value at number"),
        ({"number": 10**30}, "has a wrong value at number"),
        ({"inner": [{"kind": "b", "pair": [1, 2]}]}, "has a wrong value at inner[0].kind"),
        ({"inner": [{"kind": "a", "pair": [1]}]}, "has a wrong value at inner[0].pair"),
        ({"inner": [{"kind": "a", "pair": [1, float("nan")]}]}, "has a wrong value at inner[0].pair[1]"),
        ({"inner": [{"kind": "a"}]}, "has no inner[0].pair"),
        ({"names": {"é": 1}}, "has a wrong value at names['\\xe9']"),
    ],
)
def test_a_wrong_value_is_named_by_its_path(change, message):
    validate(GOOD, Outer)
    with pytest.raises(ShapeError) as caught:
        validate(GOOD | change, Outer)
    assert str(caught.value) == message


@pytest.mark.parametrize("command", [("verify",), ("export", "--format", "yolo", "-o", "out")])
def test_a_bug_in_a_program_is_not_reported_as_a_damaged_record(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    write_dataset(tmp_path / "set", samples()[:1])
    register_question(replace(QUESTIONS["fixture.count"], program=lambda objects, **operands: {}["bug"]))
    with pytest.raises(KeyError, match="bug"):
        cli(command[0], "set", *command[1:])
