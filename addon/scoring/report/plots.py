"""The report's plots. Each is a whole SVG, in black on white, so that it can be saved and put into a paper."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

from ..results.summary import Result, groups_of

# Okabe and Ito's colours, which readers with any kind of colour vision can tell apart. style.css repeats them.
COLORS = ("#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#7a5cc4")
TITLES = {
    "level": "Level",
    "count_range": "True count",
    "occlusion": "Hidden share of the counted objects",
    "size": "Median size of an object",
}
WIDTH, HEIGHT = 440, 270
LEFT, RIGHT, TOP, BOTTOM = 46, 14, 14, 46
_ROW = 16
_LONGEST_NAME = 44
_GRID, _MUTED = "#e4e2dc", "#62666f"


def plots_of(results: Sequence[Result]) -> Iterator[tuple[str, str, str]]:
    """Yield each plot's file name, title and SVG. A breakdown with only one group has no plot."""
    for grouping, axis in TITLES.items():
        if len(groups := groups_of(results, grouping)) > 1:
            name = grouping.removesuffix("_range")
            yield f"accuracy-by-{name}", f"Accuracy by {name}", _curves(results, grouping, groups, axis)
    for place, result in enumerate(results):
        yield f"answers-{place + 1}", "Answer against true count", _answers(result, place)
    if len(tasks := groups_of(results, "task")) > 1:
        yield "accuracy-by-task", "Accuracy by task", _rows(results, tasks)


def _curves(results: Sequence[Result], grouping: str, groups: list[str], axis: str) -> str:
    step = (WIDTH - LEFT - RIGHT) / len(groups)

    def y_of(share: float) -> float:
        return HEIGHT - BOTTOM - share * (HEIGHT - TOP - BOTTOM)

    parts = _axis_titles(axis, "Accuracy (%)")
    for percent in range(0, 101, 25):
        y = y_of(percent / 100)
        parts += [_line(LEFT, y, WIDTH - RIGHT, y, _GRID), _text(LEFT - 7, y + 4, percent, "end")]
    names = (_text(LEFT + (rank + 0.5) * step, HEIGHT - BOTTOM + 17, name) for rank, name in enumerate(groups))
    parts.append(f'<g font-size="{11.5 if len(groups) < 7 else 10}">{"".join(names)}</g>')
    for place, result in enumerate(results):
        shift = (place - (len(results) - 1) / 2) * min(6, step / 2 / len(results))
        found = [(rank, name, result.summary[f"by_{grouping}"].get(name)) for rank, name in enumerate(groups)]
        points = [(LEFT + (rank + 0.5) * step + shift, name, figures) for rank, name, figures in found if figures]
        path = " ".join(f"{x:.1f},{y_of(figures['accuracy']):.1f}" for x, _, figures in points)
        parts.append(f'<polyline points="{path}" fill="none" stroke="{_color(place)}" stroke-width="2"/>')
        for x, name, figures in points:
            low, high = map(y_of, figures["intervals"]["accuracy"])
            parts.append(_line(x, low, x, high, _color(place), 'stroke-width="1.5" opacity=".5"'))
            parts.append(_dot(x, y_of(figures["accuracy"]), place, _tip(result, name, figures)))
    return _svg(parts, HEIGHT, list(enumerate(results)))


