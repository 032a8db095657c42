"""A whole scene family in one file: balls in a row on a shelf. Tests load it as a plug-in."""

from dataclasses import dataclass

import numpy as np
from scenetally.addon.geometry.camera import Viewpoint, framing
from scenetally.addon.geometry.shapes import box, sphere
from scenetally.addon.geometry.transform import translation
from scenetally.addon.scenes.lighting import random_lighting
from scenetally.addon.scenes.materials import MATTE, PLASTIC
from scenetally.addon.scenes.nouns import object_name
from scenetally.addon.scenes.palette import COLORS
from scenetally.addon.scenes.scene import Item, Place, Scene, Stage
from scenetally.addon.tasks.fairness import APART, IN_FRAME, LARGE_ENOUGH, VISIBLE, contract, supported
from scenetally.addon.tasks.family import Family
from scenetally.addon.tasks.options import VARIANT, NumberOption
from scenetally.addon.tasks.program import count
from scenetally.addon.tasks.question import Case, Question, span
from scenetally.addon.tasks.registry import add_family

WOODS = {"oak_shelf": "#C9A66B", "birch_shelf": "#EADFC8"}
SLOTS = 8
RADIUS = NumberOption("radius", "The radius of a ball", low=0.2, high=0.45, example=0.4)


@dataclass(frozen=True)
class Shelf(Stage):
    radius: float

    def places(self, scene):
        resting = {ball.id: abs(ball.location[2] - self.radius) < 0.01 for ball in scene.countable}
        return {number: Place("Shelf" if rests else None) for number, rests in resting.items()}

    def trace(self, scene, operands):
        return {"radius": self.radius}


@dataclass(frozen=True)
class ShelfPlan:
    shelf: Shelf
    colors: list[str]

    def build(self, size, rng, ease):
        board = Item("Shelf", box(SLOTS, 2, 0.2).moved(z=-0.2).of(MATTE), tint=WOODS[self.shelf.variant])
        ball, items = sphere(self.shelf.radius).of(PLASTIC), [board]
        for number, slot in enumerate(rng.sample(range(SLOTS), len(self.colors)), 1):
            place = translation(slot - (SLOTS - 1) / 2, 0, self.shelf.radius)
            items.append(
                Item(object_name("ball", number), ball, place, COLORS[self.colors[number - 1]], number, "ball")
            )
        subject = np.concatenate([board.world_vertices, board.mesh.moved(z=1).vertices])
        camera = framing(subject, Viewpoint(rng.around(15), 35, 35), *size)
        return Scene(tuple(items), camera, random_lighting(rng, 0, upright=False), self.shelf)


def populate(request):
    variant = request.rng.choice(request.options.pool(VARIANT, WOODS))
    shelf = Shelf(variant, request.options.get(RADIUS) or RADIUS.example)
    return ShelfPlan(shelf, request.rng.choices(list(COLORS), request.answer)), {}


FAMILY = Family(
    "shelf",
    "shelf",
    "Balls on a shelf",
    checks=(IN_FRAME, VISIBLE, LARGE_ENOUGH, APART, supported("the shelf"), contract()),
    load_stage=lambda fields: Shelf(**fields),
    prompt_fields=lambda scene, operands: {"shelf": scene.stage.variant.replace("_", " ")},
)
COUNT = Question(
    FAMILY,
    "shelf.count",
    "ball_count",
    "How many balls",
    cases=[Case(span(1, 6), limits=span(0, SLOTS))],
    populate=populate,
    program=lambda objects: count(objects),
    wordings=["How many balls are on the {shelf}?"],
    marks="ball",
    choices={VARIANT.name: list(WOODS)},
    options=[RADIUS],
)
add_family([COUNT])
