"""Choose the failures that a report shows, and make their pictures."""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from ...errors import InputError
from ...geometry.arrays import Ints
from ...schema import ShapeError
from ..dialects.table import ANSWER_ONLY
from ..reply_file import Entry
from ..results.figures import Outcome
from ..results.runs import scores_of
from ..results.summary import Result
from ..reward import Score
from ..samples import Sample, Samples, data_url

LONGEST_SIDE = 1400
LONGEST_REPLY = 6000
MOST_MARKS = 2000
# Red, green, blue and alpha: the rest of the picture, a found object, then the inside and the edge of a missed object
# and of one that was counted twice. style.css repeats the colours.
_PALETTE = [
    (0, 0, 0, 95),
    (0, 0, 0, 0),
    (255, 45, 85, 105),
    (255, 45, 85, 255),
    (255, 216, 61, 105),
    (255, 216, 61, 255),
]
_FOUND, _MISSED, _DOUBLED = 1, 2, 4


def choose_failures(results: Sequence[Result], most: int) -> tuple[list[str], int]:
    """Give the ids of the samples to show, and how many samples any model failed on.

    Each model, task and level takes a turn. Within a turn, wrong answers come before right ones with wrong marks.
    """
    turns: defaultdict[tuple[int, str, int], list[Outcome]] = defaultdict(list)
    for place, result in enumerate(results):
        for each in result.outcomes:
            if each.is_failure:
                turns[each.facts.level or 0, each.facts.task, place].append(each)
    queues = [sorted(turn, key=lambda each: each.answer) for turn in turns.values()]
    ids = list(dict.fromkeys(each.facts.instance_id for each in chain(*zip_longest(*queues)) if each))
    return ids[:most], len(ids)


def failure_cards(samples: Samples, results: Sequence[Result], ids: Sequence[str]) -> Iterator[dict[str, Any]]:
    runs, wanted = [result.run for result in results], set(ids)
    for sample in samples.each(with_images=True) if wanted else ():
        if sample.facts.instance_id not in wanted:
            continue
        facts, truth, image, mask = sample.facts, sample.truth, None, None
        boxes, points = {}, []
        # The figures need neither file, so the page says what it lacks and goes on.
        with suppress(InputError):
            image = _picture(sample.image())
            mask = sample.mask()
        with suppress(ShapeError):
            boxes, points = (
                dict(zip(truth.targets.ids, truth.targets.boxes.tolist(), strict=True)),
                truth.targets.points.tolist(),
            )
        replies = [
            {"model": runs.index(run), "isMarked": run.mode != ANSWER_ONLY, **_reply(sample, entry, score, boxes, mask)}
            for run, entry, score in scores_of(sample, runs)
        ]
        yield {
            "id": facts.instance_id,
            "task": facts.task,
            "level": facts.level,
            "question": str(truth.trace.get("question") or truth.prompts.get("answer_only", "")),
            "count": facts.count,
            "size": truth.size,
            "image": image,
            "targets": points,
            "objectSize": float(np.median([max(x1 - x0, y1 - y0) for x0, y0, x1, y1 in boxes.values()] or [0])),
            "replies": replies,
        }
        wanted.remove(facts.instance_id)
        if not wanted:
            return


def _reply(sample: Sample, entry: Entry, score: Score, boxes: dict[int, Any], mask: Ints | None) -> dict[str, Any]:
    outcome, match = Outcome.of(sample.facts, score, entry.cut_off), score.match
    text, half = entry.response, LONGEST_REPLY // 2
    if len(text) > LONGEST_REPLY:
        text = f"{text[:half]}\n… {len(text) - LONGEST_REPLY:,} more characters …\n{text[-half:]}"
    marks = np.round(match.marks.clip(0, np.tile(sample.truth.size, match.marks.shape[1] // 2)), 1)
    return {
        "text": text,
        "given": None if outcome.error is None else score.count,
        "cutOff": entry.cut_off,
        "isFailure": outcome.is_failure,
        "missed": {each: boxes[each] for each in score.missed},
        "doubled": {each: boxes[each] for each in score.doubled},
        "invented": marks[match.is_invented][:MOST_MARKS].tolist(),
        "inventedCount": score.invented,
        "found": marks[~match.is_invented][:MOST_MARKS].tolist(),
        "shapes": None if mask is None or not (score.missed or score.doubled) else _shapes(mask, list(boxes), score),
    }


def _picture(content: bytes) -> str:
    """Make a small JPEG of an image. Blender has no Pillow, so there the image goes in as it is."""
    with suppress(ImportError, OSError):
        from PIL import Image

        with Image.open(io.BytesIO(content)) as image:
            image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            image.convert("RGB").save(encoded := io.BytesIO(), "jpeg", quality=80)
        content = encoded.getvalue()
    return data_url(content)


def _shapes(mask: Ints, target_ids: list[int], score: Score) -> str | None:
    """Paint the missed and the doubled objects in their own shapes, as a transparent PNG."""
    try:
        from PIL import Image
    except ImportError:
        return None
    step = -(-max(mask.shape) // (2 * LONGEST_SIDE))
    mask = mask[step // 2 :: step, step // 2 :: step]
    kinds = np.zeros(1 << 16, np.uint8)
    for ids, kind in ((target_ids, _FOUND), (score.missed, _MISSED), (score.doubled, _DOUBLED)):
        kinds[[each for each in ids if 0 < each < len(kinds)]] = kind
    painted, width = kinds[mask], max(1, round(max(mask.shape) / 500))
    around = np.pad(mask, width, "edge")
    is_edge = np.zeros(mask.shape, bool)
    for top, left in ((0, width), (2 * width, width), (width, 0), (width, 2 * width)):
        is_edge |= around[top : top + mask.shape[0], left : left + mask.shape[1]] != mask
    image = Image.fromarray(painted + (is_edge & (painted > _FOUND)))
    image.putpalette([value for color in _PALETTE for value in color], "RGBA")
    image.save(encoded := io.BytesIO(), "png")
    return data_url(encoded.getvalue())
