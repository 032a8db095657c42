"""The Assets panel: the user's library as thumbnails, and the buttons that add to it."""

from typing import Any

from ..addon.blender.assets.selection import is_swapped
from ..addon.blender.ui import thumbnails
from ..addon.errors import InputError
from ..addon.scenes.assets.library import Library
from ..addon.scenes.assets.names import as_name
from ..operators import assets as operators
from ..operators.jobs import GENERATED
from ..operators.settings import library_at
from .base import SidebarPanel, greyed_button
from .text import paragraph

COLUMNS = 3
MOST_SHOWN = 15
THUMBNAIL_ROWS = 3.2


def library_button(layout: Any, operator: Any, settings: Any, icon: str) -> None:
    button = layout.operator(operator.bl_idname, icon=icon)
    button.directory, button.noun = settings.assets, settings.asset_noun


def draw_swap_advice(layout: Any, context: Any) -> None:
    """Offer a way on to a user who has put a mesh of their own on a generated object."""
    if is_swapped(context.view_layer.objects.active):
        advice = "This object has a mesh of your own, which the question cannot name. Make it an asset to count it."
        paragraph(layout, context, advice, "INFO")
        library_button(layout, operators.CountMesh, context.scene.scenetally, "ASSET_MANAGER")


def _draw_library(layout: Any, settings: Any, library: Library) -> None:
    assets = list(library.assets)
    if len(assets) > MOST_SHOWN:
        layout.prop(settings, "asset_search", text="", icon="VIEWZOOM")
        assets = [each for each in assets if any(as_name(settings.asset_search) in name for name in each.names)]
    grid = layout.grid_flow(row_major=True, columns=COLUMNS, even_columns=True)
    for asset in assets[:MOST_SHOWN]:
        cell = grid.column(align=True)
        cell.box().template_icon(thumbnails.asset_icon(asset), scale=THUMBNAIL_ROWS)
        is_chosen = settings.chosen_object_type in asset.names
        button = cell.operator(operators.ChooseAsset.bl_idname, text=asset.noun, translate=False, depress=is_chosen)
        button.name = asset.name
    if assets[MOST_SHOWN:]:
        layout.label(text=f"and {len(assets) - MOST_SHOWN:,} more")
    if library.environments:
        layout.label(text=f"Environment maps: {len(library.environments):,}", icon="WORLD")


class AssetsPanel(SidebarPanel):
    bl_idname = "SCENETALLY_PT_assets"
    bl_label = "Assets"
    bl_order = 4
    jobs = (GENERATED,)
    bl_options = {"DEFAULT_CLOSED"}

    def draw(self, context: Any) -> None:
        settings, layout = context.scene.scenetally, self.split_layout()
        row = layout.row(align=True)
        row.prop(settings, "assets", text="", placeholder="Library folder")
        if settings.assets:
            row.operator(operators.EditManifest.bl_idname, text="", icon="TEXT")
        layout.prop(settings, "asset_noun", placeholder="From its name")
        buttons = layout.column(align=True)
        library_button(buttons, operators.AddAssets, settings, "ADD")
        if settings.assets:
            button = buttons.operator(operators.ImportAssets.bl_idname, icon="IMPORT")
            button.library, button.noun = settings.assets, settings.asset_noun
        else:
            greyed_button(buttons, "Choose the library's folder first", operators.ImportAssets.bl_label, "IMPORT")
        try:
            _draw_library(layout, settings, library_at(settings.assets))
        except InputError as error:
            paragraph(layout, context, str(error), "ERROR")


CLASSES = (AssetsPanel,)
