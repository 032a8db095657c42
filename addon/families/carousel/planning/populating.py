"""From a question's loads to its plan: the type that it is about, its distractors, and its variant."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from ....scenes.palette import COLORS
from ....tasks.options import DISTRACTORS, OBJECT_TYPE, OCCLUSION, VARIANT, TooLittle
from ....tasks.question import Operands, Plan, SceneRequest
from ....tasks.rules import looks_like
from ..belt import BELT_KEYS, other_belt
from ..natural.plan import NaturalPlan
from ..sampler import CAPACITY, CarouselPlan, PlannedObject
from ..variants import CAROUSEL_VARIANTS
from . import asset_plans
from .crowding import CrowdedPlan
from .kinds import colors_of, main_types, other_types
from .look_alikes import LOOK_ALIKE
from .plans import Loads

# The variants that a seed draws from by default. Changing them changes every carousel task's version.
DEFAULT_VARIANTS = ("airport_carousel", "inspection_carousel", "warehouse_carousel")
# The share of the distractors that ride the belt asked about.
ON_OWN_BELT = 0.7
# By how many degrees the camera would sink for an occlusion of 1.
LOWERING = 30


def populate(
    load: Callable[[SceneRequest], Loads], valid: Sequence[str], request: SceneRequest
) -> tuple[Plan, Operands]:
    """Plan a scene with the loads that `load` gives. `valid` are the types that the question can be about."""
    refusal = request.options.too_little("a type of object")
    for narrowed, name, look_alike in _subjects(request, valid):
        try:
            loads = load(narrowed)
        except TooLittle as error:
            refusal = error
        else:
            loads = _with_distractors(loads, name, look_alike, request) if look_alike else loads
            return _plan(request, loads), loads.operands
    raise refusal


def _subjects(request: SceneRequest, valid: Sequence[str]) -> Iterator[tuple[SceneRequest, str, str]]:
    """Yield the request narrowed to each type that it could be about, that type, and its look-alike if any.

    A vocabulary may leave too little beside one type, and enough beside another.
    """
    options, rng = request.options, request.rng.stream("subject")
    has_distractors = any(options.get(DISTRACTORS) or ())
    if not (has_distractors or options.barred):
        yield request, "", ""
        return
    names = [request.assets[0].noun] if request.assets else rng.shuffled(main_types(request, valid))
    partners = [name for name in options.allowed(OBJECT_TYPE.name, LOOK_ALIKE, valid) if colors_of(request, name)]
    if has_distractors and not request.assets and OBJECT_TYPE.name not in options.values:
        names = [*rng.shuffled(name for name in partners if LOOK_ALIKE[name] in partners), *names]
    for name in names:
        own = options if request.assets else options.changed(OBJECT_TYPE, (name,))
        if not has_distractors:
            yield replace(request, options=own), name, ""
            continue
        # A type that has no look-alike gets any other in its place.
        alike = [each for each in partners if LOOK_ALIKE[each] == name and not request.assets]
        usual = asset_plans.filler_types(options, colored=True) if request.assets else other_types(request, valid)
        others = (each for each in usual if each not in options.assets.names)
        unlike = [each for each in others if not (looks_like("type", name, each) or options.assets.alike(name, each))]
        for look_alike in alike or rng.shuffled(unlike):
            yield replace(request, options=own.barring(OBJECT_TYPE.name, look_alike)), name, look_alike


def _with_distractors(loads: Loads, name: str, look_alike: str, request: SceneRequest) -> Loads:
    """Add the look-alikes, in the colours that the scene has, and name the type that counts."""
    rng, operands = request.rng.stream("distractors"), request.case.operands | loads.operands
    present = [planned for load in loads.objects.values() for planned in load]
    allowed = colors_of(request, look_alike)
    colors = [planned.color for planned in present if planned.color in allowed] or allowed
    own = operands.get("belt") or operands.get("source")
    objects = {key: [*load] for key, load in loads.objects.items()}
    number = rng.choice(request.options.get(DISTRACTORS) or [0])
    for place in range(number):
        # The first would count but for its type, so that the type always matters.
        is_own = not place or "source" in operands or rng.chance(ON_OWN_BELT)
        color = operands["color"] if not place and operands.get("color") in allowed else rng.choice(colors)
        belt = rng.choice(BELT_KEYS) if not own else own if is_own else other_belt(own)
        objects[belt].append(PlannedObject(look_alike, color))
    return replace(loads, objects=objects, operands={**loads.operands, "type": name, "look_alike": look_alike})


def _plan(request: SceneRequest, loads: Loads) -> Plan:
    if not (variants := request.options.pool(VARIANT, CAROUSEL_VARIANTS, DEFAULT_VARIANTS)):
        raise request.options.too_little("a variant of the carousel")
    objects = {
        key: loads.objects[key] if loads.is_ordered else request.rng.shuffled(loads.objects[key]) for key in BELT_KEYS
    }
    variant = CAROUSEL_VARIANTS[request.rng.stream("variant").choice(variants)]
    lowered = LOWERING * (request.options.get(OCCLUSION) or 0)
    plan = CarouselPlan(variant, objects, lowered=lowered)
    if request.look:
        names_a_color = any(str(operand) in COLORS for operand in loads.operands.values())
        plan = NaturalPlan(variant, objects, request.look, own_colors=not names_a_color, lowered=lowered)
    counted = request.case.operands.get("belt") or request.case.operands.get("destination")
    most = {key: len(objects[key]) + loads.spare * (key == counted) for key in BELT_KEYS}
    fits_one_row = all(most[key] <= CAPACITY[key] for key in BELT_KEYS)
    return plan if fits_one_row or loads.is_ordered else CrowdedPlan(plan, most)
