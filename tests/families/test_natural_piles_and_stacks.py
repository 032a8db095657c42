"""The natural look of piles and stacks leaves their labels true."""

import hashlib
from dataclasses import replace

import numpy as np
import pytest
from scenetally.addon.families.pile.variants import PILE_VARIANTS
from scenetally.addon.families.stack.goods import GOODS
from scenetally.addon.families.stack.layout.plan import SEAM_SHARES
from scenetally.addon.families.stack.natural.goods import STYLES, natural_forms
from scenetally.addon.raster.draft.image import draft_image
from scenetally.addon.tasks.labelled import Labelled
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import find_question
from scenetally.addon.tasks.sampling import sample


def natural(task, seed, **options):
    return sample(find_question(task), seed, Options.parse({"look": "natural", "size": "600x400", **options}))


@pytest.mark.parametrize(
    ("task", "variant"), [*(("pile.count", each) for each in PILE_VARIANTS), *(("stack.count", each) for each in GOODS)]
)
def test_the_surroundings_fill_the_picture_and_hide_nothing(task, variant):
    for seed in range(2):
        made = natural(task, seed, variant=variant, count=12)
        holder = next(item for item in made.scene.items if not item.id)
        bare = Labelled(replace(made.scene, items=(*made.scene.countable, holder)), made.query)
        assert np.array_equal(made.labels.mask, bare.labels.mask)
        assert (made.view.item_map >= 0).all()


def test_hardware_is_bare_metal_without_a_colour_unless_the_question_names_one():
    for task, finish in (("pile.count", "bare_metal"), ("pile.color_count", "anodized")):
        made = natural(task, 1, object_type="hex_nut", count=5)
        assert {obj.mesh.materials[0].finish for obj in made.scene.countable} == {finish}
        assert {obj["color"] is None for obj in made.facts["objects"]} == {finish == "bare_metal"}


@pytest.mark.parametrize("variant", GOODS)
def test_natural_goods_keep_the_size_of_their_kind(variant):
    size = np.array(GOODS[variant].size)
    for style, share in zip(range(STYLES), SEAM_SHARES[::-1], strict=False):
        for mesh in natural_forms(variant, share, style):
            assert mesh.bounds == pytest.approx(np.array([(-0.5, -0.5, 0), (0.5, 0.5, 1)]) * size, abs=0.003)


@pytest.mark.parametrize("variant", GOODS)
def test_a_seam_is_darker_than_the_objects_that_it_parts(variant):
    made = natural("stack.count", 2, variant=variant, count=20, size="900x600")
    grey, mask = draft_image(made.view).mean(axis=2), made.labels.mask
    places = {obj["id"]: (obj["row"], obj["column"]) for obj in made.facts["objects"]}
    y, x = np.nonzero((mask[:-1] != mask[1:]) & (mask[:-1] > 0) & (mask[1:] > 0))
    in_a_column = [places[upper] == places[lower] for upper, lower in zip(mask[y, x], mask[y + 1, x], strict=True)]
    # The pixel above the last is clear of the line that only the draft engine draws.
    assert np.median(grey[y - 1, x][in_a_column]) < 0.7 * np.median(grey[mask > 0])


@pytest.mark.parametrize(("task", "digest"), [("pile.count", "aad1a8a4f593b202"), ("stack.count", "fc4b3a2a8b06a1ce")])
def test_a_seed_gives_the_same_mask_on_every_machine(task, digest):
    masks = b"".join(natural(task, seed, count=14).labels.mask.astype("<u2").tobytes() for seed in range(3))
    assert hashlib.sha256(masks).hexdigest()[:16] == digest
