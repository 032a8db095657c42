"""Ask a server about every sample that has no reply yet, several at a time."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from ...errors import InputError
from ...schema import ShapeError
from ..dialects.prompts import prompt_of
from ..dialects.table import Dialect
from ..samples import Sample, Samples
from .client import Client, RequestFailed, Server
from .reply_log import ReplyLog, open_log

# After this many samples in a row have used up their retries, the server is taken to be down.
MOST_FAILURES_IN_A_ROW = 10
# Statuses that say that no request can succeed, and what to look at.
_HOPELESS = {401: "the key in the environment", 403: "the key in the environment", 404: "--url and --model"}
# Statuses with which a sound server refuses one request.
_REFUSALS = (400, 413, 422)


@dataclass
class Tally:
    total: int = 0
    # Replies that the file had already.
    kept: int = 0
    new: int = 0
    cut_off: int = 0
    empty: int = 0
    # How many requests failed for each reason.
    failures: Counter[str] = field(default_factory=Counter)
    failures_in_a_row: int = 0

    @property
    def left(self) -> int:
        return self.total - self.kept - self.new


@dataclass(frozen=True)
class Evaluation:
    samples: Samples
    server: Server
    mode: str
    dialect: Dialect
    concurrency: int
    limit: int | None

    def run(self, output: Path, on_progress: Callable[[Tally], None]) -> Tally:
        # A first pass, so that a damaged record stops the run before anything is paid for.
        ids = {sample.facts.instance_id for sample in islice(self.samples.each(), self.limit)}
        if not ids:
            raise InputError(f"{self.samples.path} has no samples.")
        with open_log(output, {"model": self.server.model, "mode": self.mode, "dialect": self.dialect.name}) as log:
            tally = Tally(len(ids), len(ids & log.done))
            on_progress(tally)
            if tally.left:
                asyncio.run(self._ask_all(self._waiting(ids - log.done), log, tally, on_progress))
        return tally

    def _waiting(self, ids: set[str]) -> Iterator[Sample]:
        for sample in self.samples.each(with_images=True):
            if sample.facts.instance_id in ids:
                ids.remove(sample.facts.instance_id)
                yield sample
                if not ids:
                    return

    async def _ask_all(
        self, waiting: Iterator[Sample], log: ReplyLog, tally: Tally, on_progress: Callable[[Tally], None]
    ) -> None:
        client, errors = Client(self.server), list[InputError]()

        async def work() -> None:
            # An error stops new requests, and lets those under way finish, as they are paid for.
            try:
                while not errors and tally.failures_in_a_row < MOST_FAILURES_IN_A_ROW:
                    if not (sample := next(waiting, None)):
                        return
                    await self._ask(client, sample, log, tally)
                    on_progress(tally)
            except InputError as error:
                errors.append(error)

        try:
            await asyncio.gather(*(work() for _ in range(min(self.concurrency, tally.left))))
        finally:
            await client.close()
        if errors:
            raise errors[0]

    async def _ask(self, client: Client, sample: Sample, log: ReplyLog, tally: Tally) -> None:
        try:
            reply = await client.ask(prompt_of(sample.truth, self.mode, self.dialect), sample.image())
        except ShapeError as error:
            raise sample.damaged(error) from error
        except RequestFailed as failure:
            # A 403 among good replies is a filter's refusal of one picture.
            if failure.status in _HOPELESS and not (failure.status == 403 and (tally.new or tally.kept)):
                raise InputError(f"Check {_HOPELESS[failure.status]}. {ascii(str(failure))[1:-1]}") from None
            tally.failures[str(failure)] += 1
            tally.failures_in_a_row += failure.status not in _REFUSALS
            return
        log.add(sample.facts.instance_id, reply)
        tally.new, tally.failures_in_a_row = tally.new + 1, 0
        tally.cut_off += reply["cut_off"]
        tally.empty += not reply["cut_off"] and not reply["response"].strip()
