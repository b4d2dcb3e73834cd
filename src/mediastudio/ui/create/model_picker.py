"""The model browser in a dialog."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QWidget

from mediastudio.catalog.model_inputs import Input
from mediastudio.ui.create.browser import ModelBrowser
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.buttons import button
from mediastudio.ui.widgets.dialogs import accepted
from mediastudio.ui.widgets.labels import Label
from mediastudio.ui.widgets.layout import column, row


class ModelDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        link: StudioLink,
        title: str,
        connect_account: Callable[[], None],
        kind: str = "",
        takes: tuple[Input, ...] = (),
    ) -> None:
        """It opens on the models of that `kind`, such as `video`, that take what `takes` names."""
        super().__init__(parent.window())
        self.model_id = ""
        self.setWindowTitle(title)
        self.resize(440, min(680, parent.window().height() - 60))
        self.browser = ModelBrowser(link, connect_account, takes)
        self.browser.filters.set_kind(kind)
        self.browser.chosen.connect(self._choose_model)
        top = row(Label(title, "title"), None, button("Cancel", self.reject), margins=(16, 16, 12, 0))
        self.rows = column(top, self.browser, on=self, spacing=0)
        self.browser.focus_search()
        self._listing_task = LatestTask(self)
        self._listing_task.start(self.browser.reload())

    def _choose_model(self, model_id: str) -> None:
        self.model_id = model_id
        self.accept()


async def pick_model(
    parent: QWidget,
    link: StudioLink,
    title: str,
    connect_account: Callable[[], None],
    kind: str = "",
    takes: tuple[Input, ...] = (),
) -> str:
    """The model's id, or nothing if the person cancels."""
    dialog = ModelDialog(parent, link, title, connect_account, kind, takes)
    return dialog.model_id if await accepted(dialog) else ""
