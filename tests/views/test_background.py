import threading

from skviz.views.background import foreground, give_way


def test_background_work_waits_until_all_foreground_work_is_done():
    worker = threading.Thread(target=give_way, daemon=True)
    with foreground():
        with foreground():
            worker.start()
        worker.join(timeout=0.05)
        assert worker.is_alive()

    worker.join(timeout=10)

    assert not worker.is_alive()
