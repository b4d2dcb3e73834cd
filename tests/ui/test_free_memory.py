import platform
import threading

import psutil
import pytest
from PySide6.QtCore import QObject

from mediastudio.ui.players.audio_focus import take_focus
from mediastudio.ui.shell import free_memory
from mediastudio.ui.shell.free_memory import return_free_memory

BLOCK = 50_000  # Small enough to come from the heap, and not from a mapping of its own.


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Only glibc keeps what is freed.")
def test_holes_in_the_heap_go_back_to_the_system():
    blocks = [b"x" * BLOCK for _ in range(2000)]
    blocks = blocks[::20]
    before = psutil.Process().memory_info().rss
    return_free_memory()
    assert before - psutil.Process().memory_info().rss > 1000 * BLOCK


def test_memory_is_not_handed_back_while_something_plays(monkeypatch):
    class Playing(QObject):
        is_playing = True

        def pause(self):
            self.is_playing = False

    returned = threading.Semaphore(0)
    monkeypatch.setattr(free_memory, "return_free_memory", returned.release)
    player = Playing()
    take_focus(player.pause)
    wait_while_playing = free_memory.return_free_memory_unless_playing()
    assert not returned.acquire(timeout=0.1)
    player.pause()
    assert free_memory.return_free_memory_unless_playing() > wait_while_playing
    assert returned.acquire(timeout=10)
