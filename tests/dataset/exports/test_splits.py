from collections import Counter

from scenetally.addon.dataset.exports.splits import Splitter, split_of


def record(number, task="a", level=None, pair=None, picture=None):
    trace = {"difficulty": {"level": level}, **({"picture_id": picture} if picture else {})}
    return {"instance_id": str(number), "task": task, "trace": trace, **({"pair": {"id": pair}} if pair else {})}


def splits(records, method, fraction):
    splitter = Splitter()
    for each in records:
        splitter.add(each)
    return splitter.splits(method, fraction)


def test_a_stratified_split_has_every_task_and_level_on_both_sides():
    records = [record(number, number % 14, number // 14 % 2) for number in range(14 * 2 * 3)]
    records += [record(f"large {number}", "large") for number in range(200)]
    found = splits(records, "stratified", 0.1)
    held_out = Counter(
        (one["task"], one["trace"]["difficulty"]["level"])
        for one, split in zip(records, found, strict=True)
        if split == "val"
    )
    assert held_out == {**{(task, level): 1 for task in range(14) for level in (0, 1)}, ("large", None): 20}
    assert [set(splits(records, "stratified", fraction)) for fraction in (0, 1)] == [{"train"}, {"val"}]


def test_pairs_and_pictures_stay_together():
    # Each pair's second half shares its picture with a record that came first.
    records = [record(f"alone {group}", "b", picture=f"p{group}") for group in range(40)]
    for group in range(40):
        records += [record(f"{group} a", pair=f"{group}"), record(f"{group} b", pair=f"{group}", picture=f"p{group}")]
    for method in ("hash", "stratified"):
        found = splits(records, method, 0.5)
        assert found[:40] == found[40::2] == found[41::2]
        assert set(found) == {"train", "val"}


def test_records_on_their_own_are_split_by_their_ids():
    records = [record(number, picture=f"own {number}") for number in range(50)]
    assert splits(records, "hash", 0.3) == [split_of(str(number), 0.3) for number in range(50)]
