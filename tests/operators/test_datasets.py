"""Save samples to a dataset, open them again, and generate one."""

import json

import numpy as np
import pytest
import scenetally
from scenetally.addon.png import decode_mask


def rewrite(bench, change):
    path = bench.dataset / "records.jsonl"
    record = json.loads(path.read_text())
    change(record)
    path.write_text(json.dumps(record) + "\n")


def test_an_untouched_sample_is_saved_as_its_seed_gives_it(bench, cli):
    bench.carousel()
    record = bench.save()
    assert record["trace"] == scenetally.make_sample(record["task"], 1, **record["params"]).record["trace"]
    assert cli("verify", bench.dataset)[0] == 0
    with pytest.raises(RuntimeError, match="already holds"):
        bench.save()
    bench.fixture()
    bench.open(0)
    assert (bench.scene.name, bench.snapshot.objects) == ("Scene Tally", record["trace"]["objects"])


def test_another_light_makes_it_an_edited_sample(bench):
    bench.fixture()
    bench.scene.objects["Key light"].data.energy *= 2
    assert bench.save()["trace"]["edited"]


def test_each_lighting_of_one_scene_is_a_sample_of_its_own(bench, cli):
    bench.fixture()
    light = bench.scene.objects["Key light"].data
    records = []
    for _ in range(3):
        light.energy /= 2
        records.append(bench.save())
        with pytest.raises(RuntimeError, match=f"already holds this sample, as record {len(records) - 1}"):
            bench.save()
    assert len({record["instance_id"] for record in records}) == 3
    (bench.dataset / records[2]["mask"]).unlink()
    assert bench.save() == records[2]
    assert cli("verify", bench.dataset)[0] == 0


def test_stale_or_unsure_labels_are_never_saved(bench):
    bench.carousel(count=3)
    bench.bpy.data.objects.remove(bench.countable[bench.snapshot.target_ids[0] - 1])
    with pytest.raises(RuntimeError, match=r"answer is now 2, not 3\. Relabel"):
        bench.save()
    bench.countable[0].location.z += 0.3
    bench.ops.relabel()
    with pytest.raises(RuntimeError, match="does not rest on a belt"):
        bench.save()
    assert not (bench.dataset / "records.jsonl").exists()


def test_an_edited_sample_goes_out_and_comes_back(bench, cli):
    bench.box().name = "Private"
    bench.fixture("perforated_panel")
    bench.bpy.data.objects.remove(bench.countable[0])
    bench.cover(bench.countable[0])
    bench.ops.relabel()
    record = bench.save()
    assert record["trace"]["edited"]
    assert record["answer_gt"]["value"] < len(bench.countable) == 5
    assert cli("verify", bench.dataset)[0] == 0

    bench.open(0)
    once = {kind: len(names) for kind, names in bench.census().items()}
    bench.open(0)
    assert {kind: len(names) for kind, names in bench.census().items()} == once
    assert (bench.scene.name, len(bench.countable), bench.stale) == ("Scene Tally Sample", 5, set())
    assert list(bench.failures()) == ["visible"]

    bench.bpy.ops.wm.open_mainfile(filepath=str(bench.dataset / record["blend"]))
    assert len(bench.bpy.data.scenes) == 1
    assert "Private" not in bench.bpy.data.objects
    mask = decode_mask((bench.dataset / record["mask"]).read_bytes())
    assert [obj["scenetally_id"] for obj in bench.countable] == np.unique(mask)[1:].tolist()
    bench.bpy.data.objects.remove(next(each for each in bench.scene.objects if each.name.startswith("Cube")))
    bench.ops.relabel()
    assert bench.snapshot.answer == 5


