"""Redraw the pictures of scenes in docs/images. Name some (such as `fixtures`) to redraw only those."""

import io
import sys
from pathlib import Path

import bpy
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scenetally.addon.blender.convert.build_scene import build_scene
from scenetally.addon.blender.render.image import render_png
from scenetally.addon.blender.samples.sample_scene import render_sample
from scenetally.addon.dataset.format.engine import Engine
from scenetally.addon.families.carousel.planning.kinds import DEFAULT_TYPES
from scenetally.addon.families.carousel.sampler import CarouselPlan, PlannedObject
from scenetally.addon.families.carousel.variants import CAROUSEL_VARIANTS
from scenetally.addon.families.fixture.variants import VARIANTS
from scenetally.addon.families.stack.goods import GOODS
from scenetally.addon.geometry.camera import Viewpoint, framing
from scenetally.addon.geometry.shapes import quad, sphere
from scenetally.addon.geometry.transform import rotation, scaling, transform, translation
from scenetally.addon.scenes.lighting import random_lighting
from scenetally.addon.scenes.objects import LOOK_ALIKE_SETS, LOOSE_TYPES, OBJECT_TYPES
from scenetally.addon.scenes.random_stream import RandomStream, derive_seed
from scenetally.addon.scenes.scene import Item, Scene
from scenetally.addon.tasks.labelled import Labelled, Query
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.sampling import Origin, sample, sample_pair

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
GAP = 6
PAPER, INK, MARK = "#16181D", "#F2F3F5", "#FFFFFF"


def sampled(task, seed, size, **options):
    return sample(QUESTIONS[task], seed, Options.parse({"size": size, **options}))


def rendered(labelled, engine="cycles"):
    return Image.open(io.BytesIO(render_sample(labelled, Origin(0, {}), Engine(engine))))


def annotated(labelled, engine="cycles"):
    image, result = rendered(labelled, engine), labelled.result
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(15)
    groups = result.annotation.values() if isinstance(result.annotation, dict) else [result.annotation]
    for number, shape in enumerate((shape for group in groups for shape in group), 1):
        if result.annotation_type == "segment_set":
            for color, width in ((PAPER, 8), (MARK, 4)):
                pen.line([tuple(end) for end in shape], color, width)
            continue
        x0, y0, x1, y1 = shape
        pen.rectangle((x0 - 3, y0 - 3, x1 + 2, y1 + 2), outline=PAPER)
        pen.rectangle((x0 - 2, y0 - 2, x1 + 1, y1 + 1), outline=MARK, width=2)
        pen.rectangle((x0 - 3, y0 - 19, x0 + 6 + 9 * len(str(number)), y0 - 2), PAPER)
        pen.text((x0 + 1, y0 - 19), str(number), INK, font)
    return image


