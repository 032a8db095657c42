"""Materials and settings that change what shows: the labels follow the picture, or name what they cannot follow."""

import math

import pytest
from own_scenes import BLUE, FACING, GLASS, RED, node

MIRROR = {"Metallic": 1, "Roughness": 0}


def named(shop, **arguments):
    return [(each.kind, each.name) for each in shop.label(**arguments).disagreements]


def screen(shop, material, name="Screen"):
    return shop.add("plane", (0, -2, 0), material, shop.rest, name, size=8, rotation=FACING)


def test_a_disagreement_is_told_before_saving_and_kept_in_the_record(shop, capfd, cli):
    shop.boxes()
    assert named(shop) == []
    shop.add("plane", (0, 3, 0), shop.material("Mirror", MIRROR), shop.rest, "Mirror", size=9, rotation=FACING)
    assert named(shop) == [("mirror", "Mirror")]
    assert "Counted 3. Mirror mirrors counted objects" in capfd.readouterr().out
    (kept,) = shop.save()[0]["trace"]["disagreements"]
    assert (kept["kind"], kept["name"]) == ("mirror", "Mirror")
    assert cli("verify", shop.dataset)[0] == 0


def test_a_mirror_that_shows_no_counted_object_is_not_named(shop):
    shop.boxes()
    shop.add("plane", (0, 3, 0), shop.material("Mirror", MIRROR), shop.rest, size=4, rotation=(math.pi / 4, 0, 0))
    assert named(shop) == []


def test_strong_refraction_is_named(shop):
    shop.boxes()
    shop.add("uv_sphere", (0.3, -3, 0), shop.material("Glass", GLASS), shop.rest, "Globe")
    assert named(shop) == [("refraction", "Globe")]


@pytest.mark.parametrize("inputs", [GLASS | {"Roughness": 0.4}, BLUE | {"Alpha": 0.7}])
def test_a_veil_hides_but_is_named(shop, inputs):
    shop.boxes()
    screen(shop, shop.material("Veil", inputs))
    assert named(shop) == [("see_through", "Screen")]
    assert shop.label().answer == 0


def test_counted_objects_of_glass_or_low_alpha_count(shop):
    for box, inputs in zip(shop.boxes(), (GLASS, RED | {"Alpha": 0.3}), strict=False):
        box.data.materials[0] = shop.material("Faint", inputs)
    assert shop.label().answer == 3


def test_an_object_whose_alpha_never_reaches_a_half_is_named(shop):
    ghost = shop.material("Ghost", RED)
    noise = node(ghost.node_tree, "ShaderNodeTexNoise")[0]
    shop.feed(ghost, "Alpha", node(ghost.node_tree, "ShaderNodeMath", {0: noise, 1: 0.4}, operation="MULTIPLY")[0])
    shop.add("cube", material=ghost)
    assert named(shop) == [("see_through", "Cube")]


def test_a_distorting_compositor_is_named_and_left_out(shop, bpy):
    shop.boxes()
    if bpy.app.version >= (5, 0):
        tree = shop.scene.compositing_node_group = bpy.data.node_groups.new("Grade", "CompositorNodeTree")
        tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
    else:
        shop.scene.use_nodes = True
        tree = shop.scene.node_tree
    flipped = node(tree, "CompositorNodeFlip", {0: node(tree, "CompositorNodeRLayers")[0]})[0]
    node(tree, "NodeGroupOutput" if bpy.app.version >= (5, 0) else "CompositorNodeComposite", {0: flipped})
    assert named(shop) == [("compositor", "Flip")]
    flipped.node.mute = True
    assert named(shop) == []


def test_an_object_that_no_light_reaches_is_named_in_the_record(shop):
    shop.boxes()[0].data.materials[0] = shop.material("Unlit", {"Base Color": (0, 0, 0, 1), "Specular IOR Level": 0})
    shop.label()
    assert [(each["kind"], each["name"]) for each in shop.save()[0]["trace"]["disagreements"]] == [("contrast", "Cube")]


def test_a_blocker_that_shows_only_through_glass_is_named(shop):
    shop.boxes()
    shop.add("cube", (0, -1.2, 0), into=shop.rest, name="Flag", size=1).visible_camera = False
    assert named(shop) == []
    screen(shop, shop.material("Glass", GLASS)).modifiers.new("Pane", "SOLIDIFY")
    assert named(shop) == [("refraction", "Flag")]


def test_heavy_blur_is_named(shop):
    shop.boxes()
    lens = shop.camera.data.dof
    lens.use_dof, lens.focus_distance, lens.aperture_fstop = True, 10, 0.2
    assert named(shop) == []
    lens.focus_distance = 2
    assert named(shop) == [("blur", "Camera")]


