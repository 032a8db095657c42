"""The four checks of `--buildable`."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from ...geometry.arrays import Bools, Ints, expand
from ...report import Check, Finding
from ..bricks import counted
from ..checks.brick_checks import Comparison
from ..checks.pairing import UNPAIRED
from .balance import courses_from_top, find_tipping
from .contacts import GROUND, MAX_JOINT, Contacts, find_contacts

BUILDABLE_IDS = ("supported", "order", "balanced", "joints")


def buildable_checks(comparison: Comparison) -> list[Check]:
    """Check the mesh's bricks where they are. The table only gives their order and their lines."""
    solid = comparison.solid_islands()
    if not len(solid):
        return [Check(check_id, "skip", "No island is a cuboid") for check_id in BUILDABLE_IDS]
    wall = _Wall(comparison, solid)
    contacts = find_contacts(wall.cuboids)
    if contacts is None:
        unproved = Check("supported", "fail", "Not proved: too many bricks share their bounding boxes")
        return [unproved, *(Check(check_id, "skip", "The contacts are not known") for check_id in BUILDABLE_IDS[1:])]
    supported = _supported(contacts, len(solid))
    bearing = contacts.only(np.append(supported, True)[contacts.lower])
    return [wall.supported(contacts, supported), wall.order(contacts), wall.balanced(bearing), wall.joints(contacts)]


def _supported(contacts: Contacts, count: int) -> Bools:
    supported: Bools = np.arange(count + 1) == count  # the last entry is the ground
    for _, below in reversed(list(courses_from_top(contacts, count))):
        supported[contacts.upper[below][supported[contacts.lower[below]]]] = True
    return supported[:-1]


def _straight_joints(contacts: Contacts, count: int) -> Ints:
    """Find the vertical joints that run through three courses, as (6, N) bricks. A longer joint is found once."""
    pairs = np.sort(contacts.neighbours, axis=0).astype(np.int64)
    if not pairs.size:
        return np.empty((6, 0), np.intp)
    pairs = pairs[:, np.argsort(pairs[0] * count + pairs[1])]
    keys, by_lower = pairs[0] * count + pairs[1], np.argsort(contacts.lower, kind="stable")
    starts = np.searchsorted(contacts.lower[by_lower], np.arange(count + 1))

    def carried(bricks: Ints) -> tuple[Ints, Ints]:
        owners, places = expand(starts[bricks], starts[bricks + 1] - starts[bricks])
        return owners, contacts.upper[by_lower[places]].astype(np.int64)

    joint, one = carried(pairs[0])
    chosen, other = carried(pairs[1][joint])
    joint, one = joint[chosen], one[chosen]
    wanted = np.minimum(one, other) * count + np.maximum(one, other)
    found = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    runs_on = (keys[found] == wanted) & ~np.isin(joint, joint[one == other])
    above = np.full(len(keys) + 1, -1)
    above[joint[runs_on]] = found[runs_on]
    lowest = np.flatnonzero((above[above[:-1]] >= 0) & ~np.isin(np.arange(len(keys)), above))
    return np.concatenate([pairs[:, lowest], pairs[:, above[lowest]], pairs[:, above[above[lowest]]]])


class _Wall:
    def __init__(self, comparison: Comparison, solid: Ints) -> None:
        self.comparison, self.solid = comparison, solid
        self.cuboids, self.rows = comparison.survey.cuboids[solid], comparison.row_of_island[solid]

    def _line(self, brick: int) -> int | None:
        return None if self.rows[brick] == UNPAIRED else int(self.comparison.bricks.lines[self.rows[brick]])

    def _name(self, brick: int) -> str:
        line = self._line(brick)
        return f"line {line}" if line else f"the brick at {self.comparison.survey.place(self.solid[brick])}"

    def _finding(self, text: str, *bricks: int) -> Finding:
        outlines = tuple(map(self.cuboids.outline, bricks))
        message = f"{self._name(bricks[0])}: {text}"
        return Finding(message, self._line(bricks[0]), objects=(self.comparison.name,), cuboids=outlines)

    def supported(self, contacts: Contacts, supported: Bools) -> Check:
        loose, every = np.flatnonzero(~supported), counted(len(supported), "brick")
        if not len(loose):
            return Check("supported", "pass", f"{every} resting on the ground, or on bricks that do")
        rests = np.isin(loose, contacts.upper)
        causes = (f"nothing is within {MAX_JOINT * 1000:g} mm below it", "it rests only on bricks that have no support")
        findings = (self._finding(causes[int(rests[each])], loose[each]) for each in np.argsort(rests, kind="stable"))
        return Check.of("supported", "fail", f"{len(loose):,} of {every} without support", findings, len(loose))

    def order(self, contacts: Contacts) -> Check:
        upper, lower = self.rows[contacts.upper], self.rows[contacts.lower]
        early = np.flatnonzero((contacts.lower != GROUND) & (upper != UNPAIRED) & (upper < lower))
        early = early[np.unique(upper[early], return_index=True)[1]]
        if not len(early):
            return Check("order", "pass", "Each brick comes after those that it rests on")
        findings = (
            self._finding(f"it comes before {self._name(below)}, which it rests on", brick, below)
            for brick, below in zip(contacts.upper[early], contacts.lower[early], strict=True)
        )
        message = f"{counted(len(early), 'brick comes', 'bricks come')} too early in the table"
        return Check.of("order", "fail", message, findings, len(early))

    def balanced(self, contacts: Contacts) -> Check:
        balance = find_tipping(self.cuboids, contacts)
        if count := len(balance.alone) + len(balance.together):
            findings = chain(
                (self._finding(self._why_it_tips(brick, contacts), brick) for brick in balance.alone),
                (self._finding("it tips together with other bricks", brick) for brick in balance.together),
            )
            return Check.of(
                "balanced", "fail", f"Laid dry, the wall tips at {counted(count, 'brick')}", findings, count
            )
        if count := len(balance.undecided):
            doubts = (self._finding("it may tip, with what it carries", brick) for brick in balance.undecided)
            message = f"Not proved: no way was found to balance the loads on {counted(count, 'brick')}"
            return Check.of("balanced", "warn", message, doubts, count)
        return Check("balanced", "pass", "Laid dry, nothing tips")

    def _why_it_tips(self, brick: int, contacts: Contacts) -> str:
        first, last = np.searchsorted(contacts.contact_of_corner, np.searchsorted(contacts.upper, [brick, brick + 1]))
        sizes = self.cuboids.sizes[:, brick]
        offsets = contacts.corners[:, first:last] - self.cuboids.centers[:2, [brick]]
        along = self.cuboids.axes[sizes.argmax(), :2, brick] @ offsets
        short = max(along.min(), -along.max())
        if 0 < short < sizes.max() / 4:
            return f"it tips, as its centre is {short * 1000:.1f} mm past its support; a half brick would do"
        return "it tips, as its centre is not over its support"

    def joints(self, contacts: Contacts) -> Check:
        joints = _straight_joints(contacts, len(self.solid))
        if not (count := joints.shape[1]):
            return Check("joints", "pass", "No vertical joint runs through three courses")
        message = f"{counted(count, 'vertical joint runs', 'vertical joints run')} through three courses or more"
        return Check.of("joints", "warn", message, self._joint_findings(joints), count)

    def _joint_findings(self, joints: Ints) -> Iterator[Finding]:
        for bricks in joints.T:
            yield self._finding(f"its joint with {self._name(bricks[1])} runs on through two more courses", *bricks)
