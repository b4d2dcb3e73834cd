"""Putting the spending gate's question to the person in a dialog."""

from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from PySide6.QtWidgets import QWidget

from mediastudio.runs.run import ConfirmationRequired, Consent
from mediastudio.ui.studio_link import StudioLink
from mediastudio.ui.widgets.dialogs import confirm

T = TypeVar("T")


async def with_consent(
    parent: QWidget,
    link: StudioLink,
    start: Callable[[Consent], Coroutine[Any, Any, T]],
    *,
    title: str,
    yes: str,
    consent: Consent | None = None,
) -> T | None:
    """Runs an operation that may spend, and shows any question from the gate. None if the answer is no."""
    consent = consent or Consent()
    while True:
        try:
            return await link.run(start(consent))
        except ConfirmationRequired as required:
            question = required.message
        if not await confirm(parent, title, question, yes):
            return None
        consent = Consent(to_question=question)
