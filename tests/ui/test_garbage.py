import gc
import weakref

import pytest

from mediastudio.ui.shell.garbage import GarbageCollector

pytestmark = pytest.mark.fast


class Loop:
    def __init__(self):
        self.itself = self


def test_old_garbage_waits_for_the_timer_and_is_then_collected(qapp):
    thresholds = gc.get_threshold()
    try:
        collector = GarbageCollector(None)
        loop = Loop()
        reference = weakref.ref(loop)
        kept = [[] for _ in range(300_000)]
        del loop, kept
        assert reference() is not None
        collector.tidy()
        assert reference() is None
    finally:
        gc.set_threshold(*thresholds)
        gc.unfreeze()
