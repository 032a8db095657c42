"""The Scene panel's control for each option, made from the option's declaration.

A menu is stored by name in `chosen_NAME`. Text or a number is stored in `NAME`, and a number's checkbox in `use_NAME`.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from ..addon.blender.ui import thumbnails
from ..addon.tasks.options import (
    AUTO,
    OBJECT_TYPE,
    OPTIONS,
    CountOption,
    NameOption,
    NumberOption,
    Option,
    Options,
    WordsOption,
)
from ..addon.tasks.registry import option_names
from .choices import EnumItem, choice_items, number, title

# Blender does not copy the strings of a dynamic enum, so one list of each content is kept alive.
kept = lru_cache(maxsize=256)(lambda items: list(items))


def menu_property(key: str, name: str, description: str, items_of: Callable[..., list[EnumItem]]) -> Any:
    """Make a menu whose items follow other settings. While its choice is not on offer, it reads as the first item."""

    def get(settings: Any) -> int:
        items = items_of(settings, with_icons=False)
        return int(next((item for item in items if item[0] == getattr(settings, f"chosen_{key}")), items[0])[4])

    def choose(settings: Any, value: int) -> None:
        items = items_of(settings, with_icons=False)
        setattr(settings, f"chosen_{key}", next(item[0] for item in items if item[4] == value))

    def items(settings: Any, context: Any) -> Any:
        return kept(tuple(items_of(settings, with_icons=True)))

    return EnumProperty(name=name, description=description, items=items, get=get, set=choose, options=set())


def option_properties(option: Option[Any]) -> dict[str, Any]:
    """Make the properties behind an option's control, by name."""
    key, words = option.name, {"name": title(option.name), "description": option.help}
    if isinstance(option, NameOption):
        return {f"chosen_{key}": _property(StringProperty), key: _name_menu(option)}
    if isinstance(option, WordsOption):
        return {key: _property(StringProperty, **words)}
    if isinstance(option, CountOption):
        ends = {"min": option.limits[0], "max": option.limits[-1]} if option.limits else {"min": 0, "soft_max": 200}
        value = _property(IntProperty, **words, **ends, default=option.example)
    elif isinstance(option, NumberOption):
        value = _property(
            FloatProperty, **words, default=option.example, min=option.low, max=option.high, subtype="FACTOR"
        )
    else:
        return {}
    checkbox = _property(BoolProperty, name=f"Set {title(key)}", description="Choose the value yourself")
    return {f"use_{key}": checkbox, key: value}


def controls(settings: Any) -> list[Option[Any]]:
    """List the options of the chosen question that have a control."""
    names = option_names(settings.question, settings.library)
    return [OPTIONS[key] for key in names if key in settings.bl_rna.properties]


def option_words(settings: Any) -> list[str]:
    """Spell what the controls ask for as KEY=VALUE words."""
    words = []
    for option in controls(settings):
        value = getattr(settings, option.name)
        if isinstance(option, WordsOption):
            words += [f"{option.name}={','.join(value.replace(',', ' ').split())}"] * (
                value.strip(", ") not in ("", AUTO)
            )
        elif getattr(settings, f"use_{option.name}"):
            # Six digits, since Blender holds 0.6 as 0.60000002.
            words.append(f"{option.name}={value:.6g}" if isinstance(value, float) else f"{option.name}={value}")
    return words


def show_options(settings: Any, options: Options) -> list[str]:
    """Set the controls to a request's options. Give the names of those that no control can hold, such as ranges."""
    params = options.params()
    for option in controls(settings):
        key, value = option.name, params.get(option.name)
        if isinstance(option, NameOption):
            fits = value is not None and "," not in value
            setattr(settings, f"chosen_{key}", value if fits else AUTO)
        elif isinstance(option, WordsOption):
            fits = value is not None
            setattr(settings, key, value or "")
        else:
            fits = isinstance(value, int | float) and float(f"{value:.6g}") == value
            setattr(settings, f"use_{key}", fits)
            if fits:
                setattr(settings, key, value)
        if fits:
            del params[key]
    return list(params)


def _name_menu(option: NameOption) -> Any:
    def items_of(settings: Any, with_icons: bool) -> list[EnumItem]:
        question = settings.question
        items = choice_items([question], option.name)
        assets = settings.library.assets if option is OBJECT_TYPE else ()
        shown = {name: asset for asset in reversed(assets) for name in asset.names}
        if shown:
            own = (name for name in settings.choices(option.name) if name in shown)
            items[1:] = [
                *((name, title(name), "From the library", "NONE", number(name)) for name in own),
                *(item for item in items[1:] if item[0] not in shown),
            ]
        if not (with_icons and option.thumbnails) or len(items) == 1:
            return items

        def icon(name: str) -> int:
            if asset := shown.get(items[1][0] if name == AUTO else name):
                return thumbnails.asset_icon(asset)
            return thumbnails.icon(question.family.name, option.name, name)

        return [(*item[:3], icon(item[0]) or "NONE", item[4]) for item in items]

    return menu_property(option.name, title(option.name), option.help, items_of)


def _property(kind: Any, **more: Any) -> Any:
    """Make a property that cannot be animated."""
    return kind(options=set(), **more)
