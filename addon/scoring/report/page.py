"""Put the report together. Names are escaped here, and replies reach the page only as strings in its script."""

import re
from collections.abc import Sequence
from html import escape
from pathlib import Path

from .... import __version__
from ...dataset.gallery.parts import SHARED, joined, script_value, viewer
from ...files import replacing
from ..results.remarks import Summary, coverage_warning, remarks_on, suggestion_of
from ..results.summary import Result
from ..samples import Samples
from .failures import choose_failures, failure_cards
from .plots import plots_of
from .tables import as_csv, as_latex, model_name, overview

DEFAULT_FAILURES = 200
REPORT_START = "<!doctype html>\n<!-- A Scene Tally report -->"
_HERE = Path(__file__).parent


def write_report(path: Path, samples: Samples, results: Sequence[Result], most_failures: int) -> None:
    summaries = [result.summary for result in results]
    ids, failed = choose_failures(results, most_failures)
    figures = (
        f'<figure id="{name}"><figcaption>{title}<button class="save">Save SVG</button></figcaption>{svg}</figure>'
        for name, title, svg in plots_of(results)
    )
    fields = {
        "STYLE": joined(SHARED / "base.css", _HERE / "style.css"),
        "SCRIPT": joined(SHARED / "dom.js", SHARED / "zoom.js", _HERE / "report.js"),
        "VIEWER": viewer("Marks", '<p id="key"></p>'),
        "DATASET": escape(samples.path.resolve().name),
        "VERSION": __version__,
        "GUESSING": f"{summaries[0]['guessing_accuracy']:.1%}",
        "WARNINGS": _warnings(summaries),
        "OVERVIEW": overview(summaries),
        "REMARKS": _remarks(summaries),
        "PLOTS": "".join(figures),
        "LATEX": escape(as_latex(results)),
        "CSV": escape(as_csv(summaries)),
    }
    # Each half is filled in one pass, so that no name is taken for a field.
    before, after = (
        re.sub(r"/\* ([A-Z]+) \*/", lambda match: fields[match[1]], half).encode(errors="replace")
        for half in joined(_HERE / "page.html").split("/* DATA */")
    )
    models = script_value([result.run.name for result in results])
    with replacing(path) as scratch, scratch.open("wb") as page:
        page.write(before + f"const MODELS = {models};\nconst FAILED = {failed};\nconst SAMPLES = [\n".encode())
        page.writelines(f"{script_value(card)},\n".encode() for card in failure_cards(samples, results, ids))
        page.write(b"];" + after)


def _warnings(summaries: Sequence[Summary]) -> str:
    warnings = [f"{each['model']}: {suggestion_of(each)}" for each in summaries if each["suggestion"]]
    return "".join(
        f'<p class="warning">{escape(text)}</p>' for text in (*warnings, coverage_warning(summaries)) if text
    )


def _remarks(summaries: Sequence[Summary]) -> str:
    remarks = [" ".join(f"{escape(remark)}." for remark in remarks_on(summary)) for summary in summaries]
    return "".join(
        f"<p>{model_name(place, summaries[place]['model'])} {text}</p>" for place, text in enumerate(remarks) if text
    )
