"""What the gallery and the report share in putting a page together."""

import json
from pathlib import Path
from typing import Any

# The styles and scripts of both.
SHARED = Path(__file__).with_name("shared")


def joined(*paths: Path) -> str:
    return "".join(path.read_text(encoding="utf-8") for path in paths)


def viewer(switch: str, under_picture: str, over_facts: str = "") -> str:
    """Give the larger view's dialog, with the name of its switch and a page's own elements."""
    dialog = joined(SHARED / "viewer.html").replace("/* SWITCH */", switch)
    return dialog.replace("/* UNDER PICTURE */", under_picture).replace("/* OVER FACTS */", over_facts)


def script_value(value: Any) -> str:
    """Spell a value as ASCII with no `<`, so that no text can end the script element or open a comment in it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")
