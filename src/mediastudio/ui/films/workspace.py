"""The Films workspace: shots, a preview and the chosen shot's form, above a strip of tracks."""

import asyncio
import importlib
from collections.abc import Awaitable, Callable, Sequence

from PySide6.QtCore import QSettings, Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence, QShowEvent, QTextCursor
from PySide6.QtWidgets import QSplitter, QWidget

from mediastudio.films import edits
from mediastudio.ui.films.captions_dialog import edit_captions
from mediastudio.ui.films.context import FilmContext
from mediastudio.ui.films.draft import FilmDraft
from mediastudio.ui.films.file_choice import FileChoice
from mediastudio.ui.films.film_files import FilmFiles
from mediastudio.ui.films.form_pane import FilmFormPane
from mediastudio.ui.films.lookups import FilmLookups
from mediastudio.ui.films.maker import FilmMaker
from mediastudio.ui.films.narrator import FilmNarrator
from mediastudio.ui.films.output_bar import OutputBar
from mediastudio.ui.films.preview import FilmPreview
from mediastudio.ui.films.shot_actions import ShotActions
from mediastudio.ui.films.shots_pane import SHAPES, ShotsPane
from mediastudio.ui.films.strip import FilmStrip
from mediastudio.ui.keys import is_delete
from mediastudio.ui.players.transport import handle_player_key
from mediastudio.ui.studio_link import StudioLink, spawn
from mediastudio.ui.voices.voice_picker import pick_voice
from mediastudio.ui.widgets.dragging import Source, sources_in
from mediastudio.ui.widgets.layout import column, frame
from mediastudio.ui.widgets.status_area import StatusArea

_PANES_SETTING = "film_panes"
_USUAL_WIDTHS = (460, 570, 340)
_LEAST_WIDTHS = (330, 316, 304)
_ZOOM_STEP = 1.5


