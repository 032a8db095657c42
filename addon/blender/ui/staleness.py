"""Track which labels and reports are out of date.

This is worked out when edits pause, so that drawing only has to look it up.
"""

import time
from typing import Any

import bpy

from ..samples.fingerprint import scene_fingerprint
from ..samples.sample_scene import LABELLED_KEY
from ..wall.report import changed_since_report
from .findings import cause_fingerprint
from .reports import REPORT_KEYS, SCENE_REPORT_KEY, followed_list
from .viewport import redraw, windows

PAUSE_SECONDS = 0.2
# A heavy scene waits for a longer pause, so that refreshing takes at most this share of the time.
TIME_SHARE = 0.1

# For each scene: the frame of the last refresh, and what was out of date in it.
_known: dict[int, tuple[int, frozenset[str]]] = {}
_cost = 0.0


def stale(scene: bpy.types.Scene) -> frozenset[str]:
    """Return what was out of date at the last refresh: any of "labels", "scene", "wall" and "finding".

    "scene" and "wall" are the two reports, and "finding" is the one that was clicked.
    """
    frame, subjects = _known.get(scene.session_uid, (None, frozenset()))
    # Only an edit postpones the refresh. If drawing did, it would never come while the view is being turned.
    if frame != scene.frame_current and not bpy.app.timers.is_registered(_on_pause):
        _refresh_later()
    return subjects


def work_out(scene: Any) -> frozenset[str]:
    subjects = {"wall"} if changed_since_report(scene) else set()
    then = {"labels": scene.get(LABELLED_KEY), "scene": scene.get(SCENE_REPORT_KEY, {}).get("fingerprint")}
    then = {subject: fingerprint for subject, fingerprint in then.items() if fingerprint is not None}
    if then:
        editing = any(each.mode == "EDIT" for each in scene.objects)
        now = None if editing else scene_fingerprint(scene)
        subjects |= {subject for subject, fingerprint in then.items() if fingerprint != now}
    if (listed := followed_list(scene)) and listed.fingerprint != cause_fingerprint(scene, listed.subject):
        subjects.add("finding")
    return frozenset(subjects)


def refresh() -> None:
    """Work out now what is out of date, without waiting for a pause. Operators call this when they finish."""
    global _cost
    if bpy.app.background:
        return
    start = time.perf_counter()
    _known.clear()
    for scene in {window.scene for window in windows()}:
        _known[scene.session_uid] = scene.frame_current, work_out(scene)
    _cost = time.perf_counter() - start
    redraw()


def _on_pause() -> float | None:
    # While something is being dragged, the outline of its proper place must stay.
    if any(each.bl_idname.startswith("TRANSFORM_OT") for window in windows() for each in window.modal_operators):
        return PAUSE_SECONDS
    refresh()
    return None


def _refresh_later() -> None:
    _cancel()
    bpy.app.timers.register(_on_pause, first_interval=max(PAUSE_SECONDS, _cost / TIME_SHARE))


def _cancel() -> None:
    if bpy.app.timers.is_registered(_on_pause):
        bpy.app.timers.unregister(_on_pause)


def _on_edit(scene: Any, *_: Any) -> None:
    if not bpy.app.background and any(key in scene for key in (LABELLED_KEY, *REPORT_KEYS.values())):
        _refresh_later()


def _on_undo_or_load(*_: Any) -> None:
    _known.clear()


def _handlers() -> list[tuple[Any, Any]]:
    handlers = bpy.app.handlers
    resets = (handlers.undo_post, handlers.redo_post, handlers.load_post)
    return [(handlers.depsgraph_update_post, _on_edit), *((each, _on_undo_or_load) for each in resets)]


def register() -> None:
    for handlers, handler in _handlers():
        handlers.append(bpy.app.handlers.persistent(handler))


def unregister() -> None:
    for handlers, handler in _handlers():
        handlers.remove(handler)
    _cancel()
    _known.clear()
