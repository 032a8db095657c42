"""Describe the installed release: what its seeds give, and its commands, operators and functions.

The tests in released/ compare the present code with what this script wrote when a release ran it:

    python tests/support/release_capture.py tests/released/VERSION

Run it once for each release, with the oldest supported bpy. Never run it again for an earlier release.
"""

import argparse
import contextlib
import hashlib
import inspect
import io
import json
import os
import shutil
import sys
from pathlib import Path

import scenetally
from scenetally.addon.cli.main import build_parser, main

SETTINGS_GROUPS = ("scenetally", "scenetally_label", "scenetally_dataset", "scenetally_wall")
DATASETS = {
    "pairs": "--task pile.count,stack.count --set level=1 --set look=plain,natural --pairs --balanced"
    " --layers depth,normal,amodal --image-format jpeg --engine draft --size 384x256 --samples 4",
    "assets": "--task carousel.type_count --assets library --engine draft --size 384x256 --samples 1",
}
TABLE = "x,y,z,rx,ry,rz,sx,sy,sz,color\n0,0,0.5,0,0,0,2,1,1,#AA3311\n2.5,0,0.5,0,0,0.4,2,1,1,#11AA33\n"


def key_paths(value, path=""):
    """Every key of a record, such as `trace.objects.bbox`."""
    if isinstance(value, list):
        return {found for each in value for found in key_paths(each, path)}
    pairs = value.items() if isinstance(value, dict) else ()
    return {found for key, inner in pairs for found in (path + key, *key_paths(inner, f"{path}{key}."))}


def only_keys(value, keys, path=""):
    if isinstance(value, list):
        return [only_keys(each, keys, path) for each in value]
    if isinstance(value, dict):
        return {key: only_keys(inner, keys, f"{path}{key}.") for key, inner in value.items() if path + key in keys}
    return value


def fingerprint(sample, keys):
    """Hash a sample's mask and record. Keys that a later release has added are left out."""
    record = json.dumps(only_keys(sample.record, keys))
    return hashlib.sha256(record.encode() + sample.mask.astype("<u2").tobytes()).hexdigest()[:16]


def listing():
    with contextlib.redirect_stdout(io.StringIO()) as output:
        main(["list", "--json"])
    return json.loads(output.getvalue())


def flags(parser=None, command=""):
    """Describe every argument of every command, by a name such as `wall build --name`."""
    found = {}
    for action in (parser or build_parser())._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, inner in action.choices.items():
                found |= flags(inner, f"{command}{name} ")
        elif action.help != argparse.SUPPRESS:
            facts = {"default": action.default, "required": action.required, "choices": list(action.choices or ())}
            facts["takes_value"] = action.nargs != 0
            found |= {command + name: facts for name in action.option_strings or [action.metavar]}
    return found


def parameters():
    """The parameters of each public function, in order."""
    functions = {name: getattr(scenetally, name) for name in scenetally.__all__}
    return {
        name: [[each.name, each.kind.name, repr(each.default)] for each in inspect.signature(value).parameters.values()]
        for name, value in functions.items()
        if inspect.isfunction(value)
    }


def properties(bpy):
    """Describe every public operator's properties, by a name such as `import_wall.name`."""
    found = {}
    for name in dir(bpy.ops.scenetally):
        operator = getattr(bpy.ops.scenetally, name)
        if "INTERNAL" not in operator.bl_options:
            for each in operator.get_rna_type().properties:
                if each.identifier == "rna_type":
                    found[name] = {}
                elif not each.is_hidden or each.identifier == "subject":
                    choices = [item.identifier for item in getattr(each, "enum_items", ())]
                    found[f"{name}.{each.identifier}"] = {
                        "type": each.type,
                        "default": each.default,
                        "choices": choices,
                    }
    return found


