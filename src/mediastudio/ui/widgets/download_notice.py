"""Announcing a download before it starts: beside the button that would start it, or in a question."""

import asyncio
from collections.abc import Callable, Coroutine, Sequence
from typing import Any

from PySide6.QtWidgets import QWidget

from mediastudio.backends.models import ModelUse
from mediastudio.studio.events import CatalogChanged, Event
from mediastudio.ui.studio_link import LatestTask, StudioLink
from mediastudio.ui.widgets.dialogs import confirm
from mediastudio.ui.widgets.labels import WrappingLabel

TYPING_PAUSE = 0.2

AskNotice = Callable[[], Coroutine[Any, Any, str]]


async def may_download(parent: QWidget, link: StudioLink, uses: Sequence[ModelUse]) -> bool:
    """For work that one click starts. The person is asked only if it would download something."""
    notice = await link.run(link.studio.downloads.notice(uses))
    return not notice or await confirm(parent.window(), "Download first?", notice, "Download")


class DownloadNotice(WrappingLabel):
    """It is hidden while there is nothing to download, and leaves by itself once the download is done."""

    def __init__(self, link: StudioLink) -> None:
        super().__init__(role="muted")
        self._link = link
        self._uses: Sequence[ModelUse] = ()
        self._ask: AskNotice | None = None
        self._asking_task = LatestTask(self)
        link.announced.connect(self._on_event)

    def show_for(self, uses: Sequence[ModelUse]) -> None:
        if uses != self._uses:
            is_other_model = [use.model_id for use in uses] != [use.model_id for use in self._uses]
            self._uses = uses
            ask = (lambda: self._link.studio.downloads.notice(uses)) if uses else None
            self.show_answer_of(ask, pause=0 if is_other_model else TYPING_PAUSE)

    def show_answer_of(self, ask: AskNotice | None, pause: float = TYPING_PAUSE) -> None:
        """`ask` calls an operation that gives a notice. None hides it."""
        self._ask = ask
        if ask:
            self._asking_task.start(self._show(ask, pause))
        else:
            self._asking_task.cancel()
            self.say("")

    async def _show(self, ask: AskNotice, pause: float) -> None:
        await asyncio.sleep(pause)
        self.say(await self._link.run(ask()))

    def _on_event(self, event: Event) -> None:
        if isinstance(event, CatalogChanged):
            self.show_answer_of(self._ask)
