"""Score a file of replies against a dataset: overall, and by task, variant and count."""

import json
import math
import tempfile
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..dataset.format.record import task_name
from ..dataset.format.types import Record
from ..dataset.store.dataset import Dataset
from ..dataset.verify.answers import checked_records
from ..errors import InputError
from ..schema import ShapeError
from .parsing import read_reply
from .reply_file import replies_in
from .reward import Score, Truth

GROUPINGS = ("task", "variant", "count")
# An answer that is further off than this counts as unanswered, since sums of such errors could overflow.
MAX_ERROR = 1e15


@dataclass(frozen=True)
class ScoredReply:
    score: Score
    error: float | None
    groups: tuple[str, str, float]

    @classmethod
    def of(cls, response: str, record: Record, mode: str) -> "ScoredReply":
        reply, truth = read_reply(response), Truth.of(record)
        error = math.inf if reply.answer is None else abs(reply.answer - truth.answer)
        groups = task_name(record), str(record["scene_variant"]), truth.answer
        return cls(truth.score(reply, mode), error if error <= MAX_ERROR else None, groups)


@dataclass
class Tally:
    scored: int = 0
    errors: int = 0
    sums: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))

    def add(self, outcome: ScoredReply) -> None:
        self.scored += 1
        self.errors += outcome.error is not None
        for name, value in {**vars(outcome.score), "error": outcome.error or 0}.items():
            self.sums[name] += value

    def means(self) -> dict[str, Any]:
        return {
            "scored": self.scored,
            "accuracy": self.sums["answer"] / self.scored,
            "mean_absolute_error": self.sums["error"] / self.errors if self.errors else None,
            **{name: self.sums[name] / self.scored for name in ("annotation", "format", "overall")},
            "unanswered": self.scored - self.errors,
        }


def score_dataset(dataset: Dataset, replies: Path, mode: str) -> dict[str, Any]:
    """Score a file of replies, and return what `score --json` prints. Only the replies' ids are held in memory."""
    whole = Tally()
    groups: dict[str, defaultdict[Any, Tally]] = {name: defaultdict(Tally) for name in GROUPINGS}
    times_given: Counter[str] = Counter()
    offsets: dict[str, int] = {}
    missing, matched = [], set()
    with tempfile.TemporaryFile() as responses:
        for instance_id, response in replies_in(replies):
            times_given[instance_id] += 1
            if instance_id not in offsets:
                offsets[instance_id] = responses.tell()
                responses.write(f"{json.dumps(response)}\n".encode())
        if not offsets:
            raise InputError(f"{replies} holds no replies.")
        for record in checked_records(dataset):
            instance_id = record["instance_id"]
            if instance_id not in offsets:
                missing.append(instance_id)
                continue
            responses.seek(offsets[instance_id])
            try:
                scored = ScoredReply.of(json.loads(responses.readline()), record, mode)
            except ShapeError as error:
                raise dataset.damaged(record, error) from error
            matched.add(instance_id)
            for tally in (whole, *(groups[name][key] for name, key in zip(GROUPINGS, scored.groups, strict=True))):
                tally.add(scored)
    if not matched:
        raise InputError(
            f"No instance_id of {replies} is in {dataset.directory}. The first is {next(iter(offsets))!r}."
        )
    return {
        "mode": mode,
        "records": whole.scored + len(missing),
        **whole.means(),
        **{f"by_{name}": {str(key): group[key].means() for key in sorted(group)} for name, group in groups.items()},
        "missing": missing,
        "unknown": [instance_id for instance_id in offsets if instance_id not in matched],
        "doubled": [instance_id for instance_id, times in times_given.items() if times > 1],
    }
