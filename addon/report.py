"""The result of checking a wall, a scene or a dataset."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from itertools import islice
from typing import Any, Literal

Status = Literal["pass", "warn", "fail", "skip"]
Point = tuple[float, float, float]

MAX_FINDINGS = 50
PRINTED_FINDINGS = 10


@dataclass(frozen=True)
class Finding:
    """One fault, with whatever leads to its cause."""

    message: str
    line: int | None = None
    record: int | None = None
    objects: tuple[str, ...] = ()
    # World-space cuboids of eight corners each, in the order of itertools.product((-1, 1), repeat=3).
    cuboids: tuple[tuple[Point, ...], ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value not in (None, ())}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Finding":
        cuboids = tuple(tuple((x, y, z) for x, y, z in cuboid) for cuboid in data.get("cuboids", ()))
        return cls(data["message"], data.get("line"), data.get("record"), tuple(data.get("objects", ())), cuboids)


@dataclass(frozen=True)
class Check:
    id: str
    status: Status
    message: str
    findings: tuple[Finding, ...] = ()
    # How many faults there are; `findings` holds the first MAX_FINDINGS of them.
    total: int = 0

    @classmethod
    def of(
        cls, check_id: str, status: Status, message: str, findings: Iterable[Finding] = (), total: int | None = None
    ) -> "Check":
        """Make a check with at most MAX_FINDINGS findings. If `total` is given, the rest are never computed."""
        remaining = iter(findings)
        kept = tuple(islice(remaining, MAX_FINDINGS))
        return cls(check_id, status, message, kept, len(kept) + sum(1 for _ in remaining) if total is None else total)


@dataclass(frozen=True)
class Report:
    checks: tuple[Check, ...]

    @property
    def passed(self) -> bool:
        return not self.failed

    @property
    def failed(self) -> list[Check]:
        return [check for check in self.checks if check.status == "fail"]

    def __getitem__(self, check_id: str) -> Check:
        return {check.id: check for check in self.checks}[check_id]

    def summary(self) -> str:
        run = [check for check in self.checks if check.status != "skip"]
        if self.failed:
            return f"{len(self.failed)} of {len(run)} checks failed: {', '.join(check.id for check in self.failed)}"
        warnings = sum(check.status == "warn" for check in run)
        return f"All {len(run)} checks passed" + (f", {warnings} with a warning" if warnings else "")

    def to_text(self) -> str:
        width = max(len(check.id) for check in self.checks)
        lines = []
        for check in self.checks:
            lines.append(f"{check.status.upper()}  {check.id:<{width}}  {check.message}")
            shown = check.findings[:PRINTED_FINDINGS]
            lines += [f"        {finding.message}" for finding in shown]
            if check.total > len(shown):
                lines.append(f"        and {check.total - len(shown):,} more")
        return "\n".join([*lines, self.summary() + "."])

    def dumps(self) -> str:
        checks = [
            {**vars(check), "findings": [finding.to_json() for finding in check.findings]} for check in self.checks
        ]
        return json.dumps({"passed": self.passed, "checks": checks}, allow_nan=False)

    @classmethod
    def loads(cls, text: str) -> "Report":
        return cls(
            tuple(
                Check(**{**check, "findings": tuple(map(Finding.from_json, check["findings"]))})
                for check in json.loads(text)["checks"]
            )
        )
