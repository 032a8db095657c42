"""Turn parts into items whose triangles are just those that an engine shows."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ....families.custom.splats import Samples, samples_behind, splats
from ....geometry.arrays import Ints
from ....geometry.camera import Camera
from ....geometry.mesh import Mesh
from ....scenes.scene import Item
from ...convert.evaluated import Part
from ...convert.read_scene import as_item
from ..grouping.things import Grouped
from .id_pass import IdPass, parts_seen
from .rules import Rules, Treatment


@dataclass(frozen=True)
class Surfaces:
    camera: Camera
    rules: Rules
    # The materials that the counted objects of any class wear.
    counted_materials: Collection[Any]
    seen: IdPass | None
    _meshes: dict[Any, Mesh] = field(default_factory=dict)

    def items(self, grouped: Grouped) -> tuple[list[Item], list[Item], frozenset[str]]:
        """Return the counted items, the others, and the names of those whose hidden part is an estimate."""
        things = list(grouped.things.items())
        groups = [*things, *((part.owner.name_full, [part]) for part in grouped.others)]
        extra, estimated = self._splats([parts for _, parts in groups], len(things))
        items = []
        for index, (name, parts) in enumerate(groups):
            shown = [each for part in parts for each in self._shown(part, counted=index < len(things))]
            first, *others = (Item(name, mesh, matrix, as_item(name, parts[:1]).tint) for mesh, matrix in shown)
            items.append(replace(first, parts=(*others, *(Item(name, mesh) for mesh in extra.get(index, ())))))
        return items[: len(things)], items[len(things) :], frozenset(things[index][0] for index in estimated)

    def treatments(self, part: Part, *, counted: bool) -> tuple[Treatment, ...]:
        """Our own engines draw one picture for all classes, and Workbench can only hide a material everywhere."""
        rules = self.rules
        return tuple(
            rules.treatment(each, counted=counted if rules.runs_shaders else each in self.counted_materials)
            for each in part.materials
        )

    def _shown(self, part: Part, *, counted: bool) -> Iterator[tuple[Mesh, Any]]:
        """Yield the meshes that the z-buffer draws. The first keeps every vertex, and so the part's size."""
        treatments = self.treatments(part, counted=counted)
        yield self._only(part.mesh, treatments, "solid"), part.matrix
        if "culled" in treatments:
            mirrored = bool(np.linalg.det(part.matrix) < 0)
            yield self._only(part.mesh, treatments, "culled", mirrored=mirrored), part.matrix

    def _only(self, mesh: Mesh, treatments: Sequence[Treatment], wanted: Treatment, *, mirrored: bool = False) -> Mesh:
        """Keep the triangles that get one treatment. Instances of a mesh share the result."""
        key = mesh, treatments, wanted, mirrored
        if key not in self._meshes:
            kept = np.array([each == wanted for each in treatments])[mesh.slots]
            if not kept.all():
                fields = {"triangles": mesh.triangles[kept], "slots": mesh.slots[kept]}
                mesh = mesh.with_corners(lambda values: values[kept], **fields)
            if self.rules.engine == "workbench":
                mesh = replace(mesh, materials=tuple(replace(each, texture=None) for each in mesh.materials))
            if wanted == "culled":
                mesh = replace(mesh.inside_out() if mirrored else mesh, two_sided=False)
            self._meshes[key] = mesh
        return self._meshes[key]

    def _splats(self, groups: Sequence[Sequence[Part]], counted: int) -> tuple[Mapping[int, list[Mesh]], set[int]]:
        """Make the splats of each group's shaded surfaces. Also say which of the first `counted` have estimated ones.

        The render shows only the nearest shaded surface. Behind that, a surface is taken as it is modelled.
        """
        if self.seen is None:
            return {}, set()
        shaded = [
            (index, part, treatments)
            for index, parts in enumerate(groups)
            for part in parts
            if "shaded" in (treatments := self.treatments(part, counted=index < counted))
        ]
        found = parts_seen(self.seen, [part for _, part, _ in shaded], self.camera)
        group = np.array([*(index for index, _, _ in shaded), -1])[found]
        meshes = {index: [mesh] for index, mesh in self._by_group(self.seen.samples, group)}
        own = np.zeros(self.seen.depth.shape, np.int64)
        own[self.seen.samples.y, self.seen.samples.x] = group + 1
        modelled = [
            Item("", self._only(part.mesh, treatments, "shaded"), part.matrix, id=index + 1)
            for index, part, treatments in shaded
            if index < counted
        ]
        if not modelled:
            return meshes, set()
        behind, whose = samples_behind(modelled, self.camera, self.seen.depth, own)
        for index, mesh in self._by_group(behind, whose - 1):
            meshes.setdefault(index, []).append(mesh)
        return meshes, set((np.unique(whose) - 1).tolist())

    def _by_group(self, samples: Samples, group: Ints) -> Iterator[tuple[int, Mesh]]:
        order = np.flatnonzero(group >= 0)
        order = order[np.argsort(group[order], kind="stable")]
        for same in np.split(order, np.flatnonzero(np.diff(group[order])) + 1) if len(order) else ():
            yield int(group[same[0]]), splats(self.camera, samples[same])
