"""Answer every question from where things stand and where the arrows point, with none of the product's programs."""

import math

import numpy as np
from scenetally.addon.scenes.palette import COLORS

COLOR_NAMES = {value: name for name, value in COLORS.items()}


def solve(scene, task, operands):
    """The answer, and the ids of the things to annotate."""
    countable = [item for item in scene.items if item.id]

    def having(items, **wanted):
        values = {"color": lambda item: COLOR_NAMES[item.tint], "type": lambda item: item.type}
        return [item for item in items if all(values[key](item) == wanted[key] for key in values if key in wanted)]

    extra = 0
    if task.startswith("fixture"):
        for line, axis, sign in (("row", 1, -1), ("column", 0, 1)):
            if line in operands:
                local = np.linalg.inv(scene.find("Panel").matrix)
                places = [round(sign * (local @ item.matrix)[axis, 3], 4) for item in countable]
                wanted = sorted(set(places))[operands[line] - 1]
                countable = [item for item, place in zip(countable, places, strict=True) if place == wanted]
        targets = having(countable, **operands)
        extra = sum(step["change"] for step in operands.get("steps", ()) if step["color"] == operands["color"])
    elif task.endswith("arithmetic"):
        inner, outer = (having(ring(scene, belt), **operands) for belt in ("inner", "outer"))
        targets = inner + outer
        extra = -2 * min(len(inner), len(outer)) if operands["operation"] == "difference" else 0
    elif task.endswith("transfer"):
        targets = having(ring(scene, operands["source"]), **operands) + ring(scene, operands["destination"])
    elif task.endswith("pairs"):
        key, items = task.split(".")[1].split("_")[0], ring(scene, operands["belt"])
        targets = []
        for index, item in enumerate(items):
            if having([items[index - 1]], **{key: operands["first"]}) and having([item], **{key: operands["second"]}):
                targets += [items[index - 1], item]
                extra -= 1
    elif task.endswith("between"):
        items = ring(scene, operands["belt"])
        start, end = (under_marker(scene, items, letter) for letter in "AB")
        targets = []
        while (start := (start + 1) % len(items)) != end:
            targets.append(items[start])
    else:
        targets = having(ring(scene, operands["belt"]), **operands)
    return len(targets) + extra, sorted(item.id for item in targets)


def ring(scene, key):
    """The things on a belt, in the order in which its arrows lead past them."""
    (inner_a, inner_b), (outer_a, outer_b) = (belt.semi_axes for belt in scene.stage.belts)

    def is_on_belt(item):
        x, y, _ = item.location
        return (math.hypot(2 * x / (inner_a + outer_a), 2 * y / (inner_b + outer_b)) < 1) == (key == "inner")

    arrows = [item for item in scene.items if item.sign == "arrow" and is_on_belt(item)]
    (turn,) = {np.sign(np.cross(arrow.location, arrow.matrix[:3, 0])[2]) for arrow in arrows}
    countable = [item for item in scene.items if item.id and is_on_belt(item)]
    return sorted(countable, key=lambda item: turn * math.atan2(item.location[1], item.location[0]))


def under_marker(scene, items, letter):
    (marker,) = (item for item in scene.items if item.sign == letter)
    return min(range(len(items)), key=lambda index: math.dist(items[index].location[:2], marker.location[:2]))
