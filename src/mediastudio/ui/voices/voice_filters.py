"""The chips that narrow a list of voices to a language, an accent and a gender."""

import functools
from collections.abc import Callable, Iterable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from mediastudio.backends.models import Voice
from mediastudio.ui.voices.voice_list import language_name
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.labels import menu_text
from mediastudio.ui.widgets.layout import row
from mediastudio.ui.widgets.menus import add_choice, let_scroll, new_menu, pop_below
from mediastudio.voices.search import VoiceQuery
from mediastudio.voices.traits import GENDERS, accents_of


class VoiceFilters(QWidget):
    changed = Signal()

    def __init__(self, voices: Callable[[], Iterable[Voice]], language: str) -> None:
        """`voices` gives those whose languages and accents are offered."""
        super().__init__()
        self._voices = voices
        self.query = VoiceQuery(language=language)
        self.language_button = button("", self.offer_languages, "chip")
        self.accent_button = button("", self.offer_accents, "chip")
        self.gender_button = button("", self.offer_genders, "chip")
        row(self.language_button, self.accent_button, self.gender_button, None, on=self, spacing=4)
        self._show()

    def set_language(self, language: str) -> None:
        """An accent belongs to its language, so it is dropped."""
        self._set(self.query._replace(language=language, accent=""))

    def set_accent(self, accent: str) -> None:
        self._set(self.query._replace(accent=accent))

    def set_gender(self, gender: str) -> None:
        self._set(self.query._replace(gender=gender))

    def offer_languages(self) -> None:
        codes = {voice.languages[0] for voice in self._voices() if voice.languages}
        names = {code: language_name(code) for code in sorted(codes, key=language_name)}
        choices = {"": "Any language"} | names
        self._offer(self.language_button, choices, self.query.language, self.set_language)

    def offer_accents(self) -> None:
        voices = filter(VoiceQuery(language=self.query.language).fits, self._voices())
        stated = sorted({accent for voice in voices for accent in accents_of(voice)})
        choices = {"": "Any accent"} | {accent: accent for accent in stated}
        remark = "" if stated else "No voice of this language states one"
        self._offer(self.accent_button, choices, self.query.accent, self.set_accent, remark)

    def offer_genders(self) -> None:
        choices = {"": "Any gender"} | {gender: gender.title() for gender in GENDERS}
        remark = "Voices that state no gender are left out"
        self._offer(self.gender_button, choices, self.query.gender, self.set_gender, remark)

    def _offer(
        self,
        chip: QPushButton,
        choices: dict[str, str],
        present: str,
        choose: Callable[[str], None],
        remark: str = "",
    ) -> None:
        menu = new_menu(self)
        let_scroll(menu)
        for value, words in choices.items():
            add_choice(menu, words, value == present, functools.partial(choose, value))
        if remark:
            menu.addSeparator()
            menu.addAction(remark).setEnabled(False)
        pop_below(menu, chip)

    def _set(self, query: VoiceQuery) -> None:
        self.query = query
        self._show()
        self.changed.emit()

    def _show(self) -> None:
        for chip, trait, value in (
            (self.language_button, "language", language_name(self.query.language)),
            (self.accent_button, "accent", self.query.accent),
            (self.gender_button, "gender", self.query.gender.title()),
        ):
            chip.setText(f"{menu_text(value, 14) or f'Any {trait}'} ▾")
            chip.setAccessibleName(f"{trait.title()}: {value or 'any'}")
