"""The right pane: the chosen shot's form or one of the film's, above the buttons that hand the film over."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QWidget

from mediastudio.ui.films.context import FilmContext
from mediastudio.ui.films.fields import SecondsField
from mediastudio.ui.films.film_forms import LogoForm, LookForm, MusicForm
from mediastudio.ui.films.output_bar import OutputBar
from mediastudio.ui.films.shot_form import ShotForm
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.labels import Label
from mediastudio.ui.widgets.layout import column, row, scrolling, styled


class FilmFormPane(QFrame):
    def __init__(self, context: FilmContext, output: OutputBar) -> None:
        super().__init__()
        self._draft = draft = context.draft
        self.page = "shot"
        self.title = Label(role="title")
        self.back_button = button("‹ The shot", self.show_shot, "link")
        self.shot = ShotForm(context)
        self.music = MusicForm(context)
        self.logo = LogoForm(context)
        self.look = LookForm(context)
        self._pages: dict[str, ShotForm | MusicForm | LogoForm | LookForm] = {
            "shot": self.shot,
            "music": self.music,
            "logo": self.logo,
            "look": self.look,
        }
        content = QWidget()
        column(*self._pages.values(), on=content)
        self.area = scrolling(content)
        top = row(self.title, None, self.back_button, margins=(16, 16, 16, 12))
        column(top, self.area, output, on=styled(self, "panel"), spacing=0).setStretch(1, 1)
        for signal in (draft.edited, draft.replanned, context.lookups.loaded):
            signal.connect(self._show)
        draft.chosen.connect(self.show_shot)
        for field in self.findChildren(SecondsField):
            draft.typing_ends.connect(field.commit)
        self._show()

    def show_shot(self) -> None:
        self._turn_to("shot")

    def show_page(self, name: str) -> None:
        self._turn_to(name)
        self._pages[name].setFocus()

    def reveal(self, widget: QWidget) -> None:
        """Gives it the focus, and scrolls to it once a page that was just shown has been laid out."""
        widget.setFocus()
        QTimer.singleShot(0, widget, lambda: self.area.ensureWidgetVisible(widget))

    def _turn_to(self, name: str) -> None:
        """Another page starts at its top. Another shot keeps the place, so that one field can be compared."""
        if name != self.page:
            self.area.verticalScrollBar().setValue(0)
        self.page = name
        self._show()

    def _show(self) -> None:
        has_shot = self._draft.shot is not None
        shot_title = f"Shot {self._draft.place + 1}" if has_shot else ""
        self.title.setText(shot_title if self.page == "shot" else self.page.title())
        self.back_button.setVisible(has_shot and self.page != "shot")
        for name, page in self._pages.items():
            is_shown = name == self.page and (has_shot or name != "shot")
            if is_shown:
                page.refresh()
            page.setVisible(is_shown)
