"""The type of a record of format 1. A stored record is validated against it once, when it is loaded."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, NotRequired, TypedDict, cast

from ...schema import BigInt, require_portable, validate
from ...tasks.experiments.difficulty import Difficulty
from ...tasks.experiments.edits import EditName

Box = Annotated[list[int], 4]
Point = Annotated[list[float], 2]


class Image(TypedDict):
    image_id: str
    format: Literal["png", "jpeg"]
    path: str
    width: int
    height: int
    # None for a sample that has no file.
    sha256: str | None


class Answer(TypedDict):
    type: Literal["integer"]
    value: int


class BoxSet(TypedDict):
    type: Literal["bbox_set"]
    value: list[Box]


class BoxSetMap(TypedDict):
    type: Literal["bbox_set_map"]
    value: dict[str, list[Box]]


class SegmentSet(TypedDict):
    type: Literal["segment_set"]
    value: list[Annotated[list[Point], 2]]


class RewardRule(TypedDict):
    id: str
    type: str


class RewardContract(TypedDict):
    reward_contract_version: str
    answer: RewardRule
    annotation: RewardRule


class PromptVariants(TypedDict):
    answer_only: str
    answer_and_annotation: str


class Camera(TypedDict):
    width: int
    height: int
    projection: str
    intrinsics: Annotated[list[Annotated[list[float], 3]], 3]
    world_to_camera: Annotated[list[Annotated[list[float], 4]], 4]


class Object(TypedDict):
    """An entry of a trace's `objects`. Its family may add keys."""

    id: int
    name: NotRequired[str]
    type: str
    asset: NotRequired[str]
    color: str | None
    location: Annotated[list[float], 3]
    dimensions: Annotated[list[float], 3]
    bbox: Box
    unoccluded_bbox: Box
    center: Point
    point: Annotated[list[int], 2]
    pixels: int
    visible_fraction: float
    hidden_part_estimated: NotRequired[bool]


class Disagreement(TypedDict):
    kind: str
    name: str
    message: str


class Variation(TypedDict):
    """How a picture differs from the user's scene, whose digest is `scene`."""

    scene: str
    vary: list[str]
    frame: int
    seed_offset: int
    left_out: int
    # By the id of a scene check: how many of the counted objects it doubts.
    doubts: dict[str, int]


class Trace(TypedDict):
    """All that the answer follows from. The family may add keys, which its `trace_type` declares."""

    program: str
    question: str
    internal_query_id: str
    prompt_bundle: str
    generator_version: int
    edited: bool
    look: NotRequired[str]
    picture_id: NotRequired[str]
    variation: NotRequired[Variation]
    disagreements: NotRequired[list[Disagreement]]
    library: NotRequired[str]
    # Only for a plug-in's question: its name, and that of the task whose scenes it borrows.
    task_name: NotRequired[str]
    scenes_of: NotRequired[str]
    operands: dict[str, Any]
    target_ids: list[int]
    difficulty: NotRequired[Difficulty]
    camera: Camera
    objects: list[Object]


class LayerEntry(TypedDict):
    """An entry of a record's `layers`. Its layer may add keys, which its `entry_type` declares."""

    path: str
    crc32: int


class Pair(TypedDict):
    id: str
    edit: EditName
    bbox: Box


class Record(TypedDict):
    instance_id: str
    instance_seed: BigInt
    domain: str
    scene_id: str
    scene_variant: str
    task: str
    query_id: str
    prompt: str
    prompt_variants: PromptVariants
    images: Annotated[list[Image], 1]
    answer_gt: Answer
    annotation_gt: BoxSet | BoxSetMap | SegmentSet
    reward_contract: RewardContract
    index: int
    params: dict[str, Any]
    engine: str
    mask: str
    quality: NotRequired[str]
    blend: NotRequired[str]
    layers: NotRequired[dict[str, LayerEntry]]
    saved: NotRequired[bool]
    pair: NotRequired[Pair]
    trace: Trace


# A parsed line of which only the `index` has been checked.
RawRecord = Mapping[str, Any]


def as_record(raw: RawRecord) -> Record:
    """Validate a parsed line. This raises ShapeError, which names the first key that is missing or wrong."""
    validate(raw, Record)
    require_portable(raw)
    return cast(Record, raw)
