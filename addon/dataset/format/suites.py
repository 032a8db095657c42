"""Frozen benchmarks. A suite's labels never change: another design gets another name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Suite:
    """A balanced run in pairs."""

    tasks: Sequence[str]
    options: Mapping[str, str]
    samples: int


SUITES = {
    # The families are interleaved, so that a few samples are a fair mix too.
    "core-1": Suite(
        (
            *("pile.count", "carousel.count", "fixture.count", "stack.count", "carousel.type_count"),
            *("pile.type_count", "carousel.color_pairs", "fixture.color_count", "carousel.type_arithmetic"),
            *("carousel.color_transfer", "pile.color_count", "carousel.color_count", "fixture.line_color_count"),
            *("stack.missing", "carousel.between", "pile.compare", "carousel.type_pairs", "fixture.color_after_steps"),
            *("carousel.color_type_count", "carousel.type_transfer"),
        ),
        {"level": "1..6", "look": "natural,plain"},
        1200,
    ),
}
