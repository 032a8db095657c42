"""A pile as it now stands in a scene: where each object's catalogue solid lies, and what it touches."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.mesh import Mesh
from ...scenes.objects import LOOSE_TYPES
from ...scenes.objects.loose_shape import MILLIMETRE
from ...scenes.scene import Item, Scene
from .asset_plans import cannot_lie, shell_of
from .drop.contacts import FLOOR, OTHER, POINT, Bodies, find_contacts
from .drop.solid import Solid, solid_of
from .stage import Holder

# Surfaces touch if they are less than this many cells of a distance field apart. A cell is at most a tenth of the
# object's thickness.
TOUCHING = 0.7
# By how much of its size an object may differ from the catalogue's: in its shape, and in its scale.
SAME_SHAPE, SAME_SCALE = 0.01, 0.1

_SURVEYS: "WeakKeyDictionary[Scene, Survey]" = WeakKeyDictionary()


@dataclass(frozen=True)
class Body:
    """An object of a type that can lie in a pile. Places are in the holder's millimetres."""

    item: Item
    solid: Solid
    # 4×4, from the catalogue's mesh to the world.
    matrix: Floats
    centre: Floats
    contacts: Floats
    # Whether it still has the catalogue's triangles, shape and proportions, at the pile's scale.
    is_intact: bool


@dataclass(frozen=True)
class Survey:
    holder: Holder
    # A contact's other object is an index into these.
    bodies: list[Body]


def survey(scene: Scene) -> Survey:
    """Survey the scene once for all checks."""
    if scene not in _SURVEYS:
        _SURVEYS[scene] = _survey(scene)
    return _SURVEYS[scene]


def solid_for(obj: Item, scene: Scene) -> Solid | None:
    """Give the solid of an object's asset or built-in type, unless that cannot lie in a pile."""
    if obj.asset:
        asset = scene.library.by_name[obj.asset]
        return None if cannot_lie(asset) else shell_of(asset)
    kind = LOOSE_TYPES.get(obj.type)
    return solid_of(kind.loose) if kind and kind.loose else None


def _survey(scene: Scene) -> Survey:
    holder = scene.stage
    assert isinstance(holder, Holder)
    shapes = {obj: solid for obj in scene.countable if (solid := solid_for(obj, scene))}
    if not shapes:
        return Survey(holder, [])
    solids = list(shapes.values())
    fits = [_fitted(obj, solid.shape.mesh) for obj, solid in shapes.items()]
    matrices = np.array([matrix for matrix, _ in fits])
    base = scene.find(holder.name)
    to_holder = np.linalg.pinv(base.matrix) if base else np.eye(4)
    poses = (
        to_holder @ matrices * (MILLIMETRE, MILLIMETRE, MILLIMETRE, 1) / np.array([*[holder.metres] * 3, 1])[:, None]
    )
    stretch = np.abs(np.linalg.svd(poses[:, :3, :3], compute_uv=False) - 1).max(axis=1)
    bodies = Bodies.of(solids, np.stack([poses[:, :3], np.linalg.pinv(poses)[:, :3]], axis=1), holder.planes)
    everyone = np.arange(len(solids), dtype=np.int64)
    found = []
    for index, obj in enumerate(shapes):
        contacts = find_contacts(bodies, index, everyone[everyone != index], TOUCHING * solids[index].cell)
        # The planes have no ends, but the walls do.
        real = (contacts[:, OTHER] >= FLOOR) | (contacts[:, POINT][:, 2] <= min(holder.heights))
        is_intact = fits[index][1] and stretch[index] <= SAME_SCALE
        found.append(Body(obj, solids[index], matrices[index], poses[index, :3, 3], contacts[real], is_intact))
    return Survey(holder, found)


def _fitted(obj: Item, own: Mesh) -> tuple[Floats, bool]:
    """The matrix that takes the catalogue's mesh to the object, and whether one does.

    It is not the object's own matrix once a transform has been applied in Blender, or the origin moved.
    """
    if obj.mesh.vertices is own.vertices:
        return obj.matrix, True
    same_faces = obj.mesh.vertices.shape == own.vertices.shape and obj.mesh.triangles.shape == own.triangles.shape
    if not same_faces or not np.array_equal(np.sort(obj.mesh.triangles), np.sort(own.triangles)):
        return obj.matrix, False
    points = np.column_stack([own.vertices, np.ones(len(own.vertices))])
    matrix = np.eye(4)
    matrix[:3] = np.linalg.lstsq(points, obj.world_vertices, rcond=None)[0].T
    error = np.abs(points @ matrix[:3].T - obj.world_vertices).max()
    return matrix, bool(error <= SAME_SHAPE * np.ptp(obj.world_vertices, axis=0).max())
