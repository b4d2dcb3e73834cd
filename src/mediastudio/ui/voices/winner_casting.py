"""The chips that give an audition's winner to a speaker of the open script."""

import functools
from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.labels import Label, menu_text
from mediastudio.ui.widgets.layout import row
from mediastudio.ui.widgets.menus import add_choice, let_scroll, new_menu, pop_below
from mediastudio.voices.script import NARRATOR, Script

MOST_CHIPS = 3
LONGEST_NAME = 14


class WinnerCasting(QWidget):
    cast_changed = Signal(object)  # The script's whole new cast.

    def __init__(self) -> None:
        super().__init__()
        self._script: Callable[[], Script] | None = None
        self._voice_id = ""
        self._name = ""
        self._is_hidden = False
        self._replaced: dict[tuple[str, str], str] = {}  # Voice ids, by script id and speaker.
        self.words = Label(role="muted")
        self.chips = [button("", functools.partial(self._on_chip, n), "chip") for n in range(MOST_CHIPS)]
        self.others_button = button("Others ▾", self.offer_speakers, "chip")
        for chip in self.chips:
            chip.setCheckable(True)
        row(self.words, *self.chips, self.others_button, on=self, spacing=4)
        self.hide()

    def follow(self, script: Callable[[], Script]) -> None:
        """`script` gives the open script. Call `refresh` when that has changed."""
        self._script = script
        self.refresh()

    def show_winner(self, voice_id: str, name: str, is_hidden: bool) -> None:
        self._voice_id = voice_id
        self._name = name if len(name) <= 2 * LONGEST_NAME else f"{name[: 2 * LONGEST_NAME]}…"
        self._is_hidden = is_hidden
        self.refresh()

    def refresh(self) -> None:
        speakers = self._speakers()
        self.setVisible(bool(speakers))
        self.words.setText(f"Use {self._name} for ")
        for place, chip in enumerate(self.chips):
            chip.setVisible(place < len(speakers))
        for chip, speaker in zip(self.chips, speakers, strict=False):
            chip.setText(menu_text(speaker, LONGEST_NAME))
            chip.setAccessibleName(f"Use {self._name} for {speaker}")
            chip.setChecked(self._has_winner(speaker))
        self.others_button.setVisible(len(speakers) > MOST_CHIPS)
        self.others_button.setAccessibleName(f"Use {self._name} for another speaker")

    def offer_speakers(self) -> None:
        if speakers := self._speakers():
            menu = new_menu(self)
            let_scroll(menu)
            for speaker in speakers:
                add_choice(menu, speaker, self._has_winner(speaker), functools.partial(self._cast, speaker))
            pop_below(menu, self)

    def _speakers(self) -> list[str]:
        """The narrator comes first. There are none while there is no winner."""
        speakers = self._script().speakers if self._script and self._voice_id else ()
        return sorted(speakers, key=lambda speaker: speaker != NARRATOR)

    def _has_winner(self, speaker: str) -> bool:
        """In a blind round, a voice that was cast before it is not marked, which would give it away."""
        assert self._script
        script = self._script()
        may_show = not self._is_hidden or (script.id, speaker) in self._replaced
        return may_show and script.cast.get(speaker) == self._voice_id

    def _on_chip(self, place: int) -> None:
        if place < len(speakers := self._speakers()):
            self._cast(speakers[place])

    def _cast(self, speaker: str) -> None:
        """A second click gives the speaker back the voice that the first replaced."""
        assert self._script
        script = self._script()
        if self._has_winner(speaker):
            voice_id = self._replaced.pop((script.id, speaker), self._voice_id)
        else:
            voice_id = self._voice_id
            self._replaced[script.id, speaker] = script.cast.get(speaker, voice_id)
        self.cast_changed.emit(script.cast | {speaker: voice_id})
        self.refresh()
