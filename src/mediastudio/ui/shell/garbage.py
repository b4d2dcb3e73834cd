"""Keeping Python's full garbage collections too short to be felt in the window.

A full collection stops every thread while it looks through all that is alive. Frozen objects are left out of
it. They are still freed when nothing refers to them, unless they refer to each other.
"""

import gc
import sys
import time

from PySide6.QtCore import QObject, QTimer

_LONGEST_COLLECTION = 0.01  # Seconds.
_TICK_MILLISECONDS = 500
_NEVER = 2**31 - 1
_YOUNG_COLLECTIONS = 10  # Python makes a full collection after this many of the middle generation.


class GarbageCollector(QTimer):
    """It takes over the full collections.

    A function in `gc.callbacks` would be simpler, but would let threads switch in the middle of a library's
    own code, wherever that allocates.
    """

    def __init__(self, parent: QObject | None) -> None:
        super().__init__(parent, interval=_TICK_MILLISECONDS)
        self._module_count = len(sys.modules)
        gc.freeze()
        gc.set_threshold(*gc.get_threshold()[:2], _NEVER)
        gc.enable()
        self.timeout.connect(self.tidy)

    def tidy(self) -> None:
        if len(sys.modules) != self._module_count:
            # What an import makes lives for good, and most libraries load on first use.
            self._module_count = len(sys.modules)
            gc.freeze()
        elif gc.get_count()[2] >= _YOUNG_COLLECTIONS:
            began = time.thread_time()
            gc.collect()
            if time.thread_time() - began > _LONGEST_COLLECTION:
                gc.freeze()  # It has looked through something large that is open, such as a book.
