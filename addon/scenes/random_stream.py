"""Random streams that give the same values on every machine and every version of Python and numpy."""

import hashlib
import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")

SEED_BITS = 53


def derive_seed(*parts: int | str) -> int:
    """Hash `parts` to an integer that survives JSON readers which hold numbers as doubles."""
    digest = hashlib.sha256("/".join(map(str, parts)).encode()).digest()
    return int.from_bytes(digest[:8], "big") >> (64 - SEED_BITS)


class RandomStream:
    """A named stream of random values. It uses only `random.random`, the one method that Python promises to keep."""

    def __init__(self, *name: int | str) -> None:
        self._name = name
        self._next = random.Random(derive_seed(*name)).random

    def stream(self, *concern: int | str) -> "RandomStream":
        """Derive a separate stream for one concern. It does not depend on how much of this stream has been used."""
        return RandomStream(*self._name, *concern)

    def uniform(self, low: float, high: float) -> float:
        return low + (high - low) * self._next()

    def around(self, reach: float) -> float:
        return self.uniform(-reach, reach)

    def integer(self, low: int, high: int) -> int:
        """Draw an integer from `low` to `high`, both included."""
        return low + int(self._next() * (high - low + 1))

    def chance(self, probability: float) -> bool:
        return self._next() < probability

    def choice(self, values: Sequence[T]) -> T:
        return values[self.integer(0, len(values) - 1)]

    def choices(self, values: Sequence[T], count: int) -> list[T]:
        return [self.choice(values) for _ in range(count)]

    def shuffled(self, values: Iterable[T]) -> list[T]:
        return sorted(values, key=lambda _: self._next())

    def sample(self, values: Iterable[T], count: int) -> list[T]:
        return self.shuffled(values)[:count]

    def covering(self, values: Sequence[T], count: int) -> list[T]:
        """Draw `count` values in random order, with every value appearing at least once if there is room."""
        return self.shuffled([*values[:count], *self.choices(values, count - len(values))])
