"""What to put in a pile so that a question has the wanted answer, and which requests to refuse at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from ...errors import InputError
from ...geometry.surface.material import hex_color, linear_rgb
from ...scenes.nouns import counted
from ...scenes.objects import LOOSE_TYPES
from ...scenes.palette import COLORS, color_name
from ...scenes.random_stream import RandomStream
from ...tasks.assets import DoesNotFit
from ...tasks.options import (
    COLOR,
    DEFAULT_SIZES,
    DISTRACTORS,
    MIN_VISIBLE,
    OBJECT_TYPE,
    OCCLUSION,
    SIZE,
    VARIANT,
    Options,
)
from ...tasks.question import Operands, SceneRequest, span
from ...tasks.rules import enough_distinct
from . import pools
from .drop.heap import TOLERANCE, Aim, Load
from .drop.solid import Solid, solid_of
from .features import feature_of
from .natural.dressing import natural_variant
from .sampler import PilePlan, PlannedObject
from .sizing import Demand, usual_occlusion
from .variants import PILE_VARIANTS

USUAL_MIN_VISIBLE = 0.4
LOWEST_CAMERA = 38
# Objects of one colour differ by these factors of brightness, as real ones do. It helps to tell neighbours apart.
SHADES = (0.66, 0.8, 1, 1.15)
NAMED_SHADES = (0.82, 1)
MIXED_COLORS = 0.35


@dataclass(frozen=True)
class Group:
    """Some objects of a pile that play one role."""

    number: int
    # Every number that the request could have given.
    numbers: Sequence[int]
    counted: bool
    # Their type, given the type that the question names.
    type_of: Callable[[str], str] = str

    @classmethod
    def drawn(
        cls, numbers: Sequence[int], rng: RandomStream, type_of: Callable[[str], str], counted: bool = False
    ) -> "Group":
        return cls(rng.choice(numbers), numbers, counted, type_of)


def solid_named(name: str) -> Solid:
    shape = LOOSE_TYPES[name].loose
    assert shape
    return solid_of(shape)


def one_type(request: SceneRequest) -> tuple[PilePlan, Operands]:
    if any(request.options.get(DISTRACTORS) or ()):
        return among_look_alikes(request)
    groups = [Group(request.answer, request.answers, True)]
    name = _type(request, groups, list(LOOSE_TYPES), pools.USUAL_TYPES, decisive=False)
    return _plan(request, name, groups, _natural_tints(name, request.answer, request.rng), decisive=False), {
        "type": name
    }


def among_look_alikes(request: SceneRequest) -> tuple[PilePlan, Operands]:
    others = Group.drawn(distractors(request), request.rng, pools.look_alike_of)
    groups = [Group(request.answer, request.answers, True), others]
    name = _type(request, groups, list(pools.LOOK_ALIKE_SET), pools.USUAL_LOOK_ALIKES, decisive=True)
    tints = _natural_tints(name, request.answer + others.number, request.rng)
    return _plan(request, name, groups, tints, decisive=True), {"type": name, "look_alike": pools.look_alike_of(name)}


def among_colors(request: SceneRequest) -> tuple[PilePlan, Operands]:
    rng = request.rng
    others = Group.drawn(distractors(request), rng, str)
    groups = [Group(request.answer, request.answers, True), others]
    name = _type(request, groups, pools.COLORED_TYPES, pools.USUAL_COLORED, decisive=False)
    color, *decoys = enough_distinct(
        request, "color", request.options.allowed(COLOR, LOOSE_TYPES[name].colors), rng.integer(3, 5), 2
    )
    colors = [color] * request.answer + rng.covering(decoys, others.number)
    tints = [_shaded(COLORS[each], rng.choice(NAMED_SHADES)) for each in colors]
    return _plan(request, name, groups, tints, decisive=False), {"type": name, "color": color}


def compared_groups(request: SceneRequest) -> list[Group]:
    """Draw how many there are of the commoner type, of the rarer one, and of a third."""
    rng, answers = request.rng, request.answers
    fewer = Group.drawn(
        span(3, max(min(12, 2 * request.largest(10, 1) + 2), 2 * answers[-1] - 8)),
        rng,
        pools.look_alike_of,
        counted=True,
    )
    more = Group(
        fewer.number + request.answer, span(fewer.numbers[0] + answers[0], fewer.numbers[-1] + answers[-1]), True
    )
    others = Group.drawn(request.options.get(DISTRACTORS) or span(2, max(6, answers[-1] // 2)), rng, pools.bystander_of)
    return [more, fewer, others]


def compared(request: SceneRequest) -> tuple[PilePlan, Operands]:
    rng, groups = request.rng, compared_groups(request)
    more, fewer, others = groups
    name = _type(request, groups, list(pools.LOOK_ALIKE_SET), pools.USUAL_LOOK_ALIKES, decisive=True)
    tints = _natural_tints(name, more.number + fewer.number, rng)
    tints += _natural_tints(pools.bystander_of(name), others.number, rng)
    return _plan(request, name, groups, tints, decisive=True), {"first": name, "second": pools.look_alike_of(name)}


def distractors(request: SceneRequest) -> Sequence[int]:
    """By default there are about as many as count, whatever the answer is."""
    return request.options.get(DISTRACTORS) or span(max(2, request.answers[0] // 2), max(6, request.answers[-1]))


def _natural_tints(name: str, number: int, rng: RandomStream) -> list[str]:
    colors = LOOSE_TYPES[name].natural_colors
    colors = colors if rng.chance(MIXED_COLORS) else (rng.choice(colors),)
    tints = (_shaded(color, shade) for color in colors for shade in SHADES)
    return rng.choices([tint for tint in tints if not color_name(tint)], number)


@cache
def _shaded(color: str, shade: float) -> str:
    return hex_color(linear_rgb(color) * shade)


def _min_visible(request: SceneRequest, name: str) -> float:
    asked = request.options.get(MIN_VISIBLE)
    return pools.INTRICATE.get(name, USUAL_MIN_VISIBLE) if asked is None else asked


def _aim(request: SceneRequest, name: str, objects: int, decisive: bool) -> Aim:
    min_visible = _min_visible(request, name)
    asked = request.options.get(OCCLUSION)
    if asked is None:
        return Aim(
            min(usual_occlusion(objects), _reach(request, name, objects, decisive) + 0.01), min_visible, strict=False
        )
    return Aim(asked, min_visible, strict=True)


def _reach(request: SceneRequest, name: str, objects: int, decisive: bool) -> float:
    """The highest occlusion that a pile can be brought to. The last object to fall is hidden by none."""
    spare = 1 - _min_visible(request, name)
    reach = min(pools.reach_of(name, decisive), pools.reach_of(name, False) * spare / (1 - USUAL_MIN_VISIBLE))
    return reach * min(1.05 * max(objects - 1, 0) / max(objects, 1), 1)


def _demand(request: SceneRequest, name: str, groups: Sequence[Group], decisive: bool) -> Demand:
    return demand_of(request, name, groups, [solid_named(group.type_of(name)) for group in groups], decisive)


def demand_of(
    request: SceneRequest, name: str, groups: Sequence[Group], solids: Sequence[Solid], decisive: bool
) -> Demand:
    fewest, most = (sum(group.numbers[end] for group in groups) for end in (0, -1))
    return Demand(solids, fewest, most, _aim(request, name, most, decisive).occlusion)


def _type(
    request: SceneRequest, groups: Sequence[Group], valid: Sequence[str], usual: Sequence[str], decisive: bool
) -> str:
    """Draw the type that the question names, from those that can meet the request.

    Every type that was asked for by name must be able to. So whether a request is refused does not depend on the seed.
    """
    options = request.options
    named = options.get(OBJECT_TYPE) or ()
    if without := [name for name in named if name not in valid]:
        raise InputError(
            f"object_type={without[0]} has no look-alike. Leave distractors out, or choose from: {', '.join(valid)}."
        )
    pool = named or options.unless_narrowed(OBJECT_TYPE.name, usual) or valid
    allowed = [name for name in pool if all(options.allowed(OBJECT_TYPE.name, [each.type_of(name)]) for each in groups)]
    if not allowed or (named and len(allowed) < len(named)):
        others = (
            "a loose type",
            "both types of a set of look-alikes",
            "two look-alikes and the third type beside them",
        )
        raise options.too_little(others[len(groups) - 1] if decisive else others[0])
    variants = variants_of(options)
    names = named or [name for name in allowed if any(pools.suits(each, name) for each in variants)] or allowed
    names = _within_reach(request, names, sum(group.numbers[0] for group in groups), decisive)

    def fits(name: str) -> bool:
        return _demand(request, name, groups, decisive).fits(_smallest_size(request))

    chosen = next(filter(fits, request.rng.shuffled(names)), None)
    too_large = next((name for name in named if not fits(name)), None)
    if chosen and not too_large:
        return chosen
    raise _too_large(request, groups, too_large)


def variants_of(options: Options) -> list[str]:
    if not (variants := options.pool(VARIANT, PILE_VARIANTS, pools.USUAL_VARIANTS)):
        raise options.too_little("a variant of the pile")
    return variants


def refuse_unless_possible(
    request: SceneRequest, name: str, noun: str, groups: Sequence[Group], demand: Demand
) -> None:
    """Refuse a pile of assets that cannot have the occlusion asked for, or does not fit in the image."""
    _within_reach(request, [name], demand.fewest, decisive=False)
    if not demand.fits(_smallest_size(request)):
        raise DoesNotFit(*_too_large(request, groups, noun).args)


def _smallest_size(request: SceneRequest) -> tuple[int, int]:
    return request.options.get(SIZE) or min(DEFAULT_SIZES, key=lambda size: size[0] * size[1])


def _too_large(request: SceneRequest, groups: Sequence[Group], too_large: str | None) -> InputError:
    options, size = request.options, _smallest_size(request)
    plural = options.assets.plural
    remedies = ["Raise size", "lower count", *["lower distractors"] * bool(options.get(DISTRACTORS))]
    remedies += ["raise occlusion"] * (options.values.get(OCCLUSION.name, 1) < 0.25)
    remedies += ["lower min_visible"] * (options.values.get(MIN_VISIBLE.name, 0) > 0.6)
    remedies += ["choose another object_type"] * bool(too_large)
    return InputError(
        f"A pile of {sum(group.numbers[-1] for group in groups)} {plural(too_large or 'object')} does not fit in "
        f"{size[0]}x{size[1]} pixels at a size that can be read. {', or '.join(remedies)}."
    )


def _within_reach(request: SceneRequest, names: Sequence[str], fewest: int, decisive: bool) -> list[str]:
    """The types whose smallest pile can have the occlusion that was asked for."""
    options, asked = request.options, request.options.get(OCCLUSION) or 0
    limits = {name: round(_reach(request, name, fewest, decisive) + TOLERANCE, 6) for name in names}
    named = options.get(OBJECT_TYPE)
    deciding = (min if named else max)(names, key=limits.__getitem__)
    if asked > limits[deciding]:
        remedies = [
            f"Lower occlusion to {int(100 * limits[deciding] + 1e-6) / 100:g}",
            *["raise count"] * (fewest < 21),
        ]
        remedies += ["lower min_visible"] * (options.values.get(MIN_VISIBLE.name, 0) > USUAL_MIN_VISIBLE)
        remedies += ["choose another object_type"] * bool(named and fewest > 1)
        pile = f"{fewest} {counted(fewest, deciding if named else 'object')}{' with look-alikes' * decisive}"
        raise InputError(f"occlusion={asked:g} is out of reach for a pile of {pile}. {', or '.join(remedies)}.")
    return [name for name in names if asked <= limits[name]]


def _plan(request: SceneRequest, name: str, groups: Sequence[Group], tints: Sequence[str], decisive: bool) -> PilePlan:
    objects: list[PlannedObject] = []
    for group in groups:
        own = group.type_of(name)
        feature = feature_of(own, decisive and own in pools.LOOK_ALIKE_SET[name].types)
        load = Load(solid_named(own), solid_of(feature) if feature else None, group.counted)
        objects += [PlannedObject(own, tint, load) for tint in tints[len(objects) : len(objects) + group.number]]
    return plan_of(request, name, groups, objects, _demand(request, name, groups, decisive), decisive)


def plan_of(
    request: SceneRequest,
    name: str,
    groups: Sequence[Group],
    objects: Sequence[PlannedObject],
    demand: Demand,
    decisive: bool,
) -> PilePlan:
    """Choose the place and the scale for these objects."""
    variants = variants_of(request.options)
    variant = request.rng.choice([each for each in variants if pools.suits(each, name)] or variants)
    scarcity = max(groups[0].numbers[-1], 1) / max(groups[0].number, 1) if len(groups) > 1 else 1
    scale = demand.scale(len(objects), request.size, request.rng, scarcity)
    return PilePlan(
        natural_variant(PILE_VARIANTS[variant]) if request.look else PILE_VARIANTS[variant],
        objects,
        _aim(request, name, len(objects), decisive),
        demand.farther(scale) if request.look else scale,
        pools.LOOK_ALIKE_SET[name].elevations if decisive else (LOWEST_CAMERA, 90),
        can_be_enlarged=name in pools.HARDWARE,
        look=request.look,
    )