def test_hair_points_and_volumes_are_named_where_they_may_hide(shop):
    shop.boxes()
    smoke = shop.material("Smoke", {})
    smoke.node_tree.nodes.remove(smoke.node_tree.nodes["Principled BSDF"])
    density = node(smoke.node_tree, "ShaderNodeVolumeScatter", {"Density": 5})[0].node.inputs["Density"]
    smoke.node_tree.links.new(density.node.outputs[0], smoke.node_tree.nodes["Material Output"].inputs["Volume"])
    cloud, fur, dust = (shop.add("cube", (0, -3, 0), into=shop.rest, name=name) for name in ("Cloud", "Fur", "Dust"))
    cloud.data.materials[0] = smoke
    shop.nodes(dust, lambda tree, mesh: node(tree, "GeometryNodeMeshToPoints", {0: mesh})[0])
    fur.modifiers.new("Fur", "PARTICLE_SYSTEM")
    settings = fur.particle_systems[0].settings
    settings.type, settings.count, settings.hair_length, fur.show_instancer_for_render = "HAIR", 20, 0.3, False
    assert sorted(named(shop)) == [("hair", "Fur"), ("points", "Dust"), ("volume", "Cloud")]
    density.default_value, fur.location.y, dust.location.y = 0.01, 5, 5
    assert named(shop) == []
    assert named(shop, collection="Rest") == [("volume", "Cloud"), ("hair", "Fur"), ("points", "Dust")]


def test_holes_are_found_inside_groups_and_mixes(shop, bpy):
    group = bpy.data.node_groups.new("Cut", "ShaderNodeTree")
    for side in ("INPUT", "OUTPUT"):
        group.interface.new_socket("Shader", in_out=side, socket_type="NodeSocketShader")
    squares = node(group, "ShaderNodeTexChecker", {"Scale": 2})[1]
    sides = {0: squares, 1: node(group, "ShaderNodeBsdfTransparent")[0], 2: node(group, "NodeGroupInput")[0]}
    node(group, "NodeGroupOutput", {0: node(group, "ShaderNodeMixShader", sides)[0]})
    for material in (shop.red, shop.blue):
        tree = material.node_tree
        both = {0: tree.nodes["Principled BSDF"].outputs[0], 1: node(tree, "ShaderNodeBsdfTranslucent")[0]}
        inner = node(tree, "ShaderNodeAddShader", both)[0]
        shop.feed(material, "Surface", node(tree, "ShaderNodeGroup", {0: inner}, node_tree=group)[0])
    shop.boxes()
    screen(shop, shop.blue).location.x = 1.5
    shop.label()
    shop.agrees(3)


@pytest.mark.parametrize("realize", [False, True])
def test_scattered_cards_keep_their_own_holes(shop, cli, realize):
    card = shop.add("plane", (0, 0, 50), shop.leaf(), size=1.2, rotation=FACING)
    shop.bpy.ops.object.transform_apply(location=False)
    card.hide_render = True
    shop.scatter(shop.ground(shop.rest), card, realize=realize, keep_ground=False)
    shop.label(per="instance")
    shop.agrees(12, layers="depth,normal,amodal")
    assert cli("verify", shop.dataset)[0] == 0


def test_the_hidden_part_of_a_cut_or_displaced_object_is_measured(shop, cli):
    shop.add("plane", (-2, 0, 0), shop.leaf(), rotation=FACING)
    shop.add("ico_sphere", (2, 0, 0), shop.swollen(), radius=0.4)
    alone = shop.label().objects
    screen(shop, shop.blue).location.z = -4
    for whole, half in zip(alone, shop.label().objects, strict=True):
        assert half["unoccluded_bbox"] == whole["bbox"]
        assert half["visible_fraction"] == pytest.approx(0.5, abs=0.05)
        assert "hidden_part_estimated" not in half
    shop.add("plane", (-2, -0.1, 1), shop.leaf("Other"), shop.rest, size=1, rotation=FACING)
    records = shop.save(layers="depth,normal,amodal")
    assert [each.get("hidden_part_estimated") for each in records[0]["trace"]["objects"]] == [None, True]
    assert cli("verify", shop.dataset)[0] == 0


def test_a_mirrored_object_is_culled_from_the_same_side(shop):
    shop.red.use_backface_culling = True
    for x, scale, turn in ((-2, 1, 1), (0, -1, 1), (2, -1, -1)):
        shop.add("plane", (x, 0, 0), size=1, rotation=(turn * FACING[0], 0, 0)).scale.x = scale
    assert [each["name"] for each in shop.label().objects] == ["Plane", "Plane.001"]


