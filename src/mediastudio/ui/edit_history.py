"""Undo and redo for a document that cannot change, and so is simply kept as it was."""

import time
from collections.abc import Hashable
from typing import Generic, TypeVar

T = TypeVar("T")

MOST_UNDONE = 200
TYPING_SECONDS = 2  # Edits of one field that follow each other within this time are undone together.


class EditHistory(Generic[T]):
    def __init__(self) -> None:
        self._past: list[T] = []
        self._future: list[T] = []
        self._typed_in: Hashable = None
        self._typed_at = 0.0

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def record(self, before: T, typed_in: Hashable = None) -> None:
        """`typed_in` names a field, so that a word typed there is one step."""
        is_same_step = typed_in == self._typed_in and time.monotonic() - self._typed_at <= TYPING_SECONDS
        if typed_in is None or not is_same_step:
            self._past = [*self._past[-MOST_UNDONE:], before]
        self._future = []
        self._typed_in = typed_in
        self._typed_at = time.monotonic()

    def undo(self, present: T) -> T:
        self._typed_in = None
        self._future.append(present)
        return self._past.pop()

    def redo(self, present: T) -> T:
        self._typed_in = None
        self._past.append(present)
        return self._future.pop()
