"""The one question about a user's own scene, and its checks."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from ...geometry.arrays import rounded
from ...geometry.transform import transform
from ...report import Finding
from ...scenes.nouns import plural, singular
from ...scenes.scene import Scene
from ...tasks.fairness import APART, IN_FRAME, LARGE_ENOUGH, VISIBLE, contract, supported
from ...tasks.family import Family, SceneCheck
from ...tasks.labelled import Labelled
from ...tasks.program import count_where
from ...tasks.prompts import COUNT_WORDINGS
from ...tasks.question import Question


def _as_warning(check: SceneCheck) -> SceneCheck:
    """A user's scene was not laid out to the sampler's rules, so those only warn."""

    def findings(labelled: Labelled) -> Iterator[Finding]:
        for finding in check.findings(labelled):
            # An island or an instance cannot be selected in Blender, so the finding says where it is.
            item = labelled.scene.find(finding.objects[0])
            assert item
            yield replace(finding, cuboids=(tuple(map(tuple, rounded(transform(item.matrix, item.mesh.corners)))),))

    return replace(check, findings=findings, failing="warn")


def _skipped(check: SceneCheck) -> SceneCheck:
    return replace(check, findings=lambda labelled: (), when_passed="Applies to generated scenes", passing="skip")


def _prompt_fields(scene: Scene, operands: Mapping[str, Any]) -> dict[str, str]:
    return {"element": singular(operands["type"]), "elements": operands.get("plural") or plural(operands["type"])}


FAMILY = Family(
    "custom",
    "custom_scene",
    "A scene of your own",
    checks=(*map(_as_warning, (IN_FRAME, VISIBLE, LARGE_ENOUGH)), *map(_skipped, (APART, supported(""), contract()))),
    load_stage=None,
    prompt_fields=_prompt_fields,
)
CUSTOM_COUNT = Question(
    FAMILY,
    "custom.count",
    "object_count",
    "How many objects in your own scene",
    cases=(),
    populate=None,
    program=lambda objects, /, type, **_: count_where(objects, type=type),
    wordings=COUNT_WORDINGS,
    marks="{element}",
    conventions="Count each one of which any part is visible.",
)
QUESTIONS = (CUSTOM_COUNT,)