def test_many_panes_do_not_go_black(shop):
    shop.boxes()
    clear = shop.material("Clear", {"Alpha": 0})
    screen(shop, clear).modifiers.new("Array", "ARRAY").count = 12
    array = shop.bpy.context.object.modifiers[0]
    array.use_relative_offset, array.use_constant_offset, array.constant_offset_displace = False, True, (0, 0, 0.1)
    shop.label()
    shop.agrees(3)


def shader_pair(shop, kind, *first):
    """A material that mixes or adds a Transparent shader and the red one."""
    material = shop.material("Pair", RED)
    tree = material.node_tree
    shaders = node(tree, "ShaderNodeBsdfTransparent")[0], tree.nodes["Principled BSDF"].outputs[0]
    inputs = [*(node(tree, each)[0] for each in first), *shaders]
    return shop.feed(material, "Surface", node(tree, kind, enumerate(inputs))[0])


@pytest.mark.parametrize("nodes", [("ShaderNodeMixShader", "ShaderNodeFresnel"), ("ShaderNodeAddShader",)])
def test_thin_glass_and_glows_are_whole_when_counted_and_otherwise_seen_through(shop, nodes):
    ball = shop.add("uv_sphere")
    whole = shop.label().objects[0]["pixels"]
    ball.data.materials[0] = shader_pair(shop, *nodes)
    screen(shop, ball.data.materials[0])
    assert [each["pixels"] for each in shop.label().objects] == [whole]


def test_a_veil_whose_alpha_varies_is_named_and_a_solid_patch_is_not(shop):
    shop.boxes()
    lace = shop.material("Lace", BLUE)
    tree = lace.node_tree
    alpha = node(tree, "ShaderNodeMapRange", {0: node(tree, "ShaderNodeTexNoise")[0], 3: 0.6, 4: 0.8})[0]
    screen(shop, shop.feed(lace, "Alpha", alpha))
    assert named(shop) == [("see_through", "Screen")]
    alpha.node.inputs[3].default_value = alpha.node.inputs[4].default_value = 1
    assert named(shop) == []


def test_glass_that_is_full_of_ink_is_named(shop):
    shop.boxes()
    ink = shop.material("Ink", GLASS | {"IOR": 1})
    shop.feed(ink, "Volume", node(ink.node_tree, "ShaderNodeVolumeAbsorption", {"Density": 9})[0])
    shop.add("cube", (0, -3, 0), ink, shop.rest, "Tank")
    assert named(shop) == [("volume", "Tank")]


def test_an_animated_alpha_is_read_at_the_current_frame(shop):
    fading = shop.boxes()[0].data.materials[0] = shop.material("Fading", RED)
    alpha = fading.node_tree.nodes["Principled BSDF"].inputs["Alpha"]
    for frame, alpha.default_value in ((1, 1), (5, 0)):
        alpha.keyframe_insert("default_value", frame=frame)
    answers = []
    for frame in (1, 5):
        shop.scene.frame_set(frame)
        answers.append(shop.label().answer)
    assert answers == [3, 2]


def add_drawing(bpy):
    add = bpy.ops.object.grease_pencil_add if bpy.app.version >= (4, 3) else bpy.ops.object.gpencil_add
    add(type="MONKEY", location=(0, -1, 0))


def test_a_production_files_settings_do_not_disturb_the_holes(shop, bpy):
    shop.add("plane", material=shop.leaf(), size=1.8, rotation=FACING)
    plain = shop.label().objects
    layer, output = shop.scene.view_layers[0], shop.scene.render.image_settings
    layer.name, layer.use_pass_cryptomatte_object, layer.use_pass_mist = "Shot.010 é", True, True
    layer.aovs.add()
    shop.scene.cycles.film_exposure, shop.scene.render.use_border, shop.scene.render.border_max_x = 3, True, 0.2
    output.color_management = "OVERRIDE"
    if bpy.app.version >= (5, 0):
        bpy.ops.wm.set_working_color_space(working_space="ACEScg", convert_colors=False)
        output.media_type = "VIDEO"
    output.file_format = "FFMPEG"
    add_drawing(bpy)
    stored = shop.label()
    assert stored.objects == plain
    assert [each.kind for each in stored.disagreements] == ["grease_pencil"]


def test_a_drawing_is_refused_where_blender_would_abort_on_it(shop, bpy, monkeypatch):
    monkeypatch.setattr("scenetally.addon.blender.render.engines._gl_works", lambda: False)
    shop.boxes()
    add_drawing(bpy)
    shop.label()
    with pytest.raises(RuntimeError, match="with OpenGL, which it cannot start"):
        shop.save()
    assert shop.save("draft")[0]["answer_gt"]["value"] == 3