def sheet(captioned, columns, cell, font_size=14):
    """A grid of (caption, image)."""
    width, height = cell[0] + GAP, cell[1] + 2 * font_size
    page = Image.new("RGB", (columns * width + GAP, -(-len(captioned) // columns) * height + GAP), PAPER)
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(font_size)
    for index, (caption, image) in enumerate(captioned):
        left, top = GAP + index % columns * width, GAP + index // columns * height
        page.paste(image.resize(cell, Image.LANCZOS), (left, top))
        pen.text((left + 2, top + cell[1] + font_size // 4), caption, INK, font)
    return page


def with_answer(labelled):
    return f"{labelled.text}  {labelled.result.answer}", annotated(labelled)


def front_page():
    requests = (
        ("pile.count", 4, {"variant": "tray", "object_type": "hex_nut", "count": 30}),
        ("stack.count", derive_seed(3, 0), {"variant": "cartons", "count": 30}),
        ("fixture.count", derive_seed(15, 0), {"variant": "locker_bank", "count": 13}),
        ("carousel.type_count", derive_seed(0, 0), {"variant": "airport_carousel", "object_type": "hat", "count": 4}),
    )
    scenes = [sampled(task, seed, "750x500", look="natural", **options) for task, seed, options in requests]
    tiles = [(f"{each.text}  {each.result.answer}", rendered(each)) for each in scenes[:3]]
    return sheet([*tiles, with_answer(scenes[3])], 2, (750, 500), 17)


def fixtures(look="plain"):
    scenes = {
        name: sampled("fixture.count", seed, "540x360", variant=name, count=14, look=look)
        for seed, name in enumerate(VARIANTS)
    }
    return sheet([(name, rendered(each)) for name, each in scenes.items()], 4, (360, 240))


def carousels(look="plain", seeds=range(3)):
    scenes = {
        name: sampled("carousel.type_count", seed, "720x480", variant=name, look=look)
        for seed, name in zip(seeds, CAROUSEL_VARIANTS, strict=True)
    }
    return sheet([(name, rendered(each)) for name, each in scenes.items()], 3, (480, 320))


def natural_fixtures():
    return fixtures("natural")


def natural_carousels():
    return carousels("natural", (21, 23, 4))


def stacks():
    scenes = [(name, sampled("stack.count", seed, "900x600", variant=name)) for seed, name in enumerate(GOODS, 1)]
    large = [
        ("cartons", {"count": 300}),
        ("drums", {"count": 120}),
        ("bricks", {"rows": 12, "columns": 14, "height": 12}),
    ]
    scenes += [(name, sampled("stack.count", 7, "900x600", variant=name, **options)) for name, options in large]
    tiles = [(f"{name}: {each.result.answer}", rendered(each, "draft")) for name, each in scenes]
    missing = sampled("stack.missing", 12, "900x600", variant="cartons")
    tiles.insert(len(GOODS), (f"stack.missing, with its boxes: {missing.result.answer}", annotated(missing, "draft")))
    return sheet(tiles, 3, (540, 360))


def object_crops(size=(1800, 1200)):
    """Each default object type, cut from a carousel that carries ten of them."""
    names, rng = list(DEFAULT_TYPES), RandomStream("objects")
    for first in range(0, len(names), 10):
        pieces = [PlannedObject(name, rng.choice(OBJECT_TYPES[name].colors)) for name in names[first : first + 10]]
        plan = CarouselPlan(next(iter(CAROUSEL_VARIANTS.values())), {"inner": pieces[:3], "outer": pieces[3:]})
        labelled = Labelled(
            plan.build(size, rng.stream(first), 0.3), Query("carousel.count", "single", {"belt": "inner"})
        )
        image = rendered(labelled)
        for obj in labelled.objects.members:
            (x, y), (x0, y0, x1, y1) = obj["center"], obj["bbox"]
            reach = 0.6 * max(x1 - x0, y1 - y0)
            yield obj["type"], image.crop((x - reach, y - reach, x + reach, y + reach))


def objects():
    return sheet(list(object_crops()), 10, (140, 140))


def loose_portrait(kind, extent, size):
    """One object in its usual pose, in a square that is `extent` metres wide."""
    loose = kind.loose
    posed = rotation(z=-128) @ loose.poses[0].rotation
    matrix = scaling(*[1 / extent] * 3) @ posed
    ground = translation(z=transform(matrix, loose.mesh.vertices)[:, 2].min())
    items = Item(kind.name, loose.mesh, matrix, kind.natural_colors[0]), Item("Table", quad(20, 20), ground, "#4A4F57")
    vertices = items[0].world_vertices
    frame = sphere(0.5).vertices + (vertices.min(axis=0) + vertices.max(axis=0)) / 2
    camera = framing(frame, Viewpoint(0, 50, 14, fill=1), size, size)
    scene = bpy.data.scenes.new(kind.name)
    build_scene(Scene(items, camera, random_lighting(RandomStream(1), 0, upright=False)), scene)
    return Image.open(io.BytesIO(render_png(scene, Engine("cycles"))))


def loose_objects():
    """Every type that can be poured. Look-alikes come first, side by side and at one scale."""
    groups = [each.types for each in LOOK_ALIKE_SETS]
    # A loose button is the four-hole one.
    groups += [(name,) for name in LOOSE_TYPES if name != "button" and not any(name in group for group in groups)]
    portraits = []
    for group in groups:
        kinds = [LOOSE_TYPES[name] for name in group]
        extent = 1.04 * max(np.linalg.norm(np.ptp(kind.loose.mesh.bounds, axis=0)) for kind in kinds)
        portraits += [(kind.name, loose_portrait(kind, extent, 180)) for kind in kinds]
    return sheet(portraits, 8, (180, 180))


def engines():
    scenes = [
        sampled("fixture.count", 6, "900x600", variant="window_grid", count=13),
        sampled("carousel.type_count", 5, "900x600", variant="warehouse_carousel"),
    ]
    return sheet([(name, rendered(each, name)) for each in scenes for name in ("draft", "cycles")], 2, (720, 480))


def look():
    """A pile and a stack: plain in Cycles, natural in Cycles, and natural in the draft engine."""
    requests = (
        ("pile.count", 4, {"variant": "tray", "object_type": "hex_nut", "count": 30}),
        ("stack.count", 6, {"variant": "cartons", "count": 30}),
    )
    pictures = [
        (f"{name}, {engine}", rendered(sampled(task, seed, "660x440", look=name, **options), engine))
        for task, seed, options in requests
        for name, engine in (("plain", "cycles"), ("natural", "cycles"), ("natural", "draft"))
    ]
    return sheet(pictures, 3, (600, 400))


def questions():
    tasks = ("fixture.line_color_count", "carousel.color_type_count", "carousel.type_pairs", "carousel.between")
    return sheet([with_answer(sampled(task, 2, "900x600", count=3)) for task in tasks], 2, (720, 480), 13)


def levels():
    requests = (
        ("pile.count", 3, {"variant": "tray", "object_type": "hex_nut"}),
        ("fixture.count", 2, {"variant": "mailbox_bank"}),
        ("carousel.type_count", 2, {"object_type": "cup"}),
        ("stack.count", 4, {"variant": "cartons"}),
    )
    scenes = [
        sampled(task, seed, "1200x800", level=level, look="natural", **options)
        for task, seed, options in requests
        for level in (1, 3, 6)
    ]
    captions = [f"{each.query.task}, level {each.query.level}: {each.result.answer}" for each in scenes]
    return sheet(list(zip(captions, (rendered(each, "draft") for each in scenes), strict=True)), 3, (600, 400))


def pairs():
    tiles = []
    for task, seed in (("pile.count", 2), ("carousel.color_count", 1)):
        options = Options.parse({"size": "900x600", "level": 2, "look": "natural"})
        for half in sample_pair(QUESTIONS[task], seed, options):
            image, (x0, y0, x1, y1) = rendered(half, "draft"), half.pair.bbox
            ImageDraw.Draw(image).rectangle((x0 - 6, y0 - 6, x1 + 5, y1 + 5), outline=MARK, width=3)
            tiles.append((f"{half.text}  {half.result.answer}", image))
    return sheet(tiles, 2, (720, 480))


if __name__ == "__main__":
    catalogues = fixtures, carousels, natural_fixtures, natural_carousels, stacks, objects, loose_objects
    for picture in (front_page, *catalogues, engines, look, questions, levels, pairs):
        if picture.__name__ in sys.argv or len(sys.argv) == 1:
            path = IMAGES / f"{picture.__name__.replace('_', '-')}.jpg"
            picture().save(path, quality=82, optimize=True)
            print(path.name, flush=True)
