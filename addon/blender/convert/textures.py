"""Image textures, cut-outs, vertex colours and grain, to and from shader nodes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import bpy
import numpy as np

from ...geometry.arrays import Floats, Pixels
from ...geometry.surface import grain
from ...geometry.surface.finishes import FINISHES, Finish
from ...geometry.surface.material import Material, decode_srgb, srgb
from ...geometry.surface.texture import Texture
from ...png import encode_image
from ...scenes.look import patterns
from .nodes import add_node, arrange, link_into, source_of
from .surfaces import write_surface

# The name of the nodes by which a built material multiplies its colour.
FACTOR_NAME = "Scene Tally factor"
# The name of the node that holds a natural finish's group.
SURFACE_NAME = "Scene Tally surface"
COLORS_NAME = "Color"
# The sockets of a Mix node that mixes colours.
COLOR_A, COLOR_B, COLOR_RESULT = 6, 7, 2
WHITE = (1.0, 1.0, 1.0)


@dataclass(frozen=True)
class Paint:
    """What a shader's nodes lay on a surface, as far as plain data can tell."""

    texture: Texture | None
    attribute: str | None
    # Whether those two give the colour. If not, the texture only cuts holes.
    colored: bool


class Images:
    """Converts each texture or Blender image once. `made` is told of every new image and node group."""

    def __init__(self, made: Callable[[Any], Any] = lambda image: image) -> None:
        self._made = made
        self._written: dict[Texture | str | None, Any] = {}
        self._surfaces: dict[tuple[str, int], Any] = {}
        self._read: dict[tuple[Any, ...], Texture] = {}

    def write(self, texture: Texture | str | None) -> Any:
        """Return a packed image of a texture, of the pattern with a name, or for None of the grain."""
        if texture not in self._written:
            if isinstance(texture, Texture):
                image = packed_image("Texture", encode_image(texture.pixels), "sRGB")
            else:
                tile = patterns.tile(texture) if texture else grain.grain_tile()
                image = packed_image((texture or "grain").title(), encode_image(tile[::-1, :, None]))
            self._written[texture] = self._made(image)
        return self._written[texture]

    def surface(self, finish: str, along: int, tile: str) -> Any:
        """Return the node group of a natural finish."""
        if (finish, along) not in self._surfaces:
            group = write_surface(finish, along, self.write(tile), self.write(patterns.STAINS))
            self._surfaces[finish, along] = self._made(group)
        return self._surfaces[finish, along]

    def read(self, color: Any, factor: tuple[float, ...], alpha: Any, threshold: float) -> Texture:
        """Return a texture of one image's colours times a factor, with holes where another's alpha is low."""
        key = color, factor, alpha, threshold
        if key not in self._read:
            pixels = _pixels(alpha or color)
            if alpha and color != alpha:
                pixels[..., :3] = _resized(_pixels(color), pixels.shape)[..., :3] if color else 1
            if color and (color.is_float or color.colorspace_settings.is_data):
                pixels[..., :3] = srgb(pixels[..., :3])
            if factor != WHITE:
                pixels[..., :3] = srgb(decode_srgb(pixels[..., :3]) * factor)
            # A texture is cut at a half, so alpha is scaled about the threshold.
            if alpha and threshold != 0.5:
                pixels[..., 3] = 0.5 + (pixels[..., 3] - threshold) * 0.5 / max(threshold, 1 - threshold)
            as_bytes: Pixels = np.rint(pixels.clip(0, 1) * 255).astype(np.uint8)
            self._read[key] = Texture(as_bytes, cutout=bool(alpha and as_bytes[..., 3].min() < 128))
        return self._read[key]


def packed_image(name: str, file: bytes, color_space: str = "Non-Color") -> Any:
    """Make an image that the .blend holds itself, and that names no path."""
    image: Any = bpy.data.images.new(name, 1, 1)
    image.pack(data=file, data_len=len(file))
    image.source, image.alpha_mode = "FILE", "CHANNEL_PACKED"
    image.colorspace_settings.name = color_space
    return image


