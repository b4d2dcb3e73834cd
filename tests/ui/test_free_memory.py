import platform

import psutil
import pytest

from mediastudio.ui.shell.free_memory import return_free_memory

BLOCK = 50_000  # Small enough to come from the heap, and not from a mapping of its own.


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="Only glibc keeps what is freed.")
def test_holes_in_the_heap_go_back_to_the_system():
    blocks = [b"x" * BLOCK for _ in range(2000)]
    blocks = blocks[::20]
    before = psutil.Process().memory_info().rss
    return_free_memory()
    assert before - psutil.Process().memory_info().rss > 1000 * BLOCK
