import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from skviz.app.cache import Cache


def test_the_value_least_recently_used_is_dropped():
    dropped = []
    cache = Cache(2, dropped.append)
    for key in "abac":
        cache.get(key, key.upper)

    assert dropped == ["B"]


def test_a_failure_is_not_kept_and_pushes_nothing_out():
    dropped = []
    cache = Cache(1, dropped.append)
    cache.get("open", lambda: "run")

    with pytest.raises(ZeroDivisionError):
        cache.get("bad", lambda: 1 / 0)

    assert dropped == []
    assert cache.get("bad", lambda: "mended") == "mended"


def test_threads_share_one_making_and_other_keys_do_not_wait_for_it():
    cache, release, made = Cache(4), threading.Event(), []

    def slow():
        made.append(release.wait(30))
        return "slow"

    with ThreadPoolExecutor(3) as pool:
        waiting = [pool.submit(cache.get, "slow", slow) for _ in range(3)]
        assert cache.get("quick", lambda: "quick") == "quick"
        release.set()

    assert [each.result() for each in waiting] == ["slow"] * 3
    assert made == [True]
