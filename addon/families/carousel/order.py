"""Program steps that follow a belt's arrows."""

from ...tasks.program import Result, Selection, TraceObject


def between(belt: Selection, start_id: int, end_id: int) -> Selection:
    """Select the objects strictly between two others. The selection is empty if either is not on the belt."""
    ring = _along_arrows(belt)
    ids = [obj["id"] for obj in ring]
    passed = []
    if start_id in ids and end_id in ids:
        start = ids.index(start_id)
        passed = (ring[start:] + ring[:start])[1 : (ids.index(end_id) - start) % len(ring)]
    return Selection(f"between({belt.text}, start_id={start_id}, end_id={end_id})", passed, belt.trace)


def count_pairs(belt: Selection, key: str, first: str, second: str) -> Result:
    """Count how often an object whose `key` is `first` is directly followed by one whose `key` is `second`."""
    ring = _along_arrows(belt)
    neighbours = zip(ring, ring[1:] + ring[:1], strict=True)
    pairs = [pair for pair in neighbours if (pair[0][key], pair[1][key]) == (first, second)]
    text = f"count(adjacent_pairs({belt.text}, first_{key}={first}, second_{key}={second}))"
    segments = [[obj["center"] for obj in pair] for pair in pairs]
    return Result(text, len(pairs), "segment_set", segments, [obj["id"] for pair in pairs for obj in pair])


def _along_arrows(belt: Selection) -> list[TraceObject]:
    return sorted(belt.members, key=lambda obj: obj["order"])
