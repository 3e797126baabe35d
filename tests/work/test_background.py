import threading

from skviz.superkernel import replay
from skviz.work.background import foreground, give_way
from skviz.work.progress import Progress, watched
from tests.superkernel.graphs import one_stream


def test_background_work_waits_until_all_foreground_work_is_done():
    worker = threading.Thread(target=give_way, daemon=True)
    with foreground():
        with foreground():
            worker.start()
        worker.join(timeout=0.05)
        assert worker.is_alive()

    worker.join(timeout=10)

    assert not worker.is_alive()


def test_a_replay_can_be_held_up_before_each_pass():
    model, stream = one_stream()
    stream.kernel("Add", vector=8)
    chances = []
    with watched(Progress(before_stage=lambda: chances.append(None))):
        run = replay(model)

    assert len(chances) > len(run.passes)
