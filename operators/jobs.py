"""The sidebar's three jobs. It shows the panels of one at a time."""

from typing import Any

from bpy.props import EnumProperty

from ..addon.blender.samples.sample_scene import snapshot_or_none
from ..addon.blender.ui.viewport import redraw
from ..addon.blender.wall.read import find_wall
from ..addon.tasks.registry import generated_families

GENERATED, OWN, WALL = "generated", "own", "wall"
JOBS = {
    GENERATED: ("Generated", "Generate counting scenes, and datasets of them"),
    OWN: ("My Scene", "Label a scene of your own, and make a dataset from it"),
    WALL: ("Wall", "Import a wall from a brick table, and check it"),
}


def job_of_labels(scene: Any) -> str | None:
    """Name the job that the scene's labels belong to, if it has any."""
    if not (snapshot := snapshot_or_none(scene)):
        return None
    return GENERATED if any(family.name == snapshot.family for family in generated_families()) else OWN


def job_property() -> Any:
    """Make the switch between jobs. It is stored in `chosen_job`, and until then it follows what the scene holds."""

    def get(settings: Any) -> int:
        scene, job = settings.id_data, settings.chosen_job
        if job not in JOBS:
            job = job_of_labels(scene) or (WALL if find_wall(scene, scene.scenetally_wall.wall_name) else GENERATED)
        return list(JOBS).index(job)

    def choose(settings: Any, number: int) -> None:
        settings.chosen_job = list(JOBS)[number]
        redraw()

    items = [(job, *words) for job, words in JOBS.items()]
    return EnumProperty(name="Job", items=items, get=get, set=choose, options=set())
