"""Choose which counted objects to leave out, so that nothing is left floating."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..geometry.boxtree import meeting_boxes
from ..scenes.random_stream import RandomStream
from ..scenes.scene import Item, Scene
from .obstacles import world_box

# As shares of an object's size: the gap over which another still rests on it, and the overlap that is only a touch.
GAP, TOUCH = 0.1, 0.05


def loads_of(scene: Scene) -> dict[str, set[str]]:
    """Map each counted object's name to those of the items that rest on it or lie in it, judged by their boxes."""
    items = scene.items
    loads: dict[str, set[str]] = {obj.name: set() for obj in scene.countable}
    if not loads:
        return loads
    low, high = np.array([world_box([item]) for item in items]).transpose(1, 2, 0)
    size = high - low
    reach = np.array([(-TOUCH,), (-TOUCH,), (GAP,)]) * size
    for pair in meeting_boxes(low - reach, high + reach):
        for under, over in (pair, pair[::-1]):
            middle = (low[:2, over] + high[:2, over]) / 2
            is_within = (
                np.abs(middle - (low[:2, under] + high[:2, under]) / 2) + size[:2, over] / 2 < size[:2, under] / 2
            ).all(axis=0)
            # A cup on a chair's seat is far below the top of its back.
            least = low[2, under] + np.where(is_within, TOUCH, 0.5) * size[2, under]
            rests = (low[2, over] > least) & (low[2, over] <= high[2, under] + reach[2, under])
            for support, load in zip(under[rests].tolist(), over[rests].tolist(), strict=True):
                if items[support].id:
                    loads[items[support].name].add(items[load].name)
    return loads


def removable(objects: Iterable[Item], loads: dict[str, set[str]], gone: Iterable[str] = ()) -> list[str]:
    """Put objects in an order in which each can go once those before it have. Those that never can are left out."""
    waiting = {obj.name: loads[obj.name].difference(gone) for obj in objects}
    supports: dict[str, list[str]] = {}
    for name, carried in waiting.items():
        for load in carried:
            supports.setdefault(load, []).append(name)
    order = [name for name, carried in waiting.items() if not carried]
    for name in order:
        for support in supports.get(name, ()):
            waiting[support].remove(name)
            if not waiting[support]:
                order.append(support)
    return order


def left_out(objects: Sequence[Item], loads: dict[str, set[str]], share: float, rng: RandomStream) -> set[str]:
    """Choose the objects to leave out so that about `share` of them stay. At least one of several does."""
    staying = 1 + int(share * len(objects)) if len(objects) > 1 else round(share)
    return set(removable(rng.shuffled(objects), loads)[: max(len(objects) - staying, 0)])
