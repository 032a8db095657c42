"""Describe Blender's bundled environment maps in addon/scenes/look/environments.json. It needs bpy."""

import json

import bpy
import numpy as np
from scenetally.addon.blender.convert.lights import bundled_map
from scenetally.addon.scenes.environment import summarize
from scenetally.addon.scenes.look.light import NUMBERS_FILE, WEATHER


def main() -> None:
    lines = []
    for name in WEATHER:
        image = bpy.data.images.load(str(bundled_map(name)))
        pixels = np.array(image.pixels).reshape(image.size[1], image.size[0], -1)[::-1]
        lines.append(f'"{name}": {json.dumps(summarize(name, pixels).numbers)}')
    NUMBERS_FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
