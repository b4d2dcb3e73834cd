"""The cast of a script: each speaker's colour and voice, with a sample of it."""

import functools

from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from mediastudio.backends.models import ModelUse, Voice
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.voices.draft import ScriptDraft
from mediastudio.ui.voices.script_menus import ScriptMenus
from mediastudio.ui.voices.speaker import Speaker
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.download_notice import may_download
from mediastudio.ui.widgets.labels import ElidedLabel, Label, menu_text
from mediastudio.ui.widgets.layout import column, discard, row, scrolling
from mediastudio.ui.widgets.painting import fill_rounded
from mediastudio.ui.widgets.status_area import StatusArea
from mediastudio.voices.sound_cue import SoundCue

ROW_HEIGHT = 26
MOST_ROWS_SHOWN = 7


class CastRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.speaker = ""
        self._colour = "muted"
        self.name = ElidedLabel()
        self.voice_button = button("", role="link")
        self.sample_button = IconButton("play", "Hear the voice")
        self.setFixedHeight(ROW_HEIGHT)
        row(self.name, None, self.voice_button, self.sample_button, on=self, margins=(20, 0, 0, 0))

    def show_role(self, speaker: str, colour: str, voice: Voice | None, is_playing: bool) -> None:
        voice_name = voice.name if voice else "Choose a voice"
        self.speaker = speaker
        self._colour = colour
        self.name.setText(speaker)
        self.voice_button.setText(menu_text(voice_name, 20))
        self.voice_button.setAccessibleName(f"Voice of {speaker}: {voice_name}")
        self.sample_button.setEnabled(voice is not None)
        self.sample_button.set_icon("stop-fill" if is_playing else "play", "Hear the voice")
        self.sample_button.setAccessibleName(f"Hear the voice of {speaker}")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            fill_rounded(painter, QRect(1, ROW_HEIGHT // 2 - 4, 9, 9), self._colour, radius=4.5)


class CastList(QWidget):
    def __init__(
        self,
        link: StudioLink,
        draft: ScriptDraft,
        speaker: Speaker,
        menus: ScriptMenus,
        status_area: StatusArea,
    ) -> None:
        super().__init__()
        self._link = link
        self._draft = draft
        self._speaker = speaker
        self._menus = menus
        self._status_area = status_area
        self._shown: list[tuple[str, str, Voice | None, bool]] = []
        self.rows: list[CastRow] = []
        self._column = column(spacing=0)
        content = QWidget()
        column(self._column, None, on=content, spacing=0)
        self._area = scrolling(content)
        column(Label("Cast", "heading"), self._area, on=self, spacing=4)
        draft.takes.changed.connect(self._show)
        speaker.player.playing_changed.connect(lambda: self._show())

    def _show(self) -> None:
        draft = self._draft
        roles = [
            (name, draft.colour_of(name), draft.voice_of(name), self._is_playing(name))
            for name in draft.speakers
        ]
        if roles == self._shown:
            return
        self._shown = roles
        while len(self.rows) > len(roles):
            discard(self.rows.pop())
        while len(self.rows) < len(roles):
            added = CastRow()
            added.voice_button.clicked.connect(functools.partial(self._choose, added))
            added.sample_button.clicked.connect(functools.partial(self._toggle_sample, added))
            self.rows.append(added)
            self._column.addWidget(added)
        for cast_row, role in zip(self.rows, roles, strict=True):
            cast_row.show_role(*role)
        self._area.setFixedHeight(ROW_HEIGHT * min(len(roles), MOST_ROWS_SHOWN))

    def _is_playing(self, name: str) -> bool:
        return self._speaker.seconds_into(("cast", name)) is not None

    def _choose(self, cast_row: CastRow) -> None:
        self._menus.choose_voice(cast_row.speaker)

    def _toggle_sample(self, cast_row: CastRow) -> None:
        name = cast_row.speaker

        async def play(voice: Voice) -> None:
            if voice.to_download:
                use = ModelUse(str(voice.model_id), {"voice_id": voice.id})
                if not await may_download(self, self._link, [use]):
                    return
                self._status_area.say(f"Downloading {voice.name}, to make its sample.")
            sound = await self._link.run(self._link.studio.voices.sample(voice))
            if voice.to_download:
                self._status_area.dismiss()
            self._speaker.play(("cast", name), SoundCue(sound.path, sound.gain_to()))
            self._show()

        if self._is_playing(name):
            self._speaker.hold()
        elif voice := self._draft.voice_of(name):
            self._status_area.attempt(functools.partial(play, voice))
