"""The Voices workspace: its two panes, joined."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from mediastudio.backends.models import Voice
from mediastudio.library.asset import Asset, is_asset_id
from mediastudio.ui.studio_link import StudioLink, spawn
from mediastudio.ui.voices.audition_panel import AuditionPanel
from mediastudio.ui.voices.browser import VoiceBrowser
from mediastudio.ui.voices.manuscript_pane import ManuscriptPane
from mediastudio.ui.voices.script_panel import ScriptPanel
from mediastudio.ui.voices.speaker import Speaker
from mediastudio.ui.voices.voice_card import VoiceCard
from mediastudio.ui.widgets.buttons import Chips, OnClick, button
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.dragging import Source
from mediastudio.ui.widgets.layout import column, row
from mediastudio.voices.own_voices import OwnVoice

if TYPE_CHECKING:
    from mediastudio.ui.voices.design_dialog import DesignDialog
    from mediastudio.ui.voices.record_dialog import RecordDialog, SpokenExcerpt

MOST_SUGGESTED_VOICES = 24

_MODES = {"find": "Find", "audition": "Audition", "script": "Script"}


class VoicesWorkspace:
    def __init__(self, link: StudioLink, window_settings: QSettings, connect_account: OnClick) -> None:
        self._link = link
        self._connect_account = connect_account
        self.side_pane = QWidget()
        self.main_pane = QWidget()
        self.speaker = speaker = Speaker(self.main_pane)
        self.browser = browser = VoiceBrowser(link, speaker, window_settings, connect_account)
        self.audition = AuditionPanel(link, speaker)
        self.script = ScriptPanel(link, speaker, window_settings, self._suggested_voices)
        self.card = VoiceCard(link, browser, self.script.menus.add_roles)
        self.book = ManuscriptPane(link, self.script, speaker)
        self.modes = Chips(_MODES, lambda: self.show_mode(self.modes.value))
        self._window_settings = window_settings
        self._finding = QWidget()
        column(browser, self.card, on=self._finding, spacing=0).setStretchFactor(browser, 1)
        self.import_button = button("Import a book…", self.script.import_script, "link")
        modes = row(self.modes, self.import_button, margins=(16, 16, 16, 0))
        column(modes, self._finding, self.book, on=self.side_pane, spacing=0)
        layout = column(self.audition, self.script, on=self.main_pane, spacing=20, margins=(24, 16, 24, 16))
        layout.setStretchFactor(self.script, 1)
        self._main_layout = layout
        mode = str(window_settings.value("voices_mode", ""))
        self.show_mode(mode if mode in _MODES else "find")
        self.script.files.book_opened.connect(lambda: self.show_mode("script"))
        browser.list.audition_pressed.connect(self.audition.toggle_voice)
        browser.record_button.clicked.connect(lambda: self.record())
        browser.design_button.clicked.connect(lambda: self.design())
        self.card.blend_opened.connect(self.design)
        self.audition.casting.follow(lambda: self.script.draft.script)
        self.audition.casting.cast_changed.connect(lambda cast: self.script.draft.change(cast=cast))
        self.script.draft.takes.changed.connect(self.audition.casting.refresh)
        self.audition.voices_changed.connect(self._mark_auditioned)
        self.script.draft.takes.changed.connect(self._share_model)
        # The pane is off until the saved script has loaded, which would replace anything typed.
        self._set_enabled(False)
        spawn(self._start())

    async def stop(self) -> None:
        self.speaker.player.close()
        self.card.flush()
        # This lets a note reach the engine ahead of the script, whose saving is awaited.
        await asyncio.sleep(0)
        if self.main_pane.isEnabled():
            await self.script.draft.close()
        await self.card.finish_removal()

    def show_mode(self, mode: str) -> None:
        """`find` has the audition over the script's rows. `audition` and `script` fill the workspace."""
        self.modes.buttons[mode].setChecked(True)
        self._window_settings.setValue("voices_mode", mode)
        self._finding.setVisible(mode != "script")
        self.book.setVisible(mode == "script")
        self.import_button.setVisible(mode == "script")
        self.audition.setVisible(mode != "script")
        self.script.setVisible(mode != "audition")
        self._main_layout.setAlignment(self.audition, Qt.AlignmentFlag.AlignTop)
        self.script.show_as_manuscript(mode == "script")
        (self.book if mode == "script" else self.script).take_speak_all_button()
        if self.main_pane.isVisible():
            self.focus()

    def show_list(self) -> "VoicesWorkspace":
        """Shows the list of voices and the audition, if the manuscript is in their place."""
        if self.modes.value == "script":
            self.show_mode("find")
        return self

    def show_manuscript(self) -> ScriptPanel:
        if self.modes.value != "script":
            self.show_mode("script")
        return self.script

    def show_script(self) -> ScriptPanel:
        """Shows the script, in rows or as a manuscript, whichever it is in."""
        return self.show_manuscript() if self.modes.value == "audition" else self.script

    def focus_audition(self) -> None:
        if self.modes.value == "script":
            self.show_mode("audition")
        self.audition.phrase.setFocus()

    def focus_chapters(self) -> None:
        self.show_manuscript()
        self.book.chapters.setFocus()

    def offer_scripts(self) -> None:
        (self.script if self.modes.value == "find" else self.book).offer_scripts()

    def focus(self) -> None:
        if self.modes.value == "script":
            self.script.view.setFocus()
        else:
            self.browser.search.start_typing()

    def focus_search(self) -> None:
        (self.script.search.box if self.modes.value == "script" else self.browser.search).start_typing()

    def speak(self) -> None:
        """Speaks whichever is shown. Of both, the script wins if it has the focus or there is no audition."""
        focused = self.main_pane.window().focusWidget()
        is_in_script = focused is not None and self.script.isAncestorOf(focused)
        prefers_script = is_in_script or not self.audition.audition.voice_ids
        if self.modes.value == "script" or (self.modes.value == "find" and prefers_script):
            self.script.speak_page()
        else:
            self.audition.speak()

    def toggle_playback(self) -> None:
        if self.speaker.playing:
            self.speaker.hold()
        else:
            self.script.player.play_from(self.script.view.place)

    def star(self) -> None:
        if voice := self.browser.list.current:
            self.browser.list.star_pressed.emit(voice)

    def handle_key(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.toggle_playback()
        elif event.key() == Qt.Key.Key_Escape:
            self.speaker.hold()

    def record(self, source: Path | Asset | None = None, cut: "SpokenExcerpt | None" = None) -> None:
        from mediastudio.ui.voices.record_dialog import RecordDialog

        self.speaker.hold()
        dialog = RecordDialog(self.main_pane, self._link)
        if source:
            dialog.take(source, cut=cut)
        spawn(self._add_voice(dialog))

    def design(self, blend: OwnVoice | None = None) -> None:
        from mediastudio.ui.voices.design_dialog import DesignDialog

        if voices := self.browser.known_voices:
            dialog = DesignDialog(
                self.main_pane, self._link, self.speaker, voices, self._connect_account, blend
            )
            spawn(self._add_voice(dialog))

    def handle_drop(self, sources: list[Source]) -> None:
        """A folder holds voices, a recording becomes one, and any other file is a script."""
        self.script.status_area.attempt(lambda: self._take(sources[0]))

    async def _take(self, source: Source) -> None:
        run = self._link.run
        studio = self._link.studio
        if isinstance(source, str) and is_asset_id(source):
            asset = await run(studio.assets.get(source))
            if asset.kind in ("audio", "video"):
                self.record(asset)
                return
            source = await run(studio.assets.path(asset))
        if not isinstance(source, Path):
            self.script.status_area.refuse("Drop a script, a recording or a folder of voices here.")
        elif source.is_dir():
            self.card.add_folder(source)
        elif await asyncio.to_thread(_is_recording, source):
            self.record(source)
        else:
            await self.show_script().files.import_script(source)

    async def _start(self) -> None:
        await self.audition.start()
        await self.script.draft.start()
        self._set_enabled(True)
        if self.book.isVisible():
            self.script.view.setFocus()

    def _set_enabled(self, is_enabled: bool) -> None:
        for part in (self.main_pane, self.book, self.import_button):
            part.setEnabled(is_enabled)

    async def _add_voice(self, dialog: "RecordDialog | DesignDialog") -> None:
        if await accepted(dialog) and dialog.voice:
            if self.modes.value == "script":
                self.show_mode("find")
            await self.browser.reveal(dialog.voice)

    def _suggested_voices(self) -> list[Voice]:
        """The voice chosen in the list, then the audition's by rank, then those that are starred or ready."""
        audition = self.audition.audition
        ranked = [] if audition.is_hidden else map(self.audition.voices.get, audition.ranking())
        near = [voice for voice in self.browser.known_voices if voice.starred or not voice.to_download]
        return [*filter(None, [self.browser.list.current, *ranked, *near[:MOST_SUGGESTED_VOICES]])]

    def _mark_auditioned(self) -> None:
        self.browser.list.auditioned = self.audition.audition.voice_ids
        self.browser.list.viewport().update()

    def _share_model(self) -> None:
        """Gives the audition the script's hosted model, so that a voice sounds the same in both."""
        self.audition.use_model(self.script.draft.planned.delivery.hosted_model)


def _is_recording(path: Path) -> bool:
    from mediastudio.media.probe import is_recording  # The decoders load on first use.

    return is_recording(path)
