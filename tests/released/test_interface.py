"""Every command, flag, function, operator and property of each release is still there, with the same default."""

import json
import re
from pathlib import Path

import pytest
import release_capture


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*/interface.json")), ids=lambda path: path.parent.name)
def release(request):
    return json.loads(request.param.read_text())


def assert_kept(released, present):
    for name, facts in released.items():
        assert name in present
        for key, value in facts.items():
            if key == "choices":
                assert set(value) <= set(present[name][key]) or not present[name][key], name
            else:
                assert present[name][key] == value, (name, key)


def test_commands_and_flags(release):
    present = release_capture.flags()
    assert_kept(release["flags"], present)
    commands = {name.rpartition(" ")[0] for name in release["flags"]}
    added = {name: facts for name, facts in present.items() if name not in release["flags"]}
    assert not [name for name, facts in added.items() if facts["required"] and name.rpartition(" ")[0] in commands]


def test_functions(release):
    present = release_capture.parameters()
    for name, released in release["functions"].items():
        positional = [each for each in released if each[1] == "POSITIONAL_OR_KEYWORD"]
        assert present[name][: len(positional)] == positional
        assert all(each in present[name] for each in released)
        assert not [each for each in present[name] if each not in released and "_empty" in each[2]]


def test_operators_and_properties(bpy, release):
    assert_kept(release["operators"], release_capture.properties(bpy))


def holds(present, released):
    """Whether `present` has all that `released` has, and perhaps more."""
    if isinstance(released, dict):
        return isinstance(present, dict) and all(holds(present.get(key), value) for key, value in released.items())
    if isinstance(released, list):
        return isinstance(present, list) and all(any(holds(own, each) for own in present) for each in released)
    return present == released


def limits(text):
    """Read "0..5", or "inner 0..16, outer 0..24", as two ranges."""
    found = [range(int(low), int(high) + 1) for low, high in re.findall(r"(\d+)\.\.(\d+)", text)]
    return found[0], found[-1]


def test_list_as_json(release):
    present = release_capture.listing()
    # The limits of a count may grow. The answers that are drawn by default may not.
    for task in release["list"]["tasks"]:
        options = next(each["options"] for each in present["tasks"] if each["name"] == task["name"])
        for name in task["options"].keys() & {"count", "other_count"}:
            assert all(
                set(old) <= set(new)
                for old, new in zip(limits(task["options"][name]), limits(options[name]), strict=True)
            )
            options[name] = task["options"][name]
    for key, released in release["list"].items():
        assert holds(present[key], released), key
