"""The task `scenetally/counting` of Inspect AI. Only Inspect loads this module, through an entry point."""

from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset
from inspect_ai.dataset import Sample as InspectSample
from inspect_ai.model import ChatMessageUser, ContentImage, ContentText
from inspect_ai.scorer import Score, Target, mean, scorer, stderr
from inspect_ai.solver import TaskState, generate

from ...plugins.loading import load_installed
from ..dialects.prompts import prompt_of
from ..dialects.table import POINTS
from ..reply_file import Entry
from ..results.runs import score_entry, settled
from ..samples import Sample, Samples, data_url

METRICS = ("accuracy", "closeness", "annotation", "overall")


@task(name="scenetally/counting")
def counting(dataset: str, dialect: str | None = None, mode: str | None = None, limit: int | None = None) -> Task:
    """Ask the questions of a Scene Tally dataset, or of a Parquet export of one."""
    load_installed()
    samples = Samples.open(Path(dataset).resolve())
    asked = {key: value for key, value in (("mode", mode), ("dialect", dialect)) if value}
    used_mode, used_dialect = settled(asked, samples.settings())
    by_id = {sample.facts.instance_id: sample for sample in islice(samples.each(with_images=True), limit)}

    def converted(sample: Sample) -> InspectSample:
        facts, prompt = sample.facts, prompt_of(sample.truth, used_mode, used_dialect)
        message = ChatMessageUser(content=[ContentImage(image=data_url(sample.image())), ContentText(text=prompt)])
        metadata = asdict(facts) | {"cluster": facts.cluster}
        return InspectSample(input=[message], target=str(facts.count), id=facts.instance_id, metadata=metadata)

    @scorer(metrics={name: [mean(), stderr(cluster="cluster")] for name in METRICS})
    def count_scorer() -> Any:
        async def score(state: TaskState, target: Target) -> Score:
            sample, output = by_id[str(state.sample_id)], state.output
            is_cut_off = bool(output.choices) and output.stop_reason in ("max_tokens", "model_length")
            entry = Entry(sample.facts.instance_id, output.completion, is_cut_off)
            found = score_entry(entry, sample, used_mode, used_dialect, sample.mask() if used_mode == POINTS else None)
            values = found.answer, found.closeness, found.annotation, found.overall
            details = {"missed": found.missed, "doubled": found.doubled, "invented": found.invented}
            return Score(
                value=dict(zip(METRICS, values, strict=True)),
                answer=None if found.count is None else str(found.count),
                metadata=details | {"cut_off": is_cut_off},
            )

        return score

    return Task(
        dataset=MemoryDataset(list(map(converted, by_id.values())), name=samples.path.name),
        solver=generate(),
        scorer=count_scorer(),
        metadata={"mode": used_mode, "dialect": used_dialect.name},
    )
