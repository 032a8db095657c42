"""The user's own work is never deleted or changed, and nothing piles up."""

import pytest
import scenetally


def values_of(owner, depth=1):
    """Every setting of a block, and of the groups of settings that it holds."""
    values = {}
    for each in owner.bl_rna.properties:
        name = each.identifier
        if each.type == "COLLECTION" or name in ("rna_type", "use_nodes") or name.startswith("scenetally"):
            continue
        value = getattr(owner, name)
        if each.type != "POINTER" and not each.is_readonly:
            values[name] = repr(value[:] if getattr(each, "is_array", False) else value)
        elif each.type == "POINTER" and value is not None:
            values[name] = getattr(value, "name_full", None) or (depth and values_of(value, depth - 1))
    return values


def test_generating_relabelling_and_rendering_leave_it_as_it_was(bench):
    data, home = bench.bpy.data, bench.scene
    crates = bench.own_scene()
    crates.objects[0].name = "Washer 1"
    crates.objects[1].name = "Panel"
    crates.objects[0].data.materials.append(data.materials.new("Mine"))
    home.world = data.worlds.new("Sky")
    home.render.filepath, home.render.image_settings.file_format = "/renders/", "JPEG"
    unused = data.materials.new("Unused")
    bench.bpy.context.view_layer.update()
    blocks = [home, home.render, home.world, crates, unused, data.materials["Mine"], *home.objects, *data.meshes]

    def state():
        return list(map(values_of, blocks)), [set(each.keys()) for each in home.objects]

    before = state()
    bench.fixture(size="256x256")
    data.objects.remove(bench.countable[0])
    bench.ops.relabel()
    assert bench.snapshot.answer == 5
    bench.save()
    bench.open(0)
    bench.carousel()
    bench.ops.leave_sample()
    bench.ops.label_scene(collection="Crates")
    bench.ops.relabel()
    bench.save("cycles")
    assert state() == before


def test_what_the_user_adds_to_a_generated_scene_outlives_it(bench):
    data = bench.bpy.data
    bench.fixture()
    obj = bench.countable[0]
    loose, child = bench.box((9, 9, 9)), bench.box((0, 0, 1), 0.1)
    obj.users_collection[0].objects.link(loose)
    bench.scene.collection.objects.unlink(loose)
    child.parent = obj
    paint, sky = data.materials.new("Mine"), data.worlds.new("My sky")
    obj.data.materials[0], bench.scene.world = paint, sky
    bench.bpy.context.view_layer.update()
    place = child.matrix_world.translation.copy()

    bench.carousel()
    assert {loose, child} <= set(bench.scene.objects)
    assert (child.matrix_world.translation - place).length < 1e-5
    assert paint.users
    assert sky.users
    # The new labels know nothing of the two boxes.
    assert bench.stale == {"labels"}


@pytest.mark.parametrize("use", ["in the scene", "nested in ours", "in another scene too", "instanced elsewhere"])
def test_generated_objects_in_a_collection_of_the_users_go_with_their_sample(bench, use):
    data, home = bench.bpy.data, bench.scene
    bench.fixture()
    outer, picks, note = data.collections.new("Outer"), data.collections.new("Picks"), data.objects.new("Note", None)
    outer.children.link(picks)
    (data.collections["Countable"] if use == "nested in ours" else bench.scene.collection).children.link(outer)
    for each in (*bench.countable[:2], note):
        picks.objects.link(each)
    if use == "in another scene too":
        home.collection.children.link(outer)
    if use == "instanced elsewhere":
        home.collection.objects.link(holder := data.objects.new("Holder", None))
        holder.instance_type, holder.instance_collection = "COLLECTION", outer

    bench.fixture(count=4, seed=2)
    assert (len(bench.countable), bench.failures()) == (4, {})
    assert note in set(bench.scene.objects)
    assert len(picks.objects) == (1 if use in ("in the scene", "nested in ours") else 3)


def test_a_sample_that_the_user_keeps_is_theirs(bench):
    bench.fixture()
    kept = bench.scene
    kept.name = "Keep this"
    names = sorted(kept.objects.keys())
    bench.fixture(count=9)
    assert bench.scene != kept
    assert sorted(kept.objects.keys()) == names
    bench.bpy.data.objects.remove(bench.countable[0])
    bench.ops.relabel()
    assert (bench.snapshot.answer, sorted(kept.objects.keys())) == (8, names)


def test_nothing_piles_up_over_many_generations(bench):
    bench.fixture("perforated_panel")
    bench.failures()
    before = bench.census()
    for seed in range(6):
        bench.carousel(seed=seed)
        bench.fixture("perforated_panel", seed=seed)
        bench.bpy.data.objects.remove(bench.countable[0])
        bench.ops.relabel()
    bench.fixture("perforated_panel")
    assert bench.census() == before


def test_switching_off_leaves_nothing_behind(bench):
    from scenetally.addon.blender.ui import overlay

    bpy = bench.bpy

    def traces():
        handlers = (getattr(bpy.app.handlers, name) for name in dir(bpy.app.handlers))
        ours = [
            each for found in handlers if isinstance(found, list) for each in found if "scenetally" in each.__module__
        ]
        names = [
            name
            for name in (*dir(bpy.types), *bpy.types.Scene.bl_rna.properties.keys())
            if "scenetally" in name.lower()
        ]
        return [*ours, *names, *overlay._handles, *bpy.utils.previews._uuid_open]

    bench.fixture()
    switched_on = len(traces())
    scenetally.unregister()
    try:
        assert traces() == []
    finally:
        scenetally.register()
    assert len(traces()) == switched_on
    assert not bench.failures()


def test_a_report_replaces_no_other_file(bench):
    bench.fixture()
    notes = bench.folder / "notes.json"
    notes.write_text('{"mine": 1}')
    with pytest.raises(RuntimeError, match="not a report"):
        bench.ops.check_scene(report_path=str(notes))
    assert notes.read_text() == '{"mine": 1}'
