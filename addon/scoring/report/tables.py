"""The report's tables: for the page, for LaTeX and as CSV."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from ..dialects.table import ANSWER_ONLY
from ..results.remarks import Summary
from ..results.summary import GROUPINGS, Result, groups_of

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
_LATEX |= {sign: "\\" + sign for sign in "&%$#_{}"}


@dataclass(frozen=True)
class Column:
    key: str
    title: str
    form: str
    # 100 for a percentage.
    factor: int = 1

    def spell(self, value: float | None) -> str:
        if value is None:
            return "–"
        return format(value * self.factor, self.form if abs(value) < 1e5 else f"{self.form.split('.')[0]}.1e")


ACCURACY = Column("accuracy", "Accuracy (%)", ".1f", 100)
COLUMNS = (
    ACCURACY,
    Column("off_by_one_accuracy", "Within one (%)", ".1f", 100),
    Column("pair_accuracy", "Pairs (%)", ".1f", 100),
    Column("median_error", "Median error", "+.1f"),
    Column("mean_absolute_error", "Mean abs. error", ".2f"),
    Column("bias", "Bias", "+.2f"),
    Column("closeness", "Closeness", ".3f"),
    Column("annotation", "Annotation", ".3f"),
)


def overview(summaries: Sequence[Summary]) -> str:
    """Make the page's first table: each model's figures, with their intervals."""
    columns, rows = _columns(summaries), []
    for place, summary in enumerate(summaries):
        reading = f"{summary['scored']:,} of {summary['records']:,} samples · {summary['dialect']} · {summary['mode']}"
        cells = [f'<th scope="row">{model_name(place, summary["model"])}<small>{reading}</small></th>']
        for column in columns:
            value, interval = _value(summary, column)
            reach = f"<small>{' to '.join(map(column.spell, interval))}</small>" if interval else ""
            cells.append(f'<td class="{column.key}" data-title="{column.title}">{column.spell(value)}{reach}</td>')
        rows.append(f"<tr>{''.join(cells)}</tr>")
    header = "".join(f"<th>{title}</th>" for title in ("Model", *(column.title for column in columns)))
    return f"<table><thead><tr>{header}</tr></thead><tbody>{''.join(rows)}</tbody></table>"


def model_name(place: int, name: str) -> str:
    return f'<span class="model series-{place % 8}">{escape(name)}</span>'


def as_latex(results: Sequence[Result]) -> str:
    """Make a table of the figures, and one of the accuracy at each level, or else for each task."""
    summaries = [result.summary for result in results]
    columns = _columns(summaries)
    rows = [["Model", "$n$", *(_latex(column.title) for column in columns)]]
    for summary in summaries:
        cells = [_latex_cell(summary, column) for column in columns]
        rows.append([_latex(summary["model"]), str(summary["scored"]), *cells])
    grouping = "level" if groups_of(results, "level") else "task"
    by_group = [[grouping.capitalize(), *(_latex(summary["model"]) for summary in summaries)]]
    for name in groups_of(results, grouping):
        groups = [summary[f"by_{grouping}"].get(name) for summary in summaries]
        by_group.append([_latex(name), *(_latex_cell(each, ACCURACY) if each else "--" for each in groups)])
    note = "% Needs \\usepackage{booktabs}. Brackets hold 95% confidence intervals.\n"
    return f"{note}{_tabular(rows)}\n% Accuracy in percent, by {grouping}.\n{_tabular(by_group)}"


def as_csv(summaries: Sequence[Summary]) -> str:
    """List every figure of every group, one group a row."""
    keys, counts = list(summaries[0]["intervals"]), ["scored", "pairs", "unanswered", "cut_off"]
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    titles = [key + end for key in keys for end in ("", "_low", "_high")]
    writer.writerow(["model", "dialect", "mode", "grouping", "group", *counts, *titles])
    for summary in summaries:
        groups = [(by, name, each) for by in GROUPINGS for name, each in summary[f"by_{by}"].items()]
        for grouping, name, figures in [("all", "all", summary), *groups]:
            values = [each for key in keys for each in (figures[key], *(figures["intervals"][key] or (None, None)))]
            # A spreadsheet would take 1-5 for a date.
            group = name if grouping in ("task", "variant") else name.replace("-", " to ")
            names = _cell(summary["model"]), summary["dialect"], summary["mode"], grouping, _cell(group)
            numbers = ["" if value is None else round(value, 5) for value in values]
            writer.writerow([*names, *(figures[key] for key in counts), *numbers])
    return text.getvalue()


def _columns(summaries: Sequence[Summary]) -> list[Column]:
    return [column for column in COLUMNS if any(_value(summary, column)[0] is not None for summary in summaries)]


def _value(figures: dict[str, Any], column: Column) -> tuple[float | None, list[float] | None]:
    if column.key == "annotation" and figures.get("mode") == ANSWER_ONLY:
        return None, None
    return figures[column.key], figures["intervals"][column.key]


def _latex_cell(figures: dict[str, Any], column: Column) -> str:
    value, interval = _value(figures, column)
    if value is None:
        return "--"
    reach = f" {{\\scriptsize [{', '.join(map(column.spell, interval))}]}}" if interval and column is ACCURACY else ""
    number = re.sub(r"e\+0?(\d+)", r" \\times 10^{\1}", column.spell(value))
    return f"${number}${reach}"


def _tabular(rows: list[list[str]]) -> str:
    header, *body = (f"  {' & '.join(row)} \\\\\n" for row in rows)
    start = f"\\begin{{tabular}}{{l{'r' * (len(rows[0]) - 1)}}}\n  \\toprule\n"
    return f"{start}{header}  \\midrule\n{''.join(body)}  \\bottomrule\n\\end{{tabular}}\n"


def _latex(text: str) -> str:
    return "".join(_LATEX.get(sign, sign if sign.isprintable() else " ") for sign in text)


def _cell(text: str) -> str:
    """Keep a spreadsheet from running a name as a formula."""
    text = re.sub(r"[\x00-\x1f]", " ", text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
