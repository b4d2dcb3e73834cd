"""Cutting a recording, and saying what it says and who agreed to its use."""

import asyncio

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mediastudio.backends.models import Voice
from mediastudio.backends.text_models import USUAL_WHISPER
from mediastudio.errors import StudioError
from mediastudio.library.asset import Asset
from mediastudio.ui.editing.trimmer import Trimmer
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import Switch, button
from mediastudio.ui.widgets.dialogs import field
from mediastudio.ui.widgets.download_notice import may_download
from mediastudio.ui.widgets.inputs import TextBox, line_edit
from mediastudio.ui.widgets.labels import Label, WrappingLabel
from mediastudio.ui.widgets.layout import column, row
from mediastudio.voices.clips import LONGEST, ClipProblem, check_words
from mediastudio.voices.own_voices import LONGEST_NAME

DRAGGING_PAUSE = 0.25
_LISTENING = "Listening for the words"
_MOVED = ClipProblem("The cut has moved since the words were put in. Check that they still match it.")


class ClipForm(QWidget):
    saved = Signal(object)  # The voice.
    _reported = Signal(object)  # Progress, from the engine's thread.

    def __init__(
        self, link: StudioLink, recording: Asset, trimmer: Trimmer, passage: str, known: str = ""
    ) -> None:
        """`passage` is what the person was given to read, and `known` what a transcript has for the cut."""
        super().__init__()
        self._link = link
        self._recording = recording
        self.trimmer = trimmer
        self._examining_task = LatestTask(self)
        self._saving_task = LatestTask(self)
        self._problems: list[ClipProblem] | None = None  # None while the cut is being examined.
        self._typed_for = self._span()
        self._transcribing_task = LatestTask(self)
        self.transcription_status = WrappingLabel(role="muted")
        self._may_listen: bool | None = None  # The person is asked about a download only once.
        self._filled = known  # What was put in the box for the person.
        self._transcribed = known
        self.findings = WrappingLabel()
        self.words = TextBox("The exact words")
        self.obstacle = WrappingLabel(role="muted")
        self.words.setFixedHeight(72)
        self.name = line_edit("Name of the voice")
        self.speaker = line_edit("The speaker", "Their name")
        for edit in (self.name, self.speaker):
            edit.setMaxLength(LONGEST_NAME)
        self.consent = Switch("I am the speaker, or the speaker has agreed to have this voice cloned.")
        self.save_button = button("Save the voice", self._on_save, "accent")
        self.read_button = button(
            "I read the passage, word for word", lambda: self.words.setPlainText(passage), "link"
        )
        names = row(field("Name of the voice", self.name), field("Who is speaking", self.speaker))
        consent = row(self.consent, Label(self.consent.accessibleName(), "small"), None)
        words = field(
            "The exact words inside the cut", self.words, self.transcription_status, self.read_button
        )
        saving = row(self.obstacle, self.save_button)
        saving.setStretchFactor(self.obstacle, 1)
        column(trimmer, self.findings, words, names, consent, saving, on=self, spacing=12).setStretch(0, 1)
        self.read_button.setVisible(bool(passage))
        self.words.setPlainText(known)
        trimmer.changed.connect(self._on_cut)
        self._reported.connect(
            lambda progress: self.transcription_status.say(f"{_LISTENING} · {progress.text}")
        )
        self.words.textChanged.connect(self._on_words)
        for signal in (self.name.textChanged, self.speaker.textChanged, self.consent.toggled):
            signal.connect(lambda: self._show())
        self._on_cut(has_words=bool(known))

    @property
    def has_typed_words(self) -> bool:
        return self.words.text().strip() not in ("", self._filled)

    def _span(self) -> tuple[float, float]:
        return self.trimmer.bar.start / 1000, self.trimmer.bar.end / 1000

    def _on_cut(self, has_words: bool = False) -> None:
        self._problems = None
        self._examining_task.start(self._examine())
        if not has_words:
            self._transcribed = ""
            # A running transcription is not stopped, because that would unload the model, which is slow to
            # load.
            if not self._transcribing_task.is_busy:
                self._transcribing_task.start(self._transcribe_cut())
        self._show()

    def _on_save(self) -> None:
        if not self._saving_task.is_busy:
            self._saving_task.start(self._save())

    def _on_words(self) -> None:
        self._typed_for = self._span()
        self._show()

    async def _examine(self) -> None:
        await asyncio.sleep(DRAGGING_PAUSE)
        try:
            self._problems = await self._link.run(
                self._link.studio.own_voices.examine(self._recording, self._span())
            )
        except StudioError as error:
            self._problems = [ClipProblem(error.message, refuses=True)]
        self._show()

    async def _transcribe_cut(self) -> None:
        """Transcribes the cut, and again if the cut has moved meanwhile."""
        span = None
        while span != self._span():
            span = self._span()
            await asyncio.sleep(2 * DRAGGING_PAUSE)
            if span == self._span() and span[1] - span[0] <= LONGEST + 0.05:
                transcribed = await self._words_between(span)
                if transcribed and span == self._span():
                    self._take_transcribed(transcribed)

    async def _words_between(self, span: tuple[float, float]) -> str:
        if self._may_listen is None:
            has_transcript = await self._link.run(self._link.studio.transcripts.of_asset(self._recording.id))
            self._may_listen = bool(has_transcript) or await may_download(self, self._link, [USUAL_WHISPER])
        if not self._may_listen:
            return ""
        self.transcription_status.say(_LISTENING)
        try:
            work = self._link.studio.clip_transcription.words_between(
                self._recording, span, self._reported.emit
            )
            transcribed = await self._link.run(work)
        except StudioError as error:
            self.transcription_status.say(f"Type the words, since they cannot be filled in. {error.message}")
            return ""
        self.transcription_status.say("" if transcribed else "No words were heard in this cut.")
        return transcribed

    def _take_transcribed(self, transcribed: str) -> None:
        self._transcribed = transcribed
        if not self.has_typed_words:
            self._filled = transcribed
            self.words.setPlainText(transcribed)
            self.transcription_status.say(
                "Filled in from the sound. Listen, and mend any word that is wrong."
            )
        self._show()

    def _show(self) -> None:
        found = [*(self._problems or ()), *self._findings_on_words()]
        is_refused = any(finding.refuses for finding in found)
        if self._problems is not None:
            verdict = "\n".join(finding.words for finding in found) or "Its length, level and noise are good."
            self.findings.say(verdict, "error" if is_refused else "warning" if found else "good")
        is_permitted = self.speaker.text().strip() and self.consent.isChecked()
        obstacles = {
            "Checking the cut.": self._problems is None,
            "This cut cannot be used.": is_refused,
            "Type the words.": not self.words.text().strip(),
            "Name the voice.": not self.name.text().strip(),
            "Say who is speaking, and confirm their permission.": not is_permitted,
        }
        obstacle = next((reason for reason, applies in obstacles.items() if applies), "")
        self.obstacle.say(obstacle or "The clip goes to CoreSpeed when it first speaks.", "muted")
        self.save_button.setEnabled(not obstacle)

    def _findings_on_words(self) -> list[ClipProblem]:
        if not (words := self.words.text().strip()):
            return []
        (start, end) = self._span()
        (typed_start, typed_end) = self._typed_for
        has_moved = max(abs(start - typed_start), abs(end - typed_end)) > 0.25
        return [
            *filter(None, [check_words(words, end - start, self._transcribed), _MOVED if has_moved else None])
        ]

    async def _save(self) -> None:
        self.trimmer.options()  # This commits a time that is still being typed.
        permission = (
            f"{self.speaker.text().strip()} is the speaker, and has agreed to have this voice cloned."
        )
        try:
            voice: Voice = await self._link.run(
                self._link.studio.own_voices.add_recorded(
                    self.name.text(),
                    self._recording,
                    span=self._span(),
                    words=self.words.text(),
                    permission=permission,
                )
            )
        except StudioError as error:
            self.obstacle.say(error.message, "error")
        else:
            self.saved.emit(voice)