def sidebar_values(scene):
    groups = {name: getattr(scene, name) for name in SETTINGS_GROUPS}
    values = {
        f"{name}.{each.identifier}": getattr(group, each.identifier)
        for name, group in groups.items()
        for each in group.bl_rna.properties
        if each.type not in ("POINTER", "COLLECTION")
    }
    return json.loads(json.dumps(values, default=sorted))


def requests():
    """A few samples of each task. The earlier releases' folders hold more of the options that they had."""
    for place, task in enumerate(listing()["tasks"]):
        dials = {"level": 2 + place % 2, "half": place % 2, "without": "red,cup,mat"}
        yield from ((task["name"], options) for options in ({}, {"look": "natural"}, dials))


def capture_seeds():
    made = [
        (task, seed, each, scenetally.make_sample(task, seed, **each)) for seed, (task, each) in enumerate(requests())
    ]
    keys = key_paths([sample.record for *_, sample in made])
    lines = [json.dumps([task, seed, options, fingerprint(sample, keys)]) for task, seed, options, sample in made]
    return f'{{"keys": {json.dumps(sorted(keys))},\n"samples": [\n' + ",\n".join(lines) + "\n]}\n"


def capture_scenes(bpy):
    """Save one scene of each kind in scenes.blend, and give what the sidebar's fields hold in each."""
    ops, context = bpy.ops.scenetally, bpy.context
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    Path("bricks.csv").write_text(TABLE)
    bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("scenes.blend"), compress=True)
    context.scene.name = "Own wall"
    ops.import_wall(filepath="//bricks.csv")
    ops.check_wall()
    bpy.ops.object.camera_add(location=(1, 0, 12))
    context.scene.camera = context.object
    context.scene.render.resolution_x, context.scene.render.resolution_y = 320, 240
    ops.label_scene(object="Wall", noun="brick")
    bpy.ops.mesh.primitive_monkey_add(size=0.8, location=(0, 1.8, 0))
    context.object.modifiers.new("Row", "ARRAY").count = 3
    ops.label_scene(object="Suzanne", noun="monkey", per="instance", add=True)
    bpy.ops.mesh.primitive_cone_add(vertices=12, radius1=0.03, depth=0.08)
    ops.add_assets(directory="//library", noun="spike")
    bpy.data.objects.remove(context.object)
    small = {"size": "480x320", "options": "count=5"}
    ops.generate_scene(task="carousel.type_count", seed=3, assets="//library", **small)
    ops.check_scene()
    context.scene.name = "Assets"
    ops.generate_scene(task="stack.count", seed=4, **small)
    context.scene.name = "Stack"
    ops.generate_scene(task="pile.count", seed=5, **small)
    last = max(each.get("scenetally_id", 0) for each in context.scene.objects)
    bpy.data.objects.remove(next(each for each in context.scene.objects if each.get("scenetally_id") == last))
    ops.relabel()
    context.scene.name = "Edited"
    bpy.ops.wm.save_mainfile(compress=True)
    Path("scenes.blend1").unlink()
    return {scene.name: sidebar_values(scene) for scene in bpy.data.scenes}


def capture(folder):
    import bpy

    folder.mkdir(parents=True)
    os.chdir(folder)
    Path("seeds.json").write_text(capture_seeds())
    scenetally.register()
    interface = {"flags": flags(), "functions": parameters(), "operators": properties(bpy), "list": listing()}
    interface["sidebar"] = capture_scenes(bpy)
    scenetally.unregister()
    interface["datasets"] = DATASETS
    for name, request in DATASETS.items():
        assert main(["generate", "-o", name, *request.split()]) == 0
        shutil.rmtree(Path(name, "gallery"))
    for unwanted in [*Path().rglob("index.html"), *Path().rglob(".lock")]:
        unwanted.unlink()
    sections = (f"{json.dumps(name)}: {json.dumps(section)}" for name, section in interface.items())
    Path("interface.json").write_text("{\n" + ",\n".join(sections) + "\n}\n")


if __name__ == "__main__":
    capture(Path(sys.argv[1]))