def is_pattern(node: Any) -> bool:
    """Whether a node lays a grain or a natural finish on its input `Color`, and keeps that colour on the whole."""
    if node.type != "HUE_SAT":
        return bool(node.name.startswith(SURFACE_NAME) and "Color" in node.inputs)
    return (_value(node.inputs["Hue"]), _value(node.inputs["Saturation"])) == (0.5, 1)


def add_patterns(tree: Any, shader: Any, material: Material, images: Images, *, vertex_colors: bool) -> None:
    """Multiply a shader's colour by the material's grain and texture, and by the mesh's colours."""
    finish, color = FINISHES[material.finish], shader.inputs["Base Color"].default_value[:]
    if finish.grain:
        color = add_node(tree, "HueSaturation", {"Color": color, "Value": _grain(tree, finish, images)}).outputs[0]
    if finish.pattern:
        group = images.surface(material.finish, material.lay.along, finish.pattern.tile)
        inputs = {"Color": color, "Shift": material.lay.shift, "Zoom": material.lay.zoom}
        color, *others = add_node(tree, "Group", inputs, node_tree=group, name=SURFACE_NAME).outputs
        for socket in others:
            tree.links.new(socket, shader.inputs[socket.name])
    factors = [add_node(tree, "VertexColor", {}, layer_name=COLORS_NAME).outputs["Color"]] if vertex_colors else []
    if material.texture:
        image = add_node(tree, "TexImage", {}, image=images.write(material.texture))
        factors.append(image.outputs["Color"])
        if material.texture.cutout:
            solid = add_node(tree, "Math", {0: image.outputs["Alpha"], 1: 0.5}, operation="GREATER_THAN")
            tree.links.new(solid.outputs[0], shader.inputs["Alpha"])
    for factor in factors:
        mixed = {0: 1, COLOR_A: color, COLOR_B: factor}
        color = add_node(tree, "Mix", mixed, name=FACTOR_NAME, data_type="RGBA", blend_type="MULTIPLY").outputs[
            COLOR_RESULT
        ]
    if finish.grain or finish.pattern or factors:
        tree.links.new(color, shader.inputs["Base Color"])
        arrange(shader)


def read_paint(shader: Any, images: Images) -> Paint | None:
    """Read a Principled shader whose colour is a product of an image, vertex colours and plain colours.

    Its alpha may be an image's, as it is or rounded at a threshold. Return None if there is neither.
    """
    factors = list(_factors(shader.inputs["Base Color"]))
    pictures = [each for each in factors if isinstance(each, bpy.types.Image)]
    attributes = [each for each in factors if isinstance(each, str)]
    colored = None not in factors and max(len(pictures), len(attributes)) == 1
    alpha, threshold = _alpha(shader.inputs["Alpha"])
    if not (colored or alpha):
        return None
    color = pictures[0] if colored and pictures else None
    red, green, blue = np.prod([WHITE, *(each for each in factors if isinstance(each, tuple))], axis=0).tolist()
    factor = (red, green, blue) if colored else WHITE
    texture: Texture | None
    if color or alpha:
        texture = images.read(color, factor, alpha, threshold)
    else:
        texture = None if factor == WHITE else Texture(np.rint(srgb(np.array([[[*factor, 1]]])) * 255).astype(np.uint8))
    return Paint(texture, attributes[0] if colored and attributes else None, colored)


def _grain(tree: Any, finish: Finish, images: Images) -> Any:
    """Return the socket of the factor by which grain changes the brightness."""

    def math(operation: str, one: Any, other: Any) -> Any:
        return add_node(tree, "Math", {0: one, 1: other}, operation=operation).outputs[0]

    def components(operation: str, *inputs: Any) -> Any:
        vector = add_node(tree, "VectorMath", dict(enumerate(inputs)), operation=operation).outputs[0]
        return add_node(tree, "SeparateXYZ", {0: vector}).outputs

    def either(which: Any, no: Any, yes: Any) -> Any:
        return add_node(tree, "Mix", {0: which, 2: no, 3: yes}).outputs[0]

    geometry = add_node(tree, "NewGeometry", {}).outputs
    x, y, z = components("MULTIPLY", geometry["Position"], [each / grain.BLOTCHES for each in finish.grain_scale])
    favours = 1, grain.FAVOUR_Y, grain.FAVOUR_Z
    size = add_node(tree, "VectorMath", {0: geometry["True Normal"]}, operation="ABSOLUTE").outputs[0]
    along_x, along_y, along_z = components("MULTIPLY", size, favours)
    upright = math("LESS_THAN", along_z, math("MAXIMUM", along_x, along_y))
    faces_x = math("MULTIPLY", upright, math("GREATER_THAN", along_x, along_y))
    place = add_node(tree, "CombineXYZ", {0: either(faces_x, x, y), 1: either(upright, y, z)}).outputs[0]
    tile = add_node(tree, "TexImage", {"Vector": place}, image=images.write(None)).outputs["Color"]
    spread = grain.CONTRAST * finish.grain
    return add_node(tree, "MapRange", {"Value": tile, "To Min": 1 - spread, "To Max": 1 + spread}).outputs[0]


