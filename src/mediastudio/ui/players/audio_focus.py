"""One sound plays at a time: whoever takes the floor pauses the others."""

import weakref
from typing import Protocol

import shiboken6
from PySide6.QtCore import QObject


class SoundSource(Protocol):
    def hold(self) -> None: ...

    def parent(self) -> QObject | None: ...


_players: "weakref.WeakSet[SoundSource]" = weakref.WeakSet()


def take_floor(player: SoundSource) -> None:
    """Players that have the same parent may play together."""
    _players.add(player)
    hush(but=player.parent())


def hush(but: QObject | None = None) -> None:
    """Pauses every player whose parent is not `but`."""
    for player in list(_players):
        if shiboken6.isValid(player) and player.parent() is not but:
            player.hold()
