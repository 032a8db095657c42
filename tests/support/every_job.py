"""Run each command once, as small as it comes, through an installed copy. `command(*arguments)` must succeed."""

import json

from mock_server import completion, mock_server

FAMILIES = ("fixture", "carousel", "pile", "stack")
PYRAMID = "v -1 0 -1\nv 1 0 -1\nv 1 0 1\nv -1 0 1\nv 0 2 0\nf 1 2 3 4\nf 2 1 5\nf 3 2 5\nf 4 3 5\nf 1 4 5\n"
DRAFT = ("--engine", "draft", "--size", "384x256", "--workers", "1")


def records_in(dataset):
    return [json.loads(line) for line in (dataset / "records.jsonl").read_bytes().splitlines()]


def run_every_job(command, script, table, folder):
    """Run all that needs no more than Blender bundles. It leaves wall.blend and the dataset `counting` in `folder`.

    `script(*lines)` runs Python with `bpy` imported and the operators registered.
    """
    _walls(command, table, folder)
    _own_scene(command, script, folder)
    _datasets(command, folder)
    _assets(command, folder)


def run_the_jobs_of_pip(command, folder):
    """After `run_every_job`, run what needs pyarrow, the openai client and scipy."""
    dataset, replies = folder / "counting", folder / "asked.jsonl"
    command("export", dataset, "--format", "trl", "--max-pixels", "40000", "-o", folder / "trl")
    assert (folder / "trl/train.parquet").read_bytes().startswith(b"PAR1")
    with mock_server(records_in(dataset)) as server:
        server.respond = lambda record, attempt: completion(
            json.dumps({"annotation": record["annotation_gt"]["value"], "answer": record["answer_gt"]["value"]})
        )
        command("evaluate", dataset, "--url", server.url, "--model", "mock", "-o", replies)
    assert _scores(command, dataset, replies) == [1] * len(FAMILIES)


def _walls(command, table, folder):
    wall, again = folder / "wall.blend", folder / "again.csv"
    command("wall", "build", table, "-o", wall)
    command("wall", "export", wall, "-o", again)
    assert json.loads(command("wall", "check", wall, again, "--json").stdout)["passed"]
    assert "100" in command("wall", "schedule", again).stdout


def _own_scene(command, script, folder):
    scene, dataset = folder / "cubes.blend", folder / "cubes"
    script(
        "bpy.ops.wm.read_homefile(use_factory_startup=True)",
        "bpy.context.scene.render.resolution_x = bpy.context.scene.render.resolution_y = 256",
        "bpy.ops.scenetally.label_scene(collection='Collection', noun='cube')",
        f"bpy.ops.wm.save_as_mainfile(filepath={str(scene)!r})",
    )
    command("generate", "-o", dataset, "--scene", scene, "--vary", "camera", "--samples", "2", *DRAFT)
    command("verify", dataset)
    assert [record["answer_gt"]["value"] for record in records_in(dataset)] == [1, 1]


def _datasets(command, folder):
    dataset, replies = folder / "counting", folder / "replies.jsonl"
    tasks = ",".join(f"{family}.count" for family in FAMILIES)
    options = "--set", "level=1", "--set", "look=natural", "--layers", "depth,normal,amodal"
    command("generate", "-o", dataset, "--task", tasks, "--samples", str(len(FAMILIES)), *options, *DRAFT)
    command("verify", dataset)
    records = records_in(dataset)
    assert len({record["task"] for record in records}) == len(FAMILIES)
    assert (dataset / "index.html").is_file()

    command("export", dataset, "--format", "coco", "--val-fraction", "0", "-o", folder / "coco")
    assert len(list((folder / "coco").rglob("*.png"))) == len(records)

    answers = [(record["instance_id"], json.dumps({"answer": record["answer_gt"]["value"]})) for record in records]
    replies.write_text("".join(json.dumps({"instance_id": key, "response": text}) + "\n" for key, text in answers))
    assert _scores(command, dataset, replies, "--mode", "answer_only") == [1] * len(records)


def _assets(command, folder):
    model, library, dataset = folder / "pyramid.obj", folder / "library", folder / "pyramids"
    model.write_text(PYRAMID)
    command("assets", "add", model, "-o", library)
    request = "--assets", library, "--task", "carousel.count", "--set", "count=2", "--samples", "1"
    command("generate", "-o", dataset, *request, "--engine", "cycles", "--size", "256x256", "--blend")
    command("verify", dataset)
    assert "pyramid" in json.dumps(records_in(dataset)[0]["trace"]["objects"])


def _scores(command, dataset, replies, *flags):
    rows, report = replies.with_suffix(".scores.jsonl"), replies.with_suffix(".html")
    command("score", dataset, replies, *flags, "--per-sample", rows, "--report", report)
    assert "pile.count" in report.read_text("utf-8")
    return [json.loads(line)["overall"] for line in rows.read_bytes().splitlines()]
