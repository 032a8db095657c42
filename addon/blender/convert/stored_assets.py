"""Keep a scene's assets in its .blend file, so that it can be checked and relabelled on any machine."""

import base64
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...geometry.surface.material import Material
from ...scenes.assets.asset import NEUTRAL, Asset
from ...scenes.assets.library import COPY_FOLDER, NO_ASSETS, Library, MissingFile, read_file
from ...scenes.assets.manifest import MANIFEST_FILE
from ...scenes.scene import Item, Scene

# Custom properties. On a scene: the manifest and the models of the assets in it, and the folder that has the others.
LIBRARY_KEY = "scenetally_library"
FOLDER_KEY = "scenetally_library_folder"
# On an object's mesh: the name of its asset.
ASSET_KEY = "scenetally_asset"
# How far a texture's mean may move, in steps of 255, before it counts as repainted.
SAME_TEXTURE = 8


def store_library(scene: Scene, target: Any) -> None:
    for key in (LIBRARY_KEY, FOLDER_KEY):
        target.pop(key, None)
    if library := scene.library:
        codes = sorted({library.by_name[obj.asset].entry.model for obj in scene.countable if obj.asset})
        models = {code: base64.b64encode(library.read(code)).decode() for code in codes}
        target[LIBRARY_KEY] = {"manifest": library.manifest, "models": models}


def shows_assets(scene: Any) -> bool:
    return LIBRARY_KEY in scene and bool(scene[LIBRARY_KEY]["models"])


def stored_library(scene: Any) -> Library:
    """Give the library that a scene was made with. Models that are not in the scene are looked for in its folder."""
    if LIBRARY_KEY not in scene:
        return NO_ASSETS
    stored = scene[LIBRARY_KEY].to_dict()
    # A dataset's .blend files lie two folders below it.
    folders = scene.get(FOLDER_KEY), bpy.data.filepath and bpy.path.abspath(f"//../../{COPY_FOLDER}")
    return _library(stored["manifest"], tuple(stored["models"].items()), tuple(filter(None, folders)))


@lru_cache(maxsize=2)
def _library(manifest: str, models: tuple[tuple[str, str], ...], folders: tuple[str, ...]) -> Library:
    def read(code: str) -> bytes:
        if text := dict(models).get(code):
            return base64.b64decode(text)
        for folder in folders:
            with suppress(MissingFile):
                return read_file(Path(folder), code)
        raise MissingFile("The library of assets that this scene was made with is not at hand.")

    return Library.parse(manifest, f"The scene's copy of {MANIFEST_FILE}", read)


def as_asset(item: Item, name: str, library: Library) -> Item:
    """Give an item that was read from Blender its asset, and the tint that says which colour it now has."""
    with suppress(MissingFile):
        if asset := library.by_name.get(name):
            return replace(item, asset=name, tint=_tint(item, asset))
    return replace(item, reshaped=True)


def _tint(item: Item, asset: Asset) -> str:
    worn, own = item.mesh.materials, asset.mesh.materials
    if len(worn) >= len(own) and all(map(_same, worn, own)):
        return asset.tint
    slot = asset.measures.paint_slot
    main = [worn[slot]] if slot is not None and slot < len(worn) else [worn[at] for at in np.unique(item.mesh.slots)]
    is_plain = len(set(main)) == 1 and not main[0].texture and (slot is not None or item.mesh.colors is None)
    return main[0].color or NEUTRAL if is_plain else NEUTRAL


def _same(worn: Material, own: Material) -> bool:
    if worn.texture and own.texture:
        now, before = (each.pixels[..., :3].mean(axis=(0, 1)) for each in (worn.texture, own.texture))
        return worn.color == own.color and bool(np.allclose(now, before, atol=SAME_TEXTURE))
    return worn.color == own.color and worn.texture is own.texture
