"""One sound plays at a time: a player that starts pauses the one before."""

import weakref
from collections.abc import Callable

import shiboken6

_pause_holder: weakref.WeakMethod[Callable[[], None]] | None = None


def take_focus(pause: Callable[[], None]) -> None:
    """`pause` is a method of the QObject that is about to play. It is called when another one does."""
    global _pause_holder
    holder = weakref.WeakMethod(pause)
    if holder != _pause_holder:
        hush()
    _pause_holder = holder


def hush() -> None:
    """Pauses whatever is playing."""
    pause = _pause_holder() if _pause_holder else None
    if pause and shiboken6.isValid(pause.__self__):  # type: ignore[attr-defined]
        pause()
