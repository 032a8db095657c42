from dataclasses import replace

import pytest
from scenetally.addon.families.stack.goods import GOODS
from scenetally.addon.tasks.labelled import Labelled
from scenetally.addon.tasks.options import Options
from scenetally.addon.tasks.registry import QUESTIONS
from scenetally.addon.tasks.sampling import sample


@pytest.mark.parametrize("look", ["plain", "natural"])
@pytest.mark.parametrize("variant", GOODS)
def test_the_mask_has_every_back_face_that_cycles_would_show(variant, look):
    labelled = sample(QUESTIONS["stack.count"], 1, Options.parse({"variant": variant, "look": look}))
    both_sides = {item.mesh: replace(item.mesh, two_sided=True) for item in labelled.scene.items}
    items = tuple(replace(item, mesh=both_sides[item.mesh]) for item in labelled.scene.items)
    assert (Labelled(replace(labelled.scene, items=items), labelled.query).labels.mask == labelled.labels.mask).all()