def _rows(results: Sequence[Result], tasks: list[str]) -> str:
    left, step = 168, max(_ROW + 2, 7 * len(results) + 4, (HEIGHT - TOP - BOTTOM) // len(tasks))
    bottom = TOP + step * len(tasks)

    def x_of(share: float) -> float:
        return left + share * (WIDTH - left - RIGHT)

    parts = [_text((left + WIDTH - RIGHT) / 2, bottom + 37, "Accuracy (%)", color=_MUTED)]
    for percent in range(0, 101, 25):
        x = x_of(percent / 100)
        parts += [_line(x, TOP, x, bottom, _GRID), _text(x, bottom + 17, percent)]
    for rank, task in enumerate(tasks):
        if rank % 2:
            parts.append(f'<rect y="{TOP + rank * step}" width="{WIDTH}" height="{step}" opacity=".035"/>')
        parts.append(_text(left - 10, TOP + (rank + 0.5) * step + 4, _short(task, 27), "end"))
        for place, result in enumerate(results):
            if figures := result.summary["by_task"].get(task):
                y = TOP + (rank + 0.5) * step + 7 * (place - (len(results) - 1) / 2)
                low, high = map(x_of, figures["intervals"]["accuracy"])
                parts.append(_line(low, y, high, y, _color(place), 'stroke-width="1.5" opacity=".5"'))
                parts.append(_dot(x_of(figures["accuracy"]), y, place, _tip(result, task, figures)))
    return _svg(parts, bottom + BOTTOM, list(enumerate(results)))


def _answers(result: Result, place: int) -> str:
    """Plot each answer over its true count. Answers beyond the axis sit on its edge."""
    largest = max(max(each.facts.count for each in result.outcomes), 4)
    is_wide = largest > 40
    most = largest * (2 if is_wide else 1.5)

    def share(count: float) -> float:
        held = min(max(count, 0), most)
        return math.log1p(held) / math.log1p(most) if is_wide else held / most

    def at(true: float, given: float) -> tuple[float, float]:
        return LEFT + share(true) * (WIDTH - LEFT - RIGHT), HEIGHT - BOTTOM - share(given) * (HEIGHT - TOP - BOTTOM)

    ticks = [0, *(digit * 10**power for power in range(9) for digit in (1, 3))]
    parts = _axis_titles("True count", "Answer")
    for tick in ticks if is_wide else range(0, 61, 2 if most <= 16 else 5 if most <= 35 else 10):
        if tick <= most:
            x, y = at(tick, tick)
            parts += [_line(LEFT, y, WIDTH - RIGHT, y, _GRID), _text(LEFT - 7, y + 4, tick, "end")]
            parts.append(_text(x, HEIGHT - BOTTOM + 17, tick))
    parts.append(_line(*at(0, 0), *at(most, most), _MUTED, 'stroke-dasharray="4 4"'))
    answered = (
        at(each.facts.count, each.facts.count + each.error) for each in result.outcomes if each.error is not None
    )
    # Answers that fall on one spot share a dot, so that a million replies make a small plot.
    spots = Counter((round(x), round(y)) for x, y in answered)
    busiest = max(max(spots.values(), default=0), 9)
    for (x, y), times in spots.items():
        radius = max(2.2, 7.5 * math.sqrt(times / busiest))
        parts.append(f'<circle cx="{x}" cy="{y}" r="{radius:.1f}" fill="{_color(place)}" opacity=".5"/>')
    return _svg(parts, HEIGHT, [(place, result)])


def _svg(parts: list[str], height: float, named: list[tuple[int, Result]]) -> str:
    """Put a plot under its legend."""
    x, y, legend = LEFT, _ROW, []
    for place, result in named:
        name = _short(result.run.name, _LONGEST_NAME)
        if x > LEFT and x + 7 * len(name) > WIDTH - RIGHT:
            x, y = LEFT, y + _ROW
        legend += [_dot(x + 4, y - 4, place, result.run.name), _text(x + 13, y, name, "start")]
        x += 7 * len(name) + 26
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height + y}" font-size="11.5" role="img" '
        'font-family="Helvetica, Arial, \'Liberation Sans\', sans-serif"><rect width="100%" height="100%" fill="#fff"/>'
        f'{"".join(legend)}<g transform="translate(0 {y})">{"".join(parts)}</g></svg>'
    )


def _axis_titles(across: str, up: str) -> list[str]:
    turned = _text(-(TOP + HEIGHT - BOTTOM) / 2, 13, up, color=_MUTED)
    return [
        _text((LEFT + WIDTH - RIGHT) / 2, HEIGHT - 9, across, color=_MUTED),
        f'<g transform="rotate(-90)">{turned}</g>',
    ]


def _tip(result: Result, group: str, figures: dict[str, Any]) -> str:
    low, high = figures["intervals"]["accuracy"]
    return f"{result.run.name}, {group}: {figures['accuracy']:.1%} ({low:.1%} to {high:.1%}) of {figures['scored']:,}"


def _color(place: int) -> str:
    return COLORS[place % len(COLORS)]


def _short(name: str, length: int) -> str:
    return name if len(name) <= length else f"…{name[1 - length :]}"


def _dot(x: float, y: float, place: int, tip: str) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="3.6" fill="{_color(place)}"><title>{_xml(tip)}</title></circle>'


def _line(x1: float, y1: float, x2: float, y2: float, color: str, more: str = "") -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{color}" {more}/>'


def _text(x: float, y: float, content: object, anchor: str = "middle", color: str = "#1d1f24") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{color}">{_xml(str(content))}</text>'


def _xml(text: str) -> str:
    return escape("".join(sign if sign.isprintable() else " " for sign in text))
