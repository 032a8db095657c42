"""How each engine treats a surface."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

from ...convert.evaluated import Part
from ...render.image import temporarily
from .optics import Optics, optics_of

# A counted object shows, however faintly, unless it is more transparent than this.
INVISIBLE = 0.95
# Shaded surfaces have holes or displacement that only a render can tell. A culled one shows only its front.
Treatment = Literal["solid", "culled", "clear", "shaded"]


@dataclass(frozen=True)
class Rules:
    """`engine` is None while no engine is chosen: the scene is then taken as Cycles shows it, with EEVEE's culling
    if that is its render engine."""

    scene: Any
    engine: str | None
    _optics: dict[Any, Optics] = field(default_factory=dict)

    @property
    def target(self) -> str:
        """Whose material output applies."""
        as_in_the_file = self.engine in (None, "draft") and "EEVEE" in self.scene.render.engine
        return "EEVEE" if self.engine == "eevee" or as_in_the_file else "CYCLES"

    @property
    def runs_shaders(self) -> bool:
        return self.engine not in ("draft", "workbench")

    def optics(self, material: Any) -> Optics:
        if material not in self._optics:
            self._optics[material] = optics_of(material, self.target)
        return self._optics[material]

    def sees_through_glass(self, material: Any) -> bool:
        """Without ray tracing, EEVEE's glass shows the world in place of the objects behind it."""
        return self.engine != "eevee" or bool(
            material
            and material.use_raytrace_refraction
            and material.surface_render_method == "DITHERED"
            and self.scene.eevee.use_raytracing
        )

    def clearness(self, material: Any) -> float:
        shares = self.optics(material).shares
        return shares.clear if self.sees_through_glass(material) else shares.transparent

    def is_culled(self, material: Any) -> bool:
        return self.target == "EEVEE" and bool(material and material.use_backface_culling)

    def is_shaded(self, material: Any) -> bool:
        clearness = self.clearness(material)
        return self.runs_shaders and (math.isnan(clearness) or (self.optics(material).displaces and clearness < 1))

    def treatment(self, material: Any, *, counted: bool) -> Treatment:
        if self.is_shaded(material):
            return "shaded"
        if self.optics(material).shares.transparent > INVISIBLE if counted else self.clearness(material) >= 0.5:
            return "clear"
        return "culled" if self.is_culled(material) else "solid"

    def is_blank(self, part: Part) -> bool:
        """Whether a part hides what is behind it without showing itself."""
        holdout = part.holdout or all(self.optics(each).shares.holdout >= 0.5 for each in part.materials)
        return self.runs_shaders and (holdout or (part.shadow_catcher and self.engine != "eevee"))


@contextmanager
def own_materials_for(scene: Any, engine: str | None) -> Iterator[None]:
    """Switch off the view layers' material overrides for the engines that ignore them in some version of Blender."""
    with ExitStack() as undo:
        for layer in scene.view_layers if engine in ("eevee", "workbench") else ():
            undo.enter_context(temporarily(layer, {"material_override": None}))
        yield
