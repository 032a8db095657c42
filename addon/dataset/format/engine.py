"""Which engine draws a dataset's images, how it does so, and which files are stored."""

from dataclasses import dataclass, field

from ...errors import unknown_name
from .outputs import Outputs

ENGINES = ("cycles", "eevee", "workbench", "draft")
QUALITIES = ("fast", "best")
DEVICES = ("auto", "cpu", "gpu")


@dataclass(frozen=True)
class Engine:
    name: str = "cycles"
    quality: str = "fast"
    device: str = "auto"
    outputs: Outputs = field(default_factory=Outputs)

    def __post_init__(self) -> None:
        given = ("engine", self.name, ENGINES), ("quality", self.quality, QUALITIES), ("device", self.device, DEVICES)
        for kind, value, valid in given:
            if value not in valid:
                raise unknown_name(kind, value, valid)
