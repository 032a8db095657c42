"""A scene as its camera sees it: the one pass from which labels, layers and the draft image are made."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...compiled import use_numba
from ...geometry.arrays import Bools, Floats, Ints, fill_runs
from ...scenes.scene import Scene
from . import projection, projection_kernel, scan, scan_kernel
from .cutouts import find_cutouts
from .instances import Instances, gather
from .screen import NOTHING, SAMPLES, Hidden, Lens, Runs, Screen, first_pixel


@dataclass(frozen=True)
class View:
    """What the z-buffer found. Its maps are (height, width) int32, at pixel centres, with -1 for nothing."""

    # The scene, with each item's parts listed after it as items of their own.
    scene: Scene
    # Whether numba made it. Whatever is computed from a view uses the same back end.
    compiled: bool
    instances: Instances
    lens: Lens
    # (items, 3, 4), from each item's axes to the camera's.
    matrices: Floats
    screen: Screen
    runs: Runs
    hidden: Hidden
    # For each item: whether it is an object or a sign, and whether all of it is in frame.
    labelled: Bools
    in_frame: Bools
    # For each screen triangle: its item, or the item of which that is a part.
    whole_item: Ints

    @cached_property
    def item_map(self) -> Ints:
        """The index in `scene.items` of the item at each pixel."""
        return self.map_of(self.whole_item)

    @cached_property
    def face_map(self) -> Ints:
        """The index in its item's mesh of the triangle at each pixel."""
        geometry = self.instances.geometry
        return self.map_of(self.screen.face - geometry.first_face[geometry.mesh_of[self.screen.item]])

    def map_of(self, values: Ints) -> Ints:
        """Spread a value for each screen triangle over the pixels that show it."""
        start = first_pixel(self.runs.start)
        run = np.flatnonzero(np.diff(start) > 0)
        seen = np.append(values, NOTHING).astype(np.int32)[self.runs.triangle[run]]
        return fill_runs(start[run], seen, int(start[-1])).reshape(self.lens.height, self.lens.width)

    def item_runs(self) -> tuple[Ints, Ints, Ints]:
        """Return the first pixel, the length and the item of each longest run of one item within a row."""
        item_of = np.append(self.whole_item, NOTHING)
        start, item = scan.item_runs(self.runs.start, item_of[self.runs.triangle], self.lens.width)
        return start, np.diff(start, append=self.lens.width * self.lens.height), item


def look_at(scene: Scene) -> View:
    scene, whole_of = _with_parts_as_items(scene)
    compiled, instances, lens = use_numba(), gather(scene.items), Lens.of(scene.camera)
    project, find = (projection_kernel.project, scan_kernel.scan) if compiled else (projection.project, scan.scan)
    matrices = instances.matrices(scene.camera.world_to_camera)
    labelled = np.array([bool(item.id or item.sign) for item in scene.items], bool)
    screen, in_frame = project(instances, matrices, lens, SAMPLES)
    in_frame[whole_of[~in_frame]] = False
    cutouts, wholes = find_cutouts(instances, matrices, lens, screen), screen
    if (whole_of != np.arange(len(whole_of))).any():
        wholes = screen._replace(item=whole_of[screen.item].astype(screen.item.dtype))
    runs, hidden = find(wholes, cutouts, lens, labelled, _supports(scene))
    return View(scene, compiled, instances, lens, matrices, screen, runs, hidden, labelled, in_frame, wholes.item)


def _with_parts_as_items(scene: Scene) -> tuple[Scene, Ints]:
    """List each item's parts after it. Also return, for each entry, the index of the item that it belongs to."""
    sizes = np.array([1 + len(item.parts) for item in scene.items], np.intp)
    if (sizes > 1).any():
        scene = replace(scene, items=tuple(each for item in scene.items for each in (item, *item.parts)))
    return scene, np.repeat(np.cumsum(sizes) - sizes, sizes)


def _supports(scene: Scene) -> Ints:
    """Return the index of each item's support, or its own index when it has none."""
    index_of: dict[str | None, int] = {item.name: index for index, item in enumerate(scene.items)}
    supports = (scene.places[item.id].support if item.id else None for item in scene.items)
    return np.array([index_of.get(name, index) for index, name in enumerate(supports)], np.int64)