def _factors(socket: Any) -> Iterator[Any]:
    """Yield what is multiplied into a socket: images, names of attributes, colours, and None for anything else."""
    link = link_into(socket)
    node = link.from_node if link else None
    if node is None or node.type == "RGB":
        yield tuple((node.outputs[0] if node else socket).default_value[:3])
    elif node.mute:
        yield None
    elif node.name.startswith(FACTOR_NAME):
        # The colour that a built material starts from is the material's own.
        if (before := source_of(node.inputs[COLOR_A])) and not is_pattern(before):
            yield from _factors(node.inputs[COLOR_A])
        yield from _factors(node.inputs[COLOR_B])
    elif (
        node.type == "MIX" and (node.data_type, node.blend_type) == ("RGBA", "MULTIPLY") and _value(node.inputs[0]) == 1
    ):
        yield from (*_factors(node.inputs[COLOR_A]), *_factors(node.inputs[COLOR_B]))
    elif link.from_socket.name != "Color":
        yield None
    else:
        yield node.layer_name if node.type == "VERTEX_COLOR" else _image(node)


def _alpha(socket: Any) -> tuple[Any, float]:
    """Return the image whose alpha feeds a socket, or None, and the alpha below which the surface has holes."""
    node, threshold = source_of(socket), 0.5
    operation = node.operation if node and node.type == "MATH" and not node.mute else None
    if operation == "SUBTRACT" and _value(node.inputs[0]) == 1:
        # Blender's glTF importer writes 1 − (alpha < cutoff).
        node = source_of(node.inputs[1])
        operation = "GREATER_THAN" if node and node.type == "MATH" and node.operation == "LESS_THAN" else None
        if not operation:
            return None, threshold
    if operation == "ROUND":
        socket = node.inputs[0]
    elif operation == "GREATER_THAN" and not node.inputs[1].is_linked:
        socket, threshold = node.inputs[0], node.inputs[1].default_value
    link = link_into(socket)
    return _image(link.from_node) if link and link.from_socket.name == "Alpha" else None, threshold


def _image(node: Any) -> Any:
    """Return the image of a node that lays it on by the mesh's own UVs, or else None."""
    if (
        node.type != "TEX_IMAGE"
        or node.mute
        or not node.image
        or node.projection != "FLAT"
        or node.extension != "REPEAT"
    ):
        return None
    link = link_into(node.inputs["Vector"])
    by_uvs = not link or (link.from_socket.name == "UV" and not getattr(link.from_node, "uv_map", ""))
    image = node.image.original
    return (
        image if by_uvs and image.source in ("FILE", "GENERATED") and image.channels == 4 and all(image.size) else None
    )


def _value(socket: Any) -> float | None:
    return None if socket.is_linked else float(socket.default_value)


def _pixels(image: Any) -> Floats:
    pixels = np.empty((image.size[1], image.size[0], 4), np.float32)
    image.pixels.foreach_get(pixels.ravel())
    if image.alpha_mode == "NONE":
        pixels[..., 3] = 1
    return pixels[::-1].copy()


def _resized(pixels: Floats, shape: tuple[int, ...]) -> Floats:
    rows, columns = (np.arange(new) * old // new for new, old in zip(shape[:2], pixels.shape, strict=False))
    return np.asarray(pixels[rows[:, None], columns])
