"""Lay out what `score` prints."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from ...scoring.results.remarks import Summary, coverage_warning, remarks_on

MOST_IDS_SHOWN = 10
# With more different counts than this, they are shown in ranges.
MOST_COUNTS_SHOWN = 40
SCORES = {
    "scored": ("replies", "{:,}"),
    "accuracy": ("accuracy", "{:.1%}"),
    "mean_absolute_error": ("mean absolute error", "{:.3f}"),
    "annotation": ("annotation", "{:.3f}"),
    "format": ("format", "{:.3f}"),
    "overall": ("overall", "{:.3f}"),
    "unanswered": ("unanswered", "{:,}"),
}
COUNTING = {
    "scored": ("replies", "{:,}"),
    "accuracy": ("accuracy", "{:.1%}"),
    "intervals": ("95% interval", "{0[accuracy][0]:.1%} to {0[accuracy][1]:.1%}"),
    "off_by_one_accuracy": ("within one", "{:.1%}"),
    "bias": ("bias", "{:+.2f}"),
    "median_error": ("median error", "{:+.1f}"),
    "closeness": ("closeness", "{:.3f}"),
    "pair_accuracy": ("pair accuracy", "{:.1%}"),
}
ID_LISTS = {
    "missing": "Missing ids (records with no reply, left out of the figures)",
    "unknown": "Unknown ids (replies to no record, ignored)",
    "doubled": "Doubled ids (only the first reply counts)",
}

Columns = dict[str, tuple[str, str]]


def summary_lines(summaries: Sequence[Summary]) -> Iterator[str]:
    for summary in summaries:
        if len(summaries) > 1:
            yield f"== {printable(summary['model'])}\n"
        counts = "count" if len(summary["by_count"]) <= MOST_COUNTS_SHOWN else "count_range"
        yield from _breakdown(summary, SCORES, ("task", "variant", counts))
        yield ""
        yield from _breakdown(summary, COUNTING, ("level", "occlusion", "size"))
        yield from _remarks(summary)
        if len(summaries) > 1:
            yield ""
    if len(summaries) > 1:
        yield "== All models\n"
        columns = COUNTING | {"overall": SCORES["overall"]}
        yield from _aligned(
            [_header(columns), *(_cells(printable(each["model"]), each, columns) for each in summaries)]
        )
        yield from filter(None, [coverage_warning(summaries)])


def printable(text: str) -> str:
    """Escape control characters, which the terminal would obey, and characters that its encoding might lack."""
    return json.dumps(text)[1:-1].replace('\\"', '"')


def _header(columns: Columns) -> list[str]:
    return ["", *(title for title, _ in columns.values())]


def _cells(name: str, figures: dict[str, Any], columns: Columns) -> list[str]:
    return [name, *("-" if figures[key] is None else form.format(figures[key]) for key, (_, form) in columns.items())]


def _breakdown(summary: Summary, columns: Columns, groupings: Sequence[str]) -> Iterator[str]:
    rows = [_header(columns), _cells("All", summary, columns)]
    for name in groupings:
        if groups := summary[f"by_{name}"]:
            rows += [[""], [f"By {name.removesuffix('_range')}"]]
            rows += [_cells(f"  {printable(key)}", figures, columns) for key, figures in groups.items()]
    return _aligned(rows)


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(len(row[column]) for row in rows if column < len(row)) for column in range(len(rows[0]))]
    for name, *figures in rows:
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]).rstrip()


def _remarks(summary: Summary) -> Iterator[str]:
    reading = f"mode {summary['mode']}" + ("" if summary["dialect"] == "trace" else f", dialect {summary['dialect']}")
    yield f"\nScored {summary['scored']:,} of {summary['records']:,} records in {reading}."
    yield from remarks_on(summary)
    if summary["unanswered"] > summary["cut_off"] and summary["dialect"] == "trace":
        yield 'In the dialect trace, an answer is {"answer": 7}, <answer>7</answer> or a bare 7, and never prose.'
    for key, title in ID_LISTS.items():
        if ids := summary[key]:
            yield f"{title}: {len(ids):,}"
            yield from (f"  {printable(instance_id)}" for instance_id in ids[:MOST_IDS_SHOWN])
            if len(ids) > MOST_IDS_SHOWN:
                yield f"  and {len(ids) - MOST_IDS_SHOWN:,} more, which --json lists"
