"""The checks that compare each island of a mesh with its row of the table."""

from collections.abc import Iterable, Iterator

import numpy as np

from ...geometry.arrays import Floats, Ints, pick
from ...report import Check, Finding
from ..bricks import Bricks, counted
from ..cuboids import length, point_text
from .fitting import corner_misses
from .overlap import ALLOWED_DEPTH, find_overlaps
from .pairing import UNPAIRED, pair_off
from .survey import Survey


class Comparison:
    """Pairs a table's rows with a mesh's islands, and checks the pairs.

    A row with no island fails only `centers`, and is left out of the other checks.
    """

    def __init__(self, name: str, bricks: Bricks, survey: Survey, tolerance: float) -> None:
        self.name, self.bricks, self.survey, self.tolerance = name, bricks, survey, tolerance
        self.island_centers = (survey.low + survey.high) / 2
        self.search_complete = True
        self.rows, self.islands, self.misses = self._pair()
        self.row_of_island = np.full(len(survey), UNPAIRED)
        self.row_of_island[self.islands] = self.rows

    def _pair(self) -> tuple[Ints, Ints, Floats]:
        """Return the paired rows, their islands, and how far each pair's corners are apart."""
        row_centers = self.bricks.cuboids.centers
        same_count = len(self.bricks) == len(self.survey)
        if same_count and np.all(length(row_centers - self.island_centers) <= self.tolerance):
            misses = corner_misses(self.survey.points, self.bricks.cuboids)
            if np.all(misses <= self.tolerance):
                return np.arange(len(misses)), np.arange(len(misses)), misses
        # Sorting by size offers bricks that share a centre their own rows first.
        by_size = np.argsort(np.round(self.bricks.cuboids.world_sizes().sum(axis=0), 4), kind="stable")
        islands_by_size = np.argsort(np.round((self.survey.high - self.survey.low).sum(axis=0), 4), kind="stable")
        partners, self.search_complete = pair_off(
            pick(row_centers, by_size),
            pick(self.island_centers, islands_by_size),
            self.tolerance,
            lambda rows, islands: self._corner_misses(by_size[rows], islands_by_size[islands]) <= self.tolerance,
        )
        island_of_row = np.empty_like(partners)
        island_of_row[by_size] = np.append(islands_by_size, UNPAIRED)[partners]
        rows = np.flatnonzero(island_of_row != UNPAIRED)
        return rows, island_of_row[rows], self._corner_misses(rows, island_of_row[rows])

    def _corner_misses(self, rows: Ints, islands: Ints) -> Floats:
        return corner_misses(pick(self.survey.points, islands), self.bricks.cuboids[rows])

    def _finding(self, text: str, row: int = UNPAIRED, island: int = UNPAIRED) -> Finding:
        outlines = [] if island == UNPAIRED else [self.survey.outline(island)]
        if row == UNPAIRED:
            return Finding(text, objects=(self.name,), cuboids=tuple(outlines))
        line = int(self.bricks.lines[row])
        outlines.append(self.bricks.cuboids.outline(row))
        return Finding(f"line {line}: {text}", line, objects=(self.name,), cuboids=tuple(outlines))

    def _caveat(self) -> str:
        return "" if self.search_complete else " (too crowded to try every pairing; a smaller tolerance would help)"

    def _verdict(self, check_id: str, passed: str, failed: str, findings: Iterable[Finding], total: int) -> Check:
        if not len(self.rows):
            return Check(check_id, "skip", "No brick is where a row puts it")
        bricks = counted(len(self.rows), "brick")
        if total:
            return Check.of(check_id, "fail", f"{total:,} of {bricks} {failed}{self._caveat()}", findings, total)
        return Check(check_id, "pass", f"{bricks} {passed}")

    def centers(self) -> Check:
        lost = np.delete(np.arange(len(self.bricks)), self.rows)
        spare = np.flatnonzero(self.row_of_island == UNPAIRED)
        rows, within = counted(len(self.bricks), "row"), f"within {self.tolerance:g} m"
        if not len(lost) and not len(spare):
            return Check("centers", "pass", f"{rows} paired with a brick {within}")
        if len(lost):
            message = f"{len(lost):,} of {rows} {'has' if len(lost) == 1 else 'have'} no brick {within}"
        else:
            message = f"{counted(len(spare), 'island has', 'islands have')} no row {within}"
        message += self._caveat()
        return Check.of("centers", "fail", message, self._unpaired(lost, spare), max(len(lost), len(spare)))

    def _unpaired(self, lost: Ints, spare: Ints) -> Iterator[Finding]:
        """Report the unpaired rows and islands. A moved brick leaves one of each, and they make one finding."""
        lost_centers = pick(self.bricks.cuboids.centers, lost)
        for row, center in zip(lost, lost_centers.T, strict=True):
            if len(spare):
                distances = np.nan_to_num(length(pick(self.island_centers, spare) - center[:, None]), nan=np.inf)
                nearest = int(distances.argmin())
                to_rows = length(lost_centers - self.island_centers[:, [spare[nearest]]])
                # If there are fewer spare islands than rows, each island goes to the row that is nearest to it.
                if len(spare) >= np.count_nonzero(lost >= row) or distances[nearest] <= to_rows[lost >= row].min():
                    yield self._finding(f"nearest brick is {distances[nearest]:.3f} m away", row, spare[nearest])
                    spare = np.delete(spare, nearest)
                    continue
            yield self._finding(f"its brick at {point_text(center)} is missing", row)
        for island in spare:
            yield self._finding(f"the island at {self.survey.place(island)} has no row", island=island)

    def dimensions(self, *, literal: bool) -> Check:
        found = pick(self.survey.high - self.survey.low, self.islands)
        turned = pick(self.bricks.cuboids.world_sizes(), self.rows)
        wanted = pick(self.bricks.cuboids.sizes, self.rows) if literal else turned
        wrong = np.flatnonzero(np.abs(found - wanted).max(axis=0) > self.tolerance)
        only_turned = np.abs(found[:, wrong] - turned[:, wrong]).max(axis=0) <= self.tolerance

        findings = (
            self._finding(
                f"its world box is {_size_text(found[:, pair])}, not {_size_text(wanted[:, pair])}"
                + (", because of its rotation" if excused else ""),
                self.rows[pair],
                self.islands[pair],
            )
            for pair, excused in zip(wrong, only_turned, strict=True)
        )
        reference = "(sx, sy, sz)" if literal else "the size that the row implies"
        failed = f"more than {self.tolerance:g} m off {reference}"
        if only_turned.any():
            failed += (
                f"; rotation is the cause for {only_turned.sum():,}, as a turned brick's world box is not its size"
            )
        return self._verdict("dimensions", f"within {self.tolerance:g} m of {reference}", failed, findings, len(wrong))

    def shape(self) -> Check:
        unsound = ~self.survey.closed | (self.survey.inward_faces > 0) | np.isinf(self.survey.misfit)
        wrong = np.flatnonzero((self.misses > self.tolerance) | unsound[self.islands])
        findings = (self._finding(self._shape_fault(pair), self.rows[pair], self.islands[pair]) for pair in wrong)
        passed = "closed, with corners in place and normals outward"
        return self._verdict("shape", passed, "unlike the row's cuboid", findings, len(wrong))

    def _shape_fault(self, pair: int | np.intp) -> str:
        island = self.islands[pair]
        if self.tolerance < self.misses[pair] < np.inf:
            return f"a corner is {self.misses[pair]:.3f} m out of place"
        if reason := self.survey.why_no_cuboid(island, np.inf):
            return f"the brick {reason}"
        return f"{counted(int(self.survey.inward_faces[island]), 'normal points', 'normals point')} inward"

    def solid_islands(self) -> Ints:
        """List the islands that are cuboids. One that passes `shape` can be twice the tolerance from its best fit."""
        return np.flatnonzero(self.survey.misfit <= 2 * self.tolerance)

    def overlap(self) -> Check:
        solid = self.solid_islands()
        if not len(solid):
            return Check("overlap", "skip", "No island is a cuboid")
        overlaps = find_overlaps(self.survey.cuboids if len(solid) == len(self.survey) else self.survey.cuboids[solid])
        count, depth = len(overlaps.depths), f"more than {ALLOWED_DEPTH * 1000:g} mm into each other"
        others = len(self.survey) - len(solid)
        left_out = f" (leaving out {counted(others, 'island')} of another shape)" if others else ""
        if count:
            pairs = ("" if overlaps.complete else "At least ") + counted(count, "pair")
            message = f"{pairs} of bricks {depth}, the deepest by {overlaps.depths.max():.4f} m{left_out}"
            findings = map(self._overlap_finding, solid[overlaps.pairs].T, overlaps.depths)
            return Check.of("overlap", "fail", message, findings, count)
        if not overlaps.complete:
            return Check("overlap", "fail", "Not proved: too many bricks share their bounding boxes to test every pair")
        return Check("overlap", "pass", f"No two bricks go {depth}{left_out}")

    def _overlap_finding(self, islands: Ints, depth: float) -> Finding:
        rows = self.row_of_island[islands]
        lines = sorted(int(self.bricks.lines[row]) for row in rows if row != UNPAIRED)
        names = [f"line {line}" for line in lines]
        names += [f"the island at {self.survey.place(island)}" for island in islands[rows == UNPAIRED]]
        both = f"lines {lines[0]} and {lines[1]}" if len(lines) == 2 else " and ".join(names)
        outlines = tuple(self.survey.outline(island) for island in islands)
        return Finding(f"{both}: {depth:.4f} m deep", min(lines, default=None), objects=(self.name,), cuboids=outlines)


def _size_text(size: Floats) -> str:
    return " x ".join(f"{value:.3f}" for value in size) + " m"
