from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from brain_tui.model.caching import cached_property


def test_one_instance_does_not_wait_for_another():
    both = Barrier(2)

    class Thing:
        @cached_property
        def turn(self):
            return both.wait(timeout=30)

    things = [Thing(), Thing()]
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(lambda one: one.turn, things)) == [0, 1]
    assert sorted(one.turn for one in things) == [0, 1]
