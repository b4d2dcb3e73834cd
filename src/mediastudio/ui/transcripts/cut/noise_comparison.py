"""Hearing one passage with its noise and with less, switching between the two as it repeats."""

import dataclasses
from typing import NamedTuple

from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.library.asset import Asset
from mediastudio.timeline.model import Timeline
from mediastudio.transcripts.cutting import with_edit
from mediastudio.transcripts.times import clock
from mediastudio.transcripts.transcript import Transcript
from mediastudio.ui.players.player import Player
from mediastudio.ui.players.transport import PlayerNotice, Transport
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.buttons import Chips, button
from mediastudio.ui.widgets.dialogs import fill_dialog
from mediastudio.ui.widgets.labels import WrappingLabel
from mediastudio.ui.widgets.layout import row

_PASSAGE_SECONDS = 10
_LEAD_SECONDS = 1  # The noise is plainest just before a word.


class NoisePassage(NamedTuple):
    start: float
    before: Timeline
    after: Timeline


async def load_passage(link: StudioLink, recording: Asset, transcript: Transcript, word: int) -> NoisePassage:
    """The sound from this word on. No cut is made in it, since the cuts may take in all of it."""
    latest = transcript.duration - _PASSAGE_SECONDS
    start = max(0, min(transcript.words[word].start - _LEAD_SECONDS, latest))

    async def sound(denoise: bool) -> Timeline:
        version = with_edit(transcript, cuts=(), denoise=denoise)
        edit = await link.run(
            link.studio.cuts.assemble(recording, version, (start, start + _PASSAGE_SECONDS))
        )
        return dataclasses.replace(edit.timeline, pictures=())

    return NoisePassage(start=start, before=await sound(denoise=False), after=await sound(denoise=True))


class NoiseComparison(QDialog):
    def __init__(self, parent: QWidget, passage: NoisePassage) -> None:
        super().__init__(parent.window())
        self._passage = passage
        self.wants_less_noise = False
        self.player = Player(self)
        self.versions = Chips({False: "Before", True: "After"}, self._switch)
        advice = (
            f"The passage at {clock(passage.start)} repeats. Switch as it plays, with a click or the arrows."
        )
        buttons = row(
            None,
            button("Keep it as recorded", lambda: self._choose(less_noise=False)),
            button("Use less noise", lambda: self._choose(less_noise=True), "accent"),
        )
        playing = (self.versions, Transport(self.player), PlayerNotice(self.player))
        fill_dialog(self, "Compare the noise", WrappingLabel(advice, "muted"), *playing, buttons)
        self.versions.buttons[False].setFocus()
        self.finished.connect(self.player.close)
        self._switch()
        self.player.play_range(0, self.player.duration, loops=True)

    def _switch(self) -> None:
        self.player.set_timeline(self._passage.after if self.versions.value else self._passage.before)

    def _choose(self, less_noise: bool) -> None:
        self.wants_less_noise = less_noise
        self.accept()
