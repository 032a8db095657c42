"""Go to a frame, and change the seeds of Geometry Nodes and particle systems."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..convert.nodes import add_node

TIMED_MODIFIERS = ("WAVE", "BUILD", "MESH_SEQUENCE_CACHE", "MESH_CACHE", "FLUID")
SIMULATION_NODE, TIME_NODE = "GeometryNodeSimulationOutput", "GeometryNodeInputSceneTime"
# A seed that is a float often shifts a noise texture, which loses its detail far from the origin.
FLOAT_SEEDS = 997


def _of_type(blocks: Sequence[Any], kind: str) -> list[Any]:
    return [block for block in blocks if block.id_type == kind]


def _nodes(blocks: Sequence[Any]) -> list[Any]:
    return [node for tree in _of_type(blocks, "NODETREE") if tree.type == "GEOMETRY" for node in tree.nodes]


def point_caches(scene: Any, blocks: Sequence[Any]) -> Iterator[tuple[str, Any]]:
    """Yield the cache of each simulation, with the name of its owner."""
    if scene.rigidbody_world:
        yield scene.name, scene.rigidbody_world.point_cache
    for obj in _of_type(blocks, "OBJECT"):
        systems = (each for each in obj.particle_systems if each.settings.type == "EMITTER" or each.use_hair_dynamics)
        owners = *systems, *(each for each in obj.modifiers if each.type in ("CLOTH", "SOFT_BODY"))
        yield from ((obj.name, each.point_cache) for each in owners)


def is_simulated(scene: Any, blocks: Sequence[Any]) -> bool:
    """Whether a frame can be reached only by playing those before it."""
    unbaked = any(not cache.is_baked for _, cache in point_caches(scene, blocks))
    return unbaked or any(node.bl_idname == SIMULATION_NODE for node in _nodes(blocks))


def is_animated(scene: Any, blocks: Sequence[Any]) -> bool:
    trees = [tree for block in blocks if (tree := getattr(block, "node_tree", None))]
    animations = filter(None, (getattr(block, "animation_data", None) for block in (*blocks, *trees)))
    return (
        any(each.action or each.nla_tracks or each.drivers for each in animations)
        or any(marker.camera for marker in scene.timeline_markers)
        or any(point_caches(scene, blocks))
        or any(node.bl_idname in (SIMULATION_NODE, TIME_NODE) for node in _nodes(blocks))
        or any(each.type in TIMED_MODIFIERS for obj in _of_type(blocks, "OBJECT") for each in obj.modifiers)
    )


def frames_of(scene: Any) -> range:
    return range(scene.frame_start, scene.frame_end + 1, scene.frame_step)


def go_to_frame(scene: Any, blocks: Sequence[Any], frame: int) -> None:
    for each in (*(range(scene.frame_start, frame) if is_simulated(scene, blocks) else ()), frame):
        scene.frame_set(each)


def has_seeds(blocks: Sequence[Any]) -> bool:
    return bool(_seed_sockets(blocks) or _particle_systems(blocks))


def shift_seeds(blocks: Sequence[Any], offset: int) -> None:
    for system in _particle_systems(blocks):
        system.seed = (system.seed + offset) % 2**31
    for socket in _seed_sockets(blocks):
        tree, step = socket.id_data, offset if socket.type == "INT" else offset % FLOAT_SEEDS
        link = next((link for link in socket.links if not link.is_muted), None)
        # A node, since a driver or a keyframe would overwrite a value.
        inputs = {0: link.from_socket if link else socket.default_value, 1: step}
        tree.links.new(add_node(tree, "Math", inputs, operation="ADD").outputs[0], socket)


def _particle_systems(blocks: Sequence[Any]) -> list[Any]:
    """List the systems that can be laid out again. Combed hair and baked particles cannot."""
    systems = (each for obj in _of_type(blocks, "OBJECT") for each in obj.particle_systems)
    return [each for each in systems if not (each.is_edited or each.point_cache.is_baked)]


def _seed_sockets(blocks: Sequence[Any]) -> list[Any]:
    """List the inputs that take a seed: those of Blender's own nodes, and any that a group's seed is linked to."""

    def is_seed(socket: Any) -> bool:
        return socket.enabled and socket.type in ("INT", "VALUE") and "seed" in socket.name.lower()

    found = []
    for node in _nodes(blocks):
        if node.type == "GROUP_INPUT":
            linked = (link.to_socket for output in node.outputs if is_seed(output) for link in output.links)
            # An inner group's own seed is changed inside it.
            own = (each for each in linked if each.node.type != "GROUP" or not is_seed(each))
            found += [each for each in own if each.type in ("INT", "VALUE")]
        elif node.type not in ("GROUP", "GROUP_OUTPUT"):
            found += filter(is_seed, node.inputs)
    return list(dict.fromkeys(found))