class FilmsWorkspace(QWidget):
    asset_wanted = Signal(object)

    def __init__(
        self, link: StudioLink, window_settings: QSettings, connect_account: Callable[[], None]
    ) -> None:
        super().__init__()
        self._link = link
        self._window_settings = window_settings
        self.status_area = StatusArea(margins=0)
        self.draft = draft = FilmDraft(link, self)
        self.lookups = FilmLookups(link, self)
        self.narrator = FilmNarrator(draft)
        self.maker = FilmMaker(draft, self.narrator, self.status_area, window_settings)
        context = FilmContext(
            link=link,
            draft=draft,
            lookups=self.lookups,
            files=FileChoice(link, self.status_area),
            maker=self.maker,
            status_area=self.status_area,
            connect_account=connect_account,
        )
        self.films = FilmFiles(draft, self.status_area, window_settings)
        self.shots = ShotActions(context, self.films)
        self.shots_pane = ShotsPane(context, self.films, self.shots)
        self.preview = FilmPreview(draft)
        self.output = OutputBar(context, self.narrator)
        self.forms = FilmFormPane(context, self.output)
        self.strip = FilmStrip(draft, self.lookups, self.preview.player)
        self._had_shots = False
        self._lay_out()
        self._connect_signals()
        self.setEnabled(False)
        self._opening = spawn(self._open_first_film())

    def attempt(self, work: Callable[[], Awaitable[object]]) -> None:
        """Starts work once the first film is open, and says why if it cannot be done."""

        async def run() -> None:
            await asyncio.wait([self._opening])
            await work()

        self.status_area.attempt(run)

    async def stop(self) -> None:
        self._window_settings.setValue(_PANES_SETTING, self._splitter.saveState())
        self.preview.player.close()
        self.draft.typing_ends.emit()
        await self.draft.save()

    def focus(self) -> None:
        (self.shots_pane.list if self.draft.film.shots else self.shots_pane.files_button).setFocus()

    def start_from(self, sources: Sequence[Source]) -> None:
        """Makes a new film of these files. An open film that has no shots yet is used for it."""

        async def start() -> None:
            if self.draft.film.shots:
                await self.films.new()
            await self.shots.add_sources(sources)

        self.attempt(start)

    def show_setting(self, name: str) -> None:
        """It is `voice`, `music`, `captions`, `logo` or `look`."""
        if name == "voice":
            self.attempt(self._choose_voice)
        elif name == "captions":
            self.attempt(lambda: edit_captions(self, self.draft))
        else:
            self.forms.show_page(name)

    def next_shape(self) -> None:
        present = self.draft.film.aspect_ratio
        following = SHAPES.index(present) + 1 if present in SHAPES else 0
        self.draft.change(aspect_ratio=SHAPES[following % len(SHAPES)])

    def focus_narration(self) -> None:
        self.forms.show_shot()
        words = self.forms.shot.narration.words
        words.box.moveCursor(QTextCursor.MoveOperation.End)
        self.forms.reveal(words)

    def record_narration(self) -> None:
        if self.draft.shot:
            self.forms.shot.narration.record()

    def make_shot(self) -> None:
        """A key pays only a price that can be seen. If the button is out of view, it is shown first."""
        form = self.forms.shot
        was_in_view = form.make_button.visibleRegion().contains(form.make_button.rect().center())
        self.forms.show_shot()
        if not form.make_button.isVisible():
            self.status_area.refuse("This shot has nothing to make.")
        elif was_in_view or form.is_next_free:
            form.make_button.click()
        else:
            self.forms.reveal(form.make_button)

    def stop_work(self) -> None:
        for progress in self.status_area.rows:
            progress.cancel_button.click()

    def zoom(self, steps: int) -> None:
        self.strip.zoom(_ZOOM_STEP**steps)

    def handle_key(self, event: QKeyEvent) -> None:
        standard = {
            QKeySequence.StandardKey.Undo: self.draft.undo,
            QKeySequence.StandardKey.Redo: self.draft.redo,
            QKeySequence.StandardKey.Paste: self.shots.paste,
        }
        with_control: dict[int, Callable[[], None]] = {
            Qt.Key.Key_Up: lambda: self.shots.move(-1),
            Qt.Key.Key_Down: lambda: self.shots.move(1),
            Qt.Key.Key_Left: lambda: self.shots.lengthen(-1),
            Qt.Key.Key_Right: lambda: self.shots.lengthen(1),
        }
        plain: dict[int, Callable[[], None]] = {
            Qt.Key.Key_Escape: self.focus,
            Qt.Key.Key_PageUp: lambda: self.preview.step(-1),
            Qt.Key.Key_PageDown: lambda: self.preview.step(1),
            Qt.Key.Key_Insert: self.shots_pane.add_button.click,
            Qt.Key.Key_Plus: lambda: self.zoom(1),
            Qt.Key.Key_Equal: lambda: self.zoom(1),
            Qt.Key.Key_Minus: lambda: self.zoom(-1),
        }
        has_control = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        matching = (handler for key, handler in standard.items() if event.matches(key))
        if handler := next(matching, None) or (with_control if has_control else plain).get(event.key()):
            handler()
        elif is_delete(event.key()) and (self.shots_pane.list.hasFocus() or self.strip.hasFocus()):
            self.shots.delete()
        elif self.preview.player.duration:
            handle_player_key(self.preview.player, event)

    def handle_drop(self, sources: list[Source]) -> None:
        self.attempt(lambda: self.shots.add_sources(sources))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        is_outside_text = event.mimeData().hasText() and event.source() is None
        event.setAccepted(is_outside_text or bool(sources_in(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        # After a move action, a file manager might delete its original.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        place = self.shots_pane.list.place_at(self.mapToGlobal(event.position().toPoint()))
        self.shots.take(event.mimeData(), first=max(0, place))

    def showEvent(self, event: QShowEvent) -> None:
        self.status_area.attempt(self.draft.look_again)

    def _lay_out(self) -> None:
        self._splitter = QSplitter(Qt.Orientation.Horizontal, handleWidth=1, childrenCollapsible=False)
        for place, pane in enumerate((self.shots_pane, self.preview, self.forms)):
            pane.setMinimumWidth(_LEAST_WIDTHS[place])
            self._splitter.addWidget(pane)
            self._splitter.setStretchFactor(place, pane is self.preview)
        self._splitter.setSizes(list(_USUAL_WIDTHS))
        if state := self._window_settings.value(_PANES_SETTING):
            self._splitter.restoreState(state)
        foot = frame("foot")
        column(self.strip, on=foot)
        column(self._splitter, foot, on=self, spacing=0).setStretch(0, 1)
        self.setAcceptDrops(True)
        self.status_area.setFocusProxy(self.preview)

    def _connect_signals(self) -> None:
        shot_list = self.shots_pane.list
        for view in (shot_list, self.strip):
            view.picked.connect(self.forms.show_shot)
            view.menu_wanted.connect(self.shots.offer_for_shot)
        shot_list.picked.connect(self.preview.show_chosen)
        shot_list.entered.connect(self.focus_narration)
        self.shots_pane.setting_wanted.connect(self.show_setting)
        self.output.voice_wanted.connect(lambda: self.show_setting("voice"))
        self.maker.asset_wanted.connect(self.asset_wanted)
        self.draft.opened.connect(self.status_area.dismiss)
        self.draft.edited.connect(self._keep_the_keyboard)
        self.draft.chosen.connect(self.status_area.drop_refusal)
        self.draft.failed.connect(self.status_area.refuse)
        self.narrator.failed.connect(self.status_area.refuse)

    def _keep_the_keyboard(self) -> None:
        """The list and an empty film's buttons hide each other, and Qt would pass their focus to the rail."""
        has_shots = bool(self.draft.film.shots)
        if has_shots != self._had_shots and self.isVisible():
            self.focus()
        self._had_shots = has_shots

    async def _open_first_film(self) -> None:
        """The decoders and the voices take most of a second to import, so another thread does that."""
        for module in ("operations", "sources"):
            await asyncio.to_thread(importlib.import_module, f"mediastudio.studio.films.{module}")
        try:
            await self.films.open_last()
        finally:
            self.setEnabled(True)
        if self.isVisible():
            self.focus()

    async def _choose_voice(self) -> None:
        if voice := await pick_voice(self, self._link):
            self.draft.edit(edits.with_film_voice(self.draft.film, voice.id))
