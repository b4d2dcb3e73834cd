"""The chosen voice's licence and note, and what can be done with it."""

import asyncio
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QPoint, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QFrame, QMenu

from mediastudio.backends.models import Voice
from mediastudio.library.amounts import counted
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.voices.browser import VoiceBrowser
from mediastudio.ui.widgets.buttons import IconButton, button
from mediastudio.ui.widgets.dialogs import ask_text, choose_paths
from mediastudio.ui.widgets.inputs import line_edit
from mediastudio.ui.widgets.labels import ElidedLabel, WrappingLabel, menu_text
from mediastudio.ui.widgets.layout import column, row, styled
from mediastudio.ui.widgets.menus import new_menu, pop_below
from mediastudio.voices.directory import LONGEST_NOTE
from mediastudio.voices.licences import caution_of, licence_of

T = TypeVar("T")
CastMenu = Callable[[QMenu, Voice], None]  # Adds an entry for each speaker who could have the voice.

UNDO_SECONDS = 15  # A download is deleted this long after it is removed, since it is slow to fetch again.


class VoiceCard(QFrame):
    blend_opened = Signal(object)  # The saved blend that is to be changed.

    def __init__(self, link: StudioLink, browser: VoiceBrowser, add_speakers: CastMenu) -> None:
        super().__init__()
        self._link = link
        self._browser = browser
        self._add_speakers = add_speakers
        self._list = browser.list
        self._status_area = browser.status_area
        self._looking_task = LatestTask(self)
        self._voice: Voice | None = None
        self._leaving: Voice | None = None  # Its download is about to be deleted.
        self._undo_time = QTimer(self, singleShot=True, interval=UNDO_SECONDS * 1000)
        self._undo_time.timeout.connect(lambda: self._status_area.attempt(self.finish_removal))
        self.name = ElidedLabel(role="heading")
        self.licence = WrappingLabel(role="muted")
        self.note = line_edit("Note on the voice", "Add a note")
        self.note.setMaxLength(LONGEST_NOTE)
        self._typing = QTimer(self, singleShot=True, interval=400)
        self._typing.timeout.connect(self._save_note)
        self.note.textEdited.connect(lambda: self._typing.start())
        self.note.editingFinished.connect(self.flush)
        self.cast_button = button("Use for ▾", self._offer_speakers)
        self.blend_button = button("Change…", self.open_blend)
        self.blend_button.setAccessibleName("Change the blend")
        self.speakers_button = button("", self.toggle_speakers)
        self.more_button = IconButton("dots-three", "More", lambda: self.offer_all(None), side=28)
        top = row(
            self.name,
            None,
            self.blend_button,
            self.speakers_button,
            self.cast_button,
            self.more_button,
            spacing=4,
        )
        column(top, self.licence, self.note, on=styled(self, "foot"), spacing=6, margins=(16, 10, 12, 12))
        self._list.selectionModel().currentChanged.connect(self._show)
        self._list.rows.modelReset.connect(lambda: QTimer.singleShot(0, self, self._show))
        self._list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._list.customContextMenuRequested.connect(lambda at: self.offer_all(self._list.mapToGlobal(at)))
        self.hide()

    def flush(self) -> None:
        if self._typing.isActive():
            self._save_note()

    async def finish_removal(self) -> None:
        """Deletes the download whose removal could still be undone, if there is one."""
        voice = self._leaving
        self._leaving = None
        self._undo_time.stop()
        if voice:
            await self._link.run(self._link.studio.voices.remove_download(voice))
            self._status_area.say(
                f"Removed {_download_name(voice)}. It downloads again when it is next used."
            )

    def open_blend(self) -> None:
        async def open_(voice: Voice) -> None:
            self.blend_opened.emit(await self._link.run(self._link.studio.own_voices.get(voice.id)))

        if (voice := self._list.current) and _is_blend(voice):
            self._status_area.attempt(lambda: open_(voice))
        else:
            self._status_area.refuse("Choose one of your blends in the list first.")

    def toggle_speakers(self) -> None:
        if (voice := self._list.current) and self._has_speakers(voice):
            self._browser.toggle_speakers(voice)
        else:
            self._status_area.refuse("Choose a voice that has several speakers in the list first.")

    def offer_all(self, at: QPoint | None) -> None:
        menu = new_menu(self)
        if voice := self._list.current:
            self._add_voice_entries(menu, voice)
            menu.addSeparator()
        menu.addAction("Add a folder of voices…", lambda: self.add_folder())
        if at:
            menu.popup(at)
        else:
            pop_below(menu, self.more_button)

    def add_folder(self, folder: Path | None = None) -> None:
        self._status_area.attempt(lambda: self._add_folder(folder))

    def _has_speakers(self, voice: Voice) -> bool:
        return bool(voice.speakers) or voice.base_id in self._list.opened

    def _speakers_text(self, voice: Voice) -> str:
        return "Hide speakers" if voice.base_id in self._list.opened else "Show speakers"

    def _add_voice_entries(self, menu: QMenu, voice: Voice) -> None:
        def attempt(work: Callable[[Voice], Coroutine[Any, Any, None]]) -> Callable[[], None]:
            return lambda: self._status_area.attempt(lambda: work(voice))

        audition = "Take out of the audition" if voice.id in self._list.auditioned else "Add to the audition"
        menu.addAction(f"{audition}\tEnter", lambda: self._list.audition_pressed.emit(voice))
        self._add_speakers(menu.addMenu("Use for"), voice)
        menu.addAction("Unstar" if voice.starred else "Star", lambda: self._list.star_pressed.emit(voice))
        menu.addAction("Copy its id", lambda: QGuiApplication.clipboard().setText(voice.id))
        if self._has_speakers(voice):
            menu.addAction(self._speakers_text(voice), self.toggle_speakers)
        if _is_blend(voice):
            menu.addAction("Change the blend…", self.open_blend)
        if voice.is_own:
            menu.addAction("Rename…", attempt(self._rename))
            menu.addAction("Delete", attempt(self._delete))
        elif voice.file:
            menu.addAction(f"Stop using {menu_text(Path(voice.file).parent.name, 30)}", attempt(self._forget))
        elif voice.model_id and not voice.to_download:
            menu.addAction("Remove the download", attempt(self._remove))

    def _show(self) -> None:
        voice = self._list.current
        before = self._voice
        if not (voice and before and voice.id == before.id):
            self.flush()
            self.note.setText(voice.note if voice else "")
        self._voice = voice
        self.setVisible(voice is not None)
        if voice:
            self.name.setText(voice.name)
            self.blend_button.setVisible(_is_blend(voice))
            self.speakers_button.setVisible(self._has_speakers(voice))
            self.speakers_button.setText(self._speakers_text(voice))
            self._show_licence(voice)
            self._looking_task.start(self._look_up_licence(voice))

    def _show_licence(self, voice: Voice) -> None:
        # A designed voice's text says where it came from, and is not a licence.
        headings = {"recorded": "Permission: ", "designed": ""}
        heading = next((headings[tag] for tag in voice.tags if tag in headings), "Licence: ")
        self.licence.say(heading + licence_of(voice)[:400], "warning" if caution_of(voice) else "muted")

    async def _look_up_licence(self, voice: Voice) -> None:
        if not voice.licence:
            await asyncio.sleep(0.4)  # The pause avoids looking up voices that the person only steps past.
            self._show_licence(await self._link.run(self._link.studio.voices.with_licence(voice)))

    def _save_note(self) -> None:
        self._typing.stop()
        if self._voice:
            self._browser.mark(self._voice, note=self.note.text().strip())

    def _offer_speakers(self) -> None:
        if self._voice:
            menu = new_menu(self)
            self._add_speakers(menu, self._voice)
            pop_below(menu, self.cast_button)

    async def _add_folder(self, given: Path | None) -> None:
        title = "A folder of Piper or Kokoro voices"
        mode = QFileDialog.FileMode.Directory
        for folder in [given] if given else await choose_paths(self, title, mode):
            found = await self._link.run(self._link.studio.voices.add_folder(folder))
            self._status_area.say(f"Added {counted(len(found), 'voice')}. They stay in {folder}.")

    async def _forget(self, voice: Voice) -> None:
        voices = self._link.studio.voices
        for folder in map(Path, await self._link.run(voices.folders())):
            if Path(voice.file).is_relative_to(folder):
                await self._link.run(voices.forget_folder(folder))
                self._say_undoable(
                    f"No longer using {folder}. Its files are as they were.", voices.add_folder, folder
                )

    async def _rename(self, voice: Voice) -> None:
        if name := await ask_text(self, title="Rename", label="Name", yes="Rename", text=voice.name):
            await self._link.run(self._link.studio.own_voices.rename(voice.id, name))

    async def _delete(self, voice: Voice) -> None:
        own_voices = self._link.studio.own_voices
        self._say_undoable(
            f"Deleted {voice.name}.", own_voices.put, await self._link.run(own_voices.delete(voice.id))
        )

    async def _remove(self, voice: Voice) -> None:
        if self._leaving and self._leaving.base_id != voice.base_id:
            await self.finish_removal()
        self._leaving = voice
        self._undo_time.start()
        words = f"Removing {_download_name(voice)} in {UNDO_SECONDS} s."
        self._status_area.say(words, ("Undo", self._keep_download))

    def _keep_download(self) -> None:
        if self._leaving:
            self._status_area.say(f"Kept {_download_name(self._leaving)}.")
        self._leaving = None
        self._undo_time.stop()

    def _say_undoable(
        self, words: str, undo: Callable[[T], Coroutine[Any, Any, object]], argument: T
    ) -> None:
        async def take_back() -> None:
            await self._link.run(undo(argument))
            self._status_area.say("Put back.")

        self._status_area.say(words, ("Undo", lambda: self._status_area.attempt(take_back)))


def _is_blend(voice: Voice) -> bool:
    return voice.is_own and "blend" in voice.tags


def _download_name(voice: Voice) -> str:
    if voice.speaker or voice.speakers:
        return f"{voice.name.removesuffix(voice.speaker).strip()} with all its speakers"
    return voice.name
