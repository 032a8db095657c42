"""The node group of a natural finish: its pattern, stains, dents and worn edges."""

from typing import Any

import bpy

from ...geometry.surface.finishes import FINISHES
from ...geometry.surface.grain import FAVOUR_Y, FAVOUR_Z
from ...scenes.look import patterns
from ...scenes.look.noise import SIZE
from .nodes import add_node, arrange

# Edges are rounded by this many pixels at any distance, so that each catches the light.
BEVEL_PIXELS = 2.0
# The focal length, in pixels, at which that holds.
USUAL_FOCAL = 1700
BEVEL_SAMPLES = 2
# Dirt is a little brown.
STAIN_WARMTH = 0.12
SPECULAR = 0.35
# How many dents lie along a side of the pattern's tile.
DENTS = 6
SOCKETS = {
    "INPUT": {"Color": "Color", "Shift": "Float", "Zoom": "Float"},
    "OUTPUT": {"Base Color": "Color", "Roughness": "Float", "Specular IOR Level": "Float", "Normal": "Vector"},
}


class _Graph:
    """Shorthand for the nodes that compute. Each method returns the socket of its result."""

    def __init__(self, tree: Any) -> None:
        self.tree = tree

    def node(self, kind: str, inputs: dict[Any, Any] | None = None, **properties: Any) -> Any:
        return add_node(self.tree, kind, inputs or {}, **properties).outputs

    def math(self, operation: str, *inputs: Any, clamp: bool = False) -> Any:
        return self.node("Math", dict(enumerate(inputs)), operation=operation, use_clamp=clamp)[0]

    def vector(self, operation: str, *inputs: Any) -> Any:
        outputs = self.node("VectorMath", dict(enumerate(inputs)), operation=operation)
        return outputs["Value" if operation in ("DOT_PRODUCT", "DISTANCE") else "Vector"]

    def axes(self, vector: Any, order: tuple[int, ...]) -> list[Any]:
        parts = self.node("SeparateXYZ", {0: vector})
        return [parts[axis] for axis in order]

    def spread(self, grey: Any, contrast: float, warmth: float) -> Any:
        """Return the red, green and blue by which a tile's value multiplies a colour."""
        contrasts = [contrast * (1 + step * warmth) for step in (-1, 0, 1)]
        return self.vector("MULTIPLY_ADD", grey, [2 * each for each in contrasts], [1 - each for each in contrasts])


def write_surface(finish_name: str, along: int, tile: Any, stains: Any) -> Any:
    """Make the group for a finish whose grain runs along an axis, from the images of its tile and of the stains."""
    finish = FINISHES[finish_name]
    pattern = finish.pattern
    assert pattern
    groups: Any = bpy.data.node_groups
    tree = groups.new(f"{finish_name.replace('_', ' ').title()} {'XYZ'[along]}", "ShaderNodeTree")
    for side, sockets in SOCKETS.items():
        for name, kind in sockets.items():
            tree.interface.new_socket(name, in_out=side, socket_type=f"NodeSocket{kind}")
    graph, given, result = _Graph(tree), tree.nodes.new("NodeGroupInput").outputs, tree.nodes.new("NodeGroupOutput")
    size = graph.math("MULTIPLY", given["Zoom"], pattern.size)
    point = graph.vector("DIVIDE", graph.node("TexCoord")["Object"], size)
    geometry, start = graph.node("NewGeometry"), _start(graph, given["Shift"])
    place = graph.vector("ADD", _flattened(graph, point, geometry["True Normal"], along), start)
    grey = graph.node("TexImage", {"Vector": place}, image=tile)["Color"]
    color = graph.vector("MULTIPLY", given["Color"], graph.spread(grey, pattern.contrast, pattern.warmth))
    roughness = graph.math("MULTIPLY_ADD", grey, -2 * pattern.dulling, finish.roughness + pattern.dulling)
    if pattern.stains:
        wide = graph.vector("MULTIPLY", place, [1 / patterns.STAIN_SIZE] * 3)
        stain = graph.node("TexImage", {"Vector": wide}, image=stains)["Color"]
        color = graph.vector("MULTIPLY", color, graph.spread(stain, pattern.stains, STAIN_WARMTH))
        roughness = graph.math("MULTIPLY_ADD", graph.math("SUBTRACT", stain, 0.5), -pattern.dulling, roughness)

    # Dirt does not shine. Without this, the sheen of a dark surface would hide its pattern.
    specular = graph.math("MULTIPLY", graph.math("MULTIPLY", grey, grey), 4 * SPECULAR, clamp=True)
    radius = graph.math("MULTIPLY", graph.node("CameraData")["View Distance"], BEVEL_PIXELS / USUAL_FOCAL)
    normal = graph.node("Bevel", {"Radius": radius}, samples=BEVEL_SAMPLES)[0]
    if pattern.wear:
        edge = graph.math("MULTIPLY", graph.vector("DISTANCE", normal, geometry["Normal"]), grey)
        share = graph.math("MULTIPLY", edge, 4 * pattern.wear, clamp=True)
        color = graph.vector("MULTIPLY_ADD", graph.vector("MULTIPLY_ADD", color, [0.3] * 3, [0.1] * 3), share, color)
    if pattern.dents:
        dents = graph.node("TexNoise", {"Vector": graph.vector("ADD", point, start), "Scale": DENTS, "Detail": 1.5})
        tilt = graph.vector("SUBTRACT", dents["Color"], [0.5] * 3)
        normal = graph.vector("NORMALIZE", graph.vector("MULTIPLY_ADD", tilt, [8 * pattern.dents] * 3, normal))
    if pattern.relief:
        height = graph.math("MULTIPLY", size, pattern.relief / SIZE)
        normal = graph.node("Bump", {"Height": grey, "Distance": height, "Normal": normal})[0]
    for socket, source in zip(result.inputs, (color, roughness, specular, normal), strict=False):
        tree.links.new(source, socket)
    arrange(result)
    return tree


def _start(graph: _Graph, shift: Any) -> Any:
    """Return where in the tile the mesh's origin lies."""
    location = graph.node("ObjectInfo")["Location"]
    moved = graph.node(
        "CombineXYZ", dict(enumerate(graph.vector("DOT_PRODUCT", location, v) for v in patterns.PER_METRE))
    )
    return graph.vector("MULTIPLY_ADD", shift, (*patterns.PER_SHIFT, 0), moved[0])


def _flattened(graph: _Graph, point: Any, world_normal: Any, along: int) -> Any:
    """Return a point's two coordinates along its face."""
    order = patterns.AXES[along]
    normal = graph.node("VectorTransform", {0: world_normal}, vector_type="NORMAL", convert_to="OBJECT")[0]
    first, second, third = graph.axes(graph.vector("ABSOLUTE", normal), order)
    second, third = graph.math("MULTIPLY", second, FAVOUR_Y), graph.math("MULTIPLY", third, FAVOUR_Z)
    upright = graph.math("LESS_THAN", third, graph.math("MAXIMUM", first, second))
    is_end = graph.math("MULTIPLY", upright, graph.math("GREATER_THAN", first, second))
    x, y, z = graph.axes(point, order)
    u, v = graph.node("Mix", {0: is_end, 2: x, 3: y})[0], graph.node("Mix", {0: upright, 2: y, 3: z})[0]
    return graph.node("CombineXYZ", {0: u, 1: v})[0]
