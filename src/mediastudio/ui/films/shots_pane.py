"""The left pane: the film's name, shape and settings, above its shots."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QWidget

from mediastudio.ui.films.context import FilmContext
from mediastudio.ui.films.film_files import FilmFiles
from mediastudio.ui.films.shot_actions import ShotActions
from mediastudio.ui.films.shot_list import ShotList
from mediastudio.ui.films.shot_text import file_name
from mediastudio.ui.keys import with_keys
from mediastudio.ui.widgets.buttons import Chips, button
from mediastudio.ui.widgets.labels import ElidedLabel, Label, menu_text
from mediastudio.ui.widgets.layout import column, row, styled
from mediastudio.ui.widgets.notice import EmptyState

SHAPES = ("9:16", "1:1", "16:9")
_SETTINGS = ("voice", "music", "captions", "logo", "look")
_NAMED_SETTINGS = ("voice", "music", "captions")  # These show their value after their name.


class ShotsPane(QFrame):
    setting_wanted = Signal(str)

    def __init__(self, context: FilmContext, film_files: FilmFiles, actions: ShotActions) -> None:
        super().__init__()
        self._context = context
        self._draft = draft = context.draft
        self.title_button = button(
            "", lambda: context.status_area.attempt(lambda: film_files.offer(self.title_button)), "title"
        )
        self.title_button.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.title_button.setMinimumWidth(60)
        self.shapes: Chips[str] = Chips(
            {each: each for each in SHAPES}, lambda: draft.change(aspect_ratio=self.shapes.value)
        )
        self.links = {name: self._link_to(name) for name in _SETTINGS}
        self._names = {name: Label(name.title(), "muted") for name in _NAMED_SETTINGS}
        self.list = ShotList(draft, context.lookups)
        self.add_button = button("+  Add a shot", lambda: actions.offer_new_shots(self.add_button), "link")
        self.add_button.setAccessibleName("Add a shot")
        self.files_button = button("Choose files…", actions.choose_files, "accent")
        self.script_button = button("Type a script…", actions.write_script)
        self._start = QWidget()
        self._lay_out()
        for signal in (draft.edited, draft.replanned, context.lookups.loaded):
            signal.connect(self._show)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show()

    def _link_to(self, name: str) -> QPushButton:
        return button(name.title(), lambda: self.setting_wanted.emit(name), "link")

    def _lay_out(self) -> None:
        advice = EmptyState()
        words = (
            "Paste a script with Ctrl+V, and drop photos, clips and music here, in any order. "
            "The narration sets the timing."
        )
        advice.say("film-strip", "Start a film", with_keys(words))
        column(None, advice, row(None, self.files_button, self.script_button, None), None, on=self._start)
        settings = row(spacing=4)
        for name, link in self.links.items():
            if settings.count():
                settings.addWidget(Label("·", "muted"))
            if name in self._names:
                settings.addWidget(self._names[name])
            settings.addWidget(link)
        settings.addStretch(1)
        settings_row = QWidget()
        settings_row.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        column(settings, on=settings_row)
        top = column(
            row(self.title_button, None, self.shapes), settings_row, spacing=8, margins=(16, 14, 16, 0)
        )
        foot = row(
            self.add_button,
            ElidedLabel("or drop files, or paste a script", "muted"),
            None,
            margins=(16, 4, 16, 12),
        )
        layout = column(top, self.list, self._start, foot, on=styled(self, "panel"), spacing=6)
        for page in (self.list, self._start):
            layout.setStretchFactor(page, 1)
        self._start.hide()

    def _show(self) -> None:
        film = self._draft.film
        if not film.id:
            return
        planned = self._draft.planned
        room = self.width() - self.shapes.sizeHint().width() - 72
        title = self.title_button.fontMetrics().elidedText(
            " ".join(film.name.split()), Qt.TextElideMode.ElideRight, room
        )
        self.title_button.setText(f"{menu_text(title)} ▾")
        self.title_button.setAccessibleName(f"{film.name}. Other films")
        for shape, chip in self.shapes.buttons.items():
            chip.setAutoExclusive(film.aspect_ratio in SHAPES)  # A film's file may have another shape.
            chip.setChecked(shape == film.aspect_ratio)
        files = planned.shown.plan.files if planned else {}
        values = {
            "voice": self._context.lookups.voice_name(film.voice),
            "music": file_name(film.music.file, files) if film.music else "",
            "captions": film.captions.look.title() if film.captions else "Off",
        }
        self._show_settings(values)
        self.list.setVisible(bool(film.shots))
        self._start.setVisible(not film.shots)

    def _show_settings(self, values: dict[str, str]) -> None:
        """In a narrow pane the values give way, the last first, and only their names are left."""
        metrics = self.links["look"].fontMetrics()
        room = self.width() - 20 - sum(metrics.horizontalAdvance(name.title()) + 15 for name in _SETTINGS)
        for name, value in values.items():
            text = metrics.elidedText(value, Qt.TextElideMode.ElideMiddle, 84)
            width = metrics.horizontalAdvance(text) + 6
            is_shown = bool(value) and width <= room
            room -= width if is_shown else 0
            self._names[name].setVisible(is_shown)
            self.links[name].setText(menu_text(text) if is_shown else name.title())
            self.links[name].setAccessibleName(f"{name.title()}: {value or 'none'}")
