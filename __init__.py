"""Scene Tally: brick walls and counting scenes with exact labels.

Nothing is imported at module level, so that the package loads without bpy and under any name.
"""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

_API_NAMES = (
    "Curriculum",
    "InputError",
    "add_question",
    "compute_score",
    "easyr1_reward",
    "make_pair",
    "make_sample",
    "prompt_for",
    "reply_for",
    "score_reply",
    "trl_reward",
)
__all__ = ["register", "unregister", *_API_NAMES]


def __getattr__(name: str) -> Any:
    if name not in _API_NAMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".addon.api", __name__), name)


def register() -> None:
    """Add the operators, the sidebar and `blender --command scenetally` to Blender."""
    from . import registration

    registration.register()


def unregister() -> None:
    """Remove all that `register` added."""
    from . import registration

    registration.unregister()
