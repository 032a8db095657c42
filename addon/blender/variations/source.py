"""Check a user's .blend file for a run, and make the copy that its workers open."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy

from ...dataset.format.recipe import SceneRecipe
from ...errors import InputError
from ...tasks.labelled import Query
from ...variations.kinds import KINDS
from ..blendfile import open_blend, save_blend
from ..convert.cameras import camera_of
from ..own.grouping.things import Grouped
from ..own.reading import read_things
from ..samples.sample_scene import SNAPSHOT_KEY, activate, stored_snapshot
from .contents import digest_of, files_of, used_by
from .removing import remove_things
from .time_and_seeds import frames_of, go_to_frame, has_seeds, is_animated, point_caches


def blender_version() -> str:
    return "{}.{}".format(*bpy.app.version)


def prepare(path: Path, copy: Path, asked: Sequence[str], *, pack: bool) -> tuple[SceneRecipe, list[str]]:
    """Give the recipe's entry for a file, and notes for its user. With no kinds `asked` for, all that can vary do.

    With `pack`, the copy holds the images and the libraries too.
    """
    scene = _labelled_scene(path)
    camera_of(scene)
    blocks, queries = used_by(scene), [each.query for each in stored_snapshot(scene).classes]
    for name, cache in point_caches(scene, blocks):
        if cache.use_disk_cache and cache.is_baked:
            raise InputError(f"The simulation of {name} is baked to disk. Untick Disk Cache, and bake it again.")
    obstacles = {
        "seed": None if has_seeds(blocks) else "no Geometry Nodes or particle system has a seed",
        "frame": None if len(frames_of(scene)) > 1 and is_animated(scene, blocks) else "nothing is animated",
    }
    wanted = asked or list(KINDS)
    if "frame" in wanted and not obstacles["frame"]:
        # The frame at which the file was saved then makes no difference.
        scene.frame_set(scene.frame_start)
    digest = hashlib.sha256(f"{digest_of(scene)}{queries}".encode()).hexdigest()[:32]
    _save_copy(scene, copy, pack=pack)
    notes = []
    if bpy.app.autoexec_fail:
        notes.append(f"The file's scripts are not run, so these may have no effect: {bpy.app.autoexec_fail_message}.")

    removable = [_can_thin(copy, query) for query in queries] if "presence" in wanted else []
    fixed = [query.operands["type"] for query, can in zip(queries, removable, strict=False) if not can]
    obstacles["presence"] = None if any(removable) else "the counted objects cannot be taken out one by one"
    vary = [kind for kind in wanted if not obstacles.get(kind)]
    idle = [f"{kind} cannot vary, as {obstacles[kind]}" for kind in wanted if kind not in vary]
    if not vary:
        raise InputError(f"Every picture would be the same: {'; '.join(idle)}.")
    notes += [f"The {each}." for each in idle if asked or each.startswith("presence")]
    if "presence" in vary:
        notes += [f"Every {noun} is always present, as they cannot be taken out one by one." for noun in fixed]
    nouns = [query.operands["type"] for query in queries]
    return {"digest": digest, "blender": blender_version(), "classes": nouns, "vary": vary, "fixed": fixed}, notes


def open_copy(copy: Path, recipe: SceneRecipe) -> tuple[Any, list[Any]]:
    """Open the workers' copy afresh, so that no picture depends on those before. Give its scene, and what that uses."""
    if blender_version() != recipe["blender"]:
        raise InputError(
            f"A worker has Blender {blender_version()}, and this run has {recipe['blender']}. Use the same everywhere."
        )
    scene = open_blend(copy)
    blocks = used_by(scene)
    for block in blocks:
        files_of(block)
    return scene, blocks


def _labelled_scene(path: Path) -> Any:
    """Open a file, and make its labelled scene the active one."""
    active = open_blend(path)
    scenes: Any = bpy.data.scenes
    labelled = [each for each in scenes if SNAPSHOT_KEY in each and not each.library]
    own = [each for each in labelled if not stored_snapshot(each).stage]
    if active in own:
        return active
    if not own:
        held = "only a scene that Scene Tally generated" if labelled else "no labelled scene"
        raise InputError(f"{path} holds {held}. Use Label My Scene in Blender, and save the file.")
    if len(own) > 1:
        names = ", ".join(each.name for each in own)
        raise InputError(f"{path} has several labelled scenes: {names}. Save it with one of them active.")
    activate(own[0])
    return own[0]


def _save_copy(scene: Any, copy: Path, *, pack: bool) -> None:
    if bpy.data.libraries:
        # Linked data cannot be varied.
        bpy.ops.object.make_local(type="ALL")
    for block in used_by(scene):
        for modifier in block.modifiers if block.id_type == "OBJECT" and not block.library else ():
            # Saving elsewhere does not adjust this path.
            if modifier.type == "NODES" and modifier.bake_directory:
                modifier.bake_directory = bpy.path.abspath(modifier.bake_directory)
        is_packable = block.id_type == "FONT" or getattr(block, "source", "") in ("FILE", "TILED")
        if pack and is_packable and block.id_type in ("IMAGE", "FONT") and not block.library and files_of(block):
            block.pack()
    bpy.ops.file.make_paths_absolute()
    if pack and bpy.data.libraries:
        for library in bpy.data.libraries:
            # Blender packs only those with a relative path.
            library.filepath = bpy.path.relpath(library.filepath)
        bpy.ops.file.pack_libraries()
    save_blend(copy)


def _can_thin(copy: Path, query: Query) -> bool:
    """Take every other object of a class out, and tell whether exactly those went."""
    scene: Any = open_blend(copy)
    blocks = used_by(scene)
    go_to_frame(scene, blocks, scene.frame_current)
    (before,) = read_things(scene, [query])
    names = set(list(before.things)[::2])
    remove_things(before, names)
    return _triangles(read_things(scene, [query])[0], set()) == _triangles(before, names)


def _triangles(grouped: Grouped, without: set[str]) -> tuple[list[int], int]:
    """Count the triangles of each counted object, and those of everything else."""
    kept = (parts for name, parts in grouped.things.items() if name not in without)
    *things, others = (sum(len(part.mesh.triangles) for part in parts) for parts in (*kept, grouped.others))
    return sorted(things), others
