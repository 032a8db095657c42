"""Check a scene as it now stands against the labels that it was given."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..report import Check, Finding, Report
from ..scenes.assets.library import MissingFile
from ..scenes.nouns import object_name
from ..scenes.scene import Item, Scene
from .fairness import CONTRACT, violations
from .family import Family
from .labelled import Labelled
from .options import Options
from .sampling import sample
from .snapshot import Snapshot

# The checks that compare the scene with its labels. The others judge the scene alone.
LABEL_CHECKS = ("camera", "answer", "boxes", "reproducible")
BOX_TOLERANCE = 1
# Blender holds positions as float32.
PLACE_TOLERANCE = 1e-4


def check_scene(labelled: Labelled, stored: Snapshot) -> Report:
    own = (check.run(labelled) for check in labelled.query.question.family.checks)
    return Report(
        (
            _camera(labelled, stored),
            _answer(labelled, stored),
            _boxes(labelled, stored),
            *(_with_decoys(check, labelled, stored) if check.id == CONTRACT else check for check in own),
            _reproducible(labelled.scene, stored),
        )
    )


def without_camera(family: Family, reason: str) -> Report:
    """Report that the camera cannot be used. Every other check looks through it, so they are skipped."""
    others = ("answer", "boxes", *(check.id for check in family.checks), "reproducible")
    return Report((Check("camera", "fail", reason), *(Check(name, "skip", "Needs a camera") for name in others)))


def _verdict(check_id: str, findings: Sequence[Finding], when_passed: str, when_failed: str) -> Check:
    return Check.of(check_id, "fail" if findings else "pass", when_failed if findings else when_passed, findings)


def _camera(labelled: Labelled, stored: Snapshot) -> Check:
    now, then = labelled.camera, stored.camera
    changes = []
    if (now["width"], now["height"]) != (then["width"], then["height"]):
        changes.append(f"The image is {now['width']}x{now['height']}; it was {then['width']}x{then['height']}")
    elif now["projection"] != then["projection"] or not np.allclose(now["intrinsics"], then["intrinsics"], atol=0.01):
        changes.append("The camera's lens has changed")
    if not np.allclose(now["world_to_camera"], then["world_to_camera"], atol=PLACE_TOLERANCE):
        changes.append("The camera has moved")
    findings = [Finding(change, objects=(labelled.scene.camera.name,)) for change in changes]
    return _verdict("camera", findings, "The camera is as it was labelled", "The camera has changed")


def _answer(labelled: Labelled, stored: Snapshot) -> Check:
    result = labelled.result
    if result.answer == stored.answer and sorted(result.target_ids) == sorted(stored.target_ids):
        return Check("answer", "pass", f"The answer is {stored.answer}")
    names = {obj.id: obj.name for obj in labelled.scene.countable}
    findings = [
        Finding(f"{names[each]} now counts", objects=(names[each],))
        for each in sorted(set(result.target_ids) - set(stored.target_ids))
    ]
    findings += [
        Finding(f"{names[each]} no longer counts", objects=(names[each],)) if each in names else _gone(stored, each)
        for each in sorted(set(stored.target_ids) - set(result.target_ids))
    ]
    if result.answer == stored.answer:
        return Check.of("answer", "fail", f"The answer is still {stored.answer}, but of other objects", findings)
    return Check.of("answer", "fail", f"The answer is now {result.answer}, not {stored.answer}", findings)


def _gone(stored: Snapshot, object_id: int) -> Finding:
    obj = next(each for each in stored.objects if each["id"] == object_id)
    half = max(obj["dimensions"]) / 2
    x, y, z = obj["location"]
    corners = tuple((x + i, y + j, z + k) for i in (-half, half) for j in (-half, half) for k in (-half, half))
    return Finding(f"{obj.get('name') or object_name(obj['type'], object_id)} is gone", cuboids=(corners,))


def _boxes(labelled: Labelled, stored: Snapshot) -> Check:
    before = {obj["id"]: obj["bbox"] for obj in stored.objects}
    findings = []
    for obj in labelled.scene.countable:
        now, then = labelled.labels.items[obj.name].bbox, before.pop(obj.id, None)
        error = max(abs(one - other) for one, other in zip(now, then, strict=True)) if now and then else 0
        if error > BOX_TOLERANCE:
            findings.append(Finding(f"{obj.name} is {error} px from its box", objects=(obj.name,)))
        elif bool(now) != bool(then):
            findings.append(Finding(f"{obj.name} {'has no box' if now else 'no longer shows'}", objects=(obj.name,)))
    findings += [_gone(stored, object_id) for object_id in before]
    return _verdict("boxes", findings, "Every box fits within 1 px", f"Boxes that no longer fit: {len(findings):,}")


def _with_decoys(contract: Check, labelled: Labelled, stored: Snapshot) -> Check:
    missing = list(violations(labelled, labelled.query.question.decoys))
    if not missing or contract.status != "pass":
        return contract
    return Check.of("contract", "warn" if stored.origin.edited else "fail", "The question has become easier", missing)


def _reproducible(scene: Scene, stored: Snapshot) -> Check:
    origin = stored.origin
    if origin.edited:
        return Check("reproducible", "skip", "The scene was labelled as it stood, not from a seed")
    if origin.generator_version != stored.query.question.version:
        return Check("reproducible", "skip", f"The scene comes from generator version {origin.generator_version}")
    try:
        fresh = sample(stored.query.question, origin.seed, Options.parse(origin.params, scene.library)).scene
    except MissingFile:
        return Check("reproducible", "skip", "The library of assets that the seed draws on is not at hand")
    findings = list(_differences(scene, fresh))
    same, other = (f"Seed {origin.seed} gives {words} scene" for words in ("this", "another"))
    return _verdict("reproducible", findings, same, other)


def _differences(scene: Scene, fresh: Scene) -> Iterator[Finding]:
    expected = {item.id or item.name: item for item in fresh.items}
    for item in scene.items:
        original = expected.pop(item.id or item.name, None)
        change = _change(item, original) if original else "was added"
        if change:
            yield Finding(f"{item.name} {change}", objects=(item.name,))
    for item in expected.values():
        yield Finding(f"{item.name} is gone")


def _change(item: Item, original: Item) -> str | None:
    if not np.allclose(item.matrix, original.matrix, atol=PLACE_TOLERANCE):
        return "has been moved, turned or scaled"
    vertices, before = item.mesh.vertices, original.mesh.vertices
    if len(item.mesh.triangles) != len(original.mesh.triangles) or vertices.shape != before.shape:
        return "has another shape"
    # Sorted, because a release may list the same vertices in another order.
    if not np.allclose(np.sort(vertices, axis=0), np.sort(before, axis=0), atol=PLACE_TOLERANCE):
        return "has another shape"
    return "has another colour" if item.id and item.color != original.color else None
