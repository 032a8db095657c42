"""What a material does to the light behind it, as far as its nodes tell without a render. NaN means that it varies."""

import math
import operator
from dataclasses import dataclass
from typing import Any, NamedTuple

import bpy
import numpy as np

from ...convert.nodes import link_into

# Glass that is rougher than this is frosted, and metal that is rougher shows no image.
CLEAR_ROUGHNESS, MIRROR_ROUGHNESS = 0.15, 0.1
# Glass that is darker than this shows nothing behind it, and a polished surface shows little but its reflection.
DARK = 0.05
# What shows only from the side, or only adds a glow, is taken to cover this share: it is there, but hides nothing.
SIDE_ON = 0.15
GLASS_SHADERS = ("BSDF_GLASS", "BSDF_REFRACTION")
FOLDED = {"ADD": operator.add, "SUBTRACT": operator.sub, "MULTIPLY": operator.mul, "MAXIMUM": max, "MINIMUM": min}
# The group nodes that a socket lies in, from the outermost.
Groups = tuple[Any, ...]


class Shares(NamedTuple):
    """The shares of a shader that are of each kind. The rest is opaque."""

    transparent: float = 0
    glass: float = 0
    frosted: float = 0
    mirror: float = 0
    holdout: float = 0
    # Not a share: the index of refraction of its glass, or 0 if it has none.
    ior: float = 0

    @property
    def clear(self) -> float:
        return self.transparent + self.glass


@dataclass(frozen=True)
class Optics:
    shares: Shares = Shares()  # noqa: RUF009
    displaces: bool = False
    # The density of the volume inside it.
    density: float = 0


def optics_of(material: Any, target: str) -> Optics:
    """Read a material as CYCLES or EEVEE does."""
    output = output_of(material, target)
    if output is None:
        return Optics()
    surface, volume, displacement = (output.inputs[name] for name in ("Surface", "Volume", "Displacement"))
    shares = shares_of(surface) if link_into(surface) or not link_into(volume) else Shares(transparent=1)
    moves = getattr(material, "displacement_method", "BUMP") != "BUMP" and link_into(displacement) is not None
    return Optics(shares, moves, _density(volume, ()))


def output_of(owner: Any, target: str) -> Any:
    """The output node of a material or a world, or None."""
    uses_nodes = owner and owner.node_tree and (bpy.app.version >= (5, 0) or owner.use_nodes)
    return owner.node_tree.get_output_node(target) if uses_nodes else None


def follow(socket: Any, groups: Groups) -> tuple[Any, Any, Groups]:
    """Follow an input past reroutes, muted nodes and the borders of groups.

    Return the output that feeds it or None, the last input on the way, and the groups that those lie in.
    """
    link = next((each for each in socket.links if not each.is_muted), None)
    if link is None:
        return None, socket, groups
    node, source = link.from_node, link.from_socket
    if node.mute or node.type == "REROUTE":
        inputs = [each.from_socket for each in node.internal_links if each.to_socket == source]
        inputs = inputs or (node.inputs[:] if node.type == "REROUTE" else [])
    elif node.type == "GROUP":
        ends = [each for each in node.node_tree.nodes if each.type == "GROUP_OUTPUT"] if node.node_tree else []
        inputs = [each for end in ends if end.is_active_output for each in _like(end.inputs, source)]
        groups = (*groups, node) if inputs else groups
    elif node.type == "GROUP_INPUT" and groups:
        inputs, groups = _like(groups[-1].inputs, source), groups[:-1]
    else:
        return source, socket, groups
    return follow(inputs[0], groups) if inputs else (None, socket, groups)


def _like(sockets: Any, other: Any) -> list[Any]:
    return [each for each in sockets if each.identifier == other.identifier]


