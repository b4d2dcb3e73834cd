"""The dialogs in which a person overrules how words are said, and hears the result while typing."""

import asyncio
from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.errors import StudioError
from mediastudio.ui.studio_link import LatestTask, StudioLink, spawn
from mediastudio.ui.voices.speaker import Speaker
from mediastudio.ui.widgets.buttons import Chips, button
from mediastudio.ui.widgets.dialogs import accepted, field, fill_dialog
from mediastudio.ui.widgets.inputs import TextBox, line_edit
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import row
from mediastudio.voices.line_reading import Phrase, phrase_at
from mediastudio.voices.plan import PlannedLine
from mediastudio.voices.pronunciations import (
    LONGEST_PRONUNCIATION,
    Pronunciation,
    is_for,
    read_pronunciations,
    with_pronunciation,
)
from mediastudio.voices.script import Line
from mediastudio.voices.sound_cue import SoundCue

TYPING_PAUSE = 0.5


class PronunciationPreview(QWidget):
    """Says a few words with a free voice. They make no job, and stay out of the library."""

    _progressed = Signal(str, float)

    def __init__(self, link: StudioLink, speaker: Speaker, voice_id: str) -> None:
        super().__init__()
        self._link = link
        self._speaker = speaker
        self._voice_id = voice_id
        self._words = ""
        self._hearing_task = LatestTask(self)
        self.play_button = button("Hear it", lambda: self._hear(pause=0, may_download=True))
        self.play_button.setAutoDefault(False)
        self.remark = WrappingLabel(role="muted")
        self._progressed.connect(lambda text, _fraction: self.remark.say(text))
        row(self.play_button, self.remark, None, on=self).setStretch(1, 100)

    def show_words(self, words: str) -> None:
        self._words = words.strip()
        self.play_button.setEnabled(bool(self._words))

    def hear_soon(self) -> None:
        self._hear(pause=TYPING_PAUSE, may_download=False)

    def _hear(self, *, pause: float, may_download: bool) -> None:
        self._hearing_task.start(self._say(self._words, pause, may_download))

    async def _say(self, words: str, pause: float, may_download: bool) -> None:
        await asyncio.sleep(pause)
        if not any(sign.isalnum() for sign in words):
            return
        preview = self._link.studio.speech_jobs.preview
        try:
            voice, sound = await self._link.run(
                preview(words, self._voice_id, may_download, self._progressed.emit)
            )
        except StudioError as error:
            self.remark.say(error.message)
            return
        caveat = "" if voice.id == self._voice_id else " The script’s own voice may say it otherwise."
        self.remark.say(f"Said by {voice.name}, for free.{caveat}")
        self._speaker.play("pronunciation", SoundCue(sound.path, sound.gain_to()))


class SayItAsDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        link: StudioLink,
        preview: PronunciationPreview,
        *,
        phrase: Phrase,
        respellings: tuple[Pronunciation, ...],
        pronunciations: Sequence[Pronunciation],
    ) -> None:
        super().__init__(parent.window())
        self._link = link
        self._written = phrase.written
        self._pronunciations = pronunciations
        self.respellings = respellings  # The line's own, as they stand once the dialog is accepted.
        self.preview = preview
        self.said = line_edit("Say it as", "Spell it as it sounds")
        self.said.setMaxLength(LONGEST_PRONUNCIATION - len(phrase.written))
        self.said.setText(phrase.said)
        self.said.selectAll()
        self.scope = Chips({"line": "In this line", "everywhere": "Everywhere"}, lambda: None)
        self.fault = WrappingLabel(role="error")
        is_own = any(is_for(each, phrase.written) for each in respellings)
        is_listed = any(is_for(each, phrase.written) for each in pronunciations)
        self.scope.buttons["everywhere"].setChecked(is_listed and not is_own)
        self.forget_button = button("Remove", lambda: spawn(self._save("")))
        self.save_button = button("Save", lambda: spawn(self._save(self.said.text())), "accent")
        self.save_button.setDefault(True)
        preview.show_words(phrase.said)
        self.said.textChanged.connect(preview.show_words)
        self.said.textEdited.connect(preview.hear_soon)
        advice = "Captions keep the written form. A line that changes is spoken again."
        fill_dialog(
            self,
            f"Say “{phrase.written}” as",
            self.said,
            preview,
            self.scope,
            WrappingLabel(advice, "muted"),
            self.fault,
            row(self.forget_button, None, button("Cancel", self.reject), self.save_button),
        )
        self.forget_button.setVisible(is_own or is_listed)
        self.said.setFocus()

    async def _save(self, typed: str) -> None:
        said = " ".join(typed.split())
        if self.scope.value == "everywhere":
            listed = with_pronunciation(self._pronunciations, self._written, said)
            try:
                await self._link.run(self._link.studio.speech_jobs.set_pronunciations(listed))
            except StudioError as error:
                self.fault.say(error.message)
                return
            said = ""  # The line's own respelling would hide the new one.
        self.respellings = with_pronunciation(self.respellings, self._written, said)
        self.accept()


class PronunciationsDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        link: StudioLink,
        preview: PronunciationPreview,
        pronunciations: Sequence[Pronunciation],
    ) -> None:
        super().__init__(parent.window())
        self._link = link
        self.preview = preview
        self.words = TextBox("Pronunciations")
        self.words.setPlaceholderText("Nguyen = Win\nSQL = sequel")
        self.words.setPlainText("".join(f"{written} = {said}\n" for written, said in pronunciations))
        self.words.moveCursor(QTextCursor.MoveOperation.End)
        self.words.setFixedHeight(220)
        self.fault = WrappingLabel(role="error")
        self.save_button = button("Save", lambda: spawn(self._save()), "accent")
        self.words.cursorPositionChanged.connect(self._follow_caret)
        self.words.textChanged.connect(self._on_typing)
        self._follow_caret()
        advice = (
            "One a row, for every script. The row that you type is said aloud. "
            "A word with a capital matches only as written."
        )
        fill_dialog(
            self,
            "Pronunciations",
            field("As written = as said", self.words, WrappingLabel(advice, "muted")),
            preview,
            self.fault,
            row(None, button("Cancel", self.reject), self.save_button),
        )
        self.words.setFocus()

    def _follow_caret(self) -> None:
        rows = read_pronunciations(self.words.textCursor().block().text())
        self.preview.show_words(rows[0][1][:LONGEST_PRONUNCIATION] if rows else "")

    def _on_typing(self) -> None:
        self._follow_caret()
        self.preview.hear_soon()

    async def _save(self) -> None:
        listed = read_pronunciations(self.words.text())
        try:
            await self._link.run(self._link.studio.speech_jobs.set_pronunciations(listed))
        except StudioError as error:
            self.fault.say(error.message)
        else:
            self.accept()


async def say_it_as(
    parent: QWidget,
    link: StudioLink,
    speaker: Speaker,
    *,
    voice_id: str,
    line: Line,
    planned: PlannedLine,
    span: tuple[int, int],
) -> tuple[Pronunciation, ...] | None:
    """Asks about the words in `span` of the line's text, or the word there if the span is empty.

    Returns the line's respellings, or None if the person cancels. The pronunciations may have changed too.
    """
    dialog = SayItAsDialog(
        parent,
        link,
        PronunciationPreview(link, speaker, voice_id),
        phrase=phrase_at(line.text, planned.changes, *span),
        respellings=line.respellings,
        pronunciations=await link.run(link.studio.speech_jobs.pronunciations()),
    )
    return dialog.respellings if await accepted(dialog) else None


async def edit_pronunciations(parent: QWidget, link: StudioLink, speaker: Speaker, voice_id: str) -> bool:
    """Returns whether they were saved, in which case scripts need planning again."""
    pronunciations = await link.run(link.studio.speech_jobs.pronunciations())
    preview = PronunciationPreview(link, speaker, voice_id)
    return await accepted(PronunciationsDialog(parent, link, preview, pronunciations))
