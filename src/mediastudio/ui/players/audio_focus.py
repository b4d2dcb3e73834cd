"""One sound plays at a time: a player that starts pauses the one before."""

import weakref
from collections.abc import Callable

import shiboken6

_pause_holder: weakref.WeakMethod[Callable[[], None]] | None = None


def take_focus(pause: Callable[[], None]) -> None:
    """`pause` is a method of the `Player` that is about to play. It is called when another one does."""
    global _pause_holder
    holder = weakref.WeakMethod(pause)
    if holder != _pause_holder:
        hush()
    _pause_holder = holder


def hush() -> None:
    """Pauses whatever is playing."""
    if pause := _holders_pause():
        pause()


def is_anything_playing() -> bool:
    pause = _holders_pause()
    return pause is not None and bool(pause.__self__.is_playing)  # type: ignore[attr-defined]


def _holders_pause() -> Callable[[], None] | None:
    pause = _pause_holder() if _pause_holder else None
    return pause if pause and shiboken6.isValid(pause.__self__) else None  # type: ignore[attr-defined]