def number_at(socket: Any, groups: Groups) -> float:
    """The value of an input for a camera ray, or a colour's mean."""
    source, socket, groups = follow(socket, groups)
    node = source.node if source else None
    if node is None or node.type in ("VALUE", "RGB"):
        value: Any = getattr(source or socket, "default_value", 0)
        return float(np.mean(value[:3]) if hasattr(value, "__len__") else value)
    if node.type == "LIGHT_PATH" and source.name.startswith("Is "):
        return float(source.name == "Is Camera Ray")
    if node.type in ("FRESNEL", "LAYER_WEIGHT"):
        return SIDE_ON
    if node.type == "VALTORGB" and not math.isnan(place := number_at(node.inputs[0], groups)):
        color = node.color_ramp.evaluate(place)
        return float(color[3] if source.name == "Alpha" else np.mean(color[:3]))
    if node.type == "MATH" and node.operation in FOLDED:
        one, other = (number_at(each, groups) for each in node.inputs[:2])
        value = math.nan if math.isnan(one + other) else FOLDED[node.operation](one, other)  # type: ignore[operator]
        return _clipped(value) if node.use_clamp else float(value)
    return math.nan


def shares_of(socket: Any, groups: Groups = ()) -> Shares:
    source, _, groups = follow(socket, groups)
    if source is None:
        return Shares()
    node = source.node

    def number(name: str | int) -> float:
        return _clipped(number_at(node.inputs[name], groups))

    if node.type == "MIX_SHADER":
        return _mixed(number(0), *(shares_of(each, groups) for each in node.inputs[1:]))
    if node.type == "ADD_SHADER":
        shares = shares_of(clearer_input(node, groups), groups)
        return shares._replace(transparent=shares.transparent * (1 - SIDE_ON))
    if node.type == "BSDF_TRANSPARENT":
        color = number("Color")
        return Shares(transparent=color if math.isnan(color) else float(color > DARK))
    if node.type in GLASS_SHADERS:
        return _glass(node, groups)
    if node.type == "BSDF_PRINCIPLED":
        polished = number("Roughness") <= MIRROR_ROUGHNESS
        opaque = Shares(mirror=float(polished and number("Base Color") < DARK))
        surface = _mixed(number("Transmission Weight"), opaque, _glass(node, groups))
        surface = _mixed(number("Metallic"), surface, Shares(mirror=float(polished)))
        return _mixed(number("Alpha"), Shares(transparent=1), surface)
    if node.type in ("BSDF_GLOSSY", "BSDF_METALLIC"):
        return Shares(mirror=float(number("Roughness") <= MIRROR_ROUGHNESS))
    return Shares(holdout=float(node.type == "HOLDOUT"), mirror=float(node.type == "BSDF_RAY_PORTAL"))


def clearer_input(add: Any, groups: Groups) -> Any:
    """What one of two added shaders lets through, their sum lets through too."""
    return max(add.inputs, key=lambda each: np.nan_to_num(shares_of(each, groups).clear, nan=0.5))


def is_clear_glass(node: Any, groups: Groups) -> bool:
    """Whether the glass of a Principled, Glass or Refraction shader can be seen through. Smudges do not prevent it."""
    color = node.inputs["Base Color" if node.type == "BSDF_PRINCIPLED" else "Color"]
    return not (number_at(node.inputs["Roughness"], groups) > CLEAR_ROUGHNESS or number_at(color, groups) < DARK)


def _glass(node: Any, groups: Groups) -> Shares:
    if not is_clear_glass(node, groups):
        return Shares(frosted=float(number_at(node.inputs["Roughness"], groups) > CLEAR_ROUGHNESS))
    return Shares(glass=1, ior=float(np.nan_to_num(number_at(node.inputs["IOR"], groups), nan=1.5)))


def _mixed(factor: float, one: Shares, other: Shares) -> Shares:
    if factor in (0, 1):
        return other if factor else one
    mixed = (a if a == b else a + factor * (b - a) for a, b in zip(one[:-1], other[:-1], strict=True))
    return Shares(*mixed)._replace(ior=max(one.ior, other.ior))


def _density(socket: Any, groups: Groups) -> float:
    source, _, groups = follow(socket, groups)
    if source is None:
        return 0
    if "Density" in source.node.inputs:
        return number_at(source.node.inputs["Density"], groups)
    return sum(_density(each, groups) for each in source.node.inputs if each.type == "SHADER")


def world_density(world: Any, target: str) -> float:
    output = output_of(world, target)
    return _density(output.inputs["Volume"], ()) if output else 0


def _clipped(value: float) -> float:
    return float(np.clip(value, 0, 1))
