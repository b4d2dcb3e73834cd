"""The notice that an agent has changed the open transcript, with the way to undo that."""

import itertools

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from mediastudio.transcripts.agent_change import AgentChange
from mediastudio.transcripts.cutting import place_at
from mediastudio.transcripts.reverting import (
    changed_passages,
    open_changes,
    summary_of,
    with_changes_kept,
    with_changes_undone,
)
from mediastudio.transcripts.times import clock
from mediastudio.ui.transcripts.corrections import Corrections
from mediastudio.ui.transcripts.draft import TranscriptDraft
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import row, styled
from mediastudio.ui.widgets.menus import new_menu

_MOST_SHOWN = 30
_LONGEST_QUOTE = 40


class AgentNotice(QFrame):
    """It is about the agent that made the last change. Any other's come next."""

    sought = Signal(int)  # A word.

    def __init__(self, draft: TranscriptDraft, corrections: Corrections) -> None:
        super().__init__()
        self._draft = draft
        self._corrections = corrections
        self._changes: list[AgentChange] = []
        self.words = WrappingLabel(role="small")
        self.show_button = button("Show", self._offer_passages, "link")
        self.undo_last_button = button("Undo the last", lambda: self._undo(self._changes[-1:]), "link")
        self.undo_button = button("Undo", lambda: self._undo(self._changes), "link")
        self.keep_button = button("Keep", self._keep, "link")
        buttons = (self.show_button, self.undo_last_button, self.undo_button, self.keep_button)
        layout = row(self.words, *buttons, on=styled(self, "notice"), spacing=12, margins=(12, 8, 12, 8))
        layout.setStretchFactor(self.words, 1)
        self.hide()
        draft.changed.connect(self._on_change)

    def _on_change(self) -> None:
        changes = open_changes(self._draft.transcript)
        self._changes = [each for each in changes if each.agent == changes[-1].agent]
        self.setVisible(bool(changes))
        if changes:
            self.words.say(f"{changes[-1].agent} made {summary_of(self._changes)}.")
            patches = (patch for each in self._changes for patch in each.patches)
            self.show_button.setVisible(any(each.after.passages and not each.translation for each in patches))
            self.undo_last_button.setVisible(len(self._changes) > 1)
            self.undo_button.setText("Undo all" if len(self._changes) > 1 else "Undo")

    def _undo(self, changes: list[AgentChange]) -> None:
        done = f"Undid what {changes[0].agent} did, except where it has been changed since."
        self._corrections.make(lambda now: with_changes_undone(now, {each.id for each in changes}), done)

    def _keep(self) -> None:
        kept = {each.id for each in self._changes}
        self._corrections.make(lambda now: with_changes_kept(now, kept))

    def _offer_passages(self) -> None:
        menu = new_menu(self)
        passages = itertools.chain.from_iterable(map(changed_passages, self._changes))
        for seconds, old, new in itertools.islice(passages, _MOST_SHOWN):
            # The words are the same where only their speaker or their time has changed.
            change = _quoted(new) if old == new else f"{_quoted(old)} → {_quoted(new)}"
            action = menu.addAction(f"{clock(seconds)}   {change}")
            action.triggered.connect(lambda _=False, seconds=seconds: self._go_to(seconds))
        if more := sum(1 for _ in passages):
            menu.addAction(f"and {more:,} more").setEnabled(False)
        menu.popup(self.show_button.mapToGlobal(self.show_button.rect().bottomLeft()))

    def _go_to(self, seconds: float) -> None:
        if words := self._draft.transcript.words:
            self.sought.emit(min(place_at(words, seconds), len(words) - 1))


def _quoted(text: str) -> str:
    """A menu would take an ampersand for the mark of a shortcut."""
    short = text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"
    return f"“{short}”".replace("&", "&&") if text else "nothing"
