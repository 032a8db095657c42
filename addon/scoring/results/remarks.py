"""What a reader must know to trust a run's figures, as sentences for the terminal and the report."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..dialects.table import ANSWER_ONLY
from .figures import WILD_FACTOR

Summary = dict[str, Any]


def suggestion_of(summary: Summary) -> str:
    if not (better := summary["suggestion"]):
        return ""
    present, part = better["present"], "overall" if better["mode"] == ANSWER_ONLY else "annotation"
    return (
        f"These replies read much better with --dialect {better['dialect']} --mode {better['mode']}: accuracy "
        f"{better['accuracy']:.0%} against {present['accuracy']:.0%}, and {part} {better[part]:.2f} against "
        f"{present[part]:.2f}, on {better['tried']} of them."
    )


def remarks_on(summary: Summary) -> Iterator[str]:
    if summary["mode"] != ANSWER_ONLY:
        yield "Objects missed: {missed:,}; counted twice: {doubled:,}; invented: {invented:,}".format(
            **summary["objects"]
        )
    if unanswered := summary["unanswered"]:
        yield f"Unanswered replies (wrong, but left out of the mean absolute error and the bias): {unanswered:,}"
    if summary["cut_off"]:
        yield f"Cut off by the token limit (among the unanswered; raise --max-tokens): {summary['cut_off']:,}"
    if summary["wild"]:
        yield f"Answers off by over {WILD_FACTOR} times, which sway the means but not the median: {summary['wild']:,}"
    if (versus := summary.get("versus_first")) and versus["interval"]:
        gain, low, high = (100 * each for each in (versus["accuracy_difference"], *versus["interval"]))
        yield (
            f"Accuracy against the first model, on the {versus['shared']:,} samples that both replied to: "
            f"{gain:+.1f} points (95% interval {low:+.1f} to {high:+.1f})"
        )


def coverage_warning(summaries: Sequence[Summary]) -> str:
    is_even = all(summary["missing"] == summaries[0]["missing"] for summary in summaries)
    return "" if is_even else "The models did not reply to the same samples, so their figures do not compare directly."
