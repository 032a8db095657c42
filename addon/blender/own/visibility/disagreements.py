"""Name what makes a picture show the counted objects otherwise than their labels say."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ....families.custom.splats import rays_at
from ....geometry.arrays import Bools, Floats, Pixels, unit
from ....geometry.mesh import CUBE_CORNERS
from ....geometry.transform import transform
from ....raster.layers import depth_map
from ....tasks.labelled import Disagreement, Labelled
from ...convert.evaluated import THROUGH_GLASS, Part, Unread
from ..grouping.things import Grouped
from ..queries import members_of, top_member
from .compositor import distorting_nodes
from .optics import world_density
from .rays import bounce, crosses, reaches
from .rules import INVISIBLE
from .surfaces import Surfaces

# Glass may move an object by this many pixels, which is what a box is allowed to be off.
MAX_SHIFT = 1.5
# A reflection matters from this share of a typical object's pixels.
REFLECTION_SHARE = 0.1
# Blur is heavy if it is wider than this many pixels, and than this share of the object's length.
BLUR_PIXELS, BLUR_SHARE = 3, 0.25
# A volume hides what is behind it from this optical depth, at which a seventh of the light gets through.
OPAQUE_DEPTH = 2
# An object cannot be seen if its box, with this many pixels round it, spans no more than so many of 255 levels.
MARGIN, ONE_COLOR = 2, 3
# The most rays that are followed through one surface, and the most surfaces of a kind that are looked at.
RAYS, SURFACES = 400, 64
UNREAD_WORDS = {"hair": "hair", "points": "point cloud", "volume": "volume", "grease_pencil": "Grease Pencil drawing"}


def _ignored(kind: str, name: str) -> Disagreement:
    return Disagreement(kind, name, f"The {UNREAD_WORDS[kind]} of {name} may hide objects, and the labels ignore it")


def unseen_in(picture: Pixels, labelled: Labelled) -> Iterator[Disagreement]:
    """Name the objects at which the picture is of one colour, as it is where no light falls."""
    for obj in labelled.facts["objects"]:
        left, top, right, bottom = obj["bbox"]
        around = picture[max(top - MARGIN, 0) : bottom + MARGIN, max(left - MARGIN, 0) : right + MARGIN]
        if np.ptp(around.reshape(-1, 3), axis=0).max() <= ONE_COLOR:
            name = obj["name"]
            yield Disagreement("contrast", name, f"{name} is counted, but the picture is of one colour there")


@dataclass(frozen=True)
class Comparison:
    """One class's labels, and all that the picture holds beside them."""

    labelled: Labelled
    grouped: Grouped
    unread: Sequence[Unread]
    surfaces: Surfaces

    def disagreements(self) -> list[Disagreement]:
        looks = [self._compositor, self._unread]
        if self.surfaces.rules.runs_shaders:
            looks += [self._mirrors, self._refraction, self._see_through, self._faint, self._fog, self._blur]
        return list({(each.kind, each.name): each for look in looks for each in look()}.values())

    @property
    def _scene(self) -> Any:
        return self.surfaces.rules.scene

    @cached_property
    def _depth(self) -> Floats:
        return depth_map(self.labelled.view).astype(float)

    @cached_property
    def _boxes(self) -> Floats:
        """(objects, 2, 3): the lowest and the highest corner of each counted object, in the world."""
        items = self.labelled.scene.countable
        corners = np.array([transform(each.matrix, each.bounds[CUBE_CORNERS, (0, 1, 2)]) for each in items])
        corners = corners.reshape(-1, 8, 3)
        return np.stack([corners.min(axis=1), corners.max(axis=1)], axis=1)

    @cached_property
    def _object_rays(self) -> tuple[Floats, Floats, Floats]:
        """The start, the direction and the depth of a ray to each counted object that shows."""
        x, y = np.array([each["point"] for each in self.labelled.facts["objects"]], np.intp).reshape(-1, 2).T
        return *rays_at(self.surfaces.camera, x, y), self._depth[y, x]

    def _compositor(self) -> Iterator[Disagreement]:
        for name in distorting_nodes(self._scene):
            sentence = f"The compositor's {name} node moves pixels, so the picture is saved without compositing"
            yield Disagreement("compositor", name, sentence)

    def _unread(self) -> Iterator[Disagreement]:
        rules, members = self.surfaces.rules, members_of(self._scene, self.labelled.query)
        for each in (each for each in self.unread if each.kind != THROUGH_GLASS):
            name, words = each.owner.name_full, UNREAD_WORDS[each.kind]
            if top_member(each.owner, members) or top_member(each.source, members):
                yield Disagreement(each.kind, name, f"The {words} of {name} is neither counted nor in any mask")
                continue
            # A volume object has a grid of densities, which cannot be read.
            is_mesh = each.kind == "volume" and each.source.type == "MESH"
            if rules.engine != "draft" and self._may_hide(each.corners, each.materials if is_mesh else None):
                yield _ignored(each.kind, name)

    def _may_hide(self, corners: Floats, filling: Sequence[Any] | None) -> bool:
        """Whether a box lies in front of an object. With `filling`, the volume of those materials must be dense."""
        lengths, optics = crosses(*self._object_rays, corners), self.surfaces.rules.optics
        density = np.inf if filling is None else np.max([optics(each).density for each in filling])
        return not (lengths[lengths > 0] * density <= OPAQUE_DEPTH).all()

    def _fog(self) -> Iterator[Disagreement]:
        for part, _ in self._wearing(self.grouped.others, lambda each: self.surfaces.rules.optics(each).density != 0):
            clear = "clear" in self.surfaces.treatments(part, counted=False)
            if clear and self._may_hide(transform(part.matrix, part.mesh.corners), part.materials):
                yield _ignored("volume", part.owner.name_full)
        world, (_, ray, depth) = self._scene.world, self._object_rays
        density = np.nan_to_num(world_density(world, self.surfaces.rules.target), nan=1e9)
        if (np.linalg.norm(ray, axis=1) * depth * density > OPAQUE_DEPTH).any():
            yield _ignored("volume", world.name)

    def _mirrors(self) -> Iterator[Disagreement]:
        rules, objects = self.surfaces.rules, self.labelled.facts["objects"]
        probes = any(each.type == "LIGHT_PROBE" for each in self._scene.objects)
        if rules.engine == "eevee" and not (self._scene.eevee.use_raytracing or probes):
            return
        least = max(REFLECTION_SHARE * float(np.median([each["pixels"] for each in objects] or [0])), 4)
        parts = [*self.grouped.others, *(part for parts in self.grouped.things.values() for part in parts)]
        for part, slots in self._wearing(parts, lambda material: rules.optics(material).shares.mirror >= 0.5):
            x, y, weight = self._pixels_of(part)
            start, ray = rays_at(self.surfaces.camera, x, y)
            path = bounce(part, slots, start, unit(ray), None)
            shows = path.met & (path.first <= self._distance(x, y, ray) * 1.001)
            if weight * reaches(path.start[shows], path.direction[shows], self._boxes).sum() >= least:
                name = part.owner.name_full
                yield Disagreement("mirror", name, f"{name} mirrors counted objects, and reflections have no labels")

    def _refraction(self) -> Iterator[Disagreement]:
        rules, camera = self.surfaces.rules, self.surfaces.camera

        def bends(material: Any) -> bool:
            through = rules.treatment(material, counted=False) in ("clear", "shaded")
            return through and rules.sees_through_glass(material) and rules.optics(material).shares.ior > 1

        for part, slots in self._wearing(self.grouped.others, bends):
            x, y, _ = self._pixels_of(part)
            start, ray = rays_at(camera, x, y)
            ior = max(rules.optics(each).shares.ior for each in part.materials)
            path, distance = bounce(part, slots, start, unit(ray), ior), self._distance(x, y, ray)
            shows = path.met & (path.first < distance)
            on_object = self.labelled.labels.mask[y, x] > 0
            # Off the objects, a ray is judged at the distance of the farthest one.
            far = np.linalg.norm(self._boxes - camera.position, axis=2).max(initial=0)
            left = np.where(on_object, distance, far) - np.linalg.norm(path.start - start, axis=1)
            landed = camera.project(path.start + path.direction * left.clip(0)[:, None])
            shift = np.hypot(landed[:, 0] - x - 0.5, landed[:, 1] - y - 0.5)
            matters = shows & (on_object | reaches(path.start, path.direction, self._boxes))
            # At the very edge of a pane, a few rays always go astray. EEVEE only guesses where a ray goes.
            if matters.any() and (np.quantile(shift[matters], 0.75) > MAX_SHIFT or rules.engine == "eevee"):
                name = part.owner.name_full
                yield Disagreement("refraction", name, f"{name} refracts, so objects behind it are off their labels")
            behind = shows & on_object
            yield from self._unlike_through_glass(path.start[behind], path.direction[behind], left[behind] * 1.001)

    def _unlike_through_glass(self, starts: Floats, directions: Floats, lengths: Floats) -> Iterator[Disagreement]:
        for each in self.unread:
            if each.kind == THROUGH_GLASS and crosses(starts, directions, lengths, each.corners).any():
                name = each.owner.name_full
                sentence = f"{name} is behind glass, and its ray visibility for Camera and Transmission differs"
                yield Disagreement("refraction", name, sentence)

    def _see_through(self) -> Iterator[Disagreement]:
        """Frosted glass, a veil and counted glass are solid to the labels, yet something shows through them."""
        rules = self.surfaces.rules
        groups = [(name, parts, True) for name, parts in self.grouped.things.items()]
        groups += [(part.owner.name_full, [part], False) for part in self.grouped.others]
        hidden = [each for each in self.labelled.labels.items.values() if each.hidden_by and not each.pixels]
        hiders, veils = {each.hidden_by for each in hidden}, set()
        for each in hidden:
            left, top, right, bottom = each.unoccluded_bbox or (0, 0, 1, 1)
            if (seen := self.surfaces.seen) and np.median(seen.alpha[top:bottom, left:right]) < INVISIBLE:
                veils.add(each.hidden_by)
        for name, parts, counted in (group for group in groups if group[0] in hiders):
            for material in {each for part in parts for each in part.materials}:
                frosted = rules.optics(material).shares.frosted if rules.sees_through_glass(material) else 0
                through = rules.clearness(material) + frosted > 1 - INVISIBLE
                treatment = rules.treatment(material, counted=counted)
                if name in veils if treatment == "shaded" else through and treatment != "clear":
                    yield Disagreement("see_through", name, f"Objects may show through {name}, but are not counted")

    def _faint(self) -> Iterator[Disagreement]:
        """An object whose alpha varies, but nowhere reaches a half."""
        for name, parts in self.grouped.things.items():
            seen = self.labelled.labels.items[name]
            shaded = any(map(self.surfaces.rules.is_shaded, (each for part in parts for each in part.materials)))
            if shaded and seen.in_frame and not seen.unoccluded_bbox:
                yield Disagreement("see_through", name, f"{name} is too transparent to count, but may show faintly")

    def _blur(self) -> Iterator[Disagreement]:
        camera = self.surfaces.camera
        holder: Any = self._scene.objects.get(camera.name) or self._scene.camera
        lens, (_, _, depth) = holder.data.dof, self._object_rays
        if not lens.use_dof:
            return
        focus = max(lens.focus_distance, 1e-5)
        if lens.focus_object:
            focus = max(
                abs(transform(camera.world_to_camera, np.array(lens.focus_object.matrix_world)[:3, 3])[2]), 1e-5
            )
        aperture = (1 if camera.orthographic else holder.data.lens / 1000) / max(lens.aperture_fstop, 1e-5)
        widths = aperture * camera.focal[0] * np.abs(depth - focus) / focus / (1 if camera.orthographic else depth)
        lengths = np.array([self.labelled.labels.items[each["name"]].length for each in self.labelled.facts["objects"]])
        if (heavy := (widths > BLUR_PIXELS) & (widths > BLUR_SHARE * lengths)).any():
            sentence = f"The depth of field of {camera.name} blurs objects over {widths[heavy].max():.0f} px"
            yield Disagreement("blur", camera.name, f"{sentence}, and their labels are sharp")

    def _wearing(self, parts: Sequence[Part], wanted: Any) -> list[tuple[Part, Bools]]:
        """The parts that are largest in the picture among those with a wanted material, and which slots hold one."""
        is_wanted = {each: wanted(each) for each in {material for part in parts for material in part.materials}}
        found = [(part, np.array(slots)) for part in parts if any(slots := [is_wanted[m] for m in part.materials])]
        return sorted(found, key=lambda entry: -np.prod(np.diff(self._window(entry[0]), axis=0)))[:SURFACES]

    def _window(self, part: Part) -> Floats:
        """The corners of the rectangle of the image that a part may cover."""
        camera, corners = self.surfaces.camera, transform(part.matrix, part.mesh.corners)
        size, pixels = np.array([camera.width, camera.height]), camera.project(corners)
        return np.asarray(np.clip([pixels.min(axis=0), pixels.max(axis=0)], 0, size))

    def _pixels_of(self, part: Part) -> tuple[Any, Any, int]:
        """An even grid of the pixels that a part may cover, and how many pixels each stands for."""
        (left, top), (right, bottom) = np.rint(self._window(part)).astype(np.int64)
        step = max(int(np.sqrt((right - left) * (bottom - top) / RAYS)), 1)
        y, x = np.mgrid[top + step // 2 : bottom : step, left + step // 2 : right : step].reshape(2, -1)
        # Small objects would slip through the grid.
        points = np.array([each["point"] for each in self.labelled.facts["objects"][:RAYS]], np.int64).reshape(-1, 2)
        return np.append(x, points[:, 0]), np.append(y, points[:, 1]), step**2

    def _distance(self, x: Any, y: Any, ray: Floats) -> Floats:
        """How far each pixel's ray goes before the labels stop it."""
        depth = self._depth[y, x]
        return np.asarray(np.where(depth > 0, depth, np.inf) * np.linalg.norm(ray, axis=1))
