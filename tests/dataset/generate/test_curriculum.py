import pytest
from scenetally import Curriculum, InputError

TASKS = ["fixture.count", "carousel.count"]


def curriculum(tasks=TASKS, **more):
    return Curriculum(tasks, **{"window": 4, "size": "400x400", "level": "1..3"} | more)


def test_each_task_rises_when_mostly_right_and_falls_when_mostly_wrong():
    stream = curriculum()
    fixture, carousel = stream.next(), stream.next()
    assert (fixture.record["scene_id"], carousel.record["trace"]["difficulty"]["level"]) == ("surface_fixture", 1)
    for correct in (True, False, True, True):
        assert stream.levels == {"fixture.count": 1, "carousel.count": 1}
        stream.report(fixture, correct)
        stream.report(carousel, False)
    assert stream.levels == {"fixture.count": 2, "carousel.count": 1}
    harder = stream.next()
    assert harder.record["trace"]["difficulty"]["level"] == 2
    for correct in (True, False, True, False, True, False):
        stream.report(harder.record, correct)
    assert stream.levels["fixture.count"] == 2
    stream.report(harder, False)
    assert stream.levels["fixture.count"] == 1


def test_late_answers_of_an_earlier_level_move_nothing_and_the_last_level_is_the_end():
    stream = curriculum("fixture.count", level="1,3")
    easy = stream.next()
    for correct in [True] * 4 + [False] * 8:
        stream.report(easy, correct)
    assert stream.levels == {"fixture.count": 3}
    hard = stream.next()
    for _ in range(8):
        stream.report(hard, True)
    assert stream.levels == {"fixture.count": 3}


def test_a_saved_state_goes_on_with_the_same_samples(tmp_path):
    stream, resumed = curriculum(seed=5), curriculum()
    first = stream.next()
    for _ in range(6):
        stream.report(first, True)
    stream.save(tmp_path / "state.json")
    resumed.load(tmp_path / "state.json")
    assert resumed.state_dict() == stream.state_dict()
    assert [resumed.next().record for _ in range(2)] == [stream.next().record for _ in range(2)]
    with pytest.raises(InputError, match="other tasks or levels"):
        curriculum("fixture.count").load_state_dict(stream.state_dict())
    with pytest.raises(InputError, match="no state of a curriculum"):
        stream.load_state_dict({"seed": 0})


def test_a_request_that_a_later_level_cannot_meet_is_refused_at_the_start():
    with pytest.raises(InputError, match=r"of pile\.count sets count="):
        Curriculum("pile.count", size="256x256")
    with pytest.raises(InputError, match="is no task of this curriculum"):
        curriculum("fixture.count").report(curriculum("carousel.count").next(), True)