def test_the_users_scene_comes_back_as_a_copy_with_labels_of_its_own(bench, cli):
    crates, home = bench.own_scene(), bench.scene
    bench.ops.label_scene(collection="Crates", noun="crate")
    crates.objects[0].hide_render = True
    assert bench.stale == {"labels", "scene"}
    with pytest.raises(RuntimeError, match="Relabel"):
        bench.save()
    bench.ops.relabel()
    assert bench.save()["answer_gt"]["value"] == 2
    assert cli("verify", bench.dataset)[0] == 0

    crates.objects[0].hide_render = False
    for _ in range(2):
        bench.open(0)
        assert not set(bench.scene.objects) & set(home.objects)
        assert (bench.snapshot.answer, bench.failures(), bench.countable) == (2, {}, [])
    assert (len(home.objects), len(bench.bpy.data.objects)) == (4, 8)


def test_a_walls_bricks_are_saved_and_opened(bench):
    bench.own_scene().hide_render = True
    table = bench.folder / "bricks.csv"
    table.write_text("x,y,z,rx,ry,rz,sx,sy,sz\n-1,0,0,0,0,0,1,1,1\n1,0,0,0,0,0,1,1,1\n")
    bench.ops.import_wall(filepath=str(table))
    bench.ops.label_scene(object="Wall", noun="brick")
    bench.save()
    bench.open(0)
    assert (bench.snapshot.answer, bench.failures()) == (2, {})


def test_a_record_of_another_version_opens_from_its_blend_or_is_refused(bench):
    bench.fixture()
    bench.save()
    rewrite(bench, lambda record: record["trace"].update(generator_version=0))
    bench.open(0)
    assert (bench.scene.name, bench.failures()) == ("Scene Tally Sample", {})
    rewrite(bench, lambda record: record.pop("blend"))
    with pytest.raises(RuntimeError, match=r"no \.blend file.*generator version 0"):
        bench.open(0)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda bench, blend: blend.unlink(), "is missing"),
        (lambda bench, blend: blend.write_text("not a scene"), "damaged"),
        (lambda bench, blend: blend.write_bytes(blend.read_bytes()[:20_000]), "damaged"),
        (lambda bench, blend: rewrite(bench, lambda record: record["answer_gt"].update(value=99)), "another sample"),
        (lambda bench, blend: rewrite(bench, lambda record: record.pop("trace")), "damaged"),
        (lambda bench, blend: rewrite(bench, lambda record: record.update(index=5)), "no record 0"),
    ],
)
def test_a_damaged_record_is_refused_and_leaves_nothing(bench, damage, message):
    bench.own_scene()
    bench.ops.label_scene(collection="Crates")
    damage(bench, bench.dataset / bench.save()["blend"])
    before = bench.census()
    with pytest.raises(RuntimeError, match=message):
        bench.open(0)
    assert bench.census() == before


def test_a_relative_folder_needs_a_saved_file(bench):
    bench.fixture()
    with pytest.raises(RuntimeError, match="not saved yet"):
        bench.ops.save_sample(directory="//samples", engine="draft")
    bench.bpy.ops.wm.save_as_mainfile(filepath=str(bench.folder / "work.blend"))
    bench.ops.save_sample(directory="//samples", engine="draft")
    assert (bench.folder / "samples/records.jsonl").is_file()


def test_without_a_window_generating_a_dataset_blocks(bench, cli):
    request = {"directory": str(bench.dataset), "engine": "draft", "size": "400x400", "workers": 1}
    with pytest.raises(RuntimeError, match=r"Did you mean 'fixture\.count'"):
        bench.ops.generate_dataset(tasks="fixture.cuont", **request)
    assert bench.ops.generate_dataset(tasks="fixture.count, carousel.count", samples=2, **request) == {"FINISHED"}
    assert cli("verify", bench.dataset)[0] == 0
    bench.open(1)
    assert (bench.snapshot.query.task, bench.failures()) == ("carousel.count", {})
    with pytest.raises(RuntimeError, match="the seed is 0 there and 1 here"):
        bench.ops.generate_dataset(samples=2, seed=1, **request)
