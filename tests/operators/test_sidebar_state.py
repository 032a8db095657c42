"""What the sidebar shows without a window to draw it in: the job, the open findings, and a finding's outline."""

import sys


def test_the_job_follows_the_work_until_one_is_chosen(bench):
    bench.own_scene()
    assert bench.scene.scenetally.job == "generated"
    bench.ops.label_scene(collection="Crates")
    assert bench.scene.scenetally.job == "own"
    bench.scene.scenetally.job = "wall"
    bench.fixture()
    assert bench.scene.scenetally.job == "generated"
    bench.ops.leave_sample()
    assert bench.scene.scenetally.job == "own"
    (table := bench.folder / "bricks.csv").write_text("x,y,z,rx,ry,rz,sx,sy,sz\n0,0,0,0,0,0,1,1,1\n")
    bench.ops.import_wall(filepath=str(table))
    assert bench.scene.scenetally.job == "wall"


def test_one_list_is_open_and_an_outline_goes_with_its_fix(bench):
    def opened():
        return [each.check for each in bench.scene.scenetally_findings if each.is_open]

    bench.fixture()
    obj = bench.countable[0]
    place = obj.location.copy()
    obj.location = place.lerp(bench.scene.camera.location, 0.1)
    bench.failures()
    assert opened() == ["supported"]
    bench.ops.toggle_findings(name="scene.boxes")
    assert opened() == ["boxes"]
    bench.scene.scenetally_findings["scene.boxes"].chosen = 0
    assert "finding" not in bench.stale
    obj.location = place
    assert "finding" in bench.stale


def test_a_finished_run_stays_with_its_file(bench):
    from scenetally.addon.cli.background import BackgroundRun
    from scenetally.operators.dataset import current_run

    current_run.run = BackgroundRun([sys.executable, "-c", ""])
    current_run.status = current_run.run.wait()
    bench.bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    assert current_run.run is None
