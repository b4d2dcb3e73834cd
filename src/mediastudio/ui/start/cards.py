"""The start page's cards: an offer with its picture, and a piece of work to carry on with."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QImage, QKeyEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QWidget

from mediastudio.studio.start.example import ExampleKind
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.theme.theme import RESOURCES
from mediastudio.ui.widgets.clickable import ClickableFrame
from mediastudio.ui.widgets.labels import ElidedLabel
from mediastudio.ui.widgets.layout import column, row, styled
from mediastudio.ui.widgets.thumbnail import Thumbnail
from mediastudio.ui.widgets.thumbnail_image import thumbnail_image

ARROWS = (Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Up, Qt.Key.Key_Down)


class OfferWords(NamedTuple):
    title: str
    detail: str


OFFERS = {
    ExampleKind.FILM: OfferWords("Make a short film", "From a script or your photos"),
    ExampleKind.WORKFLOW: OfferWords("Many from a spreadsheet", "One clip or card for each row"),
    ExampleKind.PICTURE: OfferWords("A picture or a clip", "Any model, with its price first"),
    ExampleKind.BOOK: OfferWords("Narrate a book", "Chapters, a cast, M4B"),
    ExampleKind.RECORDING: OfferWords("Edit a recording", "Cut it by deleting words"),
    ExampleKind.AUDITION: OfferWords("Find a voice", "Audition them blind"),
}


class StartCard(ClickableFrame):
    arrow_pressed = Signal(object)  # Carries the key to the page, which knows the rows and the columns.

    def __init__(self) -> None:
        super().__init__()
        styled(self, "offer")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS:
            self.arrow_pressed.emit(Qt.Key(event.key()))
        else:
            super().keyPressEvent(event)


class OfferCard(StartCard):
    def __init__(self, kind: ExampleKind) -> None:
        super().__init__()
        words = OFFERS[kind]
        self.picture = _CardPicture(f"{kind}.jpg")
        lines = column(ElidedLabel(words.title, "heading"), ElidedLabel(words.detail, "muted"), spacing=3)
        column(self.picture, lines, on=self, spacing=8, margins=10)
        self.setAccessibleName(f"{words.title}. {words.detail}")


class WorkCard(StartCard):
    def __init__(self, link: StudioLink) -> None:
        super().__init__()
        self.thumbnail = Thumbnail(link, width=64, height=44)
        self.title = ElidedLabel()
        self.state = ElidedLabel(role="muted")
        words = column(None, self.title, self.state, None, spacing=2)
        row(self.thumbnail, words, on=self, margins=10).setStretch(1, 1)

    def set_text(self, title: str, state: str) -> None:
        self.title.setText(title)
        self.state.setText(state)
        self.setAccessibleName(f"{title}. {state}")


class _CardPicture(QWidget):
    """It fills its room with the middle of a picture that `scripts/start_material.py` made."""

    def __init__(self, filename: str) -> None:
        super().__init__()
        self.image = thumbnail_image((RESOURCES / "start" / filename).read_bytes())
        self._scaled = QImage()
        self._scaled_for = QSize()

    def paintEvent(self, event: QPaintEvent) -> None:
        if (size := self.size() * self.devicePixelRatio()) != self._scaled_for:
            self._scaled_for = size
            self._scaled = self.image.scaled(
                size,
                Qt.AspectRatioMode.KeepAspectRatioByExpanding,
                Qt.TransformationMode.SmoothTransformation,
            )
        middle = QRectF(0, 0, size.width(), size.height())
        middle.moveCenter(self._scaled.rect().toRectF().center())
        shape = QPainterPath()
        shape.addRoundedRect(self.rect(), 6, 6)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setClipPath(shape)
            painter.drawImage(self.rect().toRectF(), self._scaled, middle.toRect())
