"""Which of a library's assets a question can use, and which of them a request needs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..scenes.assets.asset import Asset
from ..scenes.assets.library import Library, by_noun
from ..scenes.objects import OBJECT_TYPES
from ..scenes.palette import COLOR_LOOK_ALIKES, COLORS
from ..scenes.scene import Scene
from .options import LOOK, OBJECT_TYPE, ONLY, VARIANT, WITHOUT, Options

if TYPE_CHECKING:
    from .question import Operands, Plan, Question, SceneRequest

# The operands that may name a type.
TYPE_OPERANDS = ("type", "first", "second")
NO_SINGLE_COLOR = "has no single named colour, and no plain material that could be painted"
# How often each noun is tried with other assets beside it, before a request is refused as too large.
DRAWS = 16


class DoesNotFit(InputError):
    """These assets would be too small to read in the image. Others of the library might not be."""


@dataclass(frozen=True, eq=False)
class AssetUse:
    """How a question uses assets. The functions get the question's own options, with the library as `assets`."""

    # Finishes the sentence "The asset NAME …" if the question cannot be about it.
    obstacle: Callable[[Asset, Options], str | None] = lambda asset, options: None
    # Gives the other assets that may appear in scenes about these.
    company: Callable[[Sequence[Asset], Options], Iterable[Asset]] = lambda subjects, options: ()


def subjects_of(question: "Question", options: Options) -> tuple[Asset, ...]:
    """List the assets that a question may be about: those that suit it, and are asked for if any type is."""
    return _cast(question, options.assets, tuple(options.values.items()))[0] if options.assets else ()


def narrowed(question: "Question", options: Options) -> Options:
    """Keep only the assets and maps that the question's scenes can show, so that no others can change a seed."""
    return replace(options, assets=_cast(question, options.assets, tuple(options.values.items()))[1])


@lru_cache(maxsize=128)
def _cast(
    question: "Question", library: Library, values: tuple[tuple[str, Any], ...]
) -> tuple[tuple[Asset, ...], Library]:
    use, options = question.assets, Options(dict(values), library)
    options = replace(options, assets=library.only(in_vocabulary(question, options)))
    named = set(options.get(OBJECT_TYPE) or library.names)
    asked = (asset for asset in options.assets.assets if named.intersection(asset.names))
    subjects = tuple(asset for asset in asked if use and not use.obstacle(asset, options))
    company = use.company(subjects, options) if use and subjects else ()
    is_lit_by_maps = any(look != LOOK.default for look in options.get(LOOK) or ())
    words = library.names.intersection((*(options.get(ONLY) or ()), *(options.get(WITHOUT) or ())))
    return subjects, library.only([*subjects, *company], environments=is_lit_by_maps, names=words)


def in_vocabulary(question: "Question", options: Options) -> list[Asset]:
    """List the assets that `only` and `without` allow, by their names, their nouns and their own colours."""
    library, only, without = options.assets, set(options.get(ONLY) or ()), set(options.get(WITHOUT) or ())
    types = only & (library.names | set(OBJECT_TYPES).difference(question.choices.get(VARIANT.name, ())))
    barred = without | (set(COLORS) - only if only & set(COLORS) else set())
    return [
        asset
        for asset in library.assets
        if (not types or types.intersection(asset.names)) and barred.isdisjoint((*asset.names, asset.color))
    ]


def populated(question: "Question", request: "SceneRequest") -> tuple["Plan", "Operands"]:
    """Draw the noun or the built-in type that a scene is about, and plan it. Assets that do not fit are drawn again.

    The plan gets the noun's assets, if it is one, and options that name only built-in types.
    """
    assert question.populate
    options = request.options
    if not (nouns := list(by_noun(subjects_of(question, options)).values())):
        return question.populate(request)
    built_in = tuple(name for name in options.get(OBJECT_TYPE) or () if name not in options.assets.names)
    request = replace(request, options=options.changed(OBJECT_TYPE, built_in or None))
    subjects = request.rng.stream("subjects").shuffled([*nouns, *[[]] * len(built_in)])
    # A noun that was asked for by name must not be passed over in silence.
    *earlier, last = (subjects[:1] if options.get(OBJECT_TYPE) else subjects) * DRAWS
    for draw, assets in enumerate(earlier):
        with suppress(DoesNotFit):
            return question.populate(replace(request, assets=assets, rng=request.rng.stream("draw", draw)))
    return question.populate(replace(request, assets=last))


def colors_of(assets: Iterable[Asset]) -> list[str]:
    return list(dict.fromkeys(color for asset in assets for color in asset.colors))


def lacks_second_color(asset: Asset, siblings: Iterable[Asset]) -> str | None:
    """Say why an asset cannot be counted by colour among others of its noun, if it cannot."""
    if not asset.colors:
        return NO_SINGLE_COLOR
    own = asset.colors[0]
    alike = {own}.union(*(group for group in COLOR_LOOK_ALIKES if own in group))
    if set(colors_of(siblings)) - alike:
        return None
    return f"is not repainted from its own {own}, and no other {asset.noun} has a clearly different colour"


def look_alike_pairs(scene: Scene, operands: Mapping[str, Any]) -> list[list[str]]:
    """Pair each type in a scene of assets with each other type that the question names and that it resembles."""
    library = scene.library
    present = sorted({obj.type for obj in scene.countable})
    named = [operands[key] for key in TYPE_OPERANDS if key in operands]
    return [[own, other] for own in present for other in named if own != other and library.alike(own, other)]
